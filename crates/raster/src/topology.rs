//! Joining a run of vertices into primitives.

use crate::call::Topology;

/// A point, a line or a triangle, perhaps with the vertices that are adjacent to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Primitive {
    pub(crate) corners: [u32; 6],
    pub(crate) count: u8,
    /// The vertex that flat varyings come from.
    pub(crate) provoking: u32,
    pub(crate) id: u32,
}

impl Primitive {
    /// Its own vertices, without the adjacent ones.
    pub(crate) fn own(&self) -> ([u32; 3], usize) {
        match (self.corners, self.count) {
            ([_, a, b, ..], 4) => ([a, b, b], 2),
            ([a, _, b, _, c, _], 6) => ([a, b, c], 3),
            ([a, b, c, ..], count) => ([a, b, c], count.into()),
        }
    }
}

/// Adds the primitives of a run of vertices. `next_id` counts them.
pub(crate) fn assemble(
    topology: Topology,
    run: &[u32],
    first_provokes: bool,
    next_id: &mut u32,
    primitives: &mut Vec<Primitive>,
) {
    let count = run.len();
    let mut add = |places: &[usize], [first, last]: [usize; 2], is_new: bool| {
        let mut corners = [0; 6];
        corners.iter_mut().zip(places).for_each(|(corner, &place)| *corner = run[place]);
        *next_id += u32::from(is_new);
        let provoking = run[if first_provokes { first } else { last }];
        primitives.push(Primitive {
            corners,
            count: places.len() as u8,
            provoking,
            id: *next_id - 1,
        });
    };
    // The first vertex of each primitive that takes `size` and is `step` after the one before.
    let starts = |size: usize, step: usize| (0..(count + 1).saturating_sub(size)).step_by(step);
    match topology {
        Topology::Points => starts(1, 1).for_each(|i| add(&[i], [i, i], true)),
        Topology::Lines => starts(2, 2).for_each(|i| add(&[i, i + 1], [i, i + 1], true)),
        Topology::LineStrip | Topology::LineLoop => {
            starts(2, 1).for_each(|i| add(&[i, i + 1], [i, i + 1], true));
            if topology == Topology::LineLoop && count >= 2 {
                add(&[count - 1, 0], [count - 1, 0], true);
            }
        }
        Topology::Triangles => starts(3, 3).for_each(|i| add(&[i, i + 1, i + 2], [i, i + 2], true)),
        Topology::TriangleStrip => {
            starts(3, 1).for_each(|i| add(&[i + i % 2, i + 1 - i % 2, i + 2], [i, i + 2], true));
        }
        Topology::TriangleFan => {
            starts(3, 1).for_each(|i| add(&[0, i + 1, i + 2], [i + 1, i + 2], true))
        }
        Topology::Polygon => starts(3, 1).for_each(|i| add(&[0, i + 1, i + 2], [0, 0], i == 0)),
        Topology::Quads => starts(4, 4).for_each(|i| {
            add(&[i, i + 1, i + 3], [i, i + 3], true);
            add(&[i + 1, i + 2, i + 3], [i, i + 3], false);
        }),
        Topology::QuadStrip => starts(4, 2).for_each(|i| {
            add(&[i + 2, i, i + 3], [i, i + 3], true);
            add(&[i, i + 1, i + 3], [i, i + 3], false);
        }),
        Topology::LinesAdjacency | Topology::LineStripAdjacency => {
            let step = if topology == Topology::LinesAdjacency { 4 } else { 1 };
            starts(4, step).for_each(|i| add(&[i, i + 1, i + 2, i + 3], [i + 1, i + 2], true));
        }
        Topology::TrianglesAdjacency => {
            starts(6, 6)
                .for_each(|i| add(&[i, i + 1, i + 2, i + 3, i + 4, i + 5], [i, i + 4], true));
        }
        Topology::TriangleStripAdjacency => starts(6, 2).for_each(|i| {
            let before = if i == 0 { 1 } else { i - 2 };
            let after = if i + 8 > count { i + 5 } else { i + 6 };
            match i % 4 {
                0 => add(&[i, before, i + 2, after, i + 4, i + 3], [i, i + 4], true),
                _ => add(&[i + 2, before, i, i + 3, i + 4, after], [i, i + 4], true),
            }
        }),
    }
}
