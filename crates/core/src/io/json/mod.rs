//! A JSON tree that keeps each value's place in its file, and collects the mistakes found in it.
//!
//! Plain serde stops at the first error, has no place for one that is found later, and refuses
//! comments. Here a value costs eight bytes, so large grids of numbers stay cheap.

pub mod decode;
mod paint;
mod parse;
pub mod record;
pub mod scalars;

use std::collections::HashMap;
use std::fmt::Write as _;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::text_file::TextFile;
use crate::error::{Error, Problem, Result};
use crate::text::thousands;

/// The most mistakes that one file reports.
const MAX_MISTAKES: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    List,
    Object,
}

/// A value, in the order of the text. An object's children are its keys and values in turn.
#[derive(Clone, Copy, Debug)]
struct Entry {
    /// Its first byte, which also tells its kind.
    start: u32,
    /// A scalar's end in the text, or the index of the entry after a list's or object's children.
    end: u32,
}

#[derive(Debug)]
pub struct Document {
    pub source: TextFile,
    entries: Vec<Entry>,
    /// The strings that differ from their text, by entry.
    unescaped: HashMap<u32, String>,
    mistakes: Mutex<Mistakes>,
    /// The entries of the items of each list that a path has led through. Loaders note a place for
    /// each of thousands of levels or maps, and must not count the earlier ones every time.
    item_entries: Mutex<HashMap<u32, Vec<u32>>>,
}

/// What has been reported about a document. Loads on several threads may share a document, but
/// only one that nothing is reported about.
#[derive(Debug, Default)]
struct Mistakes {
    /// The first ones, each with its entry.
    listed: Vec<(u32, String)>,
    /// The number of those that came after [`MAX_MISTAKES`].
    others: u64,
    /// The mistakes in the files that it names.
    relayed: Vec<Problem>,
}

/// Where a value is in its document, without a borrow of it.
#[derive(Clone, Copy, Debug)]
pub struct Bookmark(u32);

impl Document {
    pub fn root(&self) -> Node<'_> {
        Node { document: self, index: 0 }
    }

    fn mistakes(&self) -> MutexGuard<'_, Mistakes> {
        self.mistakes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails with the mistakes that have been reported, in the order of the file.
    pub fn verdict(&self) -> Result<()> {
        let Mistakes { mut listed, others, relayed } = std::mem::take(&mut *self.mistakes());
        listed.sort_by(Ord::cmp);
        listed.dedup();
        let place = |(index, message)| Node { document: self, index }.problem(message);
        let mut problems: Vec<Problem> = listed.into_iter().map(place).collect();
        problems.extend(relayed);
        if others > 0 {
            let message = format!("and {} more problems", thousands(others));
            problems.push(Problem::new(message).in_file(&self.source.path));
        }
        if problems.is_empty() { Ok(()) } else { Err(Error::from_problems(problems)) }
    }
}

/// One value of a [`Document`].
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    document: &'a Document,
    index: u32,
}

