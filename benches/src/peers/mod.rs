//! Other renderers, and the quads that they are given.
//!
//! All that can be done beforehand is done for them, outside the clock: quads are projected and
//! culled, and sprites are cut out, tinted, premultiplied and marked if they are opaque.

mod pipeline;
mod pixman;
mod sdl;
mod tiny_skia;
mod vello;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::{Context, Result};
use laige_scene::engine::Blend;
use laige_scene::{Frame, Image, Scene};

pub use self::pixman::Pixman;
pub use self::tiny_skia::TinySkia;
pub use pipeline::Pipeline;
pub use sdl::{Blit, Sdl};
pub use vello::Vello;

use crate::workloads;

/// Opaque black, which is every workload's background.
const BACKGROUND: u32 = u32::from_ne_bytes([0, 0, 0, 255]);

pub trait Peer {
    const NAME: &str;

    /// Draws quads on the background, and leaves RGBA in `pixels`.
    fn draw(&mut self, quads: &[Quad], pixels: &mut [u32]) -> Result<()>;
}

/// Premultiplied RGBA.
#[derive(Clone)]
pub struct Sprite {
    size: [u32; 2],
    texels: Vec<u32>,
    opaque: bool,
}

impl Sprite {
    fn cut(sheet: &Image, [left, top, width, height]: [u32; 4], tint: [u8; 4]) -> Self {
        let mul = |a: u8, b: u8| ((u32::from(a) * u32::from(b) + 127) / 255) as u8;
        let premultiplied = |[r, g, b, a]: [u8; 4]| [mul(r, a), mul(g, a), mul(b, a), a];
        let (tint, mut texels) = (premultiplied(tint), Vec::new());
        for (x, y) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))) {
            let texel = premultiplied(sheet.pixel(x, y).unwrap_or_default());
            texels.push(u32::from_ne_bytes([0, 1, 2, 3].map(|c| mul(texel[c], tint[c]))));
        }
        let opaque = texels.iter().all(|texel| texel.to_ne_bytes()[3] == 255);
        Self { size: [width, height], texels, opaque }
    }
}

pub struct Quad {
    sprite: usize,
    additive: bool,
    /// From texels to pixels: the steps along a row and down a column, and the origin.
    transform: [f64; 6],
    /// The left, top, right and bottom of the pixels whose centres lie in its bounding box.
    bounds: [i32; 4],
}

impl Quad {
    fn new(quad: &laige_scene::Quad<'_>, sprite: usize) -> Self {
        let [origin, a, b] = quad.screen().map(|point| point.map(|sub| sub as f64 / 256.0));
        let [_, _, width, height] = quad.texels().map(f64::from);
        let edge = |axis: usize, pick: fn(f64, f64) -> f64| {
            (origin[axis] + pick(a[axis], 0.0) + pick(b[axis], 0.0) - 0.5).ceil() as i32
        };
        let bounds = [edge(0, f64::min), edge(1, f64::min), edge(0, f64::max), edge(1, f64::max)];
        let steps = [a[0] / width, a[1] / width, b[0] / height, b[1] / height];
        // At its own size a sprite shows the same from the nearest whole pixel, where it is a blit.
        let is_blit = steps == [1.0, 0.0, 0.0, 1.0];
        let [x, y] = if is_blit { [bounds[0].into(), bounds[1].into()] } else { origin };
        let transform = [steps[0], steps[1], steps[2], steps[3], x, y];
        Self { sprite, additive: quad.blend() == Blend::Additive, transform, bounds }
    }

    fn is_aligned(&self) -> bool {
        self.transform[1..3] == [0.0; 2]
    }
}

/// Some ticks of a workload, as our frames and as a peer's quads.
pub struct Stage<'s> {
    pub frames: Vec<Frame<'s>>,
    pub quads: Vec<Vec<Quad>>,
    size: [u32; 2],
    sprites: Vec<Sprite>,
}

impl<'s> Stage<'s> {
    pub fn new(name: &str, scene: &'s Scene) -> Result<Self> {
        let file = workloads::read(name)?;
        let (mut frames, mut quads) = (Vec::new(), Vec::new());
        let (mut sprites, mut known) = (Vec::new(), HashMap::new());
        for tick in [5, 15, 25] {
            let (frame, mut visible) = (scene.simulate(tick)?, Vec::new());
            for quad in frame.quads().filter(laige_scene::Quad::is_visible) {
                let sprite = match known.entry((quad.sheet().to_owned(), quad.frame(), quad.tint()))
                {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => {
                        let image = file["sheets"][quad.sheet()]["image"].as_str();
                        let sheet = Image::open(image.context("a sheet has no image")?)?;
                        sprites.push(Sprite::cut(&sheet, quad.texels(), quad.tint()));
                        *entry.insert(sprites.len() - 1)
                    }
                };
                visible.push(Quad::new(&quad, sprite));
            }
            frames.push(frame);
            quads.push(visible);
        }
        Ok(Self { frames, quads, size: scene.size(), sprites })
    }
}
