//! XML as a tree that keeps each element's place.
//!
//! Elements and attributes are offsets into the text, so a map with an element a cell stays cheap.
//! No entity is ever expanded but XML's own five.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Problem, Result};
use crate::io::text_file::{CONFLICT, TextFile};
use crate::limits;

/// An element, in the order of the text.
#[derive(Clone, Copy, Debug)]
struct Entry {
    /// Its opening tag, brackets included.
    start: u32,
    tag_end: u32,
    name_end: u32,
    /// The index of its first attribute. They go on up to the next entry's first.
    attributes: u32,
    /// Where its closing tag starts.
    content_end: u32,
    /// The index of the entry after all within it.
    after: u32,
}

#[derive(Clone, Debug)]
struct Attribute {
    name: Range<u32>,
    /// As it is written, without its quotes.
    value: Range<u32>,
}

#[derive(Debug)]
pub struct Document {
    source: TextFile,
    entries: Vec<Entry>,
    attributes: Vec<Attribute>,
}

impl Document {
    pub fn parse(source: TextFile) -> Result<Self> {
        let mut attributes = Vec::new();
        let entries = entries(&source, &mut attributes)?;
        Ok(Self { source, entries, attributes })
    }

    pub fn root(&self) -> Node<'_> {
        Node { document: self, index: 0 }
    }
}

fn entries(source: &TextFile, attributes: &mut Vec<Attribute>) -> Result<Vec<Entry>, Problem> {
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
                let first_attribute = attributes.len() as u32;
                if open.len() == limits::NESTING {
                    return refuse("nesting is past the limit of 64 levels");
                } else if open.is_empty() && !entries.is_empty() {
                    return refuse("there is another element after the last closing tag");
                } else if let Err(why) = add_attributes(tag, &source.text, attributes) {
                    return refuse(&why);
                }
                if matches!(event, Event::Start(_)) {
                    open.push(entries.len());
                }
                let (start, end, after) = (start as u32, end as u32, entries.len() as u32 + 1);
                entries.push(Entry {
                    start,
                    tag_end: end,
                    name_end: start + 1 + tag.name().0.len() as u32,
                    attributes: first_attribute,
                    content_end: end,
                    after,
                });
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

/// Checks the attributes of a tag that was read from `text`, and notes where they are.
fn add_attributes(
    tag: &BytesStart<'_>,
    text: &str,
    attributes: &mut Vec<Attribute>,
) -> Result<(), String> {
    const MAX: usize = 256;
    let has_entity = memchr::memchr(b'&', tag.attributes_raw().as_bytes()).is_some();
    let first = attributes.len();
    // The reader's own check for repeats would allocate for each element.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|why| format!("an attribute is damaged: {why}"))?;
        let (name, value, earlier) = (attribute.key.0, &*attribute.value, &attributes[first..]);
        if earlier.len() == MAX {
            return Err(format!("the element is past the limit of {MAX} attributes"));
        } else if earlier.iter().any(|other| other.is_named(name, text)) {
            return Err(format!("the attribute {name:?} is written twice"));
        }
        // Adobe Animate does not escape the names in its atlases, and engines read them as they are.
        if has_entity && unescape(value).is_err() && tag.name().0 != "SubTexture" {
            return Err(format!("the attribute {name:?} has an unknown entity; write & as &amp;"));
        }
        let [name, value] = [name, value].map(|part| {
            let span = span_of(part, text).expect("the reader lends slices of its text");
            span.start as u32..span.end as u32
        });
        attributes.push(Attribute { name, value });
    }
    Ok(())
}

impl Attribute {
    fn is_named(&self, name: &str, text: &str) -> bool {
        text.as_bytes()[self.name.start as usize..self.name.end as usize] == *name.as_bytes()
    }
}

/// Where `part` lies, if it is a slice of `text` and not a copy.
fn span_of(part: &str, text: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    (start < text.len()).then_some(start..start + part.len())
}

/// One element of a [`Document`].
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    document: &'a Document,
    index: u32,
}

impl<'a> Node<'a> {
    pub fn source(self) -> &'a TextFile {
        &self.document.source
    }

    pub fn name(self) -> &'a str {
        let Entry { start, name_end, .. } = self.entry();
        &self.source().text[start as usize + 1..name_end as usize]
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        let written = self.written_attribute(name)?;
        Some(unescape(written).unwrap_or(written.into()))
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let end = self.entry().after;
        let within = move |index: u32| (index < end).then_some(Node { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.entry().after))
    }

    /// The text within it, with references to characters and to `&lt;` and the like resolved.
    pub fn content(self) -> Cow<'a, str> {
        let Entry { tag_end, content_end, .. } = self.entry();
        let written = &self.source().text[tag_end as usize..content_end as usize];
        if memchr::memchr2(b'<', b'&', written.as_bytes()).is_none() {
            return written.into();
        }
        let (mut reader, mut text) = (Reader::from_str(written), String::new());
        loop {
            match reader.read_event() {
                Ok(Event::Text(part)) => text.push_str(&part),
                Ok(Event::CData(part)) => text.push_str(&part),
                Ok(Event::GeneralRef(name)) => match name.resolve_char_ref() {
                    Ok(Some(character)) => text.push(character),
                    _ => {
                        let written = format!("&{};", &*name);
                        text += &unescape(&written).unwrap_or(written.as_str().into());
                    }
                },
                Ok(Event::Eof) | Err(_) => return text.into(),
                Ok(_) => {}
            }
        }
    }

    /// A problem with this element.
    pub fn problem(self, message: impl Into<String>) -> Problem {
        self.problem_in(self.name(), message)
    }

    /// A problem with an attribute's value, or with the element if it has no such attribute.
    pub fn problem_at(self, attribute: &str, message: impl Into<String>) -> Problem {
        match self.written_attribute(attribute) {
            Some(value) => {
                self.problem_in(value, message).in_field(format!("{}.{attribute}", self.name()))
            }
            None => self.problem(message),
        }
    }

    /// A problem with a slice of the file's text, or with this element if `part` is a copy.
    pub fn problem_in(self, part: &str, message: impl Into<String>) -> Problem {
        let text = &self.source().text;
        let span = span_of(part, text).or_else(|| span_of(self.name(), text));
        self.source().problem(span.unwrap_or_default(), message)
    }

    fn written_attribute(self, name: &str) -> Option<&'a str> {
        let Document { source, entries, attributes } = self.document;
        let next = entries.get(self.index as usize + 1);
        let end = next.map_or(attributes.len(), |next| next.attributes as usize);
        let own = &attributes[self.entry().attributes as usize..end];
        let value = &own.iter().find(|attribute| attribute.is_named(name, &source.text))?.value;
        Some(&source.text[value.start as usize..value.end as usize])
    }

    fn entry(self) -> Entry {
        self.document.entries[self.index as usize]
    }
}
