//! What a call asks to be drawn on a surface, and the pixels that a recording would get for it.

use super::decode::{Decoder, Pixel, Reader};
use super::mirror::Mirror;
use crate::geometry::Rect;
use crate::protocol::Blend::{self, *};
use crate::sdl::abi::Surface;
use crate::sdl::blend;
use crate::session::inside;

/// The formulas of translucency, with the likeliest first for SDL's three kinds of blit.
const OF_TEXELS: [Blend; 5] = [BlitMmx, BlitFloor, BlitSplit, BlitShift, BlitTruncate];
const OF_KEYED: [Blend; 5] = [BlitTruncate, BlitFloor, BlitSplit, BlitShift, BlitMmx];
const OF_SURFACE: [Blend; 5] = [BlitShift, BlitFloor, BlitTruncate, BlitSplit, BlitMmx];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Surface(Surface),
    Color(Pixel),
    /// One colour, which is read from the result.
    Fill,
}

#[derive(Clone)]
pub(crate) struct Blit {
    pub(crate) from: Source,
    pub(crate) to: Surface,
    /// `src` lies within the source. `dst` may reach beyond `clip`.
    pub(crate) src: Rect,
    pub(crate) dst: Rect,
    pub(crate) clip: Rect,
    pub(crate) tint: Pixel,
    /// The blends that it may have used. The first that gives its pixels is recorded.
    pub(crate) blends: Vec<Blend>,
}

impl Blit {
    /// A fill of a rectangle, or of all that the clip leaves.
    pub(crate) fn fill(to: Surface, rect: Option<Rect>) -> Option<Self> {
        let clip = inside(|| to.fields().map(|_| to.clip()))?;
        let (src, dst) = (Rect::of_size([1, 1]), rect.unwrap_or(clip));
        Some(Self { from: Source::Fill, to, src, dst, clip, tint: [255; 4], blends: vec![Replace] })
    }

    /// A copy of the bytes in `src` to `dst`, with no blending. No rectangle means the whole surface.
    pub(crate) fn stretch(
        from: Surface,
        src: Option<Rect>,
        to: Surface,
        dst: Option<Rect>,
    ) -> Option<Self> {
        let [whole, clip] = [from.fields()?, to.fields()?].map(|it| Rect::of_size(it.size));
        let (src, dst) = (src.unwrap_or(whole).intersection(whole), dst.unwrap_or(clip));
        let from = Source::Surface(from);
        Some(Self { from, to, src, dst, clip, tint: [255; 4], blends: vec![Replace] })
    }

    /// The same with the source's blend mode, key and tint, and the destination's clip.
    pub(crate) fn scaled(
        from: Surface,
        src: Option<Rect>,
        to: Surface,
        dst: Option<Rect>,
    ) -> Option<Self> {
        let blit = Self::stretch(from, src, to, dst)?;
        let (decoder, (mode, mut tint), clip) =
            inside(|| Some((Decoder::of(from)?, from.blend_and_tint(), to.clip())))?;
        if mode == blend::NONE {
            tint[3] = 255;
        }
        let blends = match mode {
            blend::ADD => vec![Additive, BlitAdd],
            blend::MOD | blend::MUL => vec![Modulate],
            blend::BLEND if decoder.has_alpha() => OF_TEXELS.into(),
            _ if tint != [255; 4] && decoder.has_key() => OF_KEYED.into(),
            _ if tint != [255; 4] => OF_SURFACE.into(),
            _ if decoder.has_key() => vec![Alpha],
            _ => vec![Replace],
        };
        if matches!(blends[0], Additive | Modulate) {
            tint = [255; 4];
        }
        Some(Self { clip, tint, blends, ..blit })
    }

    /// The same at the source's own size, with the corner of `src` at `position`.
    pub(crate) fn at(
        from: Surface,
        src: Option<Rect>,
        to: Surface,
        [x, y]: [i32; 2],
    ) -> Option<Self> {
        let blit = Self::scaled(from, src, to, None)?;
        let asked = src.unwrap_or(blit.src);
        let x = x.saturating_add(blit.src.x.saturating_sub(asked.x));
        let y = y.saturating_add(blit.src.y.saturating_sub(asked.y));
        Some(Self { dst: Rect { x, y, ..blit.src }, ..blit })
    }

