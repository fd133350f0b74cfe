//! Tiled's colours, which are those that Qt's `QColor` reads.

use laige_core::color::Color;
use laige_core::error::{Problem, Result};

use crate::element::Element;

/// Reads a field that holds a colour. As in Tiled, a word that names no colour is no colour.
pub(super) fn color(element: Element<'_>, field: &str) -> Result<Option<Color>, Problem> {
    let Some(text) = element.text(field)? else { return Ok(None) };
    match parse(&text) {
        None if text.starts_with('#') => {
            Err(element.problem_at(field, "a colour is #rrggbb, #aarrggbb or a name"))
        }
        color => Ok(color),
    }
}

/// Reads `#aarrggbb`, three channels of one to four digits each, or one of SVG's names.
pub(super) fn parse(text: &str) -> Option<Color> {
    let Some(digits) = text.strip_prefix('#') else { return named(text) };
    if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let width = match digits.len() {
        8 => {
            let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            return Some(Color([r, g, b, a]));
        }
        length @ (3 | 6 | 9 | 12) => length / 3,
        _ => return None,
    };
    let full = (1 << (4 * width)) - 1;
    let channel = |index: usize| {
        let value = u32::from_str_radix(&digits[index * width..][..width], 16).ok()?;
        Some(((value * 255 + full / 2) / full) as u8)
    };
    Some(Color([channel(0)?, channel(1)?, channel(2)?, 255]))
}

/// Qt ignores letter case, spaces and tabs in a name.
fn named(text: &str) -> Option<Color> {
    match text.replace([' ', '\t'], "").to_ascii_lowercase().as_str() {
        "transparent" => Some(Color([0; 4])),
        // CSS added this one after SVG, and Qt does not know it.
        "rebeccapurple" => None,
        name => {
            let &[r, g, b] = csscolorparser::NAMED_COLORS.get(name.into())?;
            Some(Color([r, g, b, 255]))
        }
    }
}
