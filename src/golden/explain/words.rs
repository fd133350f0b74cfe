//! Spelling values in explanations.

use std::fmt::Display;

use glam::I64Vec2;

use crate::base::text::thousands;
use crate::engine::fixed::Decimal;

/// A Q16.16 pair as `(4.0625, 2)`.
pub(super) fn point(pair: I64Vec2) -> String {
    format!("({}, {})", Decimal(pair.x), Decimal(pair.y))
}

/// A value that another engine's dump may lack.
pub(super) fn or_none<T>(value: Option<T>, spell: impl Fn(T) -> String) -> String {
    value.map_or_else(|| "none".into(), spell)
}

pub(super) fn plain(value: impl Display) -> String {
    value.to_string()
}

/// `a, b and c`, or `a, b, c and 9 more`.
pub(super) fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 4;
    let mut items = items.into_iter();
    let mut names: Vec<String> = items.by_ref().take(MOST).map(plain).collect();
    let last = match items.count() {
        0 => names.pop().unwrap_or_default(),
        more => {
            names.pop().map(|_| format!("{} more", thousands(more as u64 + 1))).unwrap_or_default()
        }
    };
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

/// `frame 3`, or `frames 0, 1 and 4`.
pub(super) fn several<T: Display>(
    noun: &str,
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
) -> String {
    let items = items.into_iter();
    format!("{noun}{} {}", if items.len() == 1 { "" } else { "s" }, listed(items))
}
