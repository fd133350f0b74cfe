//! Tile layers: from global ids to cells, in the order that Tiled draws them.

use foldhash::HashMap;
use glam::{DVec2, IVec2};
use laige_core::error::{Problem, Result};
use laige_core::limits::QUADS;
use laige_core::text::thousands;
use laige_engine::key::Keying;
use laige_engine::{WorldPos, cells};
use laige_model::layer::Content;
use laige_model::tiles::{TileKind, Tiles};

use super::data::Block;
use super::gid::Gid;
use super::layers::{Kind, TiledLayer};
use super::placed_tile::PlacedTile;
use super::reader::Reader;
use super::tilesets::TileError;
use crate::element::about;
use crate::map::Import;

/// Refuses a map with too many cells before any is decoded. Hidden layers are decoded too, for
/// their mistakes and their extent, so they have a limit of their own. `hidden`
/// counts their cells.
pub(super) fn count_cells(
    layers: &[TiledLayer<'_>],
    hidden: &mut u64,
    import: &mut Import<'_>,
) -> Result<(), Problem> {
    for source in layers.iter().filter(|source| source.kind == Kind::Tiles) {
        let blocks = Block::of_layer(source.element).unwrap_or_default();
        let area = blocks.iter().map(Block::area).sum();
        let refuse = |why: String| about(source, source.element.problem(why));
        if source.is_drawn() {
            import.count(area).map_err(refuse)?;
            continue;
        }
        *hidden += area;
        if area > QUADS || *hidden > 4 * QUADS {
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
        source: &TiledLayer<'_>,
        keying: Keying,
    ) -> Result<Option<Content>, Problem> {
        let (mut distinct, mut kind_of) = (Vec::<PlacedTile>::new(), HashMap::default());
        let (mut placed, mut area) = (Vec::<(IVec2, u32)>::new(), 0);
        let mut has_warned = false;
        for block in Block::of_layer(source.element)? {
            area += block.area();
            let ids = block.ids()?.into_iter().map(Gid).enumerate();
            for (ordinal, gid) in ids.filter(|(_, gid)| gid.id() != 0) {
                let cell = block.cell(ordinal);
                self.occupied.include(cell);
                let kind = match kind_of.get(&gid) {
                    Some(&kind) => kind,
                    None => {
                        let locate = |fault: TileError| {
                            let place = |message| block.problem_with(ordinal, message);
                            about(format_args!("cell {},{}", cell.x, cell.y), fault.at(place))
                        };
                        let mut kind = None;
                        match self.tile_of_cell(gid, source) {
                            Ok(Some(tile)) => {
                                kind = Some(distinct.len() as u32);
                                distinct.push(tile);
                            }
                            Err(fault) if source.is_drawn() => return Err(locate(fault)),
                            // Warn of the first stale id in a hidden layer. The tileset warns of a
                            // missing file itself.
                            Err(stale @ TileError::Id(_)) if !has_warned => {
                                self.import.warn_unneeded(about(source, locate(stale)));
                                has_warned = true;
                            }
                            Ok(None) | Err(_) => {}
                        }
                        *kind_of.entry(gid).or_insert(kind)
                    }
                };
                if let Some(kind) = kind {
                    placed.push((cell, kind));
                }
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
        let to_center = source.offset + self.grid.tile * DVec2::new(0.5, -0.5);
        let mut tiles = Vec::with_capacity(placed.len());
        for (cell, kind) in placed {
            let pixel = distinct[kind as usize].break_ties(self.grid.anchor(cell) + to_center);
            let at = self.transform.position(pixel).map_err(|why| {
                source.element.problem(format!("cell {},{}: {why}", cell.x, cell.y))
            })?;
            tiles.push(cells::tile(cell.into(), WorldPos::new(at.x, at.y), 0, kind, keying));
        }
        let kind = |tile: &PlacedTile| TileKind {
            appearance: tile.appearance,
            placement: self.transform.placement(tile.corner, tile.size),
            rotation: tile.rotation,
        };
        let kinds = distinct.iter().map(kind).collect();
        let edited = Vec::new();
        Ok(Some(Content::Tiles(Tiles { kinds, cells: tiles, edited, keying, area, ground: None })))
    }

    /// A cell's tile, placed from the cell's centre. It stands on the cell's bottom left corner.
    /// A tile that is not drawn is only looked up.
    fn tile_of_cell(
        &mut self,
        gid: Gid,
        source: &TiledLayer<'_>,
    ) -> Result<Option<PlacedTile>, TileError> {
        let (tileset, id) = self.tilesets.find(gid.id())?;
        let tile = self.tilesets.tile(tileset, id, source.is_drawn(), self.import.builder)?;
        let Some(tile) = tile.filter(|_| source.is_drawn()) else { return Ok(None) };
        let size = if tile.style.fills_cell { self.grid.tile } else { tile.size };
        let corner = DVec2::new(-self.grid.tile.x / 2.0, self.grid.tile.y / 2.0 - size.y);
        Ok(Some(self.place_tile(&tile, gid, [corner, size], 0.0, source)))
    }
}
