//! Tile layers.

use std::collections::HashMap;

use glam::{DVec2, IVec2};

use super::Reader;
use super::data::Block;
use super::gid::Gid;
use super::layers::{Kind, Leaf};
use super::stamp::Stamp;
use super::tilesets::Fault;
use crate::base::error::{Problem, Result};
use crate::base::limits::QUADS;
use crate::base::text::thousands;
use crate::engine::key::Keying;
use crate::engine::{WorldPos, cells};
use crate::load::element::about;
use crate::load::map::Import;
use crate::scene::layer::Content;
use crate::scene::tiles::{TileKind, Tiles};

/// Refuses a map with too many cells before any is decoded. Hidden layers are decoded too, for
/// their mistakes and their extent, so they have a limit of their own.
pub(super) fn count_cells(leaves: &[Leaf<'_>], import: &mut Import<'_>) -> Result<(), Problem> {
    let mut hidden = 0_u64;
    for leaf in leaves.iter().filter(|leaf| leaf.kind == Kind::Tiles) {
        let blocks = Block::of_layer(leaf.element).unwrap_or_default();
        let area = blocks.iter().map(Block::area).sum();
        let refuse = |why: String| about(leaf, leaf.element.problem(why));
        if leaf.is_drawn() {
            import.count(area).map_err(refuse)?;
            continue;
        }
        hidden += area;
        if area > QUADS || hidden > 4 * QUADS {
            let (each, all) = (thousands(QUADS), thousands(4 * QUADS));
            return Err(refuse(format!(
                "hidden layers are past the limit of {each} cells each, or {all} together"
            )));
        }
    }
    Ok(())
}

impl Reader<'_, '_> {
    /// The layer's tiles, if it draws any.
    pub(super) fn tile_layer(
        &mut self,
        leaf: &Leaf<'_>,
        keying: Keying,
    ) -> Result<Option<Content>, Problem> {
        let (mut stamps, mut kind_of) = (Vec::<Stamp>::new(), HashMap::new());
        let (mut placed, mut area) = (Vec::<(IVec2, u32)>::new(), 0);
        for block in Block::of_layer(leaf.element)? {
            area += block.area();
            let ids = block.ids()?.into_iter().map(Gid).enumerate();
            for (ordinal, gid) in ids.filter(|(_, gid)| gid.id() != 0) {
                let cell = block.cell(ordinal);
                let kind = match kind_of.get(&gid) {
                    Some(&kind) => kind,
                    None => {
                        let stamp = self.cell_stamp(gid, leaf).map_err(|fault| {
                            let place = |message| block.problem_with(ordinal, message);
                            about(format_args!("cell {},{}", cell.x, cell.y), fault.at(place))
                        })?;
                        stamps.push(stamp);
                        *kind_of.entry(gid).or_insert(stamps.len() as u32 - 1)
                    }
                };
                self.occupied.include(cell);
                placed.extend(leaf.is_drawn().then_some((cell, kind)));
            }
        }
        if placed.is_empty() {
            return Ok(None);
        }

        // Where chunks overlap, the later one wins.
        placed.sort_by_key(|&(cell, _)| self.grid.draw_key(cell));
        placed.dedup_by(|later, kept| {
            let is_repeat = later.0 == kept.0;
            if is_repeat {
                *kept = *later;
            }
            is_repeat
        });
        let to_center = leaf.offset + self.grid.tile * DVec2::new(0.5, -0.5);
        let mut tiles = Vec::with_capacity(placed.len());
        for (cell, kind) in placed {
            let pixel = stamps[kind as usize].settle(self.grid.anchor(cell) + to_center);
            let at = self.plane.position(pixel).map_err(|why| {
                leaf.element.problem(format!("cell {},{}: {why}", cell.x, cell.y))
            })?;
            tiles.push(cells::tile(cell.into(), WorldPos::new(at.x, at.y), 0, kind, keying));
        }
        let kind = |stamp: &Stamp| TileKind {
            look: stamp.look,
            placement: self.plane.placement(stamp.corner, stamp.size),
            turn: stamp.turn,
        };
        let kinds = stamps.iter().map(kind).collect();
        let edited = Vec::new();
        Ok(Some(Content::Tiles(Tiles { kinds, cells: tiles, edited, keying, area, ground: None })))
    }

    /// A tile, from the centre of the cell on whose bottom left it stands.
    fn cell_stamp(&mut self, gid: Gid, leaf: &Leaf<'_>) -> Result<Stamp, Fault> {
        let (tileset, id) = self.tilesets.find(gid.id())?;
        let tile = self.tilesets.tile(tileset, id, leaf.is_drawn(), self.import.builder)?;
        let size = if tile.style.fills_cell { self.grid.tile } else { tile.size };
        let corner = DVec2::new(-self.grid.tile.x / 2.0, self.grid.tile.y / 2.0 - size.y);
        Ok(self.stamp(&tile, gid, [corner, size], 0.0, leaf))
    }
}
