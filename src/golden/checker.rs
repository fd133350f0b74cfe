//! Holding one scene against its goldens, to verify or to accept it.

use std::path::{Path, PathBuf};

use super::case::Case;
use super::evidence::Exhibits;
use super::explain::{self, Labels, Moment};
use super::mode::Mode;
use super::outcome::{Capture, Outcome};
use super::pixels::Pictures;
use super::store::{self, Golden};
use crate::api::Frame;
use crate::api::Scene;
use crate::base::error::{Error, Problem, Result};
use crate::base::text::slashed;
use crate::io::output::{replace, sweep};
use crate::picture::Image;
use crate::render::Renderer;
use crate::snapshot::dump;
use crate::snapshot::timeline::Timeline;

/// Checks cases, one after another. For several at once, give each thread its own.
#[derive(Debug)]
pub struct Checker {
    mode: Mode,
    renderer: Renderer,
    evidence: Option<PathBuf>,
    picture: Image,
}

impl Checker {
    /// A picture from wgpu that differs from its golden, or is about to become one, is first held
    /// against the built-in renderer's. So a driver's fault is never blamed on a scene, nor stored.
    pub fn new(mode: Mode, renderer: Renderer) -> Self {
        Self { mode, renderer, evidence: None, picture: Image::default() }
    }

    /// Saves the pictures and dumps of what differs under this folder.
    #[must_use]
    pub fn save_evidence(self, folder: impl Into<PathBuf>) -> Self {
        Self { evidence: Some(folder.into()), ..self }
    }

    /// Checks one case. Whatever goes wrong is in the outcome.
    pub fn check(&mut self, case: &Case) -> Outcome {
        let mut outcome = Outcome::named(case.name());
        let checked = case.load().and_then(|scene| {
            Check { checker: self, case, scene: &scene, outcome: &mut outcome }.run()
        });
        outcome.errors.extend(checked.err());
        outcome
    }
}

/// What was found in a golden's place.
enum Found<T> {
    /// The very bytes that would be written.
    Same,
    /// Other bytes, which may still mean the same.
    Read(T, Vec<u8>),
    /// Nothing, or something damaged.
    Unusable,
}

impl<T> Found<T> {
    fn value(&self) -> Option<&T> {
        if let Self::Read(value, _) = self { Some(value) } else { None }
    }

    fn fails(&self, differs: bool) -> bool {
        differs || matches!(self, Self::Unusable)
    }
}

struct Check<'a> {
    checker: &'a mut Checker,
    case: &'a Case,
    scene: &'a Scene,
    outcome: &'a mut Outcome,
}

