//! From tokens to a [`Document`]. Comments and trailing commas are allowed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Document, Entry};
use crate::error::Result;
use crate::io::codecs::{LFS_POINTER, is_lfs_pointer};
use crate::io::text_file::{CONFLICT, TextFile};
use crate::limits;

impl Document {
    /// Fails at the first mistake of syntax, since nothing after it can be trusted.
    pub fn parse(source: TextFile) -> Result<Self> {
        let strict = ScannerOptions {
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let mut parser = Parser {
            text: &source.text,
            scanner: Scanner::new(&source.text, &strict),
            entries: Vec::new(),
            unescaped: HashMap::new(),
        };
        if let Err(Fault(span, message)) = parser.document() {
            let message = likely_cause(&source.text, span.start).map_or(message, String::from);
            return Err(source.problem(span, message).into());
        }
        let Parser { entries, unescaped, .. } = parser;
        Ok(Self {
            source,
            entries,
            unescaped,
            mistakes: Default::default(),
            item_entries: Default::default(),
        })
    }
}

struct Fault(Range<usize>, String);

struct Parser<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    entries: Vec<Entry>,
    unescaped: HashMap<u32, String>,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Result<(), Fault> {
        let Some(token) = self.next()? else { return Err(self.fault("the file is empty")) };
        self.value(token, 0)?;
        match self.next()? {
            None => Ok(()),
            Some(_) => Err(self.fault("there is more text after the last closing bracket")),
        }
    }

    fn value(&mut self, token: Token<'a>, depth: usize) -> Result<(), Fault> {
        let (index, span) = (self.entries.len(), self.span());
        self.entries.push(Entry { start: span.start as u32, end: span.end as u32 });
        match token {
            Token::OpenBrace | Token::OpenBracket if depth == limits::NESTING => {
                Err(self.fault(format!("nesting is past the limit of {} levels", limits::NESTING)))
            }
            Token::OpenBrace | Token::OpenBracket => {
                self.children(token == Token::OpenBrace, depth + 1)?;
                self.entries[index].end = self.entries.len() as u32;
                Ok(())
            }
            Token::String(_)
                if memchr::memchr2(b'\n', b'\r', self.text[span].as_bytes()).is_some() =>
            {
                Err(self.fault("this string is not closed on its line; is a \" missing?"))
            }
            Token::String(text) => {
                if let Cow::Owned(text) = text {
                    self.unescaped.insert(index as u32, text);
                }
                Ok(())
            }
            Token::Number(_) | Token::Boolean(_) | Token::Null => Ok(()),
            other => Err(self.fault(format!("expected a value, found `{}`", other.as_str()))),
        }
    }

    fn children(&mut self, object: bool, depth: usize) -> Result<(), Fault> {
        let opening = self.span();
        let close = if object { Token::CloseBrace } else { Token::CloseBracket };
        let next = |parser: &mut Self| {
            let unclosed = || format!("the file ends before this bracket's `{}`", close.as_str());
            parser.next()?.ok_or_else(|| Fault(opening.clone(), unclosed()))
        };
        loop {
            let mut token = next(self)?;
            if token == close {
                return Ok(());
            }
            if object {
                if !matches!(token, Token::String(_)) {
                    return Err(self.fault("expected a field's name, in double quotes"));
                }
                self.value(token, depth)?;
                if next(self)? != Token::Colon {
                    return Err(self.fault("expected `:` after the field's name"));
                }
                token = next(self)?;
            }
            self.value(token, depth)?;
            match next(self)? {
                Token::Comma => {}
                token if token == close => return Ok(()),
                Token::CloseBrace | Token::CloseBracket => {
                    return Err(self.fault(format!("expected `{}` first", close.as_str())));
                }
                _ => return Err(self.fault("a comma is missing before this")),
            }
        }
    }

    fn next(&mut self) -> Result<Option<Token<'a>>, Fault> {
        loop {
            match self.scanner.scan().map_err(|error| self.unreadable(&error))? {
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => {}
                token => return Ok(token),
            }
        }
    }

    fn unreadable(&self, error: &ParseError) -> Fault {
        let span = error.range().start..error.range().end;
        let message = match error.kind() {
            ParseErrorKind::UnexpectedToken => {
                let found: String =
                    self.text.get(span.clone()).unwrap_or("").chars().take(24).collect();
                format!("`{found}` is not JSON; text goes in double quotes")
            }
            ParseErrorKind::SingleQuotedStringsNotAllowed => "JSON takes only double quotes".into(),
            ParseErrorKind::String(_) if self.text[span.start..].starts_with('\\') => {
                "a backslash in a string must be doubled; in a path, write / instead".into()
            }
            kind => kind.to_string().to_lowercase(),
        };
        Fault(span, message)
    }

    fn span(&self) -> Range<usize> {
        self.scanner.token_start()..self.scanner.token_end()
    }

    fn fault(&self, message: impl Into<String>) -> Fault {
        Fault(self.span(), message.into())
    }
}

/// What people do that breaks the syntax at this offset, where it can be recognised.
fn likely_cause(text: &str, at: usize) -> Option<&'static str> {
    let (before, here) = text.split_at_checked(at)?;
    let is_digit = |c: char| c.is_ascii_digit();
    if is_lfs_pointer(text.as_bytes()) {
        Some(LFS_POINTER)
    } else if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| here.starts_with(marker)) {
        Some(CONFLICT)
    } else if here.starts_with(['“', '”', '„', '‘', '’', '«', '»']) {
        Some("this is a curly quote; JSON takes only straight double quotes (\")")
    } else if here.starts_with(is_digit)
        && before.strip_suffix(',').is_some_and(|b| b.ends_with(is_digit))
    {
        Some("this looks like a decimal comma; write a point, as in 1.5, or a pair in brackets")
    } else if here.starts_with(is_digit) && before.ends_with('0') {
        Some("a number cannot start with 0")
    } else if here.starts_with('−') {
        Some("this is a typographic minus; write a hyphen (-)")
    } else if here.starts_with('#') {
        Some("`#` is not JSON; a colour goes in double quotes, and a comment starts with //")
    } else if ["True", "False", "TRUE", "FALSE", "None", "NULL"].iter().any(|w| here.starts_with(w))
    {
        Some("JSON spells these true, false and null")
    } else {
        None
    }
}
