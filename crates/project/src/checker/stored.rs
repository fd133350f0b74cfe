//! Reading a scene's goldens beside what it draws now. Verifying and accepting both start here.

use std::path::{Path, PathBuf};

use laige_compare::check::Check;
use laige_compare::pixels::{Pictures, PixelDifference};
use laige_compare::snapshot::dump;
use laige_compare::snapshot::state::Snapshot;
use laige_compare::snapshot::timeline::{Timeline, picture_hash};
use laige_core::error::{Error, Problem, Result};
use laige_core::picture::Image;
use laige_core::text::slashed;
use laige_frame::Frame;
use laige_frame::source::Source;
use laige_recording::hashed;
use laige_render::Renderer;

use super::plan::Plan;
use crate::case::Case;
use crate::store::{self, Golden};

/// A scene, and the folder that its goldens are read from.
pub(super) struct Goldens<'a> {
    pub(super) folder: &'a Path,
    pub(super) source: &'a dyn Source,
    pub(super) plan: Plan,
    /// What the folder holds.
    pub(super) files: Vec<(Golden, PathBuf)>,
    /// And the textures of its draws, which only help to explain.
    pub(super) textures: Vec<(Golden, PathBuf)>,
    pub(super) timeline: Stored<Timeline>,
}

/// What is in a golden's place.
pub(super) enum Stored<T> {
    /// The very bytes that would be written. A kind of golden that is not kept counts as this.
    Same,
    /// Other bytes, which may still mean the same.
    Read(T, Vec<u8>),
    Missing,
    Damaged(Error),
}

impl<T> Stored<T> {
    /// A golden from a newer release is an error.
    fn of(parsed: Result<T>, bytes: Vec<u8>) -> Result<Self> {
        match parsed {
            Ok(value) => Ok(Self::Read(value, bytes)),
            Err(error) if error.is_from_newer_release() => Err(error),
            Err(error) => Ok(Self::Damaged(error)),
        }
    }

    pub(super) fn value(&self) -> Option<&T> {
        if let Self::Read(value, _) = self { Some(value) } else { None }
    }

    pub(super) fn damage(&self) -> Option<Error> {
        if let Self::Damaged(error) = self { Some(error.clone()) } else { None }
    }

    pub(super) fn is_unusable(&self) -> bool {
        matches!(self, Self::Missing | Self::Damaged(_))
    }
}

/// A renderer, and the picture that it drew last.
#[derive(Debug)]
pub(super) struct Canvas {
    pub(super) renderer: Renderer,
    pub(super) picture: Image,
}

impl Canvas {
    pub(super) fn new(renderer: Renderer) -> Self {
        Self { renderer, picture: Image::default() }
    }

    /// Fails if an adapter drew the picture of this frame unlike the built-in renderer.
    fn check_adapter(&self, frame: &Frame) -> Result<()> {
        let Some(adapter) = self.renderer.adapter() else { return Ok(()) };
        let Some(pixels) =
            Pictures::exact(&Renderer::cpu().picture_of(frame)?, &self.picture).difference()
        else {
            return Ok(());
        };
        Err(Error::machine(format!(
            "the adapter {adapter} drew tick {} of {} unlike the built-in renderer ({pixels}): the \
             fault is its driver's, not the scene's; use `--backend cpu`",
            frame.tick,
            slashed(&frame.names().path),
        )))
    }
}

/// One capture's goldens, and what would be written in their place.
pub(super) struct Capture {
    pub(super) png: Vec<u8>,
    pub(super) picture: Stored<Image>,
    /// How the stored picture differs from the canvas's.
    pub(super) pixels: Option<PixelDifference>,
    pub(super) json: Vec<u8>,
    pub(super) dump: Stored<Vec<Snapshot>>,
    /// The frame's snapshot, if the stored dump says something else.
    pub(super) differing_snapshot: Option<Snapshot>,
}

impl Capture {
    pub(super) fn picture_fails(&self) -> bool {
        self.picture.is_unusable() || self.pixels.is_some()
    }

    /// The stored dump's bytes, if it says something else.
    pub(super) fn differing_dump(&self) -> Option<&[u8]> {
        match &self.dump {
            Stored::Read(_, bytes) if self.differing_snapshot.is_some() => Some(bytes),
            _ => None,
        }
    }

    pub(super) fn dump_fails(&self) -> bool {
        self.dump.is_unusable() || self.differing_snapshot.is_some()
    }
}

