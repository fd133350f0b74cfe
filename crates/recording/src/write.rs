//! Lines as text, in their shortest spelling.

use std::fmt;

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use glam::I64Vec2;
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::{Corners, PIXEL};
use laige_core::texture::TexelRect;
use laige_engine::Blend;
use laige_frame::surface::Content;
use serde_json::Value;

use super::line::{Header, Key, Line, QuadLine, Texels, Unsupported};
use super::writer::Writer;

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"recording":{},"size":{}"#, self.version, Value::from(self.size))?;
        if let Some(rate) = self.tick_rate {
            write!(f, r#","tick_rate":{rate}"#)?;
        }
        if let Some(captures) = &self.captures {
            write!(f, r#","captures":{}"#, Value::from(&captures[..]))?;
        }
        f.write_str("}")
    }
}

/// A mesh prints as several lines, which define all that it needs. A [`Writer`] repeats less.
impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| Value::from(text);
        if let Self::Mesh(mesh) = self {
            return f.write_str(Writer::new().mesh(mesh).trim_end());
        }
        f.write_str("{")?;
        match self {
            Self::Mesh(_) => Ok(()),
            Self::Region { key, rect, name } => {
                write!(f, r#""region":{key},"rect":{},"name":{}"#, Rect(*rect), quoted(name))
            }
            Self::Fact { name, value } => {
                write!(f, r#""fact":{},"value":{}"#, quoted(name), quoted(value))
            }
            Self::Texture { key, name, texels } => {
                write!(f, r#""texture":{key}"#)?;
                if let Some(name) = name {
                    write!(f, r#","name":{}"#, quoted(name))?;
                }
                match texels {
                    Texels::Image(path) => write!(f, r#","image":{}"#, quoted(path))?,
                    Texels::Blank(size) => write!(f, r#","size":{}"#, Value::from(*size))?,
                    Texels::Given(surface) => {
                        write!(f, r#","size":{}"#, Value::from(surface.size))?
                    }
                }
                write_texels(f, texels)
            }
            Self::Update { key, rect, texels } => {
                write!(f, r#""update":{key},"rect":{}"#, Rect(*rect))?;
                write_texels(f, texels)
            }
            Self::Free(key) => write!(f, r#""free":{key}"#),
            Self::Target(Some(key)) => write!(f, r#""target":{key}"#),
            Self::Target(None) => f.write_str(r#""target":null"#),
            Self::Clip(Some([at, size])) => {
                write!(f, r#""clip":[{},{},{},{}]"#, at.x, at.y, size.x, size.y)
            }
            Self::Clip(None) => f.write_str(r#""clip":null"#),
            Self::Clear(color) => write!(f, r#""clear":"{color}""#),
            Self::Quad(quad) => quad.fmt(f),
            Self::Layer(name) => write!(f, r#""layer":{}"#, Value::from(name.as_deref())),
            Self::Note(text) => write!(f, r#""note":{}"#, quoted(text)),
            Self::Screen(size) => write!(f, r#""screen":{}"#, Value::from(*size)),
            Self::Present => f.write_str(r#""present":true"#),
            Self::Unsupported(Unsupported { what, inputs, source }) => {
                write!(f, r#""unsupported":{}"#, quoted(what))?;
                if let Some(inputs) = inputs {
                    write!(f, r#","inputs":{}"#, quoted(inputs))?;
                }
                source.iter().try_for_each(|key| write!(f, r#","source":{key}"#))
            }
        }?;
        f.write_str("}")
    }
}

fn write_texels(f: &mut fmt::Formatter<'_>, texels: &Texels) -> fmt::Result {
    let Texels::Given(surface) = texels else { return Ok(()) };
    let Content::Texels(texture) = &surface.content else {
        return write!(f, r#","hash":"{:016x}""#, surface.hash);
    };
    let bytes = Vec::from_iter(texture.texels().iter().map(|texel| texel.to_le_bytes()));
    write!(f, r#","rgba":"{}""#, Base64Display::new(bytes.as_flattened(), &STANDARD))
}

impl fmt::Display for QuadLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.texture {
            Some(key) => write!(f, r#""draw":{key}"#)?,
            None => write!(f, r#""fill":"{}""#, self.tint)?,
        }
        // One white texel looks the same however it is cut, flipped or premultiplied.
        let is_textured = self.texture.is_some();
        if let Some(src) = self.src.filter(|_| is_textured) {
            write!(f, r#","src":{}"#, Rect(src))?;
        }
        let Corners { origin, a, b } = self.corners;
        if a.y == 0 && b.x == 0 {
            write!(f, r#","dst":[{},{}]"#, Pixels(origin), Pixels(a + b))?;
        } else {
            write!(f, r#","o":[{}],"a":[{}],"b":[{}]"#, Pixels(origin), Pixels(a), Pixels(b))?;
        }
        if self.flip != Flip::default() && is_textured {
            write!(f, r#","flip":"{}""#, self.flip)?;
        }
        if self.tint != Color::WHITE && is_textured {
            write!(f, r#","tint":"{}""#, self.tint)?;
        }
        if self.blend != Blend::Alpha {
            write!(f, r#","blend":"{}""#, self.blend)?;
        }
        if self.is_premultiplied && is_textured {
            f.write_str(r#","premultiplied":true"#)?;
        }
        match &self.id {
            Some(id) => write!(f, r#","id":{}"#, Value::from(&**id)),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => Value::from(&**text).fmt(f),
        }
    }
}

struct Rect(TexelRect);

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TexelRect { x, y, width, height } = self.0;
        write!(f, "[{x},{y},{width},{height}]")
    }
}

/// Subpixels, as two exact numbers of pixels.
struct Pixels(I64Vec2);

impl fmt::Display for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pixels = self.0.as_dvec2() / PIXEL as f64;
        write!(f, "{},{}", pixels.x, pixels.y)
    }
}
