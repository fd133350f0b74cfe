//! Folding the edited cells of one tile layer: one line for a cell, and one for cells that lie together.

use std::cmp::Reverse;
use std::collections::HashMap;

use glam::I64Vec2;

use super::changes::{Edit, Edits};
use super::context::Context;
use crate::edit::{by_quad, common_deltas, grouped, pixels_of};
use crate::finding::{Change, Delta, Finding, QuadChange, Subject, TileChange};

/// More lines of one kind in one layer than this are folded into one.
pub(super) const MAX_LINES: usize = 3;
/// Cells that are at most this far apart, along both axes, lie together.
const REACH: i64 = 2;

/// The findings for these edits, which are all to cells of one layer.
pub(super) fn fold(edits: Edits<'_, '_>, context: &Context<'_>) -> Vec<Finding> {
    let cells = grouped(edits, |edit| edit.id().cell());
    let mut findings = Vec::new();
    // Keep the cells that changed no pixel apart, so that they do not widen the others' region.
    for cells in grouped(cells, |edits| pixels_of(edits) == Some(0)) {
        let regions = regions(cells);
        if regions.len() > MAX_LINES {
            findings.push(many_cells(&regions, context));
            continue;
        }
        findings.extend(regions.chunks(1).map(|region| match &region[0][..] {
            [cell] => one_quad(cell, context),
            _ => many_cells(region, context),
        }));
    }
    findings
}

fn cell_of(edits: &[&Edit<'_>]) -> I64Vec2 {
    edits[0].id().cell().unwrap_or_default()
}

/// Sorts cells into the regions that a flood fill finds, the largest first.
fn regions<'e, 'a>(cells: Vec<Edits<'e, 'a>>) -> Vec<Vec<Edits<'e, 'a>>> {
    let mut region_of: HashMap<I64Vec2, Option<usize>> =
        cells.iter().map(|cell| (cell_of(cell), None)).collect();
    for (region, start) in cells.iter().enumerate() {
        let mut pending = vec![cell_of(start)];
        while let Some(cell) = pending.pop() {
            if let Some(unfilled @ None) = region_of.get_mut(&cell) {
                *unfilled = Some(region);
                for y in -REACH..=REACH {
                    pending.extend((-REACH..=REACH).map(|x| cell + I64Vec2::new(x, y)));
                }
            }
        }
    }
    let mut regions = grouped(cells, |cell| region_of[&cell_of(cell)]);
    regions.sort_by_key(|region| Reverse(region.len()));
    regions
}

fn many_cells(regions: &[Vec<Edits<'_, '_>>], context: &Context<'_>) -> Finding {
    let (mut added, mut removed, mut changed) = (0, 0, Vec::new());
    for cell in regions.iter().flatten() {
        if cell.iter().all(|edit| edit.delta == Delta::Added) {
            added += 1;
        } else if cell.iter().all(|edit| edit.delta == Delta::Removed) {
            removed += 1;
        } else {
            changed.push(&cell[..]);
        }
    }
    let bounds = |region: &Vec<Edits<'_, '_>>| {
        let cells = region.iter().map(|cell| cell_of(cell));
        cells.fold([I64Vec2::MAX, I64Vec2::MIN], |[min, max], cell| [min.min(cell), max.max(cell)])
    };
    let (deltas, are_alike) = common_deltas(&changed.concat());
    let regions_bounds = regions.iter().map(bounds).collect();
    let change = TileChange {
        added,
        removed,
        changed: changed.len(),
        deltas,
        are_alike,
        regions: regions_bounds,
    };
    let edits: Edits<'_, '_> = regions.iter().flatten().flatten().copied().collect();
    context.finding(Subject::Layer(edits[0].id().layer().into()), Change::Tiles(change), &edits)
}

/// The finding for one quad, or for one cell or object with all its quads.
pub(super) fn one_quad(edits: &[&Edit<'_>], context: &Context<'_>) -> Finding {
    let (first, (deltas, are_alike)) = (edits[0], common_deltas(edits));
    let is_single = by_quad(edits).count() == 1;
    let id = if is_single && first.quad().label.is_none() {
        first.id().clone()
    } else {
        first.id().whole()
    };
    let change = QuadChange {
        quads: first.quads.map(|quad| quad.cloned()),
        deltas,
        is_reshaped: !are_alike && id.cell().is_none(),
        has_left_view: edits.iter().any(|edit| edit.has_left_view),
        passed: edits.iter().find_map(|edit| edit.passed.clone()),
    };
    context.finding(Subject::Quad(id), Change::Quad(Box::new(change)), edits)
}
