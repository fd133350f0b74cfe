//! Holding one scene against its goldens, to verify or to accept it.
//!
//! `plan` says which goldens the scene keeps, and `stored` reads them beside what is drawn now.
//! `verify` gives those to the comparer, and `accept` writes the ones that fail, as far as
//! `ownership` lets it.

mod accept;
mod ownership;
mod plan;
mod recorded;
mod stored;
mod verify;

use std::path::PathBuf;

use super::case::Case;
use super::history::History;
use super::mode::Mode;
use super::store;
use laige_compare::outcome::Outcome;
use laige_core::error::Result;
use laige_core::io::output::sweep;
use laige_render::Renderer;
use plan::Plan;
use stored::{Canvas, Goldens};

/// Checks cases, one after another. For several at once, give each thread its own.
#[derive(Debug)]
pub struct Checker {
    mode: Mode,
    canvas: Canvas,
    evidence: Option<PathBuf>,
    history: History,
}

impl Checker {
    /// A picture from wgpu that differs from its golden, or is about to become one, is first held
    /// against the built-in renderer's. So a driver's fault is never blamed on a scene, nor stored.
    pub fn new(mode: Mode, renderer: Renderer) -> Self {
        Self { mode, canvas: Canvas::new(renderer), evidence: None, history: History::default() }
    }

    /// Saves the pictures and dumps of what differs under this folder.
    #[must_use]
    pub fn save_evidence(self, folder: impl Into<PathBuf>) -> Self {
        Self { evidence: Some(folder.into()), ..self }
    }

    /// What draws its pictures now. Under [`Backend::Auto`](crate::Backend::Auto) that may change.
    pub fn renderer(&self) -> &Renderer {
        &self.canvas.renderer
    }

    /// Checks one case. Whatever goes wrong is in the outcome.
    ///
    /// When a scene fails, the `git` program is asked for its old self. That only reads.
    pub fn check(&mut self, case: &Case) -> Outcome {
        let mut outcome = Outcome::named(case.name());
        if let Err(error) = self.check_into(case, &mut outcome) {
            outcome.errors.push(error);
        }
        outcome
    }

    fn check_into(&mut self, case: &Case, outcome: &mut Outcome) -> Result<()> {
        let scene = case.load()?;
        outcome.warnings = scene.run().warnings.clone();
        let plan = Plan::of(case, &*scene, &mut outcome.warnings)?;
        let mut goldens = Goldens { folder: &case.goldens, source: &*scene, plan: &plan };
        if self.mode == Mode::Verify {
            // A renamed scene is held against the goldens that it had.
            goldens.folder = case.former.as_ref().map_or(&case.goldens, |former| &former.goldens);
            let evidence = self.evidence.as_ref().map(|folder| folder.join(&case.folder));
            verify::run(
                case,
                goldens,
                &mut self.canvas,
                &mut self.history,
                evidence.as_deref(),
                outcome,
            )?;
            if case.former.is_some() {
                outcome.removed.extend(store::list(goldens.folder)?.into_iter().map(|it| it.1));
            }
        } else {
            accept::run(case, goldens, &mut self.canvas, self.mode, outcome)?;
            if let Some(former) = &case.former {
                self.mode.settle_orphans(
                    store::list(&former.goldens)?,
                    &case.suite.goldens,
                    outcome,
                )?;
            }
        }
        if self.mode == Mode::Accept {
            sweep(&case.goldens);
        }
        let mut orphans = store::list(&case.goldens)?;
        orphans.retain(|&(golden, _)| !plan.claims(golden));
        self.mode.settle_orphans(orphans, &case.goldens, outcome)
    }
}
