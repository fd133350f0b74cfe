//! Setting a text object's words in its box, as Tiled does, with the bundled font.

use glam::{DAffine2, DVec2};
use laige_core::text::thousands;
use laige_vector::{Fonts, Path, Pen, Polygons, TextStyle};

use super::text::Lettering;

const MAX_BYTES: usize = 65_536;

/// The outline of the words, in pixels from the top left of their box.
pub(super) fn outline(text: &Lettering, size: DVec2) -> Result<Polygons, String> {
    if text.words.len() > MAX_BYTES {
        return Err(format!("its text is past the limit of {} bytes", thousands(MAX_BYTES as u64)));
    }
    let style = TextStyle {
        weight: if text.is_bold { 700 } else { 400 },
        is_italic: text.is_italic,
        has_kerning: text.has_kerning,
        ..TextStyle::of_size(text.pixel_size.max(1.0))
    };
    let fonts = Fonts::default();
    let width_of = |words: &str| fonts.set(words, &style).width;
    let max_width = if text.wraps { size.x } else { f64::INFINITY };
    let mut lines = Vec::new();
    for paragraph in text.words.split('\n') {
        let wrapped = wrap(paragraph, max_width, width_of);
        let last = wrapped.len() - 1;
        lines.extend(wrapped.into_iter().enumerate().map(|(index, line)| (line, index == last)));
    }

    let font = fonts.set("", &style);
    let line_height = (font.ascent + font.descent).ceil();
    let top = share(&text.valign) * (size.y - line_height * lines.len() as f64);
    let mut letters = Path::default();
    for (index, (line, ends_paragraph)) in lines.into_iter().enumerate() {
        let mut set = fonts.set(line, &style);
        let spaces = line.matches(' ').count();
        if text.halign == "justify" && !ends_paragraph && spaces > 0 {
            let word_spacing = (size.x - set.width) / spaces as f64;
            set = fonts.set(line, &TextStyle { word_spacing, ..style.clone() });
        }
        let left = share(&text.halign) * (size.x - set.width);
        let origin = DVec2::new(left, top + line_height * index as f64 + font.ascent).round();
        let transform = DAffine2::from_translation(origin);
        letters.append(&set.outline, transform);

        let thickness = (style.size / 16.0).round().max(1.0);
        for (is_drawn, y) in
            [(text.has_underline, thickness), (text.has_strikeout, -font.ascent / 3.0)]
        {
            if is_drawn {
                let (corner, size) = (DVec2::Y * y.round(), DVec2::new(set.width, thickness));
                Pen { path: &mut letters, transform }.rect(corner, size);
            }
        }
    }
    Ok(letters.flatten(DAffine2::IDENTITY))
}

/// How much of the room that is left goes before a text.
fn share(alignment: &str) -> f64 {
    match alignment {
        "center" => 0.5,
        "right" | "bottom" => 1.0,
        _ => 0.0,
    }
}

/// Breaks a paragraph after spaces and hyphens. A word that is too wide for a line breaks anywhere.
fn wrap(paragraph: &str, max_width: f64, width_of: impl Fn(&str) -> f64) -> Vec<&str> {
    let (mut lines, mut start, mut end, mut width) = (Vec::new(), 0, 0, 0.0);
    for word in paragraph.split_inclusive([' ', '-']) {
        let is_too_wide = width_of(word.trim_end()) > max_width;
        for (index, piece) in word.split_inclusive(|_| is_too_wide).enumerate() {
            let starts_wide_word = is_too_wide && index == 0;
            let is_space = piece.trim_end().is_empty();
            if end > start
                && !is_space
                && (starts_wide_word || width + width_of(piece.trim_end()) > max_width)
            {
                lines.push(paragraph[start..end].trim_end());
                (start, width) = (end, 0.0);
            }
            (end, width) = (end + piece.len(), width + width_of(piece));
        }
    }
    lines.push(paragraph[start..].trim_end());
    lines
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn a_line_breaks_between_words_or_else_anywhere() {
        let lines = |paragraph| wrap(paragraph, 5.0, |text| text.chars().count() as f64);
        assert_eq!(lines(""), [""]);
        assert_eq!(lines("an ox is here"), ["an ox", "is", "here"]);
        assert_eq!(lines("a well-fed ox"), ["a", "well-", "fed", "ox"]);
        assert_eq!(lines("a naïvetéséance b"), ["a", "naïve", "téséa", "nce b"]);
    }
}
