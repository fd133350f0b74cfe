//! Writing GIF.

use std::collections::HashMap;
use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::patch::{Patch, remember};
use crate::picture::Image;

/// Viewers play a frame that is shorter than this, in hundredths of a second, far too slowly.
const SHORTEST_DELAY: i64 = 2;
const CLEAR: [u8; 4] = [0; 4];

pub(super) struct Gif<W: Write> {
    /// The output, which is held here until the first picture gives the encoder its size.
    out: Option<W>,
    encoder: Option<Encoder<W>>,
    /// A frame can be laid over the last only if nothing ever has to turn clear again.
    is_opaque: bool,
    shown: Option<Image>,
    /// The seconds that should have passed, and the hundredths that have.
    due: f64,
    elapsed: i64,
    pub(super) is_exact: bool,
}

impl<W: Write> Gif<W> {
    pub(super) fn new(out: W, is_opaque: bool) -> Self {
        Self {
            out: Some(out),
            encoder: None,
            is_opaque,
            shown: None,
            due: 0.0,
            elapsed: 0,
            is_exact: true,
        }
    }

    pub(super) fn write(&mut self, picture: &Image, seconds: f64) -> io::Result<()> {
        self.due += seconds;
        let delay = (self.due * 100.0).round() as i64 - self.elapsed;
        if let Some(out) = self.out.take() {
            let [width, height] =
                picture.size().map(|side| u16::try_from(side).map_err(io::Error::other));
            let encoder =
                self.encoder.insert(Encoder::new(out, width?, height?, &[]).map_err(cause)?);
            encoder.set_repeat(Repeat::Infinite).map_err(cause)?;
        } else if delay <= 0 {
            return Ok(());
        }
        let delay = delay.max(SHORTEST_DELAY);
        self.elapsed += delay;

        let patch = Patch::changed(self.shown.as_ref(), picture);
        let mut frame = indexed(patch, picture, self.shown.as_ref(), &mut self.is_exact)?;
        [frame.left, frame.top] = patch.corner.map(|at| at as u16);
        frame.delay = delay.try_into().unwrap_or(u16::MAX);
        frame.dispose =
            if self.is_opaque { DisposalMethod::Keep } else { DisposalMethod::Background };
        if self.is_opaque {
            remember(&mut self.shown, picture)?;
        }
        self.encoder.iter_mut().try_for_each(|encoder| encoder.write_frame(&frame).map_err(cause))
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.encoder
            .into_iter()
            .try_for_each(|encoder| encoder.into_inner().map_err(cause)?.flush())
    }
}

/// A patch of a picture, with a palette. `shown` is the picture under it, if that stays.
fn indexed(
    patch: Patch,
    picture: &Image,
    shown: Option<&Image>,
    is_exact: &mut bool,
) -> io::Result<Frame<'static>> {
    let [width, height] = patch.size.map(|side| side as u16);
    let mut part = patch.cut_from(picture)?;
    let pixels: &mut [[u8; 4]] = bytemuck::cast_slice_mut(&mut part.pixels);
    for pixel in pixels.iter_mut().filter(|pixel| pixel[3] < 255) {
        *is_exact &= pixel[3] == 0;
        *pixel = if pixel[3] < 128 { CLEAR } else { [pixel[0], pixel[1], pixel[2], 255] };
    }
    // Pixels that stay as they are can be left clear, which packs better but takes a colour.
    let sparse = shown.and_then(|shown| {
        let kept = pixels
            .iter()
            .zip(patch.rows(shown).flatten())
            .map(|(&new, &old)| if new == old { CLEAR } else { new });
        with_palette(kept, width, height)
    });
    let exact = sparse.or_else(|| with_palette(pixels.iter().copied(), width, height));
    Ok(exact.unwrap_or_else(|| {
        *is_exact = false;
        Frame::from_rgba_speed(width, height, pixels.as_flattened_mut(), 10)
    }))
}

/// A frame with just these colours, if there are at most 256.
fn with_palette(
    pixels: impl Iterator<Item = [u8; 4]>,
    width: u16,
    height: u16,
) -> Option<Frame<'static>> {
    let (mut palette, mut known, mut last) = (Vec::new(), HashMap::new(), None);
    let indices = pixels.map(|pixel| {
        let index = match last {
            Some((color, index)) if color == pixel => index,
            _ => *known.entry(pixel).or_insert_with(|| {
                palette.extend_from_slice(&pixel[..3]);
                palette.len() / 3 - 1
            }),
        };
        last = Some((pixel, index));
        u8::try_from(index).ok()
    });
    let indices: Vec<u8> = indices.collect::<Option<_>>()?;
    Some(Frame::from_palette_pixels(
        width,
        height,
        indices,
        palette,
        known.get(&CLEAR).map(|&index| index as u8),
    ))
}

fn cause(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
