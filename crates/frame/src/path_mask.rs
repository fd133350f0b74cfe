//! Polygons as a texture: each texel holds the share of its area that they cover.
//!
//! A browser's 2D canvas draws thousands of paths in a tick. Their outlines are much smaller than their
//! texels, and are hashed without being drawn.

use glam::{I64Vec2, IVec2};
use laige_core::geometry::PIXEL;
use laige_core::texture::Texture;
use laige_raster::hash_words;
use zeno::{Command, Fill, Mask, Point};

/// The widest box of a blur, in texels.
pub const MAX_BLUR: u32 = 4_096;

/// The rasteriser works in 32 bits, so a longer edge is cut into pieces of at most so many subpixels.
const MAX_EDGE: i64 = 1 << 16;

#[derive(Clone, Debug, Default)]
pub struct PathMask {
    /// The corners of each closed polygon, in subpixels. They lie within the texture.
    pub polygons: Vec<Vec<IVec2>>,
    /// With `false`, a point is inside if the polygons wind around it at all.
    pub is_even_odd: bool,
    /// The side of the box that [`blur`] takes.
    pub blur: u32,
}

impl PathMask {
    pub(crate) fn hash(&self, seed: u64) -> u64 {
        let mut words = Vec::with_capacity(32);
        words.extend([self.is_even_odd.into(), self.blur]);
        for polygon in &self.polygons {
            words.extend([polygon.len() as u32, u32::MAX]);
            words.extend(polygon.iter().flat_map(|corner| corner.as_uvec2().to_array()));
        }
        hash_words(&words, seed)
    }

    /// Premultiplied white: all four bytes of a texel are its coverage.
    pub fn texels(&self, size: [u32; 2]) -> Result<Texture, String> {
        let mut texture = Texture::clear(size)?;
        let mut coverage = vec![0; texture.texels().len()];
        let rule = if self.is_even_odd { Fill::EvenOdd } else { Fill::NonZero };
        Mask::new(&self.commands())
            .style(rule)
            .size(size[0], size[1])
            .render_into(&mut coverage, None);
        blur(&mut coverage, size[0] as usize, self.blur);
        for (texel, &level) in texture.texels_mut().iter_mut().zip(&coverage) {
            *texel = u32::from(level) * 0x0101_0101;
        }
        Ok(texture)
    }

    fn commands(&self) -> Vec<Command> {
        let point = |at: I64Vec2| Point::from((at.as_vec2() / PIXEL as f32).to_array());
        let mut commands = Vec::new();
        for polygon in &self.polygons {
            let Some(mut from) = polygon.last().map(|it| it.as_i64vec2()) else { continue };
            commands.push(Command::MoveTo(point(from)));
            for to in polygon.iter().map(|it| it.as_i64vec2()) {
                let pieces = (to - from).abs().max_element() / MAX_EDGE + 1;
                let ends = (1..=pieces).map(|piece| from + (to - from) * piece / pieces);
                commands.extend(ends.map(|end| Command::LineTo(point(end))));
                from = to;
            }
            commands.push(Command::Close);
        }
        commands
    }
}

/// Nearly a Gaussian blur, as SVG defines it: three boxes of this side along the rows, and then three
/// down the columns. What lies outside counts as 0.
pub fn blur(levels: &mut [u8], width: usize, side: u32) {
    if side < 2 {
        return;
    }
    // A box of an even side has no middle. It leans back, then forward, and then takes one more.
    let (short, long) = ((side as usize - 1) / 2, side as usize / 2);
    let boxes = [[long, short], [short, long], [long, long]];
    let (height, mut sums) = (levels.len() / width, Vec::new());
    for (lines, line_step, length, step) in [(height, width, width, 1), (width, 1, height, width)] {
        for (line, [before, after]) in (0..lines).flat_map(|line| boxes.map(|it| (line, it))) {
            let place = |index: usize| line * line_step + index * step;
            sums.clear();
            sums.push(0);
            (0..length)
                .for_each(|index| sums.push(sums[index] + usize::from(levels[place(index)])));
            let count = before + after + 1;
            for index in 0..length {
                let sum = sums[length.min(index + after + 1)] - sums[index.saturating_sub(before)];
                levels[place(index)] = ((sum + count / 2) / count) as u8;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(mask: &PathMask, size: [u32; 2]) -> Vec<u8> {
        mask.texels(size).unwrap().texels().iter().map(|&texel| texel as u8).collect()
    }

    fn rectangle([left, top, right, bottom]: [i32; 4]) -> Vec<IVec2> {
        [[left, top], [right, top], [right, bottom], [left, bottom]].map(IVec2::from).into()
    }

    #[test]
    fn a_texel_holds_the_area_that_is_covered() {
        let mask =
            PathMask { polygons: vec![rectangle([128, 0, 576, 256])], ..PathMask::default() };
        assert_eq!(levels(&mask, [4, 1]), [127, 255, 63, 0]);
    }

    #[test]
    fn the_rule_decides_where_polygons_overlap() {
        let polygons = vec![rectangle([0, 0, 512, 256]), rectangle([256, 0, 768, 256])];
        let mask = PathMask { polygons, ..PathMask::default() };
        assert_eq!(levels(&mask, [3, 1]), [255; 3]);
        assert_eq!(levels(&PathMask { is_even_odd: true, ..mask }, [3, 1]), [255, 0, 255]);
    }

    #[test]
    fn a_blur_spreads_evenly_and_keeps_the_sum() {
        for side in [3, 4] {
            let mut levels = vec![0; 21 * 21];
            (9..12).for_each(|row| levels[row * 21 + 9..][..3].fill(255));
            blur(&mut levels, 21, side);
            let sum: u32 = levels.iter().map(|&level| u32::from(level)).sum();
            assert!(sum.abs_diff(9 * 255) < 60, "{sum}");
            assert!(
                levels[10 * 21 + 7].abs_diff(levels[13 * 21 + 10]) <= 1 && levels[10 * 21 + 7] > 0
            );
        }
    }
}
