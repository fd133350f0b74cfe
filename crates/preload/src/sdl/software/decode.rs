//! Reading parts of a surface as RGBA, quickly and without a copy of the whole.

use crate::geometry::Rect;
use crate::sdl::abi::{self, Surface, SurfaceFields};

pub(super) type Pixel = [u8; 4];

/// What a surface's bytes mean.
#[derive(Clone, PartialEq)]
pub(super) struct Decoder {
    pub(super) bytes: usize,
    masks: [u32; 4],
    palette: Vec<Pixel>,
    /// The pixels that have this value are clear.
    key: Option<u32>,
}

impl Decoder {
    /// There is none for less than a byte a pixel, or more than a byte a channel.
    pub(super) fn of(surface: Surface) -> Option<Self> {
        surface.fields()?;
        let (format, palette) = surface.format();
        let (is_plain, bytes) = (format >> 28 == 1, format as u8 as usize);
        if !is_plain || !(1..=4).contains(&bytes) {
            return None;
        }
        let masks = abi::masks(format)?;
        let key = surface.color_key().map(|key| key & !masks[3]);
        masks.iter().all(|mask| mask.count_ones() <= 8).then_some(Self {
            bytes,
            masks,
            palette,
            key,
        })
    }

    pub(super) fn has_key(&self) -> bool {
        self.key.is_some()
    }

    pub(super) fn has_alpha(&self) -> bool {
        self.masks[3] != 0 || self.palette.iter().any(|color| color[3] != 255)
    }

    fn decode(&self, bytes: &[u8], out: &mut [Pixel]) {
        let shifts = self.masks.map(|mask| mask.trailing_zeros() % 32);
        let opaque = if self.masks[3] == 0 { 255 } else { 0 };
        if self.bytes == 4 {
            let ([r, g, b, a], colors) = (shifts, !self.masks[3]);
            let (key, alpha_at_key) = self.key.map_or((0, 255), |key| (key, 0));
            for (pixel, bytes) in out.iter_mut().zip(bytes.as_chunks().0) {
                let value = u32::from_le_bytes(*bytes);
                let alpha =
                    (value >> a | opaque) & if value & colors == key { alpha_at_key } else { 255 };
                let color = value >> r & 255 | (value >> g & 255) << 8 | (value >> b & 255) << 16;
                *pixel = (color | alpha << 24).to_le_bytes();
            }
            return;
        }
        for (pixel, bytes) in out.iter_mut().zip(bytes.chunks_exact(self.bytes)) {
            let value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
            *pixel = if self.masks[0] == 0 {
                self.palette.get(value as usize).copied().unwrap_or([0, 0, 0, 255])
            } else {
                [0, 1, 2, 3].map(|at| match self.masks[at] >> shifts[at] {
                    0 => 255,
                    255 => (value >> shifts[at]) as u8,
                    most => ((value >> shifts[at] & most) * 255 / most) as u8,
                })
            };
            if Some(value & !self.masks[3]) == self.key {
                pixel[3] = 0;
            }
        }
    }
}

/// A surface whose pixels can be read. An encoded one is locked for as long as this lives.
pub(super) struct Reader {
    pub(super) decoder: Decoder,
    fields: SurfaceFields,
    locked: Option<Surface>,
}

impl Reader {
    pub(super) fn of(surface: Surface) -> Option<Self> {
        let decoder = Decoder::of(surface)?;
        let locked = surface.is_encoded().then_some(surface);
        locked.into_iter().for_each(abi::SDL_LockSurface);
        let reader = Self { decoder, fields: surface.fields()?, locked };
        (!reader.fields.pixels.is_null() && !reader.bounds().is_empty()).then_some(reader)
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::of_size(self.fields.size)
    }

    /// Reads the pixels from `x` on in row `y`.
    pub(super) fn read(&self, x: i32, y: i32, out: &mut [Pixel]) {
        let row = Rect { x, y, w: out.len() as i32, h: 1 };
        assert!(self.bounds().intersection(row) == row);
        let offset =
            y as isize * self.fields.pitch as isize + x as isize * self.decoder.bytes as isize;
        // SAFETY: The row lies within the surface, which is alive and locked if it needs to be.
        let bytes = unsafe {
            let start = self.fields.pixels.offset(offset);
            std::slice::from_raw_parts(start, out.len() * self.decoder.bytes)
        };
        self.decoder.decode(bytes, out);
    }

    /// The pixels of a rectangle that is not empty, row by row.
    pub(super) fn read_rect(&self, rect: Rect) -> Vec<Pixel> {
        let mut pixels = vec![[0; 4]; rect.area()];
        for (y, row) in (rect.y..).zip(pixels.chunks_mut(rect.w as usize)) {
            self.read(rect.x, y, row);
        }
        pixels
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.locked.into_iter().for_each(abi::SDL_UnlockSurface);
    }
}
