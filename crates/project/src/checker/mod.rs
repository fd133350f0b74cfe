//! Holding one scene against its goldens, to verify or to accept it.
//!
//! `plan` says which goldens the scene keeps, and `stored` reads them beside what is drawn now.
//! `verify` makes those the two sides of a comparison. `accept` writes the ones that fail, as far as
//! `ownership` lets it.

mod accept;
mod draws;
mod named;
mod ownership;
mod plan;
mod recording;
mod renumbered;
mod stored;
mod verify;

use std::path::PathBuf;

use laige_compare::outcome::Outcome;
use laige_core::error::Result;
use laige_core::text::slashed;
use laige_render::Renderer;

use crate::case::Case;
use crate::folder_names::uploadable;
use crate::history::History;
use crate::mode::Mode;
use crate::sides::compare;
use crate::unmatched::UnmatchedGlobs;
use accept::Acceptance;
use stored::{Canvas, Goldens};
use verify::Verification;

/// Checks cases, one after another. For several at once, give each thread its own.
#[derive(Debug)]
pub struct Checker {
    mode: Mode,
    canvas: Canvas,
    evidence: Option<PathBuf>,
    history: History,
    unmatched: UnmatchedGlobs,
}

impl Checker {
    /// A picture from wgpu that differs from its golden, or is about to become one, is first held
    /// against the built-in renderer's. So a driver's fault is never blamed on a scene, nor stored.
    pub fn new(mode: Mode, renderer: Renderer) -> Self {
        let (history, unmatched) = Default::default();
        Self { mode, canvas: Canvas::new(renderer), evidence: None, history, unmatched }
    }

    /// Saves the pictures and dumps of what differs under this folder.
    #[must_use]
    pub fn save_evidence(self, folder: impl Into<PathBuf>) -> Self {
        Self { evidence: Some(folder.into()), ..self }
    }

    /// What draws its pictures now. Under `Backend::Auto` that may change.
    pub fn renderer(&self) -> &Renderer {
        &self.canvas.renderer
    }

    /// The globs for layers that matched none in the cases so far.
    pub fn unmatched_globs(&self) -> &UnmatchedGlobs {
        &self.unmatched
    }

    /// Checks one case. Whatever goes wrong is in the outcome.
    ///
    /// When a scene fails, the `git` program is asked for its old self. That only reads.
    pub fn check(&mut self, case: &Case) -> Outcome {
        let mut outcome = self
            .load_and_check(case)
            .unwrap_or_else(|error| Outcome::unchecked(case.name(), error));
        if case.options.summary.as_ref().is_some_and(|summary| summary.is_refuted()) {
            // The text is what counts, and loading it gives any error its line.
            let outcome = self.check(&case.clone().with_summary(None));
            debug_assert!(!outcome.errors.is_empty(), "a sound recording had a wrong summary");
            return outcome;
        }
        outcome.suite = case.suite_name.clone();
        outcome.filter = case.suite_name.as_ref().map(|_| slashed(&case.goldens));
        outcome
    }

    fn load_and_check(&mut self, case: &Case) -> Result<Outcome> {
        let (source, canvas) = (case.load()?, &mut self.canvas);
        self.unmatched.add(case, &source.hints().unmatched_globs);
        // A renamed scene is verified against the goldens that it had.
        let former = case.former.as_ref().filter(|_| self.mode == Mode::Verify);
        let goldens =
            &Goldens::open(case, former.map_or(&case.goldens, |it| &it.goldens), &*source)?;
        let mut warnings = [&source.run().warnings[..], &goldens.plan.warnings].concat();
        let mut outcome = if self.mode == Mode::Verify {
            warnings.extend(goldens.outdated());
            let evidence =
                self.evidence.as_ref().map(|folder| folder.join(uploadable(&case.folder)));
            let mut sides = Verification { case, goldens, canvas, history: &mut self.history };
            compare(case.name(), &mut sides, evidence.as_deref())
        } else {
            let mut outcome = Outcome::accepted(case.name());
            let result = Acceptance { case, goldens, canvas }.run(self.mode, &mut outcome);
            outcome.errors.extend(result.err());
            outcome
        };
        outcome.warnings.splice(..0, warnings);
        if outcome.differs()
            && let Some(renamed) = renumbered::as_renamed(case, goldens)
        {
            outcome.explain_as(self.load_and_check(&renamed)?);
        }
        Ok(outcome)
    }
}
