//! Tiled's way of writing colours.

use crate::element::Element;
use laige_core::color::Color;
use laige_core::error::{Problem, Result};

/// Reads `#rrggbb` or `#aarrggbb`. Tiled passes over a colour without its `#`.
pub(super) fn color(element: Element<'_>, field: &str) -> Result<Option<Color>, Problem> {
    let Some(text) = element.text(field)?.filter(|text| text.starts_with('#')) else {
        return Ok(None);
    };
    match Color::parse(&text) {
        Some(Color([a, r, g, b])) if text.len() == 9 => Ok(Some(Color([r, g, b, a]))),
        None => Err(element.problem_at(field, "a colour is #rrggbb or #aarrggbb")),
        opaque => Ok(opaque),
    }
}
