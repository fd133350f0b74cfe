//! Resolving a layer's `tiles`. The rows and edits are checked first, and cells are made only once
//! the whole scene is known to be within its limits.

mod grid;
mod palette;

use std::collections::BTreeMap;

use glam::{DVec2, I64Vec2};
use laige_core::geometry::Rotation;
use laige_core::io::json::decode::Either;
use laige_core::limits::QUADS;
use laige_core::text::{counted, thousands};
use laige_engine::Fixed;
use laige_engine::cells::CELLS;
use laige_engine::key::Keying;
use laige_frame::view::Projection;
use laige_model::appearance::{Anchor, Placement};
use laige_model::tiles::{TileKind, wrap};

use super::model;
use super::resolver::Resolver;
use super::values::{Posture, vector};
pub(super) use grid::TileLayer;
use grid::{Change, Pattern};
use palette::Palette;

impl Resolver<'_> {
    /// Checks a tile layer, without making its cells.
    pub(super) fn tile_layer<'a>(
        &self,
        written: &model::Tiles<'a>,
        depth: i32,
    ) -> Option<TileLayer<'a>> {
        let scene = &self.builder.scene;
        let posture = written.placement.get().unwrap_or(match scene.view.projection {
            Projection::Isometric => Posture::Upright,
            Projection::Orthogonal => Posture::Flat,
        });
        let (placement, stands_below) = match posture {
            Posture::Flat => {
                if !written.placement.is_wrong() {
                    written
                        .offset
                        .report("flat tiles have no \"offset\"; add \"placement\": \"upright\"");
                }
                (Placement::flat(DVec2::ONE), 0.0)
            }
            Posture::Upright => {
                let offset = written.offset.get().map_or(DVec2::ZERO, vector);
                (
                    Placement::Upright {
                        scale: DVec2::ONE,
                        anchor: Anchor::Tile(scene.view.tile),
                        offset,
                    },
                    0.5,
                )
            }
        };

        let mut palette = Palette::new(self, written);
        let pattern = pattern(written, &mut palette)?;
        let origin = written.origin.get().map_or([0; 2], |origin| origin.map(|index| index.0));
        let size = size(written, &pattern, origin)?;
        let repeat = written.repeat.get().map_or([false; 2], |repeat| repeat.0);
        if repeat.contains(&true) && size.contains(&0) {
            return written
                .repeat
                .node?
                .refuse("the grid has no cells to repeat; put some in \"rows\"");
        }
        let edits = edits(written, &mut palette, origin, size, repeat);
        let (appearances, own_heights): (Vec<_>, _) =
            palette.finish(written.node).into_iter().unzip();
        let axis = scene.view.projection.depth_axis(Fixed::from_f64(stands_below));
        let layer = TileLayer {
            node: written.heights.node.unwrap_or(written.node),
            kinds: appearances
                .into_iter()
                .map(|appearance| TileKind { appearance, placement, rotation: Rotation::NONE })
                .collect(),
            own_heights,
            keying: Keying { math: scene.key_math, axis, layer: depth },
            pattern,
            origin,
            size,
            repeat,
            edits,
        };
        layer.check_heights().map(|()| layer)
    }
}

fn pattern<'a>(written: &model::Tiles<'a>, palette: &mut Palette<'_, 'a>) -> Option<Pattern> {
    let cells: Vec<Vec<_>> = (written.rows.as_ref()?.iter())
        .map(|(node, row)| match row {
            Some(Either::Left(text)) => palette.row(node, text),
            Some(Either::Right(list)) => {
                list.iter().map(|(node, cell)| palette.cell(node, cell?)).collect()
            }
            None => Vec::new(),
        })
        .collect();
    let (width, height) = (cells.iter().map(Vec::len).max().unwrap_or(0), cells.len());

    let mut heights = Vec::new();
    for (node, row) in written.heights.as_ref().into_iter().flat_map(|rows| rows.iter()) {
        let steps = row.iter().flat_map(|row| row.iter());
        let row: Vec<i16> =
            steps.map(|(_, steps)| steps.map_or(0, |steps| steps.0 as i16)).collect();
        if heights.len() == height {
            node.report(format!(
                "\"heights\" is larger than \"rows\", which has {}",
                counted(height as u64, "row")
            ));
        } else if row.len() > width {
            node.report(format!(
                "\"heights\" is larger than \"rows\", which is {} wide",
                counted(width as u64, "cell")
            ));
        }
        heights.push(row);
    }
    Some(Pattern { cells, heights, size: [width as u32, height as u32] })
}

fn size(written: &model::Tiles<'_>, pattern: &Pattern, origin: [i32; 2]) -> Option<[u32; 2]> {
    if written.size.is_wrong() || written.origin.is_wrong() {
        return None;
    }
    let node = written.size.node.or(written.rows.node)?;
    if written.size.is_set() && pattern.size.contains(&0) {
        return node.refuse("\"size\" repeats the rows, but there are no cells in them");
    }
    let size @ [width, height] =
        written.size.get().map_or(pattern.size, |size| size.map(|count| count.0));
    let far_edge = [0, 1].map(|axis| i64::from(origin[axis]) + i64::from(size[axis]));
    if let Some(edge) = far_edge.into_iter().find(|&edge| edge > i64::from(*CELLS.end()) + 1) {
        node.refuse(format!(
            "the grid's far edge is at {}, past the limit of ±32,767",
            thousands(edge)
        ))
    } else if u64::from(width) * u64::from(height) > QUADS {
        node.refuse(format!(
            "{width}×{height} cells are past the limit of {} quads a frame",
            thousands(QUADS)
        ))
    } else {
        Some(size)
    }
}

/// Each edited cell's changes in the order in which they apply, by row and column from the origin.
fn edits<'a>(
    written: &model::Tiles<'a>,
    palette: &mut Palette<'_, 'a>,
    origin: [i32; 2],
    size: [u32; 2],
    repeat: [bool; 2],
) -> BTreeMap<[i64; 2], Vec<Change>> {
    let mut edits = BTreeMap::<_, Vec<Change>>::new();
    for edit in
        written.edits.as_ref().into_iter().flat_map(|list| list.iter()).filter_map(|(_, edit)| edit)
    {
        let kind = edit.cell.placed().map(|(node, cell)| palette.cell(node, cell));
        let (Some(tick), Some((node, at))) = (edit.tick.get(), edit.at.placed()) else { continue };
        let [x, y] = [0, 1].map(|axis| i64::from(at[axis].0 - origin[axis]));
        if wrap(I64Vec2::new(x, y), size, repeat).is_none() && !written.repeat.is_wrong() {
            let ([x0, y0], [width, height]) = (origin, size);
            node.report(format!(
                "the cell is outside the grid, which is {width}×{height} from {x0},{y0}"
            ));
            continue;
        }
        let change = Change { tick: tick.0, kind, height: edit.height.get().map(|steps| steps.0) };
        edits.entry([y, x]).or_default().push(change);
    }
    edits.values_mut().for_each(|changes| changes.sort_by_key(|change| change.tick));
    edits
}
