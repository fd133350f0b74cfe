//! Text objects. Their words are not drawn, so each is guarded as a fact.

use std::fmt::Write;

use glam::DVec2;
use laige_core::color::Color;
use laige_core::error::{Problem, Result};
use laige_frame::facts::Fact;
use laige_frame::hints::MapParallax;
use laige_model::model::SceneModel;
use unicode_normalization::UnicodeNormalization;

use super::color;
use crate::element::Element;

/// A text object that a game would show.
pub(super) struct Text {
    /// Its id, `LAYER/OBJECT`.
    pub(super) id: String,
    /// What [`words_and_style`] gave.
    pub(super) words: String,
    /// In Tiled's pixels, with its layer's offset.
    pub(super) position: DVec2,
    pub(super) size: DVec2,
    pub(super) degrees: f64,
    /// Its layer's tint, with both their opacities.
    pub(super) tint: Color,
}

/// An object's words and each setting of their style that is not the default, if it has a text.
/// XML and JSON give the same string, which is empty if there are no words. As in Tiled, a setting
/// that cannot be read has its default.
pub(super) fn words_and_style(object: Element<'_>) -> Result<Option<String>, Problem> {
    let Some(text) = object.child("text")? else { return Ok(None) };
    let words = match text {
        Element::Xml(node) => node.content().into_owned(),
        Element::Json(_) => text.or("text", String::new())?,
    };
    if words.is_empty() {
        return Ok(Some(words));
    }
    // Line ends and the spelling of accents depend on where the file was saved.
    let words = words.replace("\r\n", "\n").replace('\r', "\n").nfc().collect::<String>();
    let mut parts = vec![serde_json::Value::from(words).to_string()];
    for (field, default) in [("fontfamily", "sans-serif"), ("halign", "left"), ("valign", "top")] {
        let value = text.text(field).unwrap_or_default().filter(|value| value != default);
        parts.extend(value.map(|value| format!("{field}={value}")));
    }
    let size = text.get::<f64>("pixelsize").unwrap_or_default().filter(|&size| size != 16.0);
    parts.extend(size.map(|size| format!("pixelsize={size}")));
    let color = text.text("color").unwrap_or_default().and_then(|it| color::parse(&it));
    parts.extend(color.filter(|&it| it != Color::BLACK).map(|it| format!("color={it}")));
    for field in ["wrap", "bold", "italic", "underline", "strikeout", "kerning"] {
        let default = field == "kerning";
        if text.or(field, default).unwrap_or(default) != default {
            parts.push(format!("{field}={}", u8::from(!default)));
        }
    }
    Ok(Some(parts.join(" ")))
}

/// Adds the facts of a map's texts, once all its layers are in the scene. Each text comes with its
/// layer's parallax, and with the index of the layer after its own.
pub(super) fn guard(texts: Vec<(Text, Option<MapParallax>, usize)>, scene: &mut SceneModel) {
    let Some(&(_, _, first)) = texts.first() else { return };
    let drawing: Vec<usize> =
        (first..scene.layers.len()).filter(|&index| scene.layers[index].has_quads()).collect();
    for (Text { id, words, position, size, degrees, tint }, parallax, next) in texts {
        // Adding 0 turns −0 into 0.
        let ([x, y], [width, height]) = ((position + 0.0).to_array(), (size + 0.0).to_array());
        let mut value = format!("{words} in {width}×{height} at ({x}, {y})");
        if degrees != 0.0 {
            _ = write!(value, " rotation={degrees}");
        }
        if tint != Color::WHITE {
            _ = write!(value, " tint={tint}");
        }
        if let Some(MapParallax { factor, origin, .. }) = parallax {
            _ = write!(
                value,
                " parallax={},{} origin={},{}",
                factor.x, factor.y, origin.x, origin.y
            );
        }
        let above = drawing.len() - drawing.partition_point(|&index| index < next);
        if above > 0 {
            _ = write!(value, " layers_above={above}");
        }
        scene.facts.push(Fact::new(id, "text", value));
    }
}
