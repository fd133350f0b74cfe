//! Putting a frame's quads into draw order.

use std::ops::Range;

use crate::layer::Sort;
use crate::model::SceneModel;
use laige_engine::quad_list::QuadList;
use laige_frame::style::{Owner, Style};
use laige_frame::view::{DrawOrder, Projection, Space};

/// Puts quads that were declared depth after depth into draw order.
pub(super) fn sort(scene: &SceneModel, list: &mut QuadList<Style>) {
    // Grouping before sorting gives the same order as after, and reads the quads in sequence.
    let by_group = scene.view.draw_order == DrawOrder::Groups;
    if by_group && has_long_runs_of_groups(list) {
        list.seal_by_group();
    } else {
        list.seal();
        if by_group {
            list.sort_by_group();
        }
    }
    let mut rest = 0..list.order().len();
    let layer = |style: &Style| &scene.layers[style.layer as usize];
    while !rest.is_empty() {
        let run = list
            .run_from(rest.start, |style| (by_group.then_some(style.group), layer(style).depth));
        rest.start = run.end;
        match layer(list.get(list.order()[run.start]).1).sort {
            Sort::Key => list.sort_by_key(run),
            Sort::Cell => sort_by_cell(list, run, scene.view.projection),
            Sort::Declared => {}
        }
    }
}

fn is_tile(style: &Style) -> bool {
    matches!(style.owner, Owner::Tiles | Owner::RepeatedTiles(_))
}

/// Whether there are few styles, and no tile layer mixes groups.
fn has_long_runs_of_groups(list: &QuadList<Style>) -> bool {
    let mixes = |a: &Style, b: &Style| is_tile(a) && a.layer == b.layer && a.group != b.group;
    list.styles.len() <= list.instances.len().isqrt()
        && !list.styles.iter().zip(list.styles.iter().skip(1)).any(|(a, b)| mixes(a, b))
}

/// Sorts by row, height and kind, and then by key. Both sorts are stable, so the key goes first.
fn sort_by_cell(list: &mut QuadList<Style>, run: Range<usize>, projection: Projection) {
    // Within one height, keys ascend from the back of the picture to the front.
    list.sort_by_key(run.clone());
    list.sort_by(run, |quad, styles| {
        let cell = quad.position.wide() >> 16_i64;
        let style = &styles[quad.style as usize];
        let is_diagonal =
            projection == Projection::Isometric && style.outline.space() == Space::World;
        let row = cell.y + if is_diagonal { cell.x } else { 0 };
        let is_tile = is_tile(style);
        // 17 bits of row, 12 of height, and 1.
        ((row + (1 << 16)) as u32) << 13
            | ((quad.height + (1 << 11)) as u32) << 1
            | u32::from(!is_tile)
    });
}
