//! LDtk's way of writing colours.

use laige_core::color::Color;
use laige_core::error::{Problem, Result};

use crate::element::Element;

/// Reads `#rrggbb`.
pub(super) fn color(element: Element<'_>, field: &str) -> Result<Option<Color>, Problem> {
    let Some(text) = element.text(field)? else { return Ok(None) };
    match Color::parse(&text) {
        None => Err(element.problem_at(field, "a colour is #rrggbb")),
        color => Ok(color),
    }
}
