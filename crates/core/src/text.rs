//! Spelling numbers and users' names in messages.

use std::borrow::Cow;
use std::path::Path;

/// `1234567` as `1,234,567`.
pub fn thousands(number: impl Into<i128>) -> String {
    let number = number.into();
    let digits = number.unsigned_abs().to_string();
    let mut text = String::from(if number < 0 { "-" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 frame`, `2 frames`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// Escapes the characters that would let a name from a file break its line, or steer a terminal.
/// The library's own messages have been through it.
///
/// ```
/// assert_eq!(laige_core::text::printable("hero\n"), r"hero\n");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    let escape = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}

/// A path with `/` between its parts, on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `; did you mean "rock"?` for the candidate that is nearest to a misspelt name, if one is near.
pub fn suggestion<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    // Skip long names. The edit distance takes quadratic time, and they are rarely typed.
    const MAX_NAME_BYTES: usize = 64;
    const MAX_CANDIDATES: usize = 1_000;
    if wrong.len() > MAX_NAME_BYTES {
        return None;
    }
    let wrong = wrong.to_lowercase();
    let (distance, nearest) = (candidates.into_iter().take(MAX_CANDIDATES))
        .filter(|name| name.len() <= MAX_NAME_BYTES)
        .map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name))
        .min()?;
    let length = wrong.chars().count();
    (distance <= length.div_ceil(3) && distance < length)
        .then(|| format!("; did you mean {nearest:?}?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([0, 999, 1000, -32767].map(thousands), ["0", "999", "1,000", "-32,767"]);
    }

    #[test]
    fn names_cannot_steer_a_terminal() {
        assert_eq!(printable("é\x1b[2J\n"), "é\\u{1b}[2J\\n");
    }

    #[test]
    fn only_near_names_are_suggested() {
        assert_eq!(suggestion("rok", ["sky", "rock"]).unwrap(), "; did you mean \"rock\"?");
        assert_eq!(suggestion("water", ["sky", "rock"]), None);
    }
}
