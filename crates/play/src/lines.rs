//! A game's commands as the lines of a recording.

use glam::{DVec2, I64Vec2};
use laige_core::color::Color;
use laige_core::error::{Error, Result};
use laige_core::flip::Flip;
use laige_core::texture::TexelRect;
use laige_engine::Blend;
use laige_frame::surface::Surface;
use laige_preload::protocol::{self, Command, Paint, Quad};
use laige_recording::line::{Key, Line, QuadLine, Texels, Unsupported, snapped};

pub(crate) fn line(command: Command) -> Result<Line> {
    Ok(match command {
        Command::Texture { key, name, size, rgba } => {
            let texels = if rgba.is_empty() { Texels::Blank(size) } else { texels(size, &rgba)? };
            Line::Texture { key: number(key), name: name.map(Into::into), texels }
        }
        Command::Update { key, rect, rgba } => {
            let rect = texel_rect(rect);
            Line::Update { key: number(key), rect, texels: texels(rect.size(), &rgba)? }
        }
        Command::Free(key) => Line::Free(number(key)),
        Command::Target(key) => Line::Target(key.map(number)),
        Command::Clip(clip) => Line::Clip(clip.map(|clip| {
            let [x, y, width, height] = clip.map(i64::from);
            [I64Vec2::new(x, y), I64Vec2::new(width, height)]
        })),
        Command::Screen(size) => Line::Screen(size),
        Command::Clear(color) => Line::Clear(Color(color)),
        Command::Quad(quad) => Line::Quad(quad_line(&quad)),
        Command::Note(text) => Line::Note(text.into()),
        Command::Unsupported { what, inputs, source } => {
            let inputs = Vec::from_iter(inputs.iter().map(f32::to_string)).join(" ");
            let inputs = (!inputs.is_empty()).then(|| inputs.into());
            Line::Unsupported(Unsupported { what: what.into(), inputs, source: source.map(number) })
        }
    })
}

/// `rgba` has four bytes for each texel.
pub(crate) fn texels(size: [u32; 2], rgba: &[u8]) -> Result<Texels> {
    let surface = Surface::of_bytes(size, |texels| {
        texels.as_flattened_mut().copy_from_slice(rgba);
        Ok(())
    });
    surface.map(Texels::Given).map_err(Error::machine)
}

fn quad_line(quad: &Quad) -> QuadLine {
    let Paint { tint, blend, premultiplied } = quad.paint;
    QuadLine {
        texture: quad.source.map(|(key, _)| number(key)),
        src: quad.source.map(|(_, rect)| texel_rect(rect)),
        corners: snapped(quad.place.map(|vector| DVec2::from(vector.map(f64::from)))),
        flip: Flip { x: quad.flip[0], y: quad.flip[1], transpose: false },
        tint: Color(tint),
        blend: match blend {
            protocol::Blend::Alpha => Blend::Alpha,
            protocol::Blend::Additive => Blend::Additive,
            protocol::Blend::Modulate => Blend::Modulate,
            protocol::Blend::Replace => Blend::Replace,
        },
        is_premultiplied: premultiplied,
        id: None,
    }
}

fn number(key: protocol::Key) -> Key {
    Key::Number(key.into())
}

fn texel_rect([x, y, width, height]: [u32; 4]) -> TexelRect {
    TexelRect { x, y, width, height }
}
