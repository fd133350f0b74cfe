//! The lines of a mesh as they are written: `program`, `array`, `pipeline` and `mesh`.

use std::collections::BTreeMap;
use std::fmt::Write;

use laige_raster::{Sampler, Topology};
use laige_shader::Scalar;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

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
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ArrayText {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) array: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) components: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) divisor: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) constant: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) integers: bool,
    /// The words are added to those that the array had.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) add: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) values: Option<Words>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MeshText {
    pub(crate) mesh: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) topology: Topology,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) count: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) indices: Option<ArrayText>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) base_vertex: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) instances: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) depth: Option<KeyText>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stencil: Option<KeyText>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) textures: BTreeMap<String, BindingText>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) uniforms: BTreeMap<String, Words>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) attributes: BTreeMap<String, ArrayText>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BindingText {
    /// Stands for one level of one image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) texture: Option<KeyText>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) levels: Vec<Vec<KeyText>>,
    #[serde(skip_serializing_if = "is_default", serialize_with = "without_defaults")]
    pub(crate) sampler: Sampler,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "a texture's key is a whole number, or text in quotes")]
pub(crate) enum KeyText {
    Signed(i64),
    Unsigned(u64),
    Text(String),
}

#[derive(Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "expected a number, a list of numbers, or hexadecimal digits in quotes"
)]
pub(crate) enum Words {
    /// Eight digits for each word.
    Hex(String),
    One(serde_json::Number),
    Several(Vec<serde_json::Number>),
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The fields of a value that are not those of another.
pub(crate) fn fields_unlike<T: Serialize>(value: &T, other: &T) -> serde_json::Map<String, Value> {
    // Through text, a float keeps its own shortest digits.
    let [own, other] =
        [value, other].map(|it| serde_json::to_string(it).and_then(|it| serde_json::from_str(&it)));
    let (Ok(Value::Object(mut own)), Ok(other)) = (own, other) else { return Default::default() };
    own.retain(|name, value| other.get(name) != Some(value));
    own
}

fn without_defaults<S: Serializer>(sampler: &Sampler, serializer: S) -> Result<S::Ok, S::Error> {
    fields_unlike(sampler, &Sampler::default()).serialize(serializer)
}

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

impl Words {
    pub(crate) fn hex(words: impl ExactSizeIterator<Item = u32>) -> Self {
        let mut text = String::with_capacity(8 * words.len());
        words.for_each(|word| _ = write!(text, "{word:08x}"));
        Self::Hex(text)
    }

    /// Numbers, if those give just these words back.
    pub(crate) fn of(words: &[u32], scalar: Scalar) -> Self {
        let number = |&word: &u32| match scalar {
            Scalar::Float
                if f32::from_bits(word).to_bits()
                    == (f32::from_bits(word) as i32 as f32).to_bits() =>
            {
                Some((f32::from_bits(word) as i32).into())
            }
            Scalar::Float => {
                serde_json::Number::from_f64(f32::from_bits(word).to_string().parse().ok()?)
            }
            Scalar::Int => Some(word.cast_signed().into()),
            _ => Some(word.into()),
        };
        let numbers = words.iter().map(number).collect::<Option<_>>().map(Self::Several);
        let is_exact =
            |it: &Self| it.to_words(scalar == Scalar::Float).is_ok_and(|found| found == words);
        numbers.filter(is_exact).unwrap_or_else(|| Self::hex(words.iter().copied()))
    }

    pub(crate) fn to_words(&self, is_float: bool) -> Result<Vec<u32>, String> {
        let word = |number: &serde_json::Number| match number.as_f64().unwrap_or(f64::NAN) {
            value if is_float => Ok((value as f32).to_bits()),
            value if value.fract() == 0.0 && value.abs() <= f64::from(u32::MAX) => {
                Ok(value as i64 as u32)
            }
            _ => Err(format!("{number} is not a whole number of 32 bits")),
        };
        match self {
            Self::One(number) => Ok(vec![word(number)?]),
            Self::Several(numbers) => numbers.iter().map(word).collect(),
            Self::Hex(text) => {
                let (words, rest) = text.as_bytes().as_chunks::<8>();
                let word = |digits: &[u8; 8]| {
                    digits.iter().try_fold(0, |word, &digit| {
                        Some(word << 4 | char::from(digit).to_digit(16)?)
                    })
                };
                let words =
                    words.iter().map(word).collect::<Option<_>>().filter(|_| rest.is_empty());
                words.ok_or_else(|| "each word is 8 hexadecimal digits".into())
            }
        }
    }
}
