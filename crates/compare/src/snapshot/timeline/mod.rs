//! The timeline: hashes that guard every tick of a source, in a small text file.
//!
//! A scene's run is hashed in spans of ticks (`run`), and a whole map in square parts (`map`). Each
//! span or part has a hash of its quads, which is cheap, and may have one of its pixels, which takes
//! drawing. Equal quads mean equal pixels, so only what has other quads is ever drawn again. *Facts*
//! guard what is not drawn. The rest of a timeline is *labels*, which say what is behind a mismatch.

mod labels;
mod likeness;
mod map;
pub mod model;
mod painter;
mod parse;
mod run;
mod write;

use std::collections::BTreeSet;

use laige_core::error::Result;
use laige_frame::source::Source;

use super::map::MapPicture;
pub use likeness::Features;
pub use model::Timeline;
use model::{Body, Hashes, VERSION};
pub use run::{picture_hash, tick_hashes};
pub(crate) use write::view_settings;

impl Timeline {
    /// The hashes of a source's quads, with nothing drawn.
    pub fn of(source: &dyn Source) -> Result<Self> {
        match MapPicture::of(source)? {
            Some(picture) => map::hash_quads(source, &picture, None),
            None => Self::of_run(source),
        }
    }

    /// The same, tick by tick even for a map.
    pub(crate) fn of_run(source: &dyn Source) -> Result<Self> {
        run::hash_quads(source, VERSION, None)
    }

    /// The same, in the version and the spans or parts of another timeline, to be held against it.
    pub fn like(source: &dyn Source, other: &Self) -> Result<Self> {
        match &other.body {
            Body::Run(run) => run::hash_quads(source, other.version, Some(run)),
            Body::Map(map) => match MapPicture::in_version(source, other.version)? {
                Some(picture) => map::hash_quads(source, &picture, Some(map)),
                None => Self::of(source),
            },
        }
    }

    /// The timeline to store, beside pictures of the ticks in `captures`. A map's has hashes of pixels
    /// even without `with_pixels`.
    pub fn to_store(
        source: &dyn Source,
        with_pixels: bool,
        captures: &BTreeSet<u32>,
    ) -> Result<Self> {
        let mut timeline = Self::of(source)?;
        match &mut timeline.body {
            Body::Run(run) if with_pixels => run::hash_pixels(source, run, |_| true, captures)?,
            Body::Run(_) => {}
            Body::Map(_) => {
                timeline.draw(source, |_| true)?;
                timeline.find_covered_animations(source)?;
            }
        }
        Ok(timeline)
    }

    /// Whether `accept` should rewrite this stored timeline even if it passes, since a new one
    /// would guard more. A map's old timeline would miss the first sign that is put in the map.
    pub fn is_outdated(&self, source: &dyn Source, with_pixels: bool) -> bool {
        (self.version < VERSION && source.hints().whole_map.is_some())
            || self.leaves_unguarded(source, with_pixels)
    }

    /// Whether the source has something today that this stored timeline cannot check as asked.
    pub fn leaves_unguarded(&self, source: &dyn Source, with_pixels: bool) -> bool {
        let hints = source.hints();
        let has_more = match &hints.whole_map {
            Some(map) => self.version == 1 || !map.parallax.is_empty(),
            None => false,
        };
        (self.version < VERSION && (has_more || !hints.facts.is_empty()))
            || (with_pixels && !self.has_pixels())
    }

    /// Whether it holds this tick.
    pub fn covers(&self, tick: u32) -> bool {
        match &self.body {
            Body::Run(run) => tick <= run.last,
            Body::Map(_) => true,
        }
    }

    /// The captures of a source that lie past the end of its timeline.
    pub fn late_captures(source: &dyn Source) -> &[u32] {
        let (captures, last) = (&source.run().captures, run::last_tick(source));
        &captures[captures.partition_point(|&tick| tick <= last)..]
    }

    /// Fails if a source's timeline is sure to be past its limit. A map's has none.
    pub fn check_length(source: &dyn Source) -> Result<()> {
        if source.hints().whole_map.is_some() { Ok(()) } else { run::check_length(source) }
    }

    /// Draws the spans or parts whose quads are not those of another timeline, which it is
    /// [`like`](Self::like), and hashes their pixels.
    pub fn draw_where_unlike(&mut self, source: &dyn Source, other: &Self) -> Result<()> {
        if self.view.size != other.view.size {
            return Ok(());
        }
        let both = self.hashes().into_iter().zip(other.hashes());
        let unlike: Vec<bool> = both.map(|(own, theirs)| own.quads != theirs.quads).collect();
        if unlike.contains(&true) {
            self.draw(source, |index| unlike.get(index) == Some(&true))?;
        }
        Ok(())
    }

    /// The same for two timelines, each against the other. Of a map's parts in which only the art has
    /// changed, it draws just enough to find one that looks different. The others would say no more.
    pub(crate) fn draw_both([old, new]: [&mut Self; 2], sources: [&dyn Source; 2]) -> Result<()> {
        if !matches!((&old.body, &new.body), (Body::Map(_), Body::Map(_)))
            || old.view.size != new.view.size
        {
            old.draw_where_unlike(sources[0], new)?;
            return new.draw_where_unlike(sources[1], old);
        }
        for mut count in [1, 4, usize::MAX] {
            let both = Vec::from_iter(old.hashes().into_iter().zip(new.hashes()));
            if both.iter().any(|(old, new)| old.pixels != new.pixels) {
                break;
            }
            let is_wanted = |(old, new): &(&Hashes, &Hashes)| {
                let is_open = old.quads != new.quads && old.pixels.is_none();
                let is_repainted = old.layers == new.layers;
                let is_taken = is_open && (!is_repainted || count > 0);
                count -= usize::from(is_taken && is_repainted);
                is_taken
            };
            let wanted = Vec::from_iter(both.iter().map(is_wanted));
            if wanted.contains(&true) {
                old.draw(sources[0], |index| wanted[index])?;
                new.draw(sources[1], |index| wanted[index])?;
            }
        }
        Ok(())
    }

    fn draw(&mut self, source: &dyn Source, is_wanted: impl Fn(usize) -> bool) -> Result<()> {
        match &mut self.body {
            Body::Run(run) => run::hash_pixels(source, run, is_wanted, &BTreeSet::new()),
            Body::Map(map) => match MapPicture::in_version(source, self.version)? {
                Some(picture) => map::hash_pixels(&picture, map, is_wanted),
                None => Ok(()),
            },
        }
    }

    /// Marks the animations of a map that never show.
    pub(crate) fn find_covered_animations(&mut self, source: &dyn Source) -> Result<()> {
        let is_animated = self.sheets.values().any(|sheet| !sheet.animations.is_empty());
        let (Body::Map(map), true) = (&self.body, is_animated) else { return Ok(()) };
        let Some(picture) = MapPicture::of(source)? else { return Ok(()) };
        let covered = map::covered_animations(&picture, map)?;
        for (tile, is_covered) in picture.map.animations.iter().zip(covered) {
            let sheet = self.sheets.get_mut(&source.run().names.sheets[tile.sheet as usize].name);
            if let Some(entry) = sheet.and_then(|sheet| sheet.animations.get_mut(&tile.tile)) {
                entry.is_covered = is_covered;
            }
        }
        Ok(())
    }
}