impl Check<'_> {
    fn run(mut self) -> Result<()> {
        let (scene, mode) = (self.scene, self.checker.mode);
        self.outcome.warnings = scene.warnings().to_vec();
        if (scene.source().run().golden.pixels != Some(false))
            && !scene.can_render()
            && scene.source().run().names.sheets.iter().any(|sheet| sheet.has_image)
        {
            let message = "a sheet has no image, so no picture is checked";
            self.outcome.warnings.push(Problem::new(message).in_file(scene.path()));
        }

        let keeps_captures = (self.keeps_pictures()
            || (scene.source().run().golden.quads != Some(false)))
            && !scene.captures().is_empty();
        if !keeps_captures && !(scene.source().run().golden.timeline != Some(false)) {
            let message = "the scene keeps no golden, so nothing is checked but that it loads";
            self.outcome.warnings.push(Problem::new(message).in_file(scene.path()));
        }

        let timeline = (scene.source().run().golden.timeline != Some(false))
            .then(|| Timeline::of(scene.source()))
            .transpose()?;
        let text = timeline.as_ref().map(Timeline::to_string).unwrap_or_default();
        let stored = match timeline {
            Some(_) => self.find(Golden::Timeline, text.as_bytes(), store::timeline)?,
            None => Found::Same,
        };
        let labels = match (&timeline, &stored) {
            (Some(actual), Found::Read(expected, _)) => {
                Labels::between(expected, actual, Some(scene.source()))?
            }
            (Some(actual), Found::Same) => Labels::unchanged(actual),
            _ => Labels::default(),
        };

        let mut frame = scene.simulate(0)?;
        for &tick in if keeps_captures { scene.captures() } else { &[] } {
            frame.seek(tick)?;
            self.capture(&frame, &labels)?;
        }

        if mode == Mode::Verify {
            labels.conclude(self.outcome);
            self.show_first_difference(&mut frame)?;
        } else if stored.fails(labels.differ())
            || (labels.are_stale() && !self.outcome.written.is_empty())
        {
            self.write(Golden::Timeline, text.as_bytes())?;
        }
        if mode == Mode::Accept {
            sweep(&self.case.goldens);
        }
        let orphans = store::list(&self.case.goldens)?
            .into_iter()
            .filter(|&(golden, _)| !self.claims(golden));
        mode.settle_orphans(orphans.collect(), &self.case.goldens, self.outcome)
    }

    fn keeps_pictures(&self) -> bool {
        (self.scene.source().run().golden.pixels != Some(false)) && self.scene.can_render()
    }

    fn claims(&self, golden: Golden) -> bool {
        let is_captured = |tick| self.scene.captures().binary_search(&tick).is_ok();
        match golden {
            Golden::Picture(tick) => self.keeps_pictures() && is_captured(tick),
            Golden::Quads(tick) => {
                (self.scene.source().run().golden.quads != Some(false)) && is_captured(tick)
            }
            Golden::Timeline => self.scene.source().run().golden.timeline != Some(false),
        }
    }

    fn capture(&mut self, frame: &Frame<'_>, labels: &Labels) -> Result<()> {
        let tick = frame.tick();
        let (mut png, mut stored_picture) = (Vec::new(), Found::Same);
        if self.keeps_pictures() {
            self.checker.renderer.render_into(frame, &mut self.checker.picture)?;
            // Encoding is quicker than decoding, so a golden that we wrote is never decoded.
            self.checker.picture.write_png(&mut png)?;
            stored_picture = self.find(Golden::Picture(tick), &png, store::picture)?;
        }
        let (mut json, mut stored_dump) = (Vec::new(), Found::Same);
        if self.scene.source().run().golden.quads != Some(false) {
            json = dump::of_visible(frame.plain())?;
            stored_dump =
                self.find(Golden::Quads(tick), &json, |path, bytes| store::dump(path, bytes, &[]))?;
        }

        let actual = &self.checker.picture;
        let pictures =
            stored_picture.value().map(|expected| Pictures { expected, actual, tolerance: 0 });
        let pixels = pictures.and_then(|pictures| pictures.difference());
        let dumped = stored_dump
            .value()
            .map(|_| dump::values_of(frame.plain(), &|quad| quad.is_visible()))
            .transpose()?;
        let dumps = stored_dump
            .value()
            .zip(dumped.as_ref())
            .filter(|(stored, dumped)| stored[..] != *std::slice::from_ref(*dumped));
        let (picture_fails, dump_fails) =
            (stored_picture.fails(pixels.is_some()), stored_dump.fails(dumps.is_some()));
        if picture_fails {
            self.vouch_for_picture(frame)?;
        }

        if self.checker.mode != Mode::Verify {
            let failed = [
                (picture_fails, Golden::Picture(tick), &png),
                (dump_fails, Golden::Quads(tick), &json),
            ];
            return failed
                .into_iter()
                .filter(|(fails, ..)| *fails)
                .try_for_each(|(_, golden, bytes)| self.write(golden, bytes));
        }
        if pixels.is_some() || dumps.is_some() {
            let moment = Moment {
                frame: frame.plain(),
                hints: self.scene.source().hints(),
                dumps,
                pictures: pictures.zip(pixels),
                quads_match: (self.scene.source().run().golden.quads != Some(false)) && !dump_fails,
            };
            self.outcome.captures.push(Capture {
                tick: Some(tick),
                pixels,
                causes: explain::capture(&moment, labels)?,
            });
        }
        if let (Some(stem), true) = (self.evidence_stem(tick), picture_fails || dump_fails) {
            let actual = self.keeps_pictures().then_some(actual);
            let exhibits = Exhibits {
                tick: Some(tick),
                expected: if picture_fails { stored_picture.value() } else { actual },
                actual,
                tolerance: 0,
                expected_dump: if let (Found::Read(_, bytes), true) = (&stored_dump, dump_fails) {
                    Some(bytes)
                } else {
                    None
                },
                actual_dump: (self.scene.source().run().golden.quads != Some(false))
                    .then_some(&json),
            };
            self.outcome.evidence.push(exhibits.save(&stem)?);
        }
        Ok(())
    }

    /// Saves what is drawn now at the first tick that differs, though nothing is stored of it.
    fn show_first_difference(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let Some(tick) = self.outcome.first_difference.as_ref().map(|ticks| *ticks.start()) else {
            return Ok(());
        };
        let is_shown = self.outcome.evidence.iter().any(|evidence| evidence.tick == Some(tick));
        if let (Some(stem), false) = (self.evidence_stem(tick), is_shown) {
            frame.seek(tick)?;
            let picture =
                self.scene.can_render().then(|| Renderer::cpu().render(frame)).transpose()?;
            let json = dump::of_visible(frame.plain())?;
            let exhibits = Exhibits {
                tick: Some(tick),
                actual: picture.as_ref(),
                actual_dump: Some(&json),
                ..Exhibits::default()
            };
            self.outcome.evidence.push(exhibits.save(&stem)?);
        }
        Ok(())
    }

    fn evidence_stem(&self, tick: u32) -> Option<PathBuf> {
        Some(self.checker.evidence.as_ref()?.join(&self.case.folder).join(format!("{tick:06}")))
    }

    fn vouch_for_picture(&self, frame: &Frame<'_>) -> Result<()> {
        let Some(adapter) = self.checker.renderer.adapter() else { return Ok(()) };
        let expected = &Renderer::cpu().render(frame)?;
        match (Pictures { expected, actual: &self.checker.picture, tolerance: 0 }).difference() {
            None => Ok(()),
            Some(pixels) => Err(Error::machine(format!(
                "the adapter {adapter} drew tick {} of {} unlike the built-in renderer ({pixels}): the \
                 fault is its driver's, not the scene's; use `--backend cpu`",
                frame.tick(),
                slashed(self.scene.path()),
            ))),
        }
    }

    /// Reads a golden, unless it is `actual` to the byte. Verifying notes one that is unusable.
    fn find<T>(
        &mut self,
        golden: Golden,
        actual: &[u8],
        read: impl FnOnce(&Path, &[u8]) -> Result<T>,
    ) -> Result<Found<T>> {
        let (path, verifying) =
            (self.case.goldens.join(golden.file_name()), self.checker.mode == Mode::Verify);
        match store::bytes(&path)? {
            None => self.outcome.missing.extend(verifying.then_some(path)),
            Some(bytes) if bytes == actual => return Ok(Found::Same),
            Some(bytes) => match read(&path, &bytes) {
                Ok(value) => return Ok(Found::Read(value, bytes)),
                Err(error) if error.is_from_newer_release() => return Err(error),
                Err(error) => self.outcome.errors.extend(verifying.then_some(error)),
            },
        }
        Ok(Found::Unusable)
    }

    fn write(&mut self, golden: Golden, bytes: &[u8]) -> Result<()> {
        let path = self.case.goldens.join(golden.file_name());
        if self.checker.mode == Mode::Accept {
            replace(&path, |out| Ok(out.write_all(bytes)?))?;
        }
        self.outcome.written.push(path);
        Ok(())
    }
}
