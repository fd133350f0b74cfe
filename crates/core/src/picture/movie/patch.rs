//! The part of a movie's frame that differs from the frame before.

use std::io;

use crate::picture::Image;

/// A box of a picture, with at least one pixel.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub(super) corner: [u32; 2],
    pub(super) size: [u32; 2],
}

impl Patch {
    /// The box around all that differs from the picture before; all of it, if there is none.
    pub(super) fn changed(before: Option<&Image>, picture: &Image) -> Self {
        let whole = Self { corner: [0; 2], size: picture.size() };
        let Some(before) = before else { return whole };
        let mut changed: Option<[u32; 4]> = None;
        for ((old, new), y) in whole.rows(before).zip(whole.rows(picture)).zip(0..) {
            if old == new {
                continue;
            }
            let differs = |&x: &usize| old[x] != new[x];
            let left = (0..old.len()).find(differs).unwrap_or(0) as u32;
            let right = (0..old.len()).rfind(differs).unwrap_or(0) as u32;
            let [x0, y0, x1, _] = changed.unwrap_or([left, y, right, y]);
            changed = Some([x0.min(left), y0, x1.max(right), y]);
        }
        let [x0, y0, x1, y1] = changed.unwrap_or_default();
        Self { corner: [x0, y0], size: [x1 - x0 + 1, y1 - y0 + 1] }
    }

    pub(super) fn rows(self, picture: &Image) -> impl Iterator<Item = &[[u8; 4]]> {
        let ([x, y], [width, height]) =
            (self.corner.map(|at| at as usize), self.size.map(|side| side as usize));
        let rows = picture.as_rgba().as_chunks().0.chunks(picture.size()[0] as usize);
        rows.skip(y).take(height).map(move |row| &row[x..x + width])
    }

    /// Its part of a picture, as a picture of its own.
    pub(super) fn cut_from(self, picture: &Image) -> io::Result<Image> {
        let mut part = Image::default();
        let rows = part.reshape(self.size).map_err(no_memory)?.chunks_mut(self.size[0] as usize);
        for (row, pixels) in rows.zip(self.rows(picture)) {
            bytemuck::cast_slice_mut(row).copy_from_slice(pixels);
        }
        Ok(part)
    }
}

/// Keeps a copy of a picture, in the memory of the last.
pub(super) fn remember(shown: &mut Option<Image>, picture: &Image) -> io::Result<()> {
    let pixels = shown.get_or_insert_default().reshape(picture.size()).map_err(no_memory)?;
    pixels.copy_from_slice(&picture.pixels);
    Ok(())
}

fn no_memory(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::OutOfMemory, message)
}
