//! Finding the quads in a list of triangles.

use crate::geometry::{Place, Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Vertex {
    pub(crate) position: Point,
    pub(crate) color: [u8; 4],
    /// In texels. It is zero without a texture.
    pub(crate) texel: Point,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Quad {
    pub(crate) place: Place,
    pub(crate) src: Rect,
    pub(crate) color: [u8; 4],
}

/// The quads that the triangles make in pairs, if they all do. `vertices` has three for each.
pub(crate) fn quads(vertices: &[Vertex]) -> Option<Vec<Quad>> {
    let triangles = Vec::from_iter(vertices.as_chunks().0.iter().filter(|it| has_area(it)));
    triangles.chunks(2).map(|pair| quad(parallelogram(pair[0], pair.get(1)?)?)).collect()
}

fn has_area([o, p, q]: &[Vertex; 3]) -> bool {
    let Place { a, b, .. } = Place::of_corners(o.position, p.position, q.position);
    a[0] * b[1] != a[1] * b[0]
}

/// Whether two points are the same but for rounding: within one of a recording's subpixels.
fn is_near(p: Point, q: Point) -> bool {
    (p[0] - q[0]).abs().max((p[1] - q[1]).abs()) <= 1.0 / 256.0
}

/// The corners in order round the edge, if the triangles are the halves of a parallelogram.
fn parallelogram(first: &[Vertex; 3], second: &[Vertex; 3]) -> Option<[Vertex; 4]> {
    let (diagonal, tips): (Vec<Vertex>, Vec<Vertex>) =
        first.iter().partition(|it| second.contains(it));
    let (&[p, q], &[tip]) = (&diagonal[..], &tips[..]) else { return None };
    let far = *second.iter().find(|it| !first.contains(it))?;
    let opposite = [0, 1].map(|axis| p.position[axis] + q.position[axis] - tip.position[axis]);
    is_near(far.position, opposite).then_some([tip, p, far, q])
}

fn quad(corners: [Vertex; 4]) -> Option<Quad> {
    let color = corners[0].color;
    if corners.iter().any(|corner| corner.color != color) {
        return None;
    }
    let extreme = |pick: fn(f32, f32) -> f32| {
        [0, 1]
            .map(|axis| corners.iter().map(|it| it.texel[axis]).fold(corners[0].texel[axis], pick))
    };
    let (low, high) = (extreme(f32::min), extreme(f32::max));
    let is_whole = |axis: usize| {
        let is_dot = high[axis] - low[axis].floor() <= 1.0;
        is_dot || is_near([low[axis], high[axis]], [low[axis].round(), high[axis].round()])
    };
    if !is_whole(0) || !is_whole(1) {
        return None;
    }
    // A span within one texel shows that texel, as when shapes are drawn with a font's white dot.
    let [(x, w), (y, h)] = [0, 1].map(|axis| {
        let start = (low[axis] + 1.0 / 256.0).floor();
        (start as i32, ((high[axis] - 1.0 / 256.0).ceil() - start).max(1.0) as i32)
    });

    // Of the ways to go round that fit the texture, the most upright is taken.
    let ways = (0..4).flat_map(|at| [[1, 3], [3, 1]].map(|[a, b]| [at, at + a, at + b, at + 2]));
    let fitting = ways.map(|way| way.map(|at| corners[at % 4])).filter(|[o, right, down, far]| {
        is_near(o.texel, low)
            && is_near(far.texel, high)
            && is_near(right.texel, [high[0], low[1]])
            && is_near(down.texel, [low[0], high[1]])
    });
    let places = fitting
        .map(|[o, right, down, _]| Place::of_corners(o.position, right.position, down.position));
    let place = places.max_by(|p, q| (p.a[0] + p.b[1]).total_cmp(&(q.a[0] + q.b[1])));
    Some(Quad { place: place?, src: Rect { x, y, w, h }, color })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheared() -> [Vertex; 4] {
        let corners = [
            ([0., 0.], [8., 0.]),
            ([6., 1.], [4., 0.]),
            ([8., 5.], [4., 2.]),
            ([2., 4.], [8., 2.]),
        ];
        corners.map(|(position, texel)| Vertex { position, color: [9; 4], texel })
    }

    #[test]
    fn either_diagonal_gives_the_same_mirrored_quad() {
        for order in [[0, 1, 2, 2, 3, 0], [1, 3, 0, 1, 2, 3]] {
            let place = Place { o: [6.0, 1.0], a: [-6.0, -1.0], b: [2.0, 4.0] };
            let quad = Quad { place, src: Rect { x: 4, y: 0, w: 4, h: 2 }, color: [9; 4] };
            assert_eq!(quads(&order.map(|at| sheared()[at])), Some(vec![quad]));
        }
    }

    #[test]
    fn what_is_no_quad_is_told_apart() {
        let fits = |edit: fn(&mut Vertex)| {
            let mut corners = sheared();
            edit(&mut corners[3]);
            quads(&[0, 1, 2, 2, 3, 0].map(|at| corners[at])).is_some()
        };
        assert!(fits(|_| {}));
        assert!(!fits(|it| it.position[0] += 1.0));
        assert!(!fits(|it| it.color[0] = 0));
        assert!(!fits(|it| it.texel[0] = 6.0));
    }
}
