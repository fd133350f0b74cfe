//! Reading other tools' files, in XML and JSON alike.
//!
//! Tiled saves the same fields as XML attributes or as JSON members, and an [`Element`] hides
//! which. Unlike the reader of JSON scenes, it ignores the fields that it is not asked for, and
//! stops at the first mistake. A JSON `null` is an absent field.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use glam::DVec2;
use laige_core::error::{Problem, Result};
use laige_core::io::json::scalars::one_of;
use laige_core::io::json::{self, Kind};
use laige_core::io::text_file::TextFile;
use laige_core::io::{files, xml};
use laige_core::text::thousands;

/// An XML element with its attributes, or a JSON object with its members.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Element<'a> {
    Xml(xml::Node<'a>),
    Json(json::Node<'a>),
}

impl<'a> Element<'a> {
    pub(crate) fn source(self) -> &'a TextFile {
        match self {
            Self::Xml(node) => node.source(),
            Self::Json(node) => node.source(),
        }
    }

    pub(crate) fn file(self) -> &'a Path {
        &self.source().path
    }

    pub(crate) fn is_xml(self) -> bool {
        matches!(self, Self::Xml(_))
    }

    pub(crate) fn has(self, field: &str) -> bool {
        match self {
            Self::Xml(node) => node.attribute(field).is_some(),
            Self::Json(_) => self.member(field).is_some(),
        }
    }

    pub(crate) fn get<T: Scalar>(self, field: &str) -> Result<Option<T>, Problem> {
        let value = match self {
            Self::Xml(node) => node.attribute(field).map(|text| T::parse(&text)),
            Self::Json(_) => self.member(field).map(T::from_json),
        };
        value.transpose().map_err(|why| self.problem_at(field, why))
    }

    /// An optional field.
    pub(crate) fn or<T: Scalar>(self, field: &str, default: T) -> Result<T, Problem> {
        Ok(self.get(field)?.unwrap_or(default))
    }

    /// A required field.
    pub(crate) fn need<T: Scalar>(self, field: &str) -> Result<T, Problem> {
        self.get(field)?.ok_or_else(|| self.missing(field))
    }

    /// A required whole number, which must lie in `range`.
    pub(crate) fn within(self, field: &str, range: RangeInclusive<u32>) -> Result<u32, Problem> {
        let value = self.need(field)?;
        if range.contains(&value) {
            return Ok(value);
        }
        let (least, most) = (range.start(), thousands(*range.end()));
        let message = format!("{value} is past the limit: it must be from {least} to {most}");
        Err(self.problem_at(field, message))
    }

    /// Two numbers, each with this default.
    pub(crate) fn pair(self, [x, y]: [&str; 2], default: f64) -> Result<DVec2, Problem> {
        Ok(DVec2::new(self.or(x, default)?, self.or(y, default)?))
    }

    /// Reads a field that holds one of `words`, in any letter case, and gives the value beside that
    /// word. An absent field gives the first value.
    pub(crate) fn word<T: Copy>(self, field: &str, words: &[(&str, T)]) -> Result<T, Problem> {
        let Some(written) = self.text(field)? else { return Ok(words[0].1) };
        if let Some(&(_, value)) =
            words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&written))
        {
            return Ok(value);
        }
        let words: Vec<&str> = words.iter().map(|&(word, _)| word).collect();
        Err(self.problem_at(field, format!("expected {}, found {written:?}", one_of(&words))))
    }

    /// A text field, or `None` if it is absent or empty.
    pub(crate) fn text(self, field: &str) -> Result<Option<String>, Problem> {
        Ok(self.get::<String>(field)?.filter(|text| !text.is_empty()))
    }

    /// A path, from the folder of the file that holds it.
    pub(crate) fn path(self, field: &str) -> Result<Option<PathBuf>, Problem> {
        Ok(self.text(field)?.map(|written| files::beside(self.file(), &written)))
    }

    /// The first child element, or the member, with this name.
    pub(crate) fn child(self, name: &str) -> Result<Option<Self>, Problem> {
        match self {
            Self::Xml(node) => Ok(node.children().find(|node| node.name() == name).map(Self::Xml)),
            Self::Json(_) => self.member(name).map(Self::object).transpose(),
        }
    }

    pub(crate) fn need_child(self, name: &str) -> Result<Self, Problem> {
        self.child(name)?.ok_or_else(|| self.missing(name))
    }

    /// The child elements with this name, or the objects in the list with this name.
    pub(crate) fn list(self, name: &str) -> Result<Vec<Self>, Problem> {
        match self {
            Self::Xml(node) => {
                Ok(node.children().filter(|node| node.name() == name).map(Self::Xml).collect())
            }
            Self::Json(_) => self.items(name)?.map(Self::object).collect(),
        }
    }

    /// A [`list`](Self::list) whose name depends on the syntax: `<object>` elements in XML, but
    /// `"objects"` in JSON.
    pub(crate) fn each(self, tag: &str, key: &str) -> Result<Vec<Self>, Problem> {
        self.list(if self.is_xml() { tag } else { key })
    }

    /// The values in a JSON list, which may be absent.
    pub(crate) fn items(self, name: &str) -> Result<impl Iterator<Item = json::Node<'a>>, Problem> {
        match self.member(name) {
            Some(list) if list.kind() != Kind::List => Err(list.problem("expected a list")),
            list => Ok(list.into_iter().flat_map(json::Node::items)),
        }
    }

    /// A JSON object's member, unless it is `null`.
    pub(crate) fn member(self, name: &str) -> Option<json::Node<'a>> {
        let Self::Json(node) = self else { return None };
        node.get(name).filter(|value| value.kind() != Kind::Null)
    }

    pub(crate) fn object(node: json::Node<'a>) -> Result<Self, Problem> {
        match node.kind() {
            Kind::Object => Ok(Self::Json(node)),
            _ => Err(node.problem("expected an object")),
        }
    }

    pub(crate) fn problem(self, message: impl Into<String>) -> Problem {
        match self {
            Self::Xml(node) => node.problem(message),
            Self::Json(node) => node.problem(message),
        }
    }

    /// A problem with a field, or with the element if it has no such field.
    pub(crate) fn problem_at(self, field: &str, message: impl Into<String>) -> Problem {
        match self {
            Self::Xml(node) => node.problem_at(field, message),
            Self::Json(node) => node.get(field).unwrap_or(node).problem(message),
        }
    }

    /// All of a JSON object, as [`spelt`] gives it. XML gives nothing.
    pub(crate) fn spelt(self) -> String {
        match self {
            Self::Xml(_) => String::new(),
            Self::Json(node) => spelt(node),
        }
    }

    pub(crate) fn missing(self, field: &str) -> Problem {
        self.problem(format!("{field:?} is missing"))
    }
}

