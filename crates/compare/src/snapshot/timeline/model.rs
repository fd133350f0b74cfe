//! What a timeline holds. `docs/stored-formats.md` defines each part, byte for byte.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use laige_core::color::Color;
use laige_core::geometry::PixelRect;
use laige_core::texture::Texture;
use laige_frame::facts::Fact;
use laige_frame::hints::MapParallax;
use laige_frame::parts::Grid;
use laige_frame::view::View;

use crate::check::Check;
use crate::snapshot::map::clocks::Timing;

/// The low 24 bits of a hash: enough to tell which of a few things changed.
pub(crate) type Label = u32;

pub fn label(hash: u64) -> Label {
    hash as u32 & 0xff_ffff
}

/// The version that is written. Earlier ones are still read, and judged by their own rules.
pub(crate) const VERSION: u8 = 3;

/// A source's fingerprint, with the labels that explain a mismatch.
#[derive(Clone, Debug)]
pub struct Timeline {
    /// Version 1 has no hashes of pixels. Version 2 has no facts, planes or stacks.
    pub version: u8,
    /// Whose goldens these are. It is no part of the fingerprint.
    pub owner: Option<String>,
    /// The editor's id for a map, by which a renamed one is known. It is no part of the fingerprint.
    pub id: Option<String>,
    /// Sorted.
    pub facts: Vec<Fact>,
    pub view: View,
    pub(crate) layers: Vec<LayerEntry>,
    /// The sheets that have an image, and of which something shows.
    pub sheets: BTreeMap<Arc<str>, SheetEntry>,
    pub(crate) body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LayerEntry {
    pub name: Arc<str>,
    pub is_hidden: bool,
    /// Only a map's layers have this.
    pub parallax: Option<MapParallax>,
    /// The number of its plane, if it draws in a map that has parallax.
    pub plane: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct SheetEntry {
    /// The size of its image, if all its frames are in one.
    pub size: Option<[u32; 2]>,
    /// Each frame that ever shows.
    pub frames: BTreeMap<u64, FrameEntry>,
    /// A map's animated tiles.
    pub(crate) animations: BTreeMap<u64, AnimationEntry>,
    /// The file that defines the sheet. It is not stored.
    pub file: Option<Arc<Path>>,
}

#[derive(Clone, Debug)]
pub struct FrameEntry {
    pub art: Label,
    /// It is not stored.
    pub origin: Option<FrameOrigin>,
}

/// Where a frame's texels are.
#[derive(Clone, Debug)]
pub struct FrameOrigin {
    pub file: Option<Arc<Path>>,
    pub size: [u32; 2],
    pub(crate) is_whole_image: bool,
    /// The image that it is cut from, if the sheet has a file of its own that says how.
    pub(crate) page: Option<Arc<Texture>>,
}

impl FrameOrigin {
    /// Whether both are cut from the same texels, so that only the sheet's file can make them differ.
    pub(crate) fn has_same_page(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.page, &other.page) else { return false };
        Arc::ptr_eq(own, other) || (own.size() == other.size() && own.texels() == other.texels())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct AnimationEntry {
    /// The hash of all its frames' art.
    pub art: u64,
    pub(crate) timing: Timing,
    /// Whether it never shows, being clear or under opaque tiles. This is found with the pixels.
    pub(crate) is_covered: bool,
    /// The tiles that it plays. They are not stored.
    pub frames: Vec<u64>,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Run(RunHashes),
    Map(MapHashes),
}

/// What a span of ticks, or a part of a map, draws.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hashes {
    /// The hash of all that decides its pixels, and of the keys.
    pub quads: u64,
    /// The hash of its pixels, once they have been drawn.
    pub pixels: Option<u64>,
    /// The layers with a visible quad, by their index in the timeline's list, ascending.
    pub(crate) layers: Arc<[(u32, Label)]>,
}

/// A scene's ticks, in spans. A span is one tick unless the run is long.
#[derive(Clone, Debug)]
pub(crate) struct RunHashes {
    /// The last tick that is hashed.
    pub last: u32,
    /// The last tick of the run. It is later only where a run is hashed as far as a shorter one goes.
    pub end: u32,
    /// Ticks in a span.
    pub(crate) step: u32,
    pub spans: Vec<Span>,
    /// A recording's captures: the hash of each one's picture, by the hash of its draws.
    pub(crate) captures: BTreeMap<u64, u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub hashes: Hashes,
    pub camera: Label,
}

/// A whole map, in square parts.
#[derive(Clone, Debug)]
pub(crate) struct MapHashes {
    /// The search for covered animations ends before this tick. In version 2, so do the hashes of
    /// pixels.
    pub ticks: u32,
    pub tick_rate: f64,
    /// The colour that a game would show behind it.
    pub background: Option<Color>,
    /// Pixels along a side of a part.
    pub side: u32,
    /// Row by row.
    pub parts: Vec<Hashes>,
}

impl SheetEntry {
    fn says_the_same(&self, other: &Self) -> bool {
        let [frames, other_frames] = [self, other]
            .map(|sheet| sheet.frames.iter().map(|(number, frame)| (number, frame.art)));
        let [animations, other_animations] = [self, other].map(|sheet| {
            sheet.animations.iter().map(|(tile, entry)| (tile, entry.art, &entry.timing))
        });
        self.size == other.size && frames.eq(other_frames) && animations.eq(other_animations)
    }
}

impl Hashes {
    /// By pixels, a span or a part with other quads passes if both sides have the same hash of its pixels.
    pub(crate) fn differ_from(&self, other: &Self, check: Check) -> bool {
        let look_the_same =
            check == Check::Pixels && self.pixels.is_some() && self.pixels == other.pixels;
        self.quads != other.quads && !look_the_same
    }
}

impl RunHashes {
    /// The maximum number of spans after tick 0. A longer run puts several ticks in each.
    const MAX_SPANS: u32 = 1_000;

    /// A run with no hashes yet.
    pub(super) fn new(last: u32, end: u32, step: u32) -> Self {
        Self { last, end, step, spans: Vec::new(), captures: BTreeMap::new() }
    }

    pub(super) fn step_for(last: u32) -> u32 {
        last.div_ceil(Self::MAX_SPANS).max(1)
    }

    pub(crate) fn ticks_of(&self, span: usize) -> RangeInclusive<u32> {
        let first = span as u32 * self.step;
        first..=(first + self.step - 1).min(self.last)
    }
}

impl MapHashes {
    pub(super) const SIDES: RangeInclusive<u32> = 256..=2_048;

    pub(crate) fn grid(&self, view: &View) -> Grid {
        Grid { area: PixelRect::of_size(view.size), side: self.side }
    }
}

impl Timeline {
    /// The hashes of each span or part.
    pub fn hashes(&self) -> Vec<&Hashes> {
        match &self.body {
            Body::Run(run) => run.spans.iter().map(|span| &span.hashes).collect(),
            Body::Map(map) => map.parts.iter().collect(),
        }
    }

    /// Whether every span or part has a hash of its pixels, so that it can be checked by pixels.
    pub fn has_pixels(&self) -> bool {
        self.hashes().iter().all(|hashes| hashes.pixels.is_some())
    }

    /// The hash of the picture that a recording's tick gives, if a capture had the same draws.
    pub fn picture_of_draws(&self, draws: u64) -> Option<u64> {
        let Body::Run(run) = &self.body else { return None };
        run.captures.get(&draws).copied()
    }

    /// Whether two timelines have the same quads, facts and labels. Their pixels then follow.
    pub fn says_the_same(&self, other: &Self) -> bool {
        let same_hashes = |a: &Hashes, b: &Hashes| (a.quads, &a.layers) == (b.quads, &b.layers);
        let same_body = match (&self.body, &other.body) {
            (Body::Run(a), Body::Run(b)) => {
                let same_span = |(a, b): (&Span, &Span)| {
                    a.camera == b.camera && same_hashes(&a.hashes, &b.hashes)
                };
                a.end == b.end && a.spans.iter().zip(&b.spans).all(same_span)
            }
            (Body::Map(a), Body::Map(b)) => {
                (a.background, a.tick_rate) == (b.background, b.tick_rate)
                    && a.parts.iter().zip(&b.parts).all(|(a, b)| same_hashes(a, b))
            }
            _ => false,
        };
        let same_sheet = |(a, b): (&SheetEntry, &SheetEntry)| a.says_the_same(b);
        same_body
            && (self.view, &self.layers) == (other.view, &other.layers)
            && (&self.facts, &self.id) == (&other.facts, &other.id)
            && self.sheets.keys().eq(other.sheets.keys())
            && self.sheets.values().zip(other.sheets.values()).all(same_sheet)
    }

    /// The layers of a span or a part, by name.
    pub(crate) fn layers_in<'a>(
        &'a self,
        hashes: &'a Hashes,
    ) -> impl Iterator<Item = (&'a Arc<str>, Label)> {
        hashes.layers.iter().map(|&(layer, label)| (&self.layers[layer as usize].name, label))
    }
}
