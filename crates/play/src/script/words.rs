//! Cutting a script's line into words.

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Word {
    /// Without its quotes.
    pub(super) text: String,
    pub(super) is_quoted: bool,
}

impl Word {
    /// Whether it is this keyword, in any case.
    pub(super) fn is(&self, keyword: &str) -> bool {
        !self.is_quoted && self.text.eq_ignore_ascii_case(keyword)
    }
}

/// The words before any comment. In quotes, `\"` and `\\` stand for `"` and `\`.
pub(super) fn split(line: &str) -> Result<Vec<Word>, String> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() && !rest.starts_with('#') {
        let (word, after) = match rest.strip_prefix('"') {
            Some(inner) => quoted(inner).ok_or("a quote is not closed; end the text with \"")?,
            None if rest.starts_with(['“', '”', '‘']) => {
                return Err("write straight quotes, as in \"NEW GAME\"".into());
            }
            None => {
                let end = rest.find(|c: char| c.is_whitespace() || c == '#').unwrap_or(rest.len());
                (Word { text: rest[..end].into(), is_quoted: false }, &rest[end..])
            }
        };
        words.push(word);
        rest = after.trim_start();
    }
    Ok(words)
}

/// The word up to its closing quote, and what follows that.
fn quoted(inner: &str) -> Option<(Word, &str)> {
    let (mut text, mut characters) = (String::new(), inner.chars());
    loop {
        match characters.next()? {
            '"' => return Some((Word { text, is_quoted: true }, characters.as_str())),
            '\\' if characters.as_str().starts_with(['"', '\\']) => text.extend(characters.next()),
            other => text.push(other),
        }
    }
}

/// Several words as one name, such as `Left Shift`.
pub(super) fn joined(words: &[Word]) -> String {
    Vec::from_iter(words.iter().map(|word| &*word.text)).join(" ")
}
