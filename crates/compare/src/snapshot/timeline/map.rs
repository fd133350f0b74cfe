//! Hashing a whole map for all time, part by part. Stored timelines depend on every byte here.
//!
//! The hash of a part's quads counts an animated tile with all its frames and durations. So a map
//! that has not changed costs one pass over its cells, and nothing is drawn.
//!
//! The hash of a part's pixels must be the same for two maps that a player cannot tell apart,
//! however they are built. It takes the picture at tick 0, the [stack](crate::snapshot::map::stacks)
//! of each block that time or the camera can change, and the quads that overhang the picture.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use glam::I64Vec2;
use laige_core::error::Result;
use laige_core::geometry::{Corners, PIXEL};
use laige_frame::parts::Grid;
use laige_frame::quad::Quad;
use laige_frame::source::Source;
use laige_frame::style::Style;
use laige_render::showing::{PixelSet, pixels_shown};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::labels;
use super::model::{AnimationEntry, Body, Hashes, MapHashes, Timeline, label};
use super::painter::Painter;
use crate::snapshot::art::{paint_hash, quad_bytes};
use crate::snapshot::map::stacks::Stacks;
use crate::snapshot::map::{Area, MapPicture};

/// The hashes of a map's quads. To be held against another map's, it takes that one's parts and ticks.
pub(super) fn hash_quads(
    source: &dyn Source,
    picture: &MapPicture<'_>,
    other: Option<&MapHashes>,
) -> Result<Timeline> {
    let (frame, view) = (picture.frame(), source.run().view);
    let mut map = MapHashes {
        ticks: other.map_or_else(|| picture.ticks(), |other| other.ticks),
        tick_rate: source.run().tick_rate,
        background: picture.map.background,
        side: other.map_or_else(|| side_for(view.size), |other| other.side),
        parts: Vec::new(),
    };
    let grid = map.grid(&view);

    let start =
        PartHasher { quads: u32::from_le_bytes(view.background.0).into(), layers: Vec::new() };
    let (mut parts, mut visible) = (vec![start; grid.count()], 0);
    // A layer's label leaves out the keys and the art, so that it tells only of edits to the layer.
    let named = |style: &Style| {
        let sheet = &frame.names().sheets[style.sheet as usize].name;
        paint_hash(xxh3_64_with_seed(sheet.as_bytes(), picture.tile_of(style)), style)
    };
    let paints = Vec::from_iter(
        picture.paints.iter().zip(frame.styles()).map(|(&paint, style)| [paint, named(style)]),
    );
    frame.for_each_visible(|quad, corners| {
        let bytes = PartHasher::bytes(&quad, corners, &paints);
        grid.for_each_under(corners, |part| parts[part].add(quad.style.layer, &bytes));
        visible += 1;
    })?;
    if picture.version >= 3 && visible < frame.quads().len() {
        for quad in picture.overhanging().filter(|quad| !quad.is_visible()) {
            let bytes = PartHasher::bytes(&quad, quad.corners(), &paints);
            parts[nearest_square(grid, quad.corners())].add(quad.style.layer, &bytes);
        }
    }
    for PartHasher { quads, layers } in parts {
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
    let mut layers = labels::layers(source);
    for (layer, plane) in layers.iter_mut().zip(&picture.planes) {
        layer.plane = plane.map(|plane| plane.number);
    }
    let mut facts = labels::facts(source, picture.version, |_| true);
    facts.extend(picture.images_out_of_view());
    facts.sort();
    Ok(Timeline {
        version: picture.version,
        owner: None,
        id: picture.map.id.clone().filter(|_| picture.version >= 3),
        facts,
        view,
        layers,
        sheets,
        body: Body::Map(map),
    })
}

/// The chains of one part: that of all its quads, and that of each layer's, in ascending order.
#[derive(Clone)]
struct PartHasher {
    quads: u64,
    layers: Vec<(u32, u64)>,
}

impl PartHasher {
    /// A quad's bytes for both chains. `paints` has each style's paint for both.
    #[inline(always)]
    fn bytes(quad: &Quad<'_>, corners: Corners, paints: &[[u64; 2]]) -> [[u8; 36]; 2] {
        let [paint, named] = paints[quad.instance.style as usize];
        [quad_bytes(corners, quad.instance.key.to_bits(), paint), quad_bytes(corners, 0, named)]
    }

    #[inline(always)]
    fn add(&mut self, layer: u32, [bytes, layer_bytes]: &[[u8; 36]; 2]) {
        self.quads = xxh3_64_with_seed(bytes, self.quads);
        let hash = match self.layers.last_mut() {
            // A map is drawn layer after layer, so this is nearly always the one.
            Some((last, hash)) if *last == layer => hash,
            _ => self.chain_of(layer),
        };
        *hash = xxh3_64_with_seed(layer_bytes, *hash);
    }

    #[cold]
    fn chain_of(&mut self, layer: u32) -> &mut u64 {
        let place = self.layers.partition_point(|&(known, _)| known < layer);
        if self.layers.get(place).is_none_or(|&(known, _)| known != layer) {
            self.layers.insert(place, (layer, 0));
        }
        &mut self.layers[place].1
    }
}

/// The square that holds the least corner of a quad's bounding box, or else is nearest to it.
fn nearest_square(grid: Grid, corners: Corners) -> usize {
    let last_pixel = grid.area.size.as_i64vec2() - 1;
    let pixel = (corners.bounds()[0] / PIXEL).clamp(I64Vec2::ZERO, last_pixel);
    let square = pixel.as_uvec2() / grid.side;
    (square.y * grid.area.size.x.div_ceil(grid.side) + square.x) as usize
}

/// The side of a map's parts. Fewer parts keep the file small. More let edits to different places
/// merge, and be drawn alone.
fn side_for(size: [u32; 2]) -> u32 {
    const MAX_PARTS: u32 = 16;
    let mut side = *MapHashes::SIDES.start();
    let parts = |side: u32| size[0].div_ceil(side) * size[1].div_ceil(side);
    while parts(side) > MAX_PARTS && side < *MapHashes::SIDES.end() {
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
    let (mut painter, mut stacks) = (Painter::new(picture, map), Stacks::new(picture));
    let grid = map.grid(&picture.frame().view);
    let (overhangs, mut known) = (overhangs(picture, grid), HashMap::new());
    for (index, part) in picture.parts(grid).iter().enumerate().filter(|&(at, _)| is_wanted(at)) {
        let mut hash = painter.hash(part, 0)?;
        for block in picture.blocks_where(part, |area| picture.can_change(area)) {
            let changes = match known.entry(picture.look_of(&block)) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) if picture.version < 3 => {
                    *entry.insert(painter.motion(&block)?)
                }
                Entry::Vacant(entry) => *entry.insert(stacks.of(&block)?.hash()),
            };
            if changes != 0 {
                let [x, y] = block.rect.corner.to_array().map(u32::to_le_bytes);
                hash = xxh3_64_with_seed(&[&x[..], &y, &changes.to_le_bytes()].concat(), hash);
            }
        }
        if overhangs[index] != 0 {
            hash = xxh3_64_with_seed(&overhangs[index].to_le_bytes(), hash);
        }
        map.parts[index].pixels = Some(hash);
    }
    Ok(())
}

/// For each part, a hash of the quads near it that reach past the picture's edges, or else 0.
fn overhangs(picture: &MapPicture<'_>, grid: Grid) -> Vec<u64> {
    let mut hashes = vec![0; grid.count()];
    if picture.version < 3 {
        return hashes;
    }
    for quad in picture.overhanging() {
        let (corners, paint) = (quad.corners(), picture.paints[quad.instance.style as usize]);
        let hash = &mut hashes[nearest_square(grid, corners)];
        *hash = xxh3_64_with_seed(&quad_bytes(corners, 0, paint), *hash);
    }

    hashes
}

/// For each of a map's animations, whether it never shows at any pixel.
pub(super) fn covered_animations(picture: &MapPicture<'_>, map: &MapHashes) -> Result<Vec<bool>> {
    let mut is_covered = vec![true; picture.map.animations.len()];
    if is_covered.is_empty() {
        return Ok(is_covered);
    }
    let (mut painter, mut tried) = (Painter::new(picture, map), HashSet::new());
    let parts = picture.parts(map.grid(&picture.frame().view));
    let is_animated = |area: &Area| picture.animations_in(area).next().is_some();
    for block in parts.iter().flat_map(|part| picture.blocks_where(part, is_animated)) {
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
