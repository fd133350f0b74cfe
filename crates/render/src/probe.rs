//! Built-in frames that test an adapter before it is used.
//!
//! Together they take every path through the shader: 1:1, scaled, sheared, hair-thin and enormous
//! quads, with flips, tints and both blends, on a translucent background; and the same quads as
//! placed ones, with clips and their two further blends, through a render target.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{I64Vec2, UVec2};
use laige_core::color::Color;
use laige_core::error::{Error, Result};
use laige_core::flip::Flip;
use laige_core::geometry::{Corners, PIXEL, PixelRect};
use laige_core::texture::{TexelRect, Texture, Textures};
use laige_engine::Blend;
use laige_engine::Uv;
use laige_engine::quad_list::Instance;
use laige_frame::Frame;
use laige_frame::Setting;
use laige_frame::style::{Region, Style};
use laige_frame::surface::{DrawKind, PlacedQuad, Surface};
use laige_frame::view::{View, Viewport};
use xxhash_rust::xxh3::xxh3_64;

use super::adapter::Adapter;
use super::renderer::Renderer;

const VIEW: [u32; 2] = [253, 141];
/// The second is for the enormous quad, whose texels are found by division only if it has this many.
const TEXTURES: [[u32; 2]; 2] = [[64, 64], [16_384, 2]];
const FRAME: [u32; 2] = [15, 20];
const QUADS: u32 = 120;

/// The shader is built in variants, and each frame needs another.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Variant {
    Untinted,
    Tinted,
    /// An enormous quad comes first, so the texels of all that follow it are found by division.
    Dividing,
}

impl Adapter {
    /// Draws built-in frames that take every path through the shader, and tells whether the
    /// adapter gives the built-in renderer's bytes.
    pub fn probe(&self) -> Result<bool> {
        self.renderer()?.draws_the_probe()
    }
}

impl Renderer {
    pub(crate) fn draws_the_probe(&mut self) -> Result<bool> {
        for variant in [Variant::Untinted, Variant::Tinted, Variant::Dividing] {
            for frame in [frame(variant)?, recorded(variant)?] {
                if self.picture_of(&frame)? != Renderer::cpu().picture_of(&frame)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

pub(crate) fn frame(variant: Variant) -> Result<Frame> {
    let view = View::of_screen(VIEW, Color([0x20, 0x40, 0x80, 0x60]));
    let quads = (0..QUADS).map(|index| {
        let (corners, region, flip, tint, blend) = quad(index, variant);
        Style::on_screen(corners, region, flip, tint, blend)
    });
    Ok(frame_of(view, &noises()?.into(), quads))
}

/// An instanced frame with one quad of each style.
pub(crate) fn frame_of(
    view: View,
    textures: &Textures,
    styles: impl Iterator<Item = Style>,
) -> Frame {
    let (mut frame, names) = (Frame::default(), &Arc::default());
    let setting = Setting { tick: 0, view, viewport: Viewport::of_screen(&view), names, textures };
    frame.fill(setting, 0, 0, |list| {
        for style in styles {
            let style = list.add_style(style);
            list.instances.push(Instance { style, ..Instance::zeroed() });
        }
        list.seal();
    });
    frame
}

/// The same quads, drawn into a target, which is then drawn on the screen.
pub(crate) fn recorded(variant: Variant) -> Result<Frame> {
    let noises = noises()?;
    let surfaces =
        [0, 1].map(|at| Surface::with_hash(TEXTURES[at], at as u64, Some(noises[at].clone())));
    let whole = |source| PlacedQuad::copy(DrawKind::Texture, Arc::default(), source, [0; 2]);
    let draw = |index: u32| {
        let (corners, region, flip, tint, blend) = quad(index, variant);
        let [left, top, kind, ..] = random(index + QUADS);
        let corner = UVec2::new(left.into(), top.into()) / 4;
        let clip = PixelRect { corner, size: UVec2::from(VIEW) - 2 * corner };
        let blend = [Blend::Modulate, Blend::Replace, blend, blend][usize::from(kind % 4)];
        let noise = &surfaces[region.texture.unwrap_or_default() as usize];
        PlacedQuad { src: region.rect, corners, clip, flip, tint, blend, ..whole(noise.clone()) }
    };
    let cleared = Surface::of_color(VIEW, Color([0x20, 0x40, 0x80, 0x60]));
    let target = Surface::drawn(cleared.clone(), (0..QUADS).map(draw).collect());
    let screen = Surface::drawn(cleared, vec![PlacedQuad { blend: Blend::Alpha, ..whole(target) }]);
    Ok(Frame::of_screen(0, &screen, Arc::default()))
}

fn random(seed: u32) -> [u8; 8] {
    xxh3_64(&seed.to_le_bytes()).to_le_bytes()
}

fn noises() -> Result<[Arc<Texture>; 2]> {
    Ok([Arc::new(noise(TEXTURES[0])?), Arc::new(noise(TEXTURES[1])?)])
}

/// Clear, translucent and opaque texels at random.
fn noise(size: [u32; 2]) -> Result<Texture> {
    let texture = Texture::from_straight(size, |texels| {
        for (texel, index) in texels.iter_mut().zip(0..) {
            let [r, g, b, a, kind, ..] = random(index);
            *texel = [r, g, b, [0, a, 255, 255][usize::from(kind % 4)]];
        }
        Ok(())
    });
    texture.map_err(Error::machine)
}

fn quad(index: u32, variant: Variant) -> (Corners, Region, Flip, Color, Blend) {
    let [x, y, fraction, column, row, flips, alpha, _] = random(!index);
    let [width, height] = FRAME.map(|side| i64::from(side) * PIXEL);
    let is_enormous = variant == Variant::Dividing && index == 0;
    let edges = match index % 4 {
        _ if is_enormous => [[3_240_001, 1_210_003], [-1_610_007, 4_310_009]],
        _ if variant == Variant::Dividing && index == 40 => [[5_508_000, 1_684_000], [-299, 979]],
        0 | 1 => [[width, 0], [0, height]],
        2 => [[width * 5 / 2, 0], [0, height * 3 / 5]],
        _ => [[8_192, 4_096], [-8_192, 4_096]],
    };
    let [a, b] = edges.map(I64Vec2::from);
    let center = I64Vec2::new(x.into(), i64::from(y) / 2) * PIXEL + i64::from(fraction);
    let [width, height] = FRAME;
    let mut rect = TexelRect { x: u32::from(column % 48), y: u32::from(row % 44), width, height };
    let texture = usize::from(is_enormous);
    if is_enormous {
        let [width, height] = TEXTURES[texture];
        rect = TexelRect { x: 0, y: 0, width, height };
    }
    let is_tinted = variant >= Variant::Tinted && index.is_multiple_of(3);
    (
        Corners { origin: center - (a + b) / 2, a, b },
        Region { texture: Some(texture as u32), rect, uv: Uv::of(rect, TEXTURES[texture]) },
        Flip { x: flips & 1 != 0, y: flips & 2 != 0, transpose: flips & 12 == 12 },
        if is_tinted { Color([0xf0, 0xa0, 0x50, alpha]) } else { Color::WHITE },
        if index % 5 == 4 { Blend::Additive } else { Blend::Alpha },
    )
}
