//! Hashing a whole map for all time, part by part. Stored timelines depend on every byte here.
//!
//! The hash of a part's quads counts an animated tile with all its frames and durations. So a map
//! that has not changed costs one pass over its cells, and nothing is drawn.
//!
//! The hash of a part's pixels must be the same for any two maps that look the same at every tick,
//! however they are built. It takes the picture at tick 0, and the *motion* of each block: the sum,
//! over all ticks, of the tick's weight times how the block's hash differs from that at tick 0. The
//! sum depends only on the pixels, and takes one picture for each phase of the block's animations.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::labels;
use super::model::{AnimationEntry, Body, Hashes, MapHashes, Timeline, label};
use super::run::picture_hash;
use crate::snapshot::art::{paint_hash, quad_bytes};
use crate::snapshot::map::clocks::Phases;
use crate::snapshot::map::{Area, MapPicture};
use laige_core::error::Result;
use laige_core::picture::Image;
use laige_frame::Frame;
use laige_frame::source::Source;
use laige_frame::style::Style;
use laige_render::Renderer;
use laige_render::showing::{PixelSet, pixels_shown};

/// The hashes of a map's quads. To be held against another map's, it takes that one's parts and ticks.
pub(super) fn hash_quads(
    source: &dyn Source,
    picture: &MapPicture<'_>,
    other: Option<&MapHashes>,
) -> Result<Timeline> {
    let (frame, view) = (picture.frame(), source.run().view);
    let mut map = MapHashes {
        ticks: other.map_or_else(|| ticks_for(picture), |other| other.ticks),
        tick_rate: source.run().tick_rate,
        background: picture.map.background,
        side: other.map_or_else(|| side_for(view.size), |other| other.side),
        parts: Vec::new(),
    };
    let grid = map.grid(&view);

    // A layer's label leaves out the keys and the art, so that it tells only of edits to the layer.
    let named = |style: &Style| {
        let sheet = &frame.names().sheets[style.sheet as usize].name;
        paint_hash(xxh3_64_with_seed(sheet.as_bytes(), picture.tile_of(style)), style)
    };
    let mut named_paints = vec![None; frame.styles().len()];
    let start = u64::from(u32::from_le_bytes(view.background.0));
    let mut parts = vec![(start, Vec::<(u32, u64)>::new()); grid.count()];
    frame.for_each_visible(|quad, corners| {
        let (style, layer) = (quad.instance.style as usize, quad.style.layer);
        let bytes = quad_bytes(corners, quad.instance.key.to_bits(), picture.paints[style]);
        let named_paint = *named_paints[style].get_or_insert_with(|| named(quad.style));
        let layer_bytes = quad_bytes(corners, 0, named_paint);
        grid.for_each_under(corners, |part| {
            let (hash, layers) = &mut parts[part];
            *hash = xxh3_64_with_seed(&bytes, *hash);
            // A map is drawn layer after layer.
            match layers.last_mut() {
                Some((last, hash)) if *last == layer => {
                    *hash = xxh3_64_with_seed(&layer_bytes, *hash)
                }
                _ => layers.push((layer, xxh3_64_with_seed(&layer_bytes, 0))),
            }
        });
    })?;
    for (quads, layers) in parts {
        let layers = layers.into_iter().map(|(layer, hash)| (layer, label(hash))).collect();
        map.parts.push(Hashes { quads, pixels: None, layers });
    }

    let mut sheets = labels::sheets(frame, picture.art.0.iter().map(|(&of, &art)| (of, art)));
    for (tile, (clock, art)) in picture.map.animations.iter().zip(&picture.animations) {
        let frames = tile.animation.steps().map(|step| step.frame).collect();
        let entry =
            AnimationEntry { art: *art, timing: clock.timing.clone(), is_covered: false, frames };
        let sheet = frame.names().sheets[tile.sheet as usize].name.clone();
        sheets.entry(sheet).or_default().animations.insert(tile.tile, entry);
    }
    Ok(Timeline { version: 2, view, layers: labels::layers(source), sheets, body: Body::Map(map) })
}

/// Enough ticks for the longest animation to play twice.
fn ticks_for(picture: &MapPicture<'_>) -> u32 {
    let lengths = picture.map.animations.iter().map(|tile| tile.animation.length());
    let twice = lengths.max().unwrap_or(0).saturating_mul(2);
    let (least, most) = (*MapHashes::TICKS.start(), *MapHashes::TICKS.end());
    (twice.clamp(least.into(), most.into()) as u32).next_power_of_two()
}

