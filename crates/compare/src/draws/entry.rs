//! The draws of one side's tick that reach the screen, as they are compared.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::I64Vec2;
use laige_core::geometry::{Corners, PixelRect};
use laige_frame::surface::{DrawKind, PlacedQuad, Surface};
use laige_frame::{Frame, ListedDraw};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::finding::is_text;

pub(super) struct Entry<'a> {
    pub(super) listed: &'a ListedDraw,
    pub(super) draw: &'a PlacedQuad,
    /// The pixels of the screen that it may touch.
    pub(super) pixels: PixelRect,
    /// A hash of its source without the draws that went into that, which are entries of their own.
    pub(super) art: u64,
    /// The same, if the other side draws that art under this name too. It tells apart textures that have
    /// one name, as those without a name of their own do.
    pub(super) shared_art: Option<u64>,
    /// How many of the pixels that differ it shows at.
    pub(super) weight: u64,
    /// The first text in a target that has no name, and holds no art.
    label: Option<&'a str>,
}

impl<'a> Entry<'a> {
    /// The entries of both sides. `weights` has one for each of a side's draws.
    pub(super) fn of_sides(frames: [&'a Frame; 2], weights: [&[u64]; 2]) -> [Vec<Self>; 2] {
        let mut sides = [0, 1].map(|side| Self::all_in(frames[side], weights[side]));
        let textures = sides
            .each_ref()
            .map(|side| HashSet::from_iter(side.iter().map(|it| (&it.draw.name, it.art))));
        for (side, others) in sides.iter_mut().zip(textures.iter().rev()) {
            for entry in side {
                entry.shared_art =
                    others.contains(&(&entry.draw.name, entry.art)).then_some(entry.art);
            }
        }
        sides
    }

    /// Which texture it draws, as far as both sides have that.
    pub(super) fn texture(&self) -> (&'a Arc<str>, Option<u64>) {
        (&self.draw.name, self.shared_art)
    }

    fn all_in(frame: &'a Frame, weights: &[u64]) -> Vec<Self> {
        let (mut entries, mut known) = (Vec::new(), HashMap::default());
        let all = Vec::from_iter(frame.quads().filter_map(|quad| quad.listed));
        for (index, (listed, &weight)) in all.iter().zip(weights).enumerate() {
            let draw = &listed.draw;
            if let (Some(pixels), true) = (listed.pixels, draw.kind != DrawKind::Earlier) {
                let art = *known.entry(draw.source.hash).or_insert_with(|| art_of(&draw.source));
                let label = label_of(draw, &all[index - listed.nested..index]);
                entries.push(Self { listed, draw, pixels, art, shared_art: None, weight, label });
            }
        }
        entries
    }

    /// Its top left in its own target, so that a target that moves is one change and not one for
    /// each draw.
    pub(super) fn origin(&self) -> I64Vec2 {
        self.corners().origin
    }

    /// Its corners in its own target, with y running down the screen.
    pub(super) fn corners(&self) -> Corners {
        let Corners { origin, a, b } = self.draw.corners;
        let Some(height) = self.listed.part.as_ref().and_then(|part| part.mirror) else {
            return self.draw.corners;
        };
        Corners { origin: origin.with_y(height - origin.y), a: a.with_y(-a.y), b: b.with_y(-b.y) }
    }

    /// What explanations call it.
    pub(super) fn name(&self) -> Arc<str> {
        match (self.draw.kind, self.label) {
            (DrawKind::Fill, _) => format!("fill {}", self.draw.tint).into(),
            (_, Some(label)) => format!("target of {label}").into(),
            _ => self.draw.name.clone(),
        }
    }

    /// The pixels that both may touch.
    pub(super) fn overlap(&self, other: &Self) -> Option<PixelRect> {
        self.pixels.intersection(other.pixels)
    }
}

fn label_of<'a>(target: &PlacedQuad, nested: &[&'a ListedDraw]) -> Option<&'a str> {
    let mut names = nested.iter().map(|listed| &*listed.draw.name);
    let is_plain = |name: &str| is_text(name) || ["fill", "path", "target"].contains(&name);
    (&*target.name == "target" && names.clone().all(is_plain))
        .then(|| names.find(|name| is_text(name)))?
}

fn art_of(source: &Surface) -> u64 {
    let Some(pass) = source.pass() else { return source.hash };
    let mut hash = art_of(&pass.base);
    for update in pass.quads().filter(|draw| draw.kind == DrawKind::Update) {
        let words = [update.source.hash, update.clip.corner.x.into(), update.clip.corner.y.into()];
        hash = xxh3_64_with_seed(words.map(u64::to_le_bytes).as_flattened(), hash);
    }
    hash
}
