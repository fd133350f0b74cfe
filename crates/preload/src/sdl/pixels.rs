//! Reading the game's pixels, in any of SDL's formats, as RGBA.

use std::ffi::c_int;

use super::abi::{self, Status, Surface};

/// `SDL_PIXELFORMAT_ABGR8888`, whose bytes are red, green, blue and alpha on these processors.
pub(crate) const RGBA: u32 = 0x1676_2004;
pub(crate) const INDEX8: u32 = 0x1300_0801;
/// The YUV format with three planes, in the order Y, U and V.
pub(crate) const IYUV: u32 = u32::from_le_bytes(*b"IYUV");

/// Rows of pixels in the game's memory or in SDL's.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub(crate) start: *const u8,
    /// The bytes from one row to the next.
    pub(crate) pitch: i32,
}

impl Rows {
    /// The first `width` bytes of each row.
    ///
    /// # Safety
    /// There must be `height` rows of at least that many bytes.
    pub(crate) unsafe fn packed(self, [width, height]: [i32; 2]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(width as usize * height as usize);
        for row in 0..height as isize {
            // SAFETY: The caller promises this row.
            bytes.extend_from_slice(unsafe {
                std::slice::from_raw_parts(
                    self.start.offset(row * self.pitch as isize),
                    width as usize,
                )
            });
        }
        bytes
    }

    /// The pixels as RGBA, if SDL can convert their format.
    ///
    /// # Safety
    /// There must be `size` pixels in that format.
    pub(crate) unsafe fn to_rgba(self, format: u32, [width, height]: [i32; 2]) -> Option<Vec<u8>> {
        type Convert = unsafe extern "C" fn(
            c_int,
            c_int,
            u32,
            *const u8,
            c_int,
            u32,
            *mut u8,
            c_int,
        ) -> Status;
        let convert = original!(SDL_ConvertPixels: Convert);
        let mut rgba = vec![0; width as usize * height as usize * 4];
        // SAFETY: The caller promises the source, and `rgba` has room for the result.
        let status = unsafe {
            convert(
                width,
                height,
                format,
                self.start,
                self.pitch,
                RGBA,
                rgba.as_mut_ptr(),
                width * 4,
            )
        };
        status.is_success().then_some(rgba)
    }
}

/// A surface's size and pixels. Its palette is applied, and its colour key becomes transparent.
pub(crate) fn of_surface(surface: Surface) -> Option<([i32; 2], Vec<u8>)> {
    let copy = abi::convert_surface(surface, RGBA);
    copy.fields()?;
    // The copy inherits any run-length encoding, which locking undoes.
    abi::SDL_LockSurface(copy);
    let fields = copy.fields()?;
    let [width, height] = fields.size;
    // SAFETY: A locked surface of this format has four bytes for each pixel.
    let rgba =
        unsafe { Rows { start: fields.pixels, pitch: fields.pitch }.packed([width * 4, height]) };
    abi::free_surface(copy);
    Some((fields.size, rgba))
}

/// Whether pixels of this format store an alpha.
pub(crate) fn has_alpha(format: u32) -> bool {
    let [flag, kind, order] = [28, 24, 20].map(|shift| format >> shift & 15);
    match kind {
        _ if flag != 1 => false,
        // Packed into one number: ARGB, RGBA, ABGR and BGRA.
        4..=6 => matches!(order, 3 | 4 | 7 | 8),
        // An array of channels, in the same four orders.
        7..=11 => matches!(order, 2 | 3 | 5 | 6),
        // A palette's colours have one.
        _ => true,
    }
}
