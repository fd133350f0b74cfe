//! Finding where a named texture shows.
//!
//! The game is drawn once more in false colours: the texture is white and all else is black, each with
//! its own alpha. What is left white on the screen shows, whatever targets it went through, whichever
//! tick drew it, and however much of it was covered. One mask serves three patterns, one in each channel.

use std::collections::HashMap;

use laige_core::color::Color;
use laige_core::error::{Error, Result};
use laige_engine::Blend;
use laige_frame::surface::{Content, Surface};
use laige_recording::line::{Key, Line, QuadLine, Texels};
use laige_render::Renderer;

use super::canvas::Canvas;
use crate::mesh;
use crate::script::Pattern;

pub(super) const CHANNELS: usize = 3;
type Rgb = [u8; CHANNELS];

/// The false-coloured texels of one line, by their colour, for all the masks to share.
pub(super) type Dyed = HashMap<Rgb, Texels>;

pub(super) struct Mask<'a> {
    /// For each channel, a target's index and its pattern.
    pub(super) targets: Vec<(usize, &'a Pattern)>,
    canvas: Canvas,
    /// The colour of each live texture.
    colors: HashMap<Key, Rgb>,
    /// Whether each channel's pattern has matched any texture yet.
    has_matched: [bool; CHANNELS],
}

impl<'a> Mask<'a> {
    pub(super) fn new(size: [u32; 2], targets: Vec<(usize, &'a Pattern)>) -> Self {
        Self { targets, canvas: Canvas::new(size), colors: HashMap::new(), has_matched: [false; _] }
    }

    pub(super) fn apply(&mut self, line: &Line, dyed: &mut Dyed) -> Result<()> {
        let with_alpha = |level, Color([.., alpha]): Color| Color([level, level, level, alpha]);
        let line = match line {
            Line::Texture { key, name, texels } => {
                let mut color = [0; CHANNELS];
                for (channel, (_, pattern)) in self.targets.iter().enumerate() {
                    if name.as_ref().is_some_and(|name| pattern.matches(name)) {
                        (color[channel], self.has_matched[channel]) = (255, true);
                    }
                }
                self.colors.insert(key.clone(), color);
                Line::Texture { key: key.clone(), name: None, texels: dye(texels, color, dyed)? }
            }
            Line::Update { key, rect, texels } => {
                let color = self.colors.get(key).copied().unwrap_or_default();
                Line::Update { key: key.clone(), rect: *rect, texels: dye(texels, color, dyed)? }
            }
            Line::Free(key) => {
                self.colors.remove(key);
                line.clone()
            }
            Line::Clear(color) => Line::Clear(with_alpha(0, *color)),
            Line::Quad(quad) => Line::Quad(QuadLine {
                tint: with_alpha(if quad.texture.is_some() { 255 } else { 0 }, quad.tint),
                // What is multiplied in shows, and hides nothing.
                blend: match quad.blend {
                    Blend::Modulate
                    | Blend::BlitMultiply
                    | Blend::BlitSubtract
                    | Blend::BlitAdd => Blend::Additive,
                    blend => blend,
                },
                ..quad.clone()
            }),
            Line::Mesh(triangles) => Line::Mesh(Box::new(mesh::without_colors(triangles))),
            Line::Target(_) | Line::Clip(_) | Line::Screen(_) => line.clone(),
            _ => return Ok(()),
        };
        self.canvas.apply(&line)
    }

    pub(super) fn present(&mut self) {
        self.canvas.present();
    }

    /// A pixel where a channel's pattern shows most strongly.
    pub(super) fn find(
        &mut self,
        channel: usize,
        renderer: &mut Renderer,
    ) -> Result<Option<[i32; 2]>> {
        if !self.has_matched[channel] {
            return Ok(None);
        }
        let picture = self.canvas.picture(renderer)?;
        let pixels = picture.as_rgba().as_chunks::<4>().0;
        let levels = Vec::from_iter(pixels.iter().map(|pixel| pixel[channel]));
        Ok(middle_of_strongest(&levels, picture.size()[0] as usize))
    }
}

/// The middle of the longest run of the highest level in a row, and of equal runs the middle one, so
/// that a click lands well inside it. There is none if every level is 0.
pub(super) fn middle_of_strongest(levels: &[u8], width: usize) -> Option<[i32; 2]> {
    let strongest = *levels.iter().max().filter(|&&level| level > 0)?;
    let (mut longest, mut middles) = (0, Vec::new());
    for (y, row) in (0..).zip(levels.chunks(width)) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            if run[0] == strongest && run.len() >= longest {
                if run.len() > longest {
                    (longest, middles) = (run.len(), Vec::new());
                }
                middles.push([(x + run.len() / 2) as i32, y]);
            }
            x += run.len();
        }
    }
    middles.get(middles.len() / 2).copied()
}

/// The same alphas in one colour.
fn dye(texels: &Texels, color @ [r, g, b]: Rgb, dyed: &mut Dyed) -> Result<Texels> {
    let Texels::Given(surface) = texels else { return Ok(texels.clone()) };
    let Content::Texels(texture) = &surface.content else { return Ok(texels.clone()) };
    if let Some(known) = dyed.get(&color) {
        return Ok(known.clone());
    }
    let surface = Surface::of_bytes(surface.size, |out| {
        for (out, texel) in out.iter_mut().zip(texture.texels()) {
            *out = [r, g, b, texel.to_le_bytes()[3]];
        }
        Ok(())
    });
    Ok(dyed.entry(color).or_insert(Texels::Given(surface.map_err(Error::machine)?)).clone())
}
