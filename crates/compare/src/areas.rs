//! Gathering the pixels that differ into the separate regions that a reviewer steps through.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use super::pixels::Pictures;

/// Pixels in squares of this side are of one region if their squares touch.
const SQUARE: u32 = 16;
/// The squares are doubled until there are no more regions than this.
const MAX_REGIONS: usize = 500;

/// The least and the greatest pixel of a box.
type Bounds = [UVec2; 2];

/// The x, y, width and height of each region, from the top down. They hold every pixel that differs.
pub fn changed_regions(pictures: Pictures<'_>) -> Vec<[u32; 4]> {
    let [columns, rows] = pictures.size().map(|side| side.div_ceil(SQUARE) as usize);
    let mut squares: Vec<Option<Bounds>> = vec![None; columns * rows];
    for pixel in pictures.places().map(UVec2::from) {
        let square = (pixel / SQUARE).as_usizevec2();
        let bounds = squares[square.y * columns + square.x].get_or_insert([pixel; 2]);
        *bounds = around(*bounds, [pixel; 2]);
    }
    let mut side = SQUARE;
    loop {
        let regions = flood(squares.iter().flatten().copied(), side);
        if regions.len() <= MAX_REGIONS {
            let rect = |[min, max]: Bounds| [min.x, min.y, max.x - min.x + 1, max.y - min.y + 1];
            return regions.into_iter().map(rect).collect();
        }
        side *= 2;
    }
}

/// Joins the boxes that lie in the same square of a grid, or in squares that touch.
fn flood(boxes: impl Iterator<Item = Bounds>, side: u32) -> Vec<Bounds> {
    // By row, and then by column.
    let mut squares = BTreeMap::<(i32, i32), Bounds>::new();
    for bounds in boxes {
        let IVec2 { x, y } = (bounds[0] / side).as_ivec2();
        squares.entry((y, x)).and_modify(|all| *all = around(*all, bounds)).or_insert(bounds);
    }
    let mut regions = Vec::new();
    while let Some((first, mut region)) = squares.pop_first() {
        let mut pending = vec![first];
        while let Some((row, column)) = pending.pop() {
            for y in row - 1..=row + 1 {
                for x in column - 1..=column + 1 {
                    if let Some(bounds) = squares.remove(&(y, x)) {
                        region = around(region, bounds);
                        pending.push((y, x));
                    }
                }
            }
        }
        regions.push(region);
    }
    regions
}

fn around(a: Bounds, b: Bounds) -> Bounds {
    [a[0].min(b[0]), a[1].max(b[1])]
}

#[cfg(test)]
mod tests {
    use super::*;
    use laige_core::picture::Image;

    fn regions(side: u32, is_changed: impl Fn(u32, u32) -> bool) -> Vec<[u32; 4]> {
        let pixel = |index| if is_changed(index % side, index / side) { [255; 4] } else { [0; 4] };
        let bytes: Vec<u8> = (0..side * side).flat_map(pixel).collect();
        let [old, new] = [&vec![0; bytes.len()], &bytes]
            .map(|bytes| Image::from_rgba([side; 2], bytes).unwrap());
        changed_regions(Pictures::exact(&old, &new))
    }

    #[test]
    fn near_pixels_are_one_region_and_far_ones_two() {
        let changed = [(90, 3), (10, 40), (20, 50)];
        let found = regions(100, |x, y| changed.contains(&(x, y)));
        assert_eq!(found, [[90, 3, 1, 1], [10, 40, 11, 11]]);
    }

    #[test]
    fn too_many_regions_are_joined_and_no_pixel_is_lost() {
        assert_eq!(regions(800, |x, y| x % 32 == 0 && y % 32 == 0), [[0, 0, 769, 769]]);
    }
}
