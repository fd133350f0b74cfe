//! SDL's software renderer, given the draws that a recording is.

use anyhow::{Error, Result};
use laige_scene::Image;
use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::rect::Rect;
use sdl2::render::{BlendMode, Canvas, Texture};
use sdl2::surface::Surface;

/// The order of bytes that SDL has the most fast paths for.
const FORMAT: PixelFormatEnum = PixelFormatEnum::ARGB8888;

/// One call of `SDL_RenderCopy`.
#[derive(Clone, Copy)]
pub struct Blit {
    pub texture: usize,
    pub src: [u32; 4],
    pub dst: [i32; 4],
    pub tint: [u8; 4],
    pub is_additive: bool,
}

pub struct Sdl {
    canvas: Canvas<Surface<'static>>,
    textures: Vec<Texture>,
    /// A render target that everything is drawn into first, as many games have.
    target: Option<Texture>,
}

impl Sdl {
    pub const NAME: &str = "SDL's software renderer";

    pub fn new([width, height]: [u32; 2], images: &[Image], has_target: bool) -> Result<Self> {
        let screen = Surface::new(width, height, PixelFormatEnum::RGB888).map_err(Error::msg)?;
        let canvas = screen.into_canvas().map_err(Error::msg)?;
        let mut textures = Vec::new();
        for image in images {
            let [width, height] = image.size();
            let mut texture = canvas.create_texture_static(FORMAT, width, height)?;
            let pack = |&[r, g, b, a]: &[u8; 4]| u32::from_be_bytes([a, r, g, b]);
            let texels = Vec::from_iter(image.as_rgba().as_chunks().0.iter().map(pack));
            texture.update(None, bytemuck::cast_slice(&texels), 4 * width as usize)?;
            textures.push(texture);
        }
        let target = has_target.then(|| canvas.create_texture_target(FORMAT, width, height));
        Ok(Self { canvas, textures, target: target.transpose()? })
    }

    pub fn draw(&mut self, copies: &[Blit]) -> Result<()> {
        let Self { canvas, textures, target } = self;
        match target {
            Some(target) => {
                let mut drawn = Ok(());
                canvas.with_texture_canvas(target, |canvas| {
                    drawn = copy_all(canvas, textures, copies)
                })?;
                drawn?;
                canvas.copy(target, None, None).map_err(Error::msg)?;
            }
            None => copy_all(canvas, textures, copies)?,
        }
        canvas.present();
        Ok(())
    }

    /// The screen, as RGBA.
    pub fn pixels(&self) -> Result<Vec<u8>> {
        self.canvas.read_pixels(None, PixelFormatEnum::RGBA32).map_err(Error::msg)
    }
}

fn copy_all(
    canvas: &mut Canvas<Surface<'_>>,
    textures: &mut [Texture],
    copies: &[Blit],
) -> Result<()> {
    canvas.set_draw_color(Color::BLACK);
    canvas.clear();
    for &Blit { texture, src, dst, tint: [r, g, b, a], is_additive } in copies {
        let texture = &mut textures[texture];
        texture.set_blend_mode(if is_additive { BlendMode::Add } else { BlendMode::Blend });
        texture.set_color_mod(r, g, b);
        texture.set_alpha_mod(a);
        let src = Rect::new(src[0] as i32, src[1] as i32, src[2], src[3]);
        let dst = Rect::new(dst[0], dst[1], dst[2] as u32, dst[3] as u32);
        canvas.copy(texture, src, dst).map_err(Error::msg)?;
    }
    Ok(())
}
