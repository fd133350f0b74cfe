//! Cutting a shader's text into lines of tokens.

use glsl_lang::ast::SmolStr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Token {
    pub(super) text: SmolStr,
    pub(super) line: u32,
    pub(super) follows_space: bool,
    /// It names a macro, but came up within that macro, and so is never expanded.
    pub(super) is_painted: bool,
}

/// The operators of several characters, longest first.
const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

/// Stands for a line end that a backslash has joined, so that lines are still counted.
const JOINED: char = '\r';

impl Token {
    pub(super) fn new(text: &str, line: u32) -> Self {
        Self { text: text.into(), line, follows_space: false, is_painted: false }
    }

    pub(super) fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    pub(super) fn is_number(&self) -> bool {
        starts_number(&self.text)
    }
}

/// The lines that have tokens. A comment is a space, so it may join lines.
pub(super) fn lines(source: &str) -> Vec<Vec<Token>> {
    let source = joined(source);
    let (mut lines, mut tokens) = (Vec::new(), Vec::new());
    let (mut rest, mut line, mut follows_space) = (source.as_str(), 1, false);
    while let Some(first) = rest.chars().next() {
        let (length, is_token) = if rest.starts_with("//") {
            (rest.find('\n').unwrap_or(rest.len()), false)
        } else if let Some(comment) = rest.strip_prefix("/*") {
            (comment.find("*/").map_or(rest.len(), |end| end + 4), false)
        } else if first.is_whitespace() || matches!(first, '\0' | '\u{feff}') {
            (first.len_utf8(), false)
        } else {
            (token_length(rest, first), true)
        };
        let (text, after) = rest.split_at(length);
        if is_token {
            tokens.push(Token { follows_space, ..Token::new(text, line) });
        } else {
            line += text.matches(['\n', JOINED]).count() as u32;
        }
        if first == '\n' && !tokens.is_empty() {
            lines.push(std::mem::take(&mut tokens));
        }
        (rest, follows_space) = (after, !is_token);
    }
    lines.extend(Some(tokens).filter(|tokens| !tokens.is_empty()));
    lines
}

/// The text with one kind of line end. The ends that a backslash joins move to the next true end.
fn joined(source: &str) -> String {
    let (mut text, mut joins) = (String::with_capacity(source.len()), 0);
    for line in source.replace("\r\n", "\n").split(['\n', '\r']) {
        match line.strip_suffix('\\') {
            Some(line) => {
                text += line;
                joins += 1;
            }
            None => {
                text += line;
                text.extend(std::iter::repeat_n(JOINED, std::mem::take(&mut joins)));
                text.push('\n');
            }
        }
    }
    text
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit())
}

fn token_length(text: &str, first: char) -> usize {
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let bytes = text.as_bytes();
    if starts_number(text) {
        let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
        let continues = |&at: &usize| match bytes[at] {
            b'+' | b'-' => !is_hex && matches!(bytes[at - 1], b'e' | b'E'),
            byte => in_word(byte) || byte == b'.',
        };
        return (1..bytes.len()).take_while(continues).count() + 1;
    }
    if in_word(bytes[0]) {
        return bytes.iter().take_while(|&&byte| in_word(byte)).count();
    }
    let operator = OPERATORS.iter().find(|operator| text.starts_with(**operator));
    operator.map_or(first.len_utf8(), |operator| operator.len())
}

/// The value of a whole number: decimal, octal or hexadecimal, with or without a `u`.
pub(super) fn integer(text: &str) -> Option<u64> {
    let digits = text.strip_suffix(['u', 'U']).unwrap_or(text);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
    }
}
