//! Which goldens one scene keeps, and how it is judged: its suite's rules, as far as they can apply.

use std::collections::BTreeSet;

use laige_compare::check::Check;
use laige_compare::snapshot::timeline::Timeline;
use laige_core::error::{Error, Problem, Result};
use laige_core::limits::SIDE;
use laige_core::text::thousands;
use laige_frame::source::Source;

use crate::case::Case;
use crate::rules::Keep;
use crate::store::Golden;

pub(super) struct Plan {
    pub(super) check: Check,
    /// Whether it is a map whose suite says neither how it is checked nor what it keeps.
    pub(super) is_default_map: bool,
    goldens: BTreeSet<Golden>,
    /// The captures that a script names, each with its tick, in the order of those.
    pub(super) named: Vec<(Golden, u32)>,
    pub(super) warnings: Vec<Problem>,
}

impl Plan {
    /// By default a map keeps only its timeline, and is checked by pixels. One that has captures
    /// stored already goes on as a scene does.
    pub(super) fn of(case: &Case, source: &dyn Source, has_captures: bool) -> Result<Self> {
        let (run, path) = (source.run(), &source.run().names.path);
        let is_light = source.hints().whole_map.is_some() && (case.keep.is_some() || !has_captures);
        let keep =
            case.keep.as_deref().unwrap_or(if is_light { &[Keep::Timeline] } else { &Keep::ALL });
        let keeps = |own: Option<bool>, kind| own.unwrap_or(keep.contains(&kind));
        let timeline = keeps(run.golden.timeline, Keep::Timeline);
        let (pictures, dumps) =
            (keeps(run.golden.pixels, Keep::Pixels), keeps(run.golden.quads, Keep::Quads));

        let mut warnings = Vec::new();
        let mut warn = |message: &str| warnings.push(Problem::new(message).in_file(path));
        let is_default_map = is_light && timeline && case.check.is_none();
        let mut check = match case.check {
            _ if source.is_recording() || is_default_map => Check::Pixels,
            check => check.unwrap_or_default(),
        };
        let fits = run.view.size.iter().all(|&side| side <= SIDE);
        if pictures && !run.can_render() && run.names.sheets.iter().any(|sheet| sheet.has_image) {
            warn("a sheet has no image, so no picture is checked");
        } else if pictures && !fits && !timeline {
            warn(&format!(
                "no picture of over {} pixels a side is kept; keep its timeline",
                thousands(SIDE)
            ));
        }
        if check == Check::Pixels {
            if !timeline && run.golden.timeline.is_none() {
                let message = "to check by pixels, \"timeline\" must be among the goldens to keep";
                return Err(Error::in_file(path, message));
            } else if !timeline {
                check = Check::Quads;
                warn(
                    "the scene keeps no timeline, so only its captures are checked, and by quads too",
                );
            } else if !run.can_render() {
                check = Check::Quads;
                warn("a sheet has no image, so the scene is checked by its quads, not by pixels");
            }
        }

        let mut goldens = BTreeSet::from_iter(timeline.then_some(Golden::Timeline));
        // A capture past the timeline's end is kept whatever the suite says, or nothing would guard it.
        let late = if timeline { Timeline::late_captures(source) } else { &[] };
        for &tick in &run.captures {
            let is_late = late.contains(&tick);
            if (pictures || (is_late && run.golden.pixels.is_none())) && run.can_render() && fits {
                goldens.insert(Golden::Picture(tick));
            }
            let needs_dump = check == Check::Quads || !goldens.contains(&Golden::Picture(tick));
            if !source.is_recording()
                && (dumps || (is_late && needs_dump && run.golden.quads.is_none()))
            {
                goldens.insert(Golden::Quads(tick));
            }
        }
        // A recording keeps the draws of all its ticks in the place of dumps.
        goldens.extend((source.is_recording() && dumps).then_some(Golden::Draws));
        let named =
            case.named_captures.iter().map(|(name, tick)| (Golden::Named(name.clone()), *tick));
        let mut named = Vec::from_iter(named.filter(|_| pictures));
        named.sort_by_key(|&(_, tick)| tick);
        goldens.extend(named.iter().map(|(golden, _)| golden.clone()));
        Ok(Self { check, is_default_map, goldens, named, warnings })
    }

    pub(super) fn keeps(&self, golden: Golden) -> bool {
        self.goldens.contains(&golden)
    }

    /// The timeline, each capture's picture and dump, the named captures, and then the draws.
    pub(super) fn goldens(&self) -> impl Iterator<Item = Golden> {
        let captures =
            self.captures().flat_map(|tick| [Golden::Picture(tick), Golden::Quads(tick)]);
        let named = self.named.iter().map(|(golden, _)| golden.clone());
        let all =
            [Golden::Timeline].into_iter().chain(captures).chain(named).chain([Golden::Draws]);
        all.filter(|golden| self.goldens.contains(golden))
    }

    /// The ticks that have a picture or a dump, ascending.
    pub(super) fn captures(&self) -> impl Iterator<Item = u32> + use<> {
        BTreeSet::from_iter(self.goldens.iter().filter_map(|golden| golden.tick())).into_iter()
    }
}
