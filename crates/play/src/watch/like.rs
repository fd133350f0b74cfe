//! Finding a picture's very pixels on the screen.

use laige_core::picture::Image;

/// The pixel of the screen nearest the middle of the first place where all of `wanted` shows. Its clear
/// pixels match anything, and may lie off the screen.
pub(super) fn find(screen: &Image, wanted: &Image) -> Option<[i32; 2]> {
    let [width, height] = screen.size().map(|side| side as usize);
    let mut solid = Vec::new();
    for (index, &[r, g, b, a]) in wanted.as_rgba().as_chunks().0.iter().enumerate() {
        let side = wanted.size()[0] as usize;
        solid.extend((a > 0).then_some(([index % side, index / side], [r, g, b, 255])));
    }
    let edge = |axis: usize| solid.iter().map(move |(at, _)| at[axis]);
    let [left, top] = [edge(0).min()?, edge(1).min()?];
    let [right, bottom] = [edge(0).max()?, edge(1).max()?];
    let [last_x, last_y] =
        [width.checked_sub(right - left + 1)?, height.checked_sub(bottom - top + 1)?];
    let off_centre =
        |[x, y]: [usize; 2]| (2 * x).abs_diff(left + right) + (2 * y).abs_diff(top + bottom);
    let [middle_x, middle_y] = solid.iter().map(|&(at, _)| at).min_by_key(|&at| off_centre(at))?;

    let mut probes: Vec<(usize, [u8; 4])> =
        solid.iter().map(|&([x, y], color)| ((y - top) * width + x - left, color)).collect();
    let pixels = screen.as_rgba().as_chunks::<4>().0;
    for (x, y) in (0..=last_y).flat_map(|y| (0..=last_x).map(move |x| (x, y))) {
        let under = &pixels[y * width + x..];
        match probes.iter().position(|&(offset, color)| under[offset] != color) {
            // What differs here is likely to differ at the next place too, as on a plain background.
            Some(index) => probes.swap(0, index),
            None => return Some([(x + middle_x - left) as i32, (y + middle_y - top) as i32]),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(width: u32, levels: &[u8]) -> Image {
        let rgba = levels.iter().flat_map(|&level| [level, 0, 0, if level > 0 { 255 } else { 0 }]);
        Image::from_rgba([width, levels.len() as u32 / width], &Vec::from_iter(rgba)).unwrap()
    }

    #[test]
    fn clear_pixels_match_anything_even_off_the_screen() {
        let screen = image(3, &[1, 2, 3, 4, 5, 6]);
        assert_eq!(find(&screen, &image(3, &[0, 3, 0, 5, 6, 0])), Some([2, 0]));
        assert_eq!(find(&screen, &image(2, &[3, 4])), None);
        assert_eq!(find(&screen, &image(4, &[1, 2, 3, 4])), None);
    }
}
