//! XML as a tree that keeps each element's place.
//!
//! An element costs sixteen bytes, and its attributes are read when they are asked for, so a map
//! with an element a cell stays cheap. No entity is ever expanded but XML's own five.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};

use crate::base::error::{Problem, Result};
use crate::base::limits;
use crate::io::text_file::{CONFLICT, TextFile};

/// An element, in the order of the text.
#[derive(Clone, Copy, Debug)]
struct Entry {
    /// Its opening tag, brackets included.
    start: u32,
    tag_end: u32,
    /// Where its closing tag starts.
    content_end: u32,
    /// The index of the entry after all within it.
    after: u32,
}

#[derive(Debug)]
pub(crate) struct Document {
    source: TextFile,
    entries: Vec<Entry>,
}

impl Document {
    pub(crate) fn parse(source: TextFile) -> Result<Self> {
        let entries = entries(&source)?;
        Ok(Self { source, entries })
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node { document: self, index: 0 }
    }
}

fn entries(source: &TextFile) -> Result<Vec<Entry>, Problem> {
    let mut reader = Reader::from_str(&source.text);
    let (mut entries, mut open) = (Vec::<Entry>::new(), Vec::new());
    let conflict = |at: usize| Err(source.problem(at..at + 7, CONFLICT));
    loop {
        let start = reader.buffer_position() as usize;
        // A conflict's first marker would be read as the start of a tag.
        if source.text.get(start..).is_some_and(|rest| rest.starts_with("<<<<<<<")) {
            return conflict(start);
        }
        let event = reader.read_event().map_err(|error| {
            let at = reader.error_position() as usize;
            let why = std::error::Error::source(&error).unwrap_or(&error);
            source.problem(at..at + 1, format!("the XML is damaged: {why}"))
        })?;
        let end = reader.buffer_position() as usize;
        let refuse = |message: &str| Err(source.problem(start..end, message));
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                if open.len() == limits::NESTING {
                    return refuse("nesting is past the limit of 64 levels");
                } else if open.is_empty() && !entries.is_empty() {
                    return refuse("there is another element after the last closing tag");
                } else if let Err(why) = check_attributes(tag) {
                    return refuse(&why);
                }
                if matches!(event, Event::Start(_)) {
                    open.push(entries.len());
                }
                let (start, end, after) = (start as u32, end as u32, entries.len() as u32 + 1);
                entries.push(Entry { start, tag_end: end, content_end: end, after });
            }
            Event::End(_) => {
                let Some(index) = open.pop() else { return refuse("this tag closes nothing") };
                entries[index].content_end = start as u32;
                entries[index].after = entries.len() as u32;
            }
            Event::DocType(declarations) if declarations.contains("<!ENTITY") => {
                return refuse("XML entity definitions are refused: they can expand without end");
            }
            // A line of `=` alone proves nothing: it may underline a title in a property's text.
            Event::Text(text) => {
                if text.contains('>')
                    && let Some(at) = text.find("\n>>>>>>>")
                {
                    return conflict(start + at + 1);
                }
            }
            Event::Eof => {
                return match open.pop().map(|index| entries[index]) {
                    Some(Entry { start, tag_end, .. }) => Err(source.problem(
                        start as usize..tag_end as usize,
                        "the file ends before this element is closed",
                    )),
                    None if entries.is_empty() => refuse("the file has no element"),
                    None => Ok(entries),
                };
            }
            _ => {}
        }
    }
}

fn check_attributes(tag: &BytesStart<'_>) -> Result<(), String> {
    const MOST: usize = 256;
    let has_entity = memchr::memchr(b'&', tag.attributes_raw().as_bytes()).is_some();
    for (ordinal, attribute) in tag.attributes().enumerate() {
        if ordinal == MOST {
            return Err(format!("the element is past the limit of {MOST} attributes"));
        }
        let attribute = attribute.map_err(|why| format!("an attribute is damaged: {why}"))?;
        // Adobe Animate does not escape the names in its atlases, and engines read them as they are.
        if has_entity && unescape(&attribute.value).is_err() && tag.name().0 != "SubTexture" {
            let name = attribute.key.0;
            return Err(format!("the attribute {name:?} has an unknown entity; write & as &amp;"));
        }
    }
    Ok(())
}

/// One element of a [`Document`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'a> {
    document: &'a Document,
    index: u32,
}

impl<'a> Node<'a> {
    pub(crate) fn source(self) -> &'a TextFile {
        &self.document.source
    }

    pub(crate) fn name(self) -> &'a str {
        let tag = self.tag();
        &tag[..tag.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(tag.len())]
    }

    pub(crate) fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        let written = self.written_attribute(name)?;
        Some(unescape(written).unwrap_or(written.into()))
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let end = self.entry().after;
        let within = move |index: u32| (index < end).then_some(Node { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.entry().after))
    }

    /// The text within it. Only a reference to a single character is resolved.
    pub(crate) fn content(self) -> Cow<'a, str> {
        let Entry { tag_end, content_end, .. } = self.entry();
        let written = &self.source().text[tag_end as usize..content_end as usize];
        if !written.contains('<') && !written.contains('&') {
            return written.into();
        }
        let (mut reader, mut text) = (Reader::from_str(written), String::new());
        loop {
            match reader.read_event() {
                Ok(Event::Text(part)) => text.push_str(&part),
                Ok(Event::CData(part)) => text.push_str(&part),
                Ok(Event::GeneralRef(name)) => {
                    text.push(name.resolve_char_ref().ok().flatten().unwrap_or('&'));
                }
                Ok(Event::Eof) | Err(_) => return text.into(),
                Ok(_) => {}
            }
        }
    }

    /// A problem with this element.
    pub(crate) fn problem(self, message: impl Into<String>) -> Problem {
        self.problem_in(self.name(), message)
    }

    /// A problem with an attribute's value, or with the element if it has no such attribute.
    pub(crate) fn problem_at(self, attribute: &str, message: impl Into<String>) -> Problem {
        match self.written_attribute(attribute) {
            Some(value) => {
                self.problem_in(value, message).in_field(format!("{}.{attribute}", self.name()))
            }
            None => self.problem(message),
        }
    }

    /// A problem with a slice of the file's text, or with this element if `part` is a copy.
    pub(crate) fn problem_in(self, part: &str, message: impl Into<String>) -> Problem {
        let span = self.span_of(part).or_else(|| self.span_of(self.name()));
        self.source().problem(span.unwrap_or_default(), message)
    }

    fn span_of(self, part: &str) -> Option<Range<usize>> {
        let text = &self.source().text;
        let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
        (start < text.len()).then_some(start..start + part.len())
    }

    fn written_attribute(self, name: &str) -> Option<&'a str> {
        let mut attributes = Attributes::new(self.tag(), self.name().len());
        match attributes.with_checks(false).flatten().find(|found| found.key.0 == name)?.value {
            Cow::Borrowed(value) => Some(value),
            Cow::Owned(_) => None,
        }
    }

    /// The opening tag, without its brackets.
    fn tag(self) -> &'a str {
        let Entry { start, tag_end, .. } = self.entry();
        let tag = &self.source().text[start as usize + 1..tag_end as usize - 1];
        tag.strip_suffix('/').unwrap_or(tag)
    }

    fn entry(self) -> Entry {
        self.document.entries[self.index as usize]
    }
}
