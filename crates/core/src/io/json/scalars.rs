//! Numbers with ranges, fixed words, and other single values.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::decode::{Decode, Definitions};
use super::{Kind, Node};
use crate::text::{suggestion, thousands};

/// Implements [`Decode`] for a type that is written as one kind of scalar.
#[macro_export]
macro_rules! scalar {
    ($type:ty, $kind:ident, $expected:expr, $read:expr, $schema:expr) => {
        impl<'a> $crate::io::json::decode::Decode<'a> for $type {
            fn accepts(kind: $crate::io::json::Kind) -> bool {
                kind == $crate::io::json::Kind::$kind
            }

            fn expected() -> String {
                $expected.into()
            }

            fn read(node: $crate::io::json::Node<'a>) -> Option<Self> {
                let read: fn($crate::io::json::Node<'a>) -> Option<Self> = $read;
                read(node)
            }

            fn schema(_: &mut $crate::io::json::decode::Definitions) -> serde_json::Value {
                $schema
            }
        }
    };
}

/// Declares a whole number with a range. `2.0` and `2e1` are whole.
#[macro_export]
macro_rules! whole {
    ($(#[$doc:meta])* $name:ident($type:ty), $least:expr, $most:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub(crate) $type);

        $crate::io::json::scalars::scalar!(
            $name,
            Number,
            "a whole number",
            |node| Some(Self($crate::io::json::scalars::read_whole(node, $least as i64..=$most as i64)? as $type)),
            serde_json::json!({ "type": "integer", "minimum": $least as i64, "maximum": $most as i64 })
        );
    };
}

/// Declares a number with a range, and the words for that range.
#[macro_export]
macro_rules! real {
    ($(#[$doc:meta])* $name:ident, $least:expr, $most:expr, $range:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub f64);

        impl From<$name> for f64 {
            fn from(number: $name) -> f64 {
                number.0
            }
        }

        $crate::io::json::scalars::scalar!(
            $name,
            Number,
            "a number",
            |node| $crate::io::json::scalars::read_real(node, $least..=$most, $range).map(Self),
            serde_json::json!({ "type": "number", "minimum": $least, "maximum": $most })
        );
    };
}

/// Reads a type from fixed words, in any letter case.
#[macro_export]
macro_rules! words {
    ($type:ty { $($word:literal => $value:expr),+ $(,)? }) => {
        $crate::io::json::scalars::scalar!(
            $type,
            String,
            $crate::io::json::scalars::one_of(&[$($word),+]),
            |node| Some([$($value),+][$crate::io::json::scalars::read_word(node, &[$($word),+])?]),
            serde_json::json!({ "enum": [$($word),+] })
        );
    };
}

pub use crate::{real, scalar, whole, words};

scalar!(
    bool,
    Bool,
    "true or false",
    |node| Some(node.text() == "true"),
    json!({ "type": "boolean" })
);
scalar!((), Null, "null", |_| Some(()), json!({ "type": "null" }));

impl<'a> Decode<'a> for &'a str {
    fn accepts(kind: Kind) -> bool {
        kind == Kind::String
    }

    fn expected() -> String {
        "text in quotes".into()
    }

    fn read(node: Node<'a>) -> Option<Self> {
        node.as_str()
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({ "type": "string" })
    }
}

pub fn read_whole(node: Node<'_>, range: RangeInclusive<i64>) -> Option<i64> {
    let value = node.as_f64()?;
    if value.is_finite() && value.fract() != 0.0 {
        node.refuse(format!("expected a whole number, found {}", node.text()))
    } else if range.contains(&(value as i64)) {
        Some(value as i64)
    } else if range.start() == range.end() {
        node.refuse(format!("expected {}, found {}", range.start(), node.text()))
    } else {
        out_of_range(
            node,
            &format!("from {} to {}", thousands(*range.start()), thousands(*range.end())),
        )
    }
}

pub fn read_real(node: Node<'_>, range: RangeInclusive<f64>, words: &str) -> Option<f64> {
    let value = node.as_f64()?;
    if range.contains(&value) { Some(value) } else { out_of_range(node, words) }
}

fn out_of_range<T>(node: Node<'_>, range: &str) -> Option<T> {
    node.refuse(format!("{} is past the limit: it must be {range}", node.text()))
}

/// The index of the word.
pub fn read_word(node: Node<'_>, words: &[&str]) -> Option<usize> {
    let written = node.as_str()?;
    words.iter().position(|word| word.eq_ignore_ascii_case(written)).or_else(|| {
        let hint = suggestion(written, words.iter().copied()).unwrap_or_default();
        node.refuse(format!("expected {}, found {written:?}{hint}", one_of(words)))
    })
}

/// `"a", "b" or "c"`.
pub fn one_of(words: &[&str]) -> String {
    let quoted: Vec<String> = words.iter().map(|word| format!("{word:?}")).collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}
