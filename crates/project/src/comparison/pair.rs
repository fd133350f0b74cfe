//! Two files that are being compared.
//!
//! Only the two files decide. But a file that is named like a golden is explained with the help of
//! the goldens beside it, as `verify` would explain it.

use std::path::Path;

use laige_compare::check::Check;
use laige_compare::outcome::Outcome;
use laige_compare::{Side, StoredTick, Timelines, explain_stored};
use laige_core::error::Result;

use super::options::Comparison;
use crate::store::{self, Golden};

pub(super) struct Files<'a> {
    pub(super) options: &'a Comparison,
    pub(super) paths: [&'a Path; 2],
    pub(super) bytes: [Vec<u8>; 2],
}

impl Files<'_> {
    /// Parses the two sides at once.
    pub(super) fn parse<T: Send>(
        &self,
        parse: impl Fn(&Path, &[u8]) -> Result<T> + Sync,
    ) -> Result<[T; 2]> {
        let side = |side: usize| parse(self.paths[side], &self.bytes[side]);
        let (expected, actual) = rayon::join(|| side(0), || side(1));
        Ok([expected?, actual?])
    }

    /// Another golden of the same tick, if each file is named like a golden and has a sound one beside it.
    pub(super) fn beside<T>(
        &self,
        golden: fn(u32) -> Golden,
        parse: impl Fn(&Path, &[u8]) -> Result<T>,
    ) -> Option<[T; 2]> {
        let [expected, actual] = self.paths.map(|path| {
            let (Golden::Picture(tick) | Golden::Quads(tick)) =
                Golden::named(path.file_name()?.to_str()?)?
            else {
                return None;
            };
            let path = path.with_file_name(golden(tick).file_name());
            parse(&path, &store::bytes(&path).ok()??).ok()
        });
        Some([expected?, actual?])
    }

    /// Explains stored ticks, with the help of the timelines beside the files.
    pub(super) fn explain(
        &self,
        ticks: impl Iterator<Item = StoredTick>,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let timelines = self.beside(|_| Golden::Timeline, store::timeline);
        let sides = [0, 1]
            .map(|side| Side { source: None, timeline: timelines.as_ref().map(|it| &it[side]) });
        explain_stored(sides, Check::Quads, Timelines::Beside, ticks.map(Ok), outcome).map(drop)
    }
}