impl<'a> Goldens<'a> {
    pub(super) fn open(case: &Case, folder: &'a Path, source: &'a dyn Source) -> Result<Self> {
        let is_texture = |(golden, _): &(Golden, PathBuf)| matches!(golden, Golden::Texels(_));
        let (textures, mut files): (Vec<_>, Vec<_>) =
            store::list(folder)?.into_iter().partition(is_texture);
        let plan = Plan::of(case, source, files.iter().any(|(golden, _)| golden.tick().is_some()))?;
        // A named capture that was recompressed or damaged is known only by the script.
        for (golden, _) in &plan.named {
            let file = (golden.clone(), folder.join(golden.file_name()));
            if !files.contains(&file) && file.1.is_file() {
                files.push(file);
            }
        }
        let mut goldens = Self { folder, source, plan, files, textures, timeline: Stored::Same };
        if goldens.plan.keeps(Golden::Timeline) {
            goldens.timeline = goldens.read(Golden::Timeline, None, store::timeline)?;
        }
        Ok(goldens)
    }

    /// How the stored goldens judge. A timeline with no hashes of pixels judges by quads, and so does
    /// a map's from a release whose default that was.
    pub(super) fn check(&self) -> Check {
        match self.timeline.value() {
            Some(stored) if !stored.has_pixels() => Check::Quads,
            Some(stored) if self.plan.is_default_map && stored.version < 3 => Check::Quads,
            _ => self.plan.check,
        }
    }

    /// The warning for an old timeline. It names no file, so that a run can say it once for all its scenes.
    pub(super) fn outdated(&self) -> Option<Problem> {
        let stored = self.timeline.value()?;
        stored.leaves_unguarded(self.source, self.plan.check == Check::Pixels).then(|| {
            Problem::new(format!(
                "a timeline of version {} is checked as it was accepted, and a new one would guard \
                 more; `laige-scene accept` upgrades it",
                stored.version
            ))
        })
    }

    /// The hash of the stored draws' text. Their bytes grow with the run, so they are not held.
    pub(super) fn draws(&self) -> Result<Stored<u64>> {
        if !self.plan.keeps(Golden::Draws) {
            return Ok(Stored::Same);
        }
        let path = self.folder.join(Golden::Draws.file_name());
        let Some(bytes) = store::stream(&path)? else { return Ok(Stored::Missing) };
        Stored::of(hashed::text_hash(&path, bytes), Vec::new())
    }

    /// The hash of a stored picture, if the timeline says that this tick's draws give just that
    /// picture. The tick then passes undrawn, however many earlier ticks its screen depends on.
    pub(super) fn proven_picture(&self, golden: Golden, tick: u32) -> Option<u64> {
        let draws = *self.source.tick_hashes()?.get(tick as usize)?;
        let known = self.timeline.value()?.picture_of_draws(draws)?;
        let stored = self.read(golden, None, store::picture).ok()?;
        stored.value().map(picture_hash).filter(|&hash| hash == known)
    }

    /// The same for a capture. An adapter still draws it, since that is all that tests the adapter.
    pub(super) fn proven_capture(&self, tick: u32, canvas: &Canvas) -> Option<u64> {
        if canvas.renderer.adapter().is_some() {
            return None;
        }
        self.proven_picture(Golden::Picture(tick), tick)
    }

    /// Draws a capture on the canvas, and reads its goldens.
    pub(super) fn capture(&self, frame: &Frame, canvas: &mut Canvas) -> Result<Capture> {
        let (mut png, mut picture) = (Vec::new(), Stored::Same);
        if self.plan.keeps(Golden::Picture(frame.tick)) {
            canvas.renderer.draw(frame, &mut canvas.picture)?;
            // Encoding is quicker than decoding, so a golden that we wrote is never decoded.
            canvas.picture.write_png(&mut png)?;
            picture = self.read(Golden::Picture(frame.tick), Some(&png), store::picture)?;
        }
        let (mut json, mut dump) = (Vec::new(), Stored::Same);
        if self.plan.keeps(Golden::Quads(frame.tick)) {
            json = dump::of_visible(frame)?;
            dump = self.read(Golden::Quads(frame.tick), Some(&json), |path, bytes| {
                store::dump(path, bytes, &[])
            })?;
        }

        let pixels = picture
            .value()
            .and_then(|stored| Pictures::exact(stored, &canvas.picture).difference());
        let differing_snapshot = dump.value().and_then(|stored| {
            Some(Snapshot::of_visible(frame)).filter(|now| stored[..] != *std::slice::from_ref(now))
        });
        let capture = Capture { png, picture, pixels, json, dump, differing_snapshot };
        if capture.picture_fails()
            && let Err(error) = canvas.check_adapter(frame)
        {
            canvas.renderer.fall_back(error)?;
            return self.capture(frame, canvas);
        }
        Ok(capture)
    }

    /// Reads a golden, unless it is `now` to the byte.
    pub(super) fn read<T>(
        &self,
        golden: Golden,
        now: Option<&[u8]>,
        parse: impl FnOnce(&Path, &[u8]) -> Result<T>,
    ) -> Result<Stored<T>> {
        let path = self.folder.join(golden.file_name());
        let Some(bytes) = store::bytes(&path)? else { return Ok(Stored::Missing) };
        if Some(&bytes[..]) == now {
            return Ok(Stored::Same);
        }
        Stored::of(parse(&path, &bytes), bytes)
    }
}