/// Few parts keep the file small. Several let edits to different places merge, and be drawn alone.
fn side_for(size: [u32; 2]) -> u32 {
    const MOST_PARTS: u32 = 16;
    let mut side = *MapHashes::SIDES.start();
    let parts = |side: u32| size[0].div_ceil(side) * size[1].div_ceil(side);
    while parts(side) > MOST_PARTS && side < *MapHashes::SIDES.end() {
        side *= 2;
    }
    side
}

/// Draws the parts that `is_wanted` picks, and gives them the hashes of their pixels.
pub(super) fn hash_pixels(
    picture: &MapPicture<'_>,
    map: &mut MapHashes,
    is_wanted: impl Fn(usize) -> bool,
) -> Result<()> {
    let (mut painter, mut motions) = (Painter::new(picture, map), HashMap::new());
    let parts = picture.parts(map.grid(&picture.frame().view));
    for (index, part) in parts.iter().enumerate().filter(|&(index, _)| is_wanted(index)) {
        let mut hash = painter.hash(part, 0)?;
        for block in animated_blocks(picture, part) {
            let look = picture.look_of(&block);
            let motion = match motions.get(&look) {
                Some(&motion) => motion,
                None => *motions.entry(look).or_insert(painter.motion(&block)?),
            };
            if motion != 0 {
                let [x, y] = block.rect.corner.to_array().map(u32::to_le_bytes);
                hash = xxh3_64_with_seed(&[&x[..], &y, &motion.to_le_bytes()].concat(), hash);
            }
        }
        map.parts[index].pixels = Some(hash);
    }
    Ok(())
}

/// For each of a map's animations, whether it never shows at any pixel.
pub(super) fn covered_animations(picture: &MapPicture<'_>, map: &MapHashes) -> Result<Vec<bool>> {
    let mut is_covered = vec![true; picture.map.animations.len()];
    if is_covered.is_empty() {
        return Ok(is_covered);
    }
    let (mut painter, mut tried) = (Painter::new(picture, map), HashSet::new());
    let parts = picture.parts(map.grid(&picture.frame().view));
    for block in parts.iter().flat_map(|part| animated_blocks(picture, part)) {
        let animations: Vec<usize> = picture.animations_in(&block).collect();
        let is_settled = |is_covered: &[bool]| animations.iter().all(|&index| !is_covered[index]);
        if is_settled(&is_covered) || !tried.insert((picture.look_of(&block), animations.clone())) {
            continue;
        }
        for phase in painter.phases.of(picture.clocks_in(&block)).iter() {
            picture.crop(&block, phase.first_tick, &mut painter.frame);
            let mut open = PixelSet::full(painter.frame.view.size);
            let shown = pixels_shown(&painter.frame, &mut open, &mut painter.renderer)?;
            for (quad, _) in painter.frame.quads().zip(shown).filter(|&(_, count)| count > 0) {
                if let Some(animation) = quad.style.animation {
                    is_covered[animation as usize] = false;
                }
            }
            if is_settled(&is_covered) {
                break;
            }
        }
    }
    Ok(is_covered)
}

fn animated_blocks(picture: &MapPicture<'_>, part: &Area) -> Vec<Area> {
    let is_animated = |area: &Area| picture.animations_in(area).next().is_some();
    let mut blocks = if is_animated(part) { picture.blocks(part) } else { Vec::new() };
    blocks.retain(is_animated);
    blocks
}

/// Draws areas of one map, in buffers that it keeps.
struct Painter<'a> {
    picture: &'a MapPicture<'a>,
    phases: Phases,
    renderer: Renderer,
    frame: Frame,
    image: Image,
}

impl<'a> Painter<'a> {
    fn new(picture: &'a MapPicture<'a>, map: &MapHashes) -> Self {
        let (frame, image) = Default::default();
        Self { picture, phases: Phases::until(map.ticks), renderer: Renderer::cpu(), frame, image }
    }

    fn hash(&mut self, area: &Area, tick: u32) -> Result<u64> {
        self.picture.crop(area, tick, &mut self.frame);
        self.renderer.draw(&self.frame, &mut self.image)?;
        Ok(picture_hash(&self.image))
    }

    /// It is 0 for a block whose pixels never change.
    fn motion(&mut self, block: &Area) -> Result<u64> {
        let (at_start, mut motion) = (self.hash(block, 0)?, 0_u64);
        for phase in &self.phases.of(self.picture.clocks_in(block))[1..] {
            let change = self.hash(block, phase.first_tick)?.wrapping_sub(at_start);
            motion = motion.wrapping_add(change.wrapping_mul(phase.weight));
        }
        Ok(motion)
    }
}
