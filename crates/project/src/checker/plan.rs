//! Which goldens one scene keeps, and how it is judged: its suite's rules, as far as they can apply.

use crate::case::Case;
use crate::rules::{Check, Keep};
use crate::store::Golden;
use laige_core::error::{Error, Problem, Result};
use laige_core::limits::SIDE;
use laige_core::text::thousands;
use laige_frame::source::Source;

pub(super) struct Plan {
    pub(super) check: Check,
    pub(super) keeps_timeline: bool,
    pub(super) keeps_pictures: bool,
    pub(super) keeps_dumps: bool,
    /// A recording keeps the draws of all its ticks in the place of dumps.
    pub(super) keeps_draws: bool,
    /// The ticks that have a picture or a dump, ascending.
    pub(super) captures: Vec<u32>,
}

impl Plan {
    /// Warns of each rule that cannot apply.
    pub(super) fn of(case: &Case, scene: &dyn Source, warnings: &mut Vec<Problem>) -> Result<Self> {
        let run = scene.run();
        let keeps = |own: Option<bool>, kind| own.unwrap_or(case.keep.contains(&kind));
        let mut warn =
            |message: &str| warnings.push(Problem::new(message).in_file(&scene.run().names.path));
        let mut plan = Self {
            check: case.check,
            keeps_timeline: keeps(run.golden.timeline, Keep::Timeline),
            keeps_pictures: keeps(run.golden.pixels, Keep::Pixels),
            keeps_dumps: keeps(run.golden.quads, Keep::Quads),
            keeps_draws: false,
            captures: run.captures.clone(),
        };
        if scene.is_recording() {
            plan.check = Check::Pixels;
            plan.keeps_draws = std::mem::take(&mut plan.keeps_dumps);
        }

        if plan.keeps_pictures && !run.can_render() {
            plan.keeps_pictures = false;
            if run.names.sheets.iter().any(|sheet| sheet.has_image) {
                warn("a sheet has no image, so no picture is checked");
            }
        } else if plan.keeps_pictures && scene.run().view.size.iter().any(|&side| side > SIDE) {
            plan.keeps_pictures = false;
            if !plan.keeps_timeline {
                warn(&format!(
                    "no picture of over {} pixels a side is kept; keep its timeline",
                    thousands(SIDE)
                ));
            }
        }
        if plan.check == Check::Pixels {
            if !plan.keeps_timeline && run.golden.timeline.is_none() {
                let message = "to check by pixels, \"timeline\" must be among the goldens to keep";
                return Err(Error::in_file(&scene.run().names.path, message));
            } else if !plan.keeps_timeline {
                plan.check = Check::Quads;
                warn(
                    "the scene keeps no timeline, so only its captures are checked, and by quads too",
                );
            } else if !run.can_render() {
                plan.check = Check::Quads;
                warn("a sheet has no image, so the scene is checked by its quads, not by pixels");
            }
        }
        if !plan.keeps_pictures && !plan.keeps_dumps {
            plan.captures.clear();
        }
        if plan.captures.is_empty() && !plan.keeps_timeline {
            warn("the scene keeps no golden, so nothing is checked but that it loads");
        }
        Ok(plan)
    }

    pub(super) fn claims(&self, golden: Golden) -> bool {
        let is_captured = |tick| self.captures.binary_search(&tick).is_ok();
        match golden {
            Golden::Picture(tick) => self.keeps_pictures && is_captured(tick),
            Golden::Quads(tick) => self.keeps_dumps && is_captured(tick),
            Golden::Draws => self.keeps_draws,
            Golden::Timeline => self.keeps_timeline,
        }
    }
}
