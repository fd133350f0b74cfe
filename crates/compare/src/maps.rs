//! Comparing two whole maps at every tick, block by block.
//!
//! Only a block whose quads differ is drawn, once for each phase that the animations of both sides
//! reach together. A pair of blocks that has been met before is not drawn again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::effects::{Effects, Quads};
use super::pixels::{Pictures, PixelDifference};
use crate::snapshot::map::clocks::Phases;
use crate::snapshot::map::{Area, MapPicture};
use crate::snapshot::state::Snapshot;
use crate::snapshot::timeline::model::MapHashes;
use laige_core::error::Result;
use laige_core::geometry::PixelRect;
use laige_core::picture::Image;
use laige_frame::Frame;
use laige_frame::parts::Grid;
use laige_render::Renderer;

/// How two maps differ over all time.
pub(crate) struct MapDifference {
    /// The first tick at which some pixel differs, and how the pictures differ there.
    pub(crate) first: Option<(u32, PixelDifference)>,
    /// A pixel counts if it differs at any tick.
    pub(crate) effects: Effects,
    /// The quads of both sides, at tick 0.
    pub(crate) snapshots: [Snapshot; 2],
    /// Whether those are only the quads in the parts that differ.
    pub(crate) is_partial: bool,
}

/// A snapshot takes ten times the memory of a frame, so that of a larger map is cut down.
const MOST_QUADS: usize = 1 << 20;

pub(crate) fn compare(maps: [&MapPicture<'_>; 2], hashes: &MapHashes) -> Result<MapDifference> {
    let sizes = maps.map(|map| map.frame().view.size);
    let area = PixelRect::of_size([0, 1].map(|axis| sizes[0][axis].max(sizes[1][axis])));
    let [old_parts, new_parts] = maps.map(|map| map.parts(Grid { area, side: hashes.side }));
    let counts = maps.map(|map| map.frame().quads().len());
    let is_partial = counts.iter().any(|&count| count > MOST_QUADS);

    let mut walk = Walk {
        maps,
        phases: Phases::until(hashes.ticks),
        renderer: Renderer::cpu(),
        frames: Default::default(),
        images: Default::default(),
    };
    let mut known = HashMap::new();
    let (mut first, mut effects) =
        (None, Effects { total: 0, shown: counts.map(|count| vec![0; count]) });
    let mut is_wanted = counts.map(|count| vec![!is_partial; count]);
    for (old, new) in old_parts.iter().zip(&new_parts) {
        if maps[0].look_of(old) == maps[1].look_of(new) {
            continue;
        }
        for (part, is_wanted) in [old, new].into_iter().zip(&mut is_wanted) {
            part.quads.iter().for_each(|&place| is_wanted[place as usize] = true);
        }
        for (old, new) in maps[0].blocks(old).iter().zip(&maps[1].blocks(new)) {
            let looks = [maps[0].look_of(old), maps[1].look_of(new)];
            if looks[0] == looks[1] {
                continue;
            }
            let block = match known.entry(looks) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(walk.block([old, new])?),
            };
            if let Some(block) = block {
                block.add_to([old, new], sizes, &mut first, &mut effects);
            }
        }
    }
    let snapshots = [0, 1].map(|side| snapshot(maps[side], &is_wanted[side]));
    Ok(MapDifference { first, effects, snapshots, is_partial })
}

/// A map's visible quads, with each animated one as the tile that the designer painted.
fn snapshot(map: &MapPicture<'_>, is_wanted: &[bool]) -> Snapshot {
    let frame = map.frame();
    let mut snapshot =
        Snapshot::of_some(frame, |place, quad| is_wanted[place as usize] && quad.is_visible());
    for quad in &mut snapshot.quads {
        let style = frame.quad_at(quad.place).style;
        quad.state.frame = Some(map.tile_of(style) as i64);
        if style.animation.is_some() {
            quad.state.uv = None;
        }
    }
    snapshot
}

/// How two blocks differ.
struct BlockDifference {
    first_tick: u32,
    /// At that tick, and counted from the block's corner.
    pixels: PixelDifference,
    /// The most at any one tick, with the quads in the block's order.
    effects: Effects,
}

impl BlockDifference {
    fn add_to(
        &self,
        blocks: [&Area; 2],
        [expected_size, actual_size]: [[u32; 2]; 2],
        first: &mut Option<(u32, PixelDifference)>,
        effects: &mut Effects,
    ) {
        let (corner, [x, y, width, height]) = (blocks[0].rect.corner, self.pixels.bounds);
        let bounds = [corner.x + x, corner.y + y, width, height];
        let pixels = PixelDifference { bounds, expected_size, actual_size, ..self.pixels };
        *first = match *first {
            Some((tick, others)) if tick == self.first_tick => Some((tick, others.joined(pixels))),
            Some((tick, others)) if tick < self.first_tick => Some((tick, others)),
            _ => Some((self.first_tick, pixels)),
        };
        effects.total += self.effects.total;
        for (side, block) in blocks.into_iter().enumerate() {
            for (&place, shown) in block.quads.iter().zip(&self.effects.shown[side]) {
                effects.shown[side][place as usize] += shown;
            }
        }
    }
}

/// The two maps, and the buffers that their blocks are drawn in.
struct Walk<'a> {
    maps: [&'a MapPicture<'a>; 2],
    phases: Phases,
    renderer: Renderer,
    frames: [Frame; 2],
    images: [Image; 2],
}

impl Walk<'_> {
    fn block(&mut self, blocks: [&Area; 2]) -> Result<Option<BlockDifference>> {
        let [old, new] = self.maps;
        let mut found: Option<BlockDifference> = None;
        for phase in self.phases.of(old.clocks_in(blocks[0]).chain(new.clocks_in(blocks[1]))).iter()
        {
            let Some((pixels, effects)) = self.at_tick(blocks, phase.first_tick)? else { continue };
            let Some(BlockDifference { effects: most, .. }) = &mut found else {
                found = Some(BlockDifference { first_tick: phase.first_tick, pixels, effects });
                continue;
            };
            most.total = most.total.max(effects.total);
            for (most, now) in most.shown.iter_mut().flatten().zip(effects.shown.concat()) {
                *most = now.max(*most);
            }
        }
        Ok(found)
    }

    fn at_tick(
        &mut self,
        blocks: [&Area; 2],
        tick: u32,
    ) -> Result<Option<(PixelDifference, Effects)>> {
        for (side, block) in blocks.into_iter().enumerate() {
            self.maps[side].crop(block, tick, &mut self.frames[side]);
            // Where the maps' sizes differ, a block may lie outside one of them.
            if self.frames[side].view.size == [0; 2] {
                self.images[side] = Image::default();
            } else {
                self.renderer.draw(&self.frames[side], &mut self.images[side])?;
            }
        }
        let pictures = Pictures::exact(&self.images[0], &self.images[1]);
        let Some(pixels) = pictures.difference() else { return Ok(None) };
        let quads = self.frames.each_ref().map(Quads::Live);
        Ok(Some((pixels, Effects::of(pictures, pixels.count, quads, &mut self.renderer)?)))
    }
}
