//! Placing, measuring and drawing a line of text.

use glam::{DAffine2, DVec2};
use laige_gl::Call;
use laige_vector::SetText;
use serde_json::json;

use super::state::{State, TextSettings};
use crate::assets::Assets;
use crate::figure::{Figure, Shape};

/// The longest name of a text, in bytes.
const MAX_NAME_BYTES: usize = 400;

impl TextSettings {
    /// Where the start of a text's alphabetic baseline lies from the point that it is drawn at.
    fn origin(&self, set: &SetText) -> DVec2 {
        let share = match (&*self.align, self.style.is_right_to_left) {
            ("center", _) => 0.5,
            ("right", _) | ("end", false) | ("start" | "", true) => 1.0,
            _ => 0.0,
        };
        // The em square is shared out above and below the baseline as the font's lines are.
        let top = self.style.size * set.ascent / (set.ascent + set.descent).max(1e-9);
        let below = match &*self.baseline {
            "top" => top,
            "hanging" => 0.8 * set.ascent,
            "middle" => top - self.style.size / 2.0,
            "bottom" => top - self.style.size,
            "ideographic" => -set.descent,
            _ => 0.0,
        };
        DVec2::new(-share * set.width, below)
    }
}

/// The answer to `measureText`, as JSON. A browser gives a glyph's box in whole pixels.
pub(super) fn measure(text: &str, settings: &TextSettings, assets: &mut Assets) -> Vec<u8> {
    let set = assets.set_text(text, &settings.style);
    let origin = settings.origin(&set);
    let [min, max] = set.outline.flatten(DAffine2::IDENTITY).bounds().unwrap_or_default();
    let (min, max) = (min.floor() + origin, max.ceil() + origin);
    let metrics = json!({
        "width": set.width,
        "actualBoundingBoxLeft": -min.x,
        "actualBoundingBoxRight": max.x,
        "actualBoundingBoxAscent": -min.y,
        "actualBoundingBoxDescent": max.y,
        "fontBoundingBoxAscent": set.ascent.round() - origin.y,
        "fontBoundingBoxDescent": set.descent.round() + origin.y,
        "hangingBaseline": 0.8 * set.ascent - origin.y,
        "alphabeticBaseline": -origin.y,
        "ideographicBaseline": -set.descent - origin.y,
    });
    metrics.to_string().into()
}

/// Follows `fillText` or `strokeText`.
pub(super) fn figure(call: &Call<'_>, state: &State, assets: &mut Assets) -> Option<Figure> {
    let text = call.text();
    let set = assets.set_text(&text, &state.text.style);
    let squeeze = call.numbers.get(2).map_or(1.0, |widest| (widest / set.width).min(1.0));
    (squeeze > 0.0).then_some(())?;
    let scale = DVec2::new(squeeze, 1.0);
    let origin = DVec2::new(call.number(0), call.number(1)) + state.text.origin(&set) * scale;
    let mut transform =
        state.transform * DAffine2::from_translation(origin) * DAffine2::from_scale(scale);
    // Browsers put a level baseline between two rows of pixels.
    if transform.matrix2.x_axis.y == 0.0 {
        transform.translation.y = (transform.translation.y + 0.5).floor();
    }
    let (polygons, brush) = match &*call.name {
        "fillText" => (set.outline.flatten(transform), &state.fill_brush),
        _ => (state.stroke.outline(&set.outline, transform), &state.stroke_brush),
    };
    let name = format!("\"{}\"", &text[..text.floor_char_boundary(MAX_NAME_BYTES)]);
    state.figure(
        Shape::Path { polygons, is_even_odd: false, blur: 0, text: Some(name.into()) },
        brush,
    )
}
