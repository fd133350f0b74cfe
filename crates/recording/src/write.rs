//! Lines as text, in their shortest spelling.

use std::fmt;

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use glam::IVec2;

use laige_core::texture::TexelRect;

use laige_frame::path_mask::PathMask;
use laige_frame::surface::Content;
use serde_json::Value;

use super::array_writer::push_number;
use super::line::{Header, Key, Line, Texels, Unsupported};
use super::writer::Writer;

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"recording":{},"size":{}"#, self.version, Size(self.size))?;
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
        if let Self::Mesh(_) | Self::Quad(_) = self {
            return f.write_str(Writer::new().text(self).trim_end());
        }
        f.write_str("{")?;
        match self {
            Self::Mesh(_) | Self::Quad(_) => Ok(()),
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
                    Texels::Blank(size) => write!(f, r#","size":{}"#, Size(*size))?,
                    Texels::Given(surface) => write!(f, r#","size":{}"#, Size(surface.size))?,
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

            Self::Layer(name) => write!(f, r#""layer":{}"#, Value::from(name.as_deref())),
            Self::Note(text) => write!(f, r#""note":{}"#, quoted(text)),
            Self::Screen(size) => write!(f, r#""screen":{}"#, Size(*size)),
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
    let texture = match &surface.content {
        Content::Texels(texture) => texture,
        Content::Path(path) => return write_path(f, path),
        _ => return write!(f, r#","hash":"{:016x}""#, surface.hash),
    };
    let bytes = Vec::from_iter(texture.texels().iter().map(|texel| texel.to_le_bytes()));
    write!(f, r#","rgba":"{}""#, Base64Display::new(bytes.as_flattened(), &STANDARD))
}

fn write_path(f: &mut fmt::Formatter<'_>, path: &PathMask) -> fmt::Result {
    let mut text = String::with_capacity(128);
    for corners in &path.polygons {
        text.push_str(if text.is_empty() { "[" } else { ",[" });
        let before = [&IVec2::ZERO].into_iter().chain(corners);
        let steps = corners.iter().zip(before).flat_map(|(to, from)| (to - from).to_array());
        for (index, step) in steps.enumerate() {
            push_number(&mut text, if index == 0 { "" } else { "," }, step);
        }
        text.push(']');
    }
    write!(f, r#","path":[{text}]"#)?;
    if path.is_even_odd {
        f.write_str(r#","even_odd":true"#)?;
    }
    if path.blur > 0 { write!(f, r#","blur":{}"#, path.blur) } else { Ok(()) }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => Value::from(&**text).fmt(f),
        }
    }
}

struct Size([u32; 2]);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", self.0[0], self.0[1])
    }
}

struct Rect(TexelRect);

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TexelRect { x, y, width, height } = self.0;
        write!(f, "[{x},{y},{width},{height}]")
    }
}
