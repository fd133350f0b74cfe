//! A recording's golden: the same recording, with hashes in the place of texels.
//!
//! It names the old side's draws at any tick. So that it is small, and the same from run to run,
//! keys are numbered afresh and draws that touch no pixel are left out. Its ticks hash as the
//! recording's do.
//!
//! From version 2 on it also keeps the texels that no file has, such as text, once each. With those
//! and the art in git, the old side can be drawn again at any tick.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use laige_core::error::{Error, Result};
use laige_core::io::store::Disk;
use laige_frame::source::Source;
use laige_frame::surface::Surface;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::compress::write_compressed;
use super::images::is_image_name;
use super::line::{Header, Key, Line, QuadLine, Texels};
use super::player::{Player, Purpose, Tape};
use super::stream::{Lines, Location};
use super::writer::Writer;

/// The most bytes of texels that a golden keeps. A game that uploads its whole picture on each tick
/// would otherwise have them all stored.
const MAX_KEPT_BYTES: u64 = 64 << 20;

/// A golden that has been read.
pub struct StoredDraws {
    pub tape: Tape,
    text_hash: u64,
}

impl StoredDraws {
    /// Checks that the bytes decompress and have a header. The other lines are parsed only when they
    /// are needed.
    pub fn open(path: &Path, bytes: &[u8]) -> Result<Self> {
        let location =
            Location { path: path.into(), store: Arc::new(Disk), memory: Some(bytes.into()) };
        let (mut lines, mut text_hash) = (Lines::open(&location)?, 0);
        let tape = Tape::new(location, false);
        tape.play(Purpose::Hashes)?;
        while let Some(line) = lines.next().map_err(|why| Error::in_file(path, why))? {
            text_hash = xxh3_64_with_seed(&line, text_hash);
        }
        Ok(Self { tape, text_hash })
    }

    /// Whether it holds this recording's draws.
    pub fn is_of(&self, recording: &dyn Source) -> Result<bool> {
        let mut hash = 0;
        for text in recording.stored_draws()? {
            hash = text?.lines().fold(hash, |hash, line| xxh3_64_with_seed(line.as_bytes(), hash));
        }
        Ok(hash == self.text_hash)
    }
}

/// The bytes of a recording's golden, compressed as its file's name says.
pub fn to_store(name: &Path, recording: &dyn Source) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_compressed(name, &mut bytes, |text| {
        recording.stored_draws()?.try_for_each(|line| Ok(text.write_all(line?.as_bytes())?))
    })?;
    Ok(bytes)
}

/// The lines of a recording's golden, each with its end.
pub(crate) fn lines(
    recording: &Tape,
    version: u32,
) -> Result<impl Iterator<Item = Result<String>> + use<>> {
    let (mut player, mut keys) = (recording.play(Purpose::Hashes)?, Keys::default());
    let header = format!("{}\n", Header { version, captures: None, ..player.header.clone() });
    let (mut writer, room) = (Writer::new(), if version >= 2 { MAX_KEPT_BYTES } else { 0 });
    let mut kept = KeptTexels { hashes: HashSet::new(), room };
    let rest = std::iter::from_fn(move || next_line(&mut player, &mut keys, &mut kept).transpose());
    let rest = rest.map(move |line| Ok(writer.text(&line?)));
    Ok(std::iter::once(Ok(header)).chain(rest))
}

fn next_line(player: &mut Player, keys: &mut Keys, kept: &mut KeptTexels) -> Result<Option<Line>> {
    while let Some(mut line) = player.next_line()? {
        let is_file =
            matches!(&line, Line::Texture { name: Some(name), .. } if is_image_name(name));
        match &mut line {
            Line::Texture { key, texels, .. } | Line::Update { key, texels, .. } => {
                *key = keys.number(key);
                if let Texels::Given(surface) = texels
                    && (is_file || !kept.take(surface))
                {
                    *surface = Surface::with_hash(surface.size, surface.hash, None);
                }
            }
            Line::Mesh(mesh) => {
                let images = mesh.textures.iter_mut().flat_map(|it| it.levels.iter_mut().flatten());
                images
                    .chain(&mut mesh.depth)
                    .chain(&mut mesh.stencil)
                    .for_each(|key| *key = keys.number(key));
            }
            Line::Region { key, .. }
            | Line::Target(Some(key))
            | Line::Quad(QuadLine { texture: Some(key), .. }) => {
                *key = keys.number(key);
            }
            Line::Free(key) => *key = keys.free(key),
            Line::Unsupported(_) => continue,
            _ => {}
        }
        return Ok(Some(line));
    }
    Ok(None)
}

/// The texels that a golden has kept so far.
struct KeptTexels {
    hashes: HashSet<u64>,
    room: u64,
}

impl KeptTexels {
    /// Tells whether these are new and there is room for them.
    fn take(&mut self, surface: &Surface) -> bool {
        let is_taken = surface.bytes() <= self.room && self.hashes.insert(surface.hash);
        self.room -= if is_taken { surface.bytes() } else { 0 };
        is_taken
    }
}

/// Gives each live texture the least number that no other has.
#[derive(Default)]
struct Keys {
    live: HashMap<Key, i128>,
    freed: BTreeSet<i128>,
}

impl Keys {
    fn number(&mut self, key: &Key) -> Key {
        let next = self.live.len() as i128;
        let number = self.live.entry(key.clone());
        Key::Number(*number.or_insert_with(|| self.freed.pop_first().unwrap_or(next)))
    }

    fn free(&mut self, key: &Key) -> Key {
        let number = self.number(key);
        self.freed.extend(self.live.remove(key));
        number
    }
}