impl<'a> Node<'a> {
    pub fn source(self) -> &'a TextFile {
        &self.document.source
    }

    pub fn bookmark(self) -> Bookmark {
        Bookmark(self.index)
    }

    /// The value that was bookmarked in this one's document.
    pub fn at(self, Bookmark(index): Bookmark) -> Self {
        Self { index, ..self }
    }

    pub fn kind(self) -> Kind {
        match self.document.source.text.as_bytes()[self.entry().start as usize] {
            b'{' => Kind::Object,
            b'[' => Kind::List,
            b'"' => Kind::String,
            b't' | b'f' => Kind::Bool,
            b'n' => Kind::Null,
            _ => Kind::Number,
        }
    }

    /// A scalar as it was written, or the bracket that opens a list or an object.
    pub fn text(self) -> &'a str {
        &self.document.source.text[self.span()]
    }

    pub fn as_str(self) -> Option<&'a str> {
        let written = self.text().strip_prefix('"')?.strip_suffix('"')?;
        Some(if written.contains('\\') { &self.document.unescaped[&self.index] } else { written })
    }

    /// The nearest f64.
    pub fn as_f64(self) -> Option<f64> {
        self.text().parse().ok()
    }

    /// A list's values. Anything else has none.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children(Kind::List)
    }

    /// An object's keys and values. Anything else has none.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> + Clone {
        self.children(Kind::Object).step_by(2).map(|key| Member {
            name: key.as_str().unwrap_or_default(),
            key,
            value: Node { index: key.index + 1, ..key },
        })
    }

    /// An object's first value with this key.
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        self.members().find(|member| member.name == name).map(|member| member.value)
    }

    /// Notes a mistake here, for [`Document::verdict`].
    pub fn report(self, message: impl Into<String>) {
        let mut mistakes = self.document.mistakes();
        if mistakes.listed.len() < MAX_MISTAKES {
            mistakes.listed.push((self.index, message.into()));
        } else {
            mistakes.others += 1;
        }
    }

    /// Notes a mistake in the file that this value names.
    pub fn relay(self, problem: Problem) {
        self.document.mistakes().relayed.push(problem);
    }

    /// Notes a mistake here, and gives up on the value.
    pub fn refuse<T>(self, message: impl Into<String>) -> Option<T> {
        self.report(message);
        None
    }

    /// Whether hints are still worth their cost: past a point, mistakes are only counted.
    pub fn wants_hints(self) -> bool {
        self.document.mistakes().listed.len() < MAX_MISTAKES
    }

    /// A problem with this value's place, which is not noted.
    pub fn problem(self, message: impl Into<String>) -> Problem {
        self.document.source.problem(self.span(), message).in_field(self.path())
    }

    /// The path here from the root, such as `layers[2].tiles.sheet`.
    fn path(self) -> String {
        let (mut path, mut at) = (String::new(), self.document.root());
        while at.index < self.index {
            let holds = |node: Node<'_>| self.index < node.after();
            if at.kind() == Kind::List {
                let (ordinal, item) = at.item_holding(self);
                let _ = write!(path, "[{ordinal}]");
                at = item;
            } else if let Some(Member { name, value, .. }) = at.members().find(|m| holds(m.value)) {
                let plain = |c: char| c.is_alphanumeric() || "_-$".contains(c);
                let _ = match (!name.is_empty() && name.chars().all(plain), path.is_empty()) {
                    (true, true) => write!(path, "{name}"),
                    (true, false) => write!(path, ".{name}"),
                    (false, _) => write!(path, "[{name:?}]"),
                };
                at = value;
            } else {
                break;
            }
        }
        path
    }

    /// The item of this list that is `inner` or holds it, with its ordinal.
    fn item_holding(self, inner: Self) -> (usize, Self) {
        let mut lists = self.document.item_entries.lock().unwrap_or_else(PoisonError::into_inner);
        let list = || self.items().map(|item| item.index).collect();
        let entries = lists.entry(self.index).or_insert_with(list);
        let ordinal = entries.partition_point(|&entry| entry <= inner.index) - 1;
        (ordinal, Self { index: entries[ordinal], ..self })
    }

    fn entry(self) -> Entry {
        self.document.entries[self.index as usize]
    }

    fn has_children(self) -> bool {
        matches!(self.kind(), Kind::List | Kind::Object)
    }

    fn span(self) -> Range<usize> {
        let Entry { start, end } = self.entry();
        let end = if self.has_children() { start + 1 } else { end };
        start as usize..end as usize
    }

    /// The index of the entry after this value and all within it.
    fn after(self) -> u32 {
        if self.has_children() { self.entry().end } else { self.index + 1 }
    }

    fn children(self, of: Kind) -> impl Iterator<Item = Node<'a>> + Clone {
        let end = if self.kind() == of { self.after() } else { 0 };
        let within = move |index: u32| (index < end).then_some(Node { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.after()))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub name: &'a str,
    pub key: Node<'a>,
    pub value: Node<'a>,
}
