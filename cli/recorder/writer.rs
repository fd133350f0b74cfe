//! The lines of a recording. A tick is held back until it ends, so that targets can be named late.

use std::fmt::{self, Write as _};

use crate::blend::{Blend, Paint};
use crate::geometry::{Place, Rect};

/// A texture's key in the recording.
pub(crate) type Key = u64;

/// The tick so far.
pub(crate) struct Writer {
    text: String,
    /// Where in `text` each new target's name belongs.
    blanks: Vec<(usize, Key)>,
    /// What this tick has already called unsupported.
    unsupported: Vec<&'static str>,
    target: Option<Key>,
    clip: Option<Rect>,
}

impl Writer {
    pub(crate) const fn new() -> Self {
        Self {
            text: String::new(),
            blanks: Vec::new(),
            unsupported: Vec::new(),
            target: None,
            clip: None,
        }
    }

    fn put(&mut self, text: fmt::Arguments<'_>) {
        self.text.write_fmt(text).expect("a string takes any text");
    }

    /// Makes a texture. Without texels it is all zeros.
    pub(crate) fn texture(
        &mut self,
        key: Key,
        name: Name<'_>,
        [w, h]: [i32; 2],
        rgba: Option<&[u8]>,
    ) {
        self.put(format_args!(r#"{{"texture":{key}"#));
        match name {
            Name::Known(name) => self.text.push_str(&name_field(name)),
            Name::Later => self.blanks.push((self.text.len(), key)),
            Name::Unknown => {}
        }
        self.put(format_args!(r#","size":[{w},{h}]"#));
        rgba.into_iter().for_each(|rgba| self.rgba(rgba));
        self.text.push_str("}\n");
    }

    pub(crate) fn update(&mut self, key: Key, rect: Rect, rgba: &[u8]) {
        self.put(format_args!(r#"{{"update":{key},"rect":{}"#, Json(rect)));
        self.rgba(rgba);
        self.text.push_str("}\n");
    }

    fn rgba(&mut self, rgba: &[u8]) {
        self.text.push_str(r#","rgba":""#);
        self.text.push_str(&base64(rgba));
        self.text.push('"');
    }

    pub(crate) fn free(&mut self, key: Key) {
        if self.target == Some(key) {
            self.target(None);
        }
        self.put(format_args!("{{\"free\":{key}}}\n"));
    }

    pub(crate) fn current_target(&self) -> Option<Key> {
        self.target
    }

    pub(crate) fn target(&mut self, target: Option<Key>) {
        if self.target != target {
            (self.target, self.clip) = (target, None);
            self.put(format_args!("{{\"target\":{}}}\n", OrNull(target)));
        }
    }

    pub(crate) fn clip(&mut self, clip: Option<Rect>) {
        if self.clip != clip {
            self.clip = clip;
            self.put(format_args!("{{\"clip\":{}}}\n", OrNull(clip.map(Json))));
        }
    }

    pub(crate) fn screen(&mut self, [w, h]: [i32; 2]) {
        self.put(format_args!("{{\"screen\":[{w},{h}]}}\n"));
    }

    pub(crate) fn clear(&mut self, color: [u8; 4]) {
        self.put(format_args!("{{\"clear\":{}}}\n", Json(color)));
    }

    pub(crate) fn fill(&mut self, place: Place, paint: Paint) {
        self.put(format_args!(
            "{{\"fill\":{},{}{}}}\n",
            Json(paint.tint),
            Json(place),
            Json(paint.blend)
        ));
    }

    /// `flip` is SDL's: 1 for x, and 2 for y.
    pub(crate) fn draw(&mut self, key: Key, src: Rect, place: Place, flip: u32, paint: Paint) {
        self.put(format_args!(r#"{{"draw":{key},"src":{},{}"#, Json(src), Json(place)));
        if flip & 3 != 0 {
            self.put(format_args!(r#","flip":"{}""#, ["", "x", "y", "xy"][flip as usize & 3]));
        }
        if paint.tint != [255; 4] {
            self.put(format_args!(r#","tint":{}"#, Json(paint.tint)));
        }
        if paint.premultiplied {
            self.text.push_str(r#","premultiplied":true"#);
        }
        self.put(format_args!("{}}}\n", Json(paint.blend)));
    }

    pub(crate) fn unsupported(&mut self, what: &'static str) {
        if !self.unsupported.contains(&what) {
            self.unsupported.push(what);
            self.put(format_args!("{{\"unsupported\":{}}}\n", Json(what)));
        }
    }

    /// Ends the tick, and gives its lines.
    pub(crate) fn present(
        &mut self,
        note: &str,
        name_of: impl Fn(Key) -> Option<String>,
    ) -> String {
        self.put(format_args!("{{\"note\":{}}}\n{{\"present\":true}}\n", Json(note)));
        self.unsupported.clear();
        let (mut lines, mut copied) = (String::with_capacity(self.text.len()), 0);
        for (at, key) in self.blanks.drain(..) {
            lines.push_str(&self.text[copied..at]);
            lines.extend(name_of(key).as_deref().map(name_field));
            copied = at;
        }
        lines.push_str(&self.text[copied..]);
        self.text.clear();
        lines
    }
}

pub(crate) enum Name<'a> {
    Known(&'a str),
    /// It is asked for when the tick ends.
    Later,
    Unknown,
}

pub(crate) fn header([w, h]: [i32; 2]) -> String {
    format!("{{\"recording\":1,\"size\":[{w},{h}],\"tick_rate\":60}}\n")
}

fn name_field(name: &str) -> String {
    format!(r#","name":{}"#, Json(name))
}

/// A value as the format spells it.
struct Json<T>(T);

impl fmt::Display for Json<Rect> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rect { x, y, w, h } = self.0;
        write!(f, "[{x},{y},{w},{h}]")
    }
}

impl fmt::Display for Json<[u8; 4]> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"#{:08x}\"", u32::from_be_bytes(self.0))
    }
}

impl fmt::Display for Json<Place> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_rect() {
            Some(rect) if rect.truncated().to_float() == rect && rect.w > 0.0 && rect.h > 0.0 => {
                write!(f, r#""dst":{}"#, Json(rect.truncated()))
            }
            _ => {
                // Adding zero turns -0 into 0.
                let [o, a, b] = [self.0.o, self.0.a, self.0.b].map(|point| point.map(|v| v + 0.0));
                write!(
                    f,
                    r#""o":[{},{}],"a":[{},{}],"b":[{},{}]"#,
                    o[0], o[1], a[0], a[1], b[0], b[1]
                )
            }
        }
    }
}

impl fmt::Display for Json<Blend> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Blend::Alpha => "",
            Blend::Additive => r#","blend":"additive""#,
            Blend::Modulate => r#","blend":"modulate""#,
            Blend::Replace => r#","blend":"replace""#,
        })
    }
}

impl fmt::Display for Json<&str> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '"' | '\\' => write!(f, "\\{c}")?,
                '\0'..' ' => write!(f, "\\u{:04x}", u32::from(c))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}

struct OrNull<T>(Option<T>);

impl<T: fmt::Display> fmt::Display for OrNull<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(f),
            None => f.write_str("null"),
        }
    }
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = |[a, b, c]: [u8; 3]| {
        let bits = u32::from_be_bytes([0, a, b, c]);
        [18, 12, 6, 0].map(|shift| DIGITS[(bits >> shift) as usize & 63])
    };
    let (triples, rest) = bytes.as_chunks();
    let mut groups: Vec<[u8; 4]> = triples.iter().copied().map(digits).collect();
    if let Some(&first) = rest.first() {
        let mut last = digits([first, rest.get(1).copied().unwrap_or(0), 0]);
        last[rest.len() + 1..].fill(b'=');
        groups.push(last);
    }
    String::from_utf8(groups.into_flattened()).expect("the digits are ASCII")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base64_is_padded() {
        let texts = ["", "f", "fo", "foo", "foob"].map(|text| base64(text.as_bytes()));
        assert_eq!(texts, ["", "Zg==", "Zm8=", "Zm9v", "Zm9vYg=="]);
    }

    #[test]
    fn a_target_is_named_when_its_tick_ends_and_left_before_it_is_freed() {
        let mut writer = Writer::new();
        writer.texture(7, Name::Later, [2, 1], None);
        writer.target(Some(7));
        writer.free(7);
        let lines = writer.present("", |_| Some("a \"b\"\n".into()));
        let expected = [
            r#"{"texture":7,"name":"a \"b\"\u000a","size":[2,1]}"#,
            r#"{"target":7}"#,
            r#"{"target":null}"#,
            r#"{"free":7}"#,
        ];
        assert_eq!(lines.lines().take(4).collect::<Vec<_>>(), expected);
    }
}
