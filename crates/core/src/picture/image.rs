//! A picture in memory.

use std::fmt;
use std::path::Path;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::io::codecs::Decoder;

/// An RGBA8 picture, not premultiplied, row by row from the top left. The default has no pixels.
///
/// ```
/// # use laige_core::picture::Image;
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("red.png");
/// let red = Image::from_rgba([1, 1], &[255, 0, 0, 255]).unwrap();
/// red.save_png(&path)?;
/// assert_eq!(Image::open(&path)?, red);
/// # Ok::<(), laige_core::error::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    pub(super) size: [u32; 2],
    /// Words, so that renderers can write whole pixels. In memory each is R, G, B, A.
    pub(super) pixels: Vec<u32>,
}

impl Image {
    /// A picture of these bytes, if there are four for each pixel and at least one pixel.
    pub fn from_rgba(size: [u32; 2], bytes: &[u8]) -> Option<Self> {
        let fits = bytes.len() as u128 == 4 * u128::from(size[0]) * u128::from(size[1]);
        (fits && !bytes.is_empty())
            .then(|| Self { size, pixels: bytemuck::pod_collect_to_vec(bytes) })
    }

    /// Reads an image file as a sheet's image is read: with its samples as stored.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Decoder::open(path).and_then(Self::decode).map_err(|why| Error::in_file(path, why))
    }

    pub fn decode(decoder: Decoder<'_>) -> Result<Self, String> {
        let mut image = Self::default();
        let pixels = image.reshape(decoder.size())?;
        decoder.read(bytemuck::cast_slice_mut(pixels))?;
        Ok(image)
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its bytes, four a pixel.
    pub fn as_rgba(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }

    /// One pixel, if it is within the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        let [width, height] = self.size;
        (x < width && y < height)
            .then(|| self.pixels[y as usize * width as usize + x as usize].to_ne_bytes())
    }

    /// Takes a new size, and gives the pixels to be overwritten.
    pub fn reshape(&mut self, size: [u32; 2]) -> Result<&mut [u32], String> {
        let count = size[0] as usize * size[1] as usize;
        if count != self.pixels.len() {
            *self = Self::default();
            self.pixels.try_reserve_exact(count).map_err(|_| {
                format!("there is not enough memory for {}×{} pixels", size[0], size[1])
            })?;
            // The first touch of fresh memory costs more than drawing on it, so threads share that.
            self.pixels.par_extend(rayon::iter::repeat_n(0, count).with_min_len(1 << 16));
        }
        self.size = size;
        Ok(&mut self.pixels)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}×{})", self.size[0], self.size[1])
    }
}
