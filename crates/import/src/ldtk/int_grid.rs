//! IntGrid layers that have no tileset.

use std::collections::HashMap;

use glam::{DVec2, IVec2};
use laige_core::error::{Problem, Result};
use laige_core::flip::Flip;
use laige_core::geometry::Rotation;
use laige_core::limits::{COORDINATE, TILE_SIDE};
use laige_engine::key::Keying;
use laige_engine::{WorldPos, cells};
use laige_model::appearance::Appearance;
use laige_model::tiles::{TileKind, Tiles};

use super::color::color;
use super::reader::Reader;
use super::space::Space;
use crate::element::{Element, Scalar};

impl Reader<'_, '_, '_> {
    /// An IntGrid without a tileset shows the colours of its values.
    pub(super) fn values(
        &mut self,
        instance: Element<'_>,
        definition: Element<'_>,
        space: Space,
        keying: Keying,
    ) -> Result<Tiles, Problem> {
        let grid = DVec2::splat(instance.within("__gridSize", 1..=TILE_SIDE)?.into());
        let [columns, rows] = ["__cWid", "__cHei"].map(|f| instance.within(f, 1..=COORDINATE as _));
        let (columns, rows) = (columns?, rows?);
        let (area, found) = (u64::from(columns * rows), instance.items("intGridCsv")?.count());
        self.import.count(area).map_err(|why| instance.problem(why))?;
        if found as u64 != area {
            let message = format!("there are {found} values for {columns}×{rows} cells");
            return Err(instance.problem_at("intGridCsv", message));
        }

        let art = self.tilesets.white(self.import).map_err(|why| instance.problem(why))?;
        let (mut kinds, mut kind_of) = (Vec::new(), HashMap::new());
        for (value, kind) in definition.list("intGridValues")?.into_iter().zip(0_u32..) {
            let tint = color(value, "color")?.ok_or_else(|| value.missing("color"))?;
            let appearance = Appearance { art, flip: Flip::default(), tint };
            let placement = space.placement(-grid / 2.0, grid);
            kinds.push(TileKind { appearance, placement, rotation: Rotation::NONE });
            kind_of.insert(value.or("value", kind + 1)?, kind);
        }
        let (mut tiles, mut cut_kinds) = (Vec::new(), HashMap::new());
        for (node, ordinal) in instance.items("intGridCsv")?.zip(0_u32..) {
            let cell = IVec2::new((ordinal % columns) as i32, (ordinal / columns) as i32);
            let refuse = |why: &str| node.problem(format!("cell {},{}: {why}", cell.x, cell.y));
            let value = u32::from_json(node).map_err(|why| refuse(&why))?;
            if value == 0 {
                continue;
            }
            let unknown = || refuse(&format!("the layer defines no value {value}"));
            let mut kind = *kind_of.get(&value).ok_or_else(unknown)?;
            let corner = cell.as_dvec2() * grid;
            let [near, far] = self.overhang(space, corner, grid);
            let size = grid - near - far;
            if size.min_element() <= 0.0 {
                continue;
            }
            if size != grid {
                // The cells along one edge are all cut alike, and share a kind for each value.
                let key = (kind, [near.x, near.y, far.x, far.y].map(f64::to_bits));
                kind = *cut_kinds.entry(key).or_insert_with(|| {
                    let placement = space.placement(near - grid / 2.0, size);
                    kinds.push(TileKind { placement, ..kinds[kind as usize] });
                    kinds.len() as u32 - 1
                });
            }
            let at = self.transform.position(space.pixel(corner + grid / 2.0)).map_err(refuse)?;
            tiles.push(cells::tile(cell.into(), WorldPos::new(at.x, at.y), 0, kind, keying));
        }
        Ok(Tiles { kinds, cells: tiles, edited: Vec::new(), keying, area, ground: None })
    }
}