/// A JSON value as text that does not depend on its file's layout, its order of members or its
/// spelling of numbers: `{x: 0.5, y: 1}`.
pub(crate) fn spelt(node: json::Node<'_>) -> String {
    match (node.kind(), node.as_str(), node.as_f64()) {
        (Kind::Object, ..) => {
            let members = node.members().map(|it| format!("{}: {}", it.name, spelt(it.value)));
            let mut members = Vec::from_iter(members);
            members.sort();
            format!("{{{}}}", members.join(", "))
        }
        (Kind::List, ..) => format!("[{}]", Vec::from_iter(node.items().map(spelt)).join(", ")),
        (Kind::String, Some(text), _) => serde_json::Value::from(text).to_string(),
        // Adding 0 turns −0 into 0.
        (Kind::Number, _, Some(number)) => (number + 0.0).to_string(),
        _ => node.text().into(),
    }
}

/// Prefixes a problem's message with its subject in the editor's terms, such as `layer "Ground"`.
pub(crate) fn about(subject: impl Display, problem: Problem) -> Problem {
    let message = format!("{subject}: {}", problem.message());
    problem.saying(message)
}

/// A type that one attribute or one JSON value can hold.
pub(crate) trait Scalar: Sized {
    const KIND: Kind;
    /// The words for it in a message, after "expected".
    const EXPECTED: &str;

    fn read(text: &str) -> Option<Self>;

    fn parse(text: &str) -> Result<Self, String> {
        Self::read(text).ok_or_else(|| {
            let has_comma = Self::read(&text.replace(',', ".")).is_some();
            let hint = if has_comma { "; write a point for the decimal comma" } else { "" };
            let shown: String = text.chars().take(32).collect();
            format!("expected {}, found {shown:?}{hint}", Self::EXPECTED)
        })
    }

    fn from_json(node: json::Node<'_>) -> Result<Self, String> {
        let text = node.as_str().unwrap_or(node.text());
        match (node.kind(), Self::KIND) {
            (found, wanted) if found == wanted => Self::parse(text),
            (Kind::Number, Kind::Bool) => Self::parse(text),
            (Kind::String, _) => {
                Self::parse(text)?;
                Err(format!("expected {}, found one in quotes; write {text}", Self::EXPECTED))
            }
            _ => Err(format!("expected {}", Self::EXPECTED)),
        }
    }
}

impl Scalar for String {
    const KIND: Kind = Kind::String;
    const EXPECTED: &str = "text in quotes";

    fn read(text: &str) -> Option<Self> {
        Some(text.into())
    }
}

impl Scalar for bool {
    const KIND: Kind = Kind::Bool;
    const EXPECTED: &str = "true or false";

    fn read(text: &str) -> Option<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        }
    }
}

/// Numbers are bounded, so that no sum or product of them overflows.
impl Scalar for f64 {
    const KIND: Kind = Kind::Number;
    const EXPECTED: &str = "a number within ±1,000,000,000";

    fn read(text: &str) -> Option<Self> {
        text.trim().parse().ok().filter(|value: &f64| value.abs() <= 1e9)
    }
}

impl Scalar for u32 {
    const KIND: Kind = Kind::Number;
    const EXPECTED: &str = "a whole number from 0 to 4,294,967,295";

    fn read(text: &str) -> Option<Self> {
        whole(text)?.try_into().ok()
    }
}

impl Scalar for i32 {
    const KIND: Kind = Kind::Number;
    const EXPECTED: &str = "a whole number within ±2,147,483,647";

    fn read(text: &str) -> Option<Self> {
        whole(text)?.try_into().ok()
    }
}

/// Parses a whole number. `16.0` and `2e1` count as whole.
fn whole(text: &str) -> Option<i64> {
    let text = text.trim_ascii();
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let real: f64 = text.parse().ok()?;
    if real.fract() == 0.0 { Some(real as i64) } else { None }
}

/// Only JSON has lists.
impl<T: Scalar, const N: usize> Scalar for [T; N] {
    const KIND: Kind = Kind::List;
    const EXPECTED: &str = "a list of numbers";

    fn read(_: &str) -> Option<Self> {
        None
    }

    fn from_json(node: json::Node<'_>) -> Result<Self, String> {
        let values = node.items().take(N + 1).map(T::from_json).collect::<Result<Vec<T>, _>>()?;
        values.try_into().map_err(|_| format!("expected a list of {N} numbers"))
    }
}
