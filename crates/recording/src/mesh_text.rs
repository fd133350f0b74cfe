//! The lines of a mesh as they are written: `program`, `array`, `pipeline` and `mesh`.

use std::collections::BTreeMap;

use laige_raster::{Sampler, Topology};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::line::Key;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProgramText {
    pub(crate) program: u32,
    pub(crate) vertex: Shaders,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) geometry: Option<Shaders>,
    pub(crate) fragment: Shaders,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a shader's text, or a list of those")]
pub(crate) enum Shaders {
    One(String),
    Several(Vec<String>),
}

/// An `array` line, or the value of an attribute or of `indices`. With no `values`, it refers to an
/// array by its number.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ArrayText<'a> {
    pub(crate) array: Option<u32>,
    pub(crate) components: Option<u8>,
    pub(crate) divisor: Option<u32>,
    pub(crate) constant: bool,
    pub(crate) integers: bool,
    /// The words are added to those that the array had.
    pub(crate) add: bool,
    #[serde(borrow)]
    pub(crate) values: Option<Words<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MeshText<'a> {
    pub(crate) mesh: u32,
    #[serde(default)]
    pub(crate) topology: Topology,
    #[serde(default)]
    pub(crate) count: Option<u32>,
    #[serde(default, borrow)]
    pub(crate) indices: Option<ArrayText<'a>>,
    #[serde(default)]
    pub(crate) base_vertex: u32,
    #[serde(default)]
    pub(crate) instances: Option<u32>,
    #[serde(default)]
    pub(crate) depth: Option<KeyText>,
    #[serde(default)]
    pub(crate) stencil: Option<KeyText>,
    #[serde(default)]
    pub(crate) id: Option<String>,
    #[serde(default)]
    pub(crate) textures: BTreeMap<String, BindingText>,
    #[serde(default)]
    pub(crate) uniforms: BTreeMap<String, Words<'a>>,
    #[serde(default)]
    pub(crate) attributes: BTreeMap<String, ArrayText<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BindingText {
    /// Stands for one level of one image.
    pub(crate) texture: Option<KeyText>,
    pub(crate) levels: Vec<Vec<KeyText>>,
    pub(crate) sampler: Sampler,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "a texture's key is a whole number, or text in quotes")]
pub(crate) enum KeyText {
    Signed(i64),
    Unsigned(u64),
    Text(String),
}

/// A number, a list of numbers, or eight hexadecimal digits for each word in quotes.
#[derive(Deserialize)]
pub(crate) struct Words<'a>(#[serde(borrow)] &'a RawValue);

impl Shaders {
    pub(crate) fn into_vec(self) -> Vec<String> {
        match self {
            Self::One(text) => vec![text],
            Self::Several(texts) => texts,
        }
    }
}

impl From<&Key> for KeyText {
    fn from(key: &Key) -> Self {
        match *key {
            Key::Number(number @ ..0) => Self::Signed(number as i64),
            Key::Number(number) => Self::Unsigned(number as u64),
            Key::Text(ref text) => Self::Text(text.to_string()),
        }
    }
}

impl From<KeyText> for Key {
    fn from(text: KeyText) -> Self {
        match text {
            KeyText::Signed(number) => Self::Number(number.into()),
            KeyText::Unsigned(number) => Self::Number(number.into()),
            KeyText::Text(text) => Self::Text(text.into()),
        }
    }
}

impl Words<'_> {
    pub(crate) fn to_words(&self, is_float: bool) -> Result<Vec<u32>, String> {
        let text = self.0.get();
        if let [b'"', digits @ .., b'"'] = text.as_bytes() {
            let unescaped = || from_hex(serde_json::from_str::<String>(text).ok()?.as_bytes());
            return from_hex(digits)
                .or_else(unescaped)
                .ok_or_else(|| "each word is 8 hexadecimal digits".into());
        }
        let word = |number: &str| match number.trim().parse().ok().filter(|it: &f64| it.is_finite())
        {
            Some(value) if is_float => Ok((value as f32).to_bits()),
            Some(value) if value.fract() == 0.0 && value.abs() <= f64::from(u32::MAX) => {
                Ok(value as i64 as u32)
            }
            Some(_) => Err(format!("{} is not a whole number of 32 bits", number.trim())),
            None => {
                Err("expected a number, a list of numbers, or hexadecimal digits in quotes".into())
            }
        };
        // The text is valid JSON, so only its commas can lie between numbers.
        let list = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
        list.unwrap_or(text).trim().split_terminator(',').map(word).collect()
    }
}

fn from_hex(digits: &[u8]) -> Option<Vec<u32>> {
    let (words, []) = digits.as_chunks::<8>() else { return None };
    let word = |digits: &[u8; 8]| {
        digits.iter().try_fold(0, |word, &digit| Some(word << 4 | char::from(digit).to_digit(16)?))
    };
    words.iter().map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str, is_float: bool) -> Result<Vec<u32>, String> {
        serde_json::from_str::<Words<'_>>(text).unwrap().to_words(is_float)
    }

    #[test]
    fn words_are_a_number_a_list_or_digits() {
        assert_eq!(words("-0", true).unwrap(), [1 << 31]);
        assert_eq!(words(r#""\u00300000001""#, false).unwrap(), [1]);
        assert_eq!(words("[ 1e0 , -2 ]", false).unwrap(), [1, u32::MAX - 1]);
        assert_eq!(words(r#""0000001fFFFFFFFF""#, true).unwrap(), [31, u32::MAX]);
        assert!(words("[ ]", true).unwrap().is_empty());
        for wrong in ["0.5", "1e999", "[[1]]", r#"["1"]"#, "[null]", "{}", "true", r#""1f""#] {
            assert!(words(wrong, false).is_err(), "{wrong}");
        }
    }
}