    /// Whether nothing that the destination showed before is left.
    pub(super) fn covers(&self) -> bool {
        let is_whole = self.to.fields().is_some_and(|it| self.area() == Rect::of_size(it.size));
        is_whole && self.blends == [Replace] && self.from != Source::Surface(self.to)
    }

    /// The pixels that it touches.
    pub(super) fn area(&self) -> Rect {
        self.dst.intersection(self.clip)
    }

    /// Gives `visit` each row of [`Self::area`] as it is after a draw over `below`, until it says no.
    fn predict(
        &self,
        (texels, below): (Texels<'_>, &Mirror),
        way: Way,
        mut visit: impl FnMut(i32, &[Pixel]) -> bool,
    ) -> bool {
        let (src, dst, area) = (self.src, self.dst, self.area());
        // The texel whose square holds a pixel's centre.
        let nearest = |offset: i32, texels: i32, pixels: i32, is_flipped: bool| {
            let index = (2 * i64::from(offset) + 1) * i64::from(texels) / (2 * i64::from(pixels));
            if is_flipped { texels - 1 - index as i32 } else { index as i32 }
        };
        let column = |x| nearest(x - dst.x, src.w, dst.w, way.flip & 1 != 0) as usize;
        let is_plain = src.w == dst.w && way.flip & 1 == 0;
        let count = if is_plain { 1 } else { area.w };
        let columns = Vec::from_iter((area.x..area.x + count).map(column));

        let (mut pixels, mut row) = (vec![[0; 4]; area.w as usize], Vec::new());
        (area.y..area.y + area.h).all(|y| {
            row.clear();
            match texels {
                Texels::Color(color) => row.resize(area.w as usize, color),
                Texels::Of(mirror) => {
                    let whole = mirror
                        .row(src, src.y + nearest(y - dst.y, src.h, dst.h, way.flip & 2 != 0));
                    match is_plain {
                        true => row.extend_from_slice(&whole[columns[0]..][..area.w as usize]),
                        false => row.extend(columns.iter().map(|&column| whole[column])),
                    }
                }
            }
            pixels.copy_from_slice(below.row(area, y));
            way.blend.apply(&mut pixels, &mut row, self.tint);
            visit(y, &pixels)
        })
    }
}

/// What a blit reads.
#[derive(Clone, Copy)]
pub(super) enum Texels<'a> {
    Of(&'a Mirror),
    Color(Pixel),
}

/// One way in which a blit may have been done. The flip is SDL's: 1 for x, and 2 for y.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub(super) blend: Blend,
    pub(super) flip: u32,
}

/// The way that comes nearest to the real pixels.
pub(super) struct Fit {
    pub(super) way: Way,
    /// How many pixels it gets wrong. If there are any, `pixels` are those that it gives.
    pub(super) misses: usize,
    pub(super) pixels: Vec<Pixel>,
}

impl Blit {
    /// Tries each of its blends with each of these flips.
    pub(super) fn fit(&self, sides: (Texels<'_>, &Mirror), flips: &[u32], reader: &Reader) -> Fit {
        let ways = self
            .blends
            .iter()
            .flat_map(|&blend| flips.iter().map(move |&flip| Way { blend, flip }));
        let area = self.area();
        let mut real = vec![[0; 4]; area.w as usize];
        let mut is_right = |y, row: &[Pixel]| {
            reader.read(area.x, y, &mut real);
            row.as_flattened() == real.as_flattened()
        };
        if let Some(way) = ways.clone().find(|&way| self.predict(sides, way, &mut is_right)) {
            return Fit { way, misses: 0, pixels: Vec::new() };
        }
        let real = reader.read_rect(area);
        let misfit = |way| {
            let mut pixels = Vec::with_capacity(real.len());
            self.predict(sides, way, |_, row| {
                pixels.extend_from_slice(row);
                true
            });
            Fit { way, misses: pixels.iter().zip(&real).filter(|(a, b)| a != b).count(), pixels }
        };
        ways.map(misfit).min_by_key(|fit| fit.misses).expect("a blit has a blend")
    }
}
