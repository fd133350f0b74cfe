//! The image of a tileset, of a tile or of an image layer.

use laige_core::color::Color;
use laige_core::error::{Problem, Result};
use laige_core::io::inflate::from_base64;

use super::color;
use crate::assets::files::ColorKey;
use crate::assets::image_ref::ImageRef;
use crate::builder::Builder;
use crate::element::Element;
use crate::format::is_named_as_map_image;

/// The image that `owner` names or embeds, if any. The size that it claims is never trusted.
pub(super) fn read(owner: Element<'_>, builder: &mut Builder) -> Result<Option<ImageRef>, Problem> {
    let (holder, source, key) = match owner {
        Element::Json(_) => (owner, "image", "transparentcolor"),
        Element::Xml(_) => match owner.child("image")? {
            Some(image) => (image, "source", "trans"),
            None => return Ok(None),
        },
    };
    let (key, place) = (color_key(holder, key)?, || holder.problem_at(source, ""));
    let mut embedded = |text: &str| {
        let bytes = from_base64(text)?;
        builder.images.add_embedded(bytes, holder.file(), key, place())
    };
    let written = holder.text(source)?.unwrap_or_default();
    let in_address = written.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let image = match (in_address, holder.path(source)?) {
        (Some((_, text)), _) => embedded(text),
        (None, Some(path)) if is_named_as_map_image(&path) => {
            let path = builder.images.locate(&path, place).map_err(|why| place().saying(why))?;
            let picture = (builder.draw_map)(&path, &place(), builder)?;
            builder.images.add_drawn(picture, &path, key, place())
        }
        (None, Some(path)) => builder.images.add(&path, key, place),
        (None, None) => match holder.child("data") {
            Ok(Some(Element::Xml(data))) => embedded(&data.content()),
            _ => return Ok(None),
        },
    };
    image.map(Some).map_err(|why| place().saying(why))
}

/// In XML the key has no `#`, and so cannot be a colour's name.
fn color_key(holder: Element<'_>, field: &str) -> Result<ColorKey, Problem> {
    let Some(text) = holder.text(field)? else { return Ok(None) };
    let named = if holder.is_xml() { None } else { color::parse(&text) };
    match named.or_else(|| color::parse(&format!("#{}", text.trim_start_matches('#')))) {
        Some(Color([r, g, b, _])) => Ok(Some([r, g, b])),
        None => Err(holder.problem_at(field, "a colour key is rrggbb")),
    }
}
