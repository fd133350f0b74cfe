//! Decoding a text file, and turning a byte offset in it into a line, a column and an excerpt.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::files;
use crate::error::{Error, Excerpt, Problem, Result};
use crate::limits;

/// What to say at a marker that Git has left in a file.
pub const CONFLICT: &str = "this is a merge conflict's marker; resolve the conflict";

const BLOCK: usize = 4_096;

/// Reads a text file as scenes are read: in UTF-8 or UTF-16, with or without a byte-order mark.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    Ok(TextFile::read(path.as_ref())?.text)
}

#[derive(Debug)]
pub struct TextFile {
    pub path: PathBuf,
    /// Without a byte-order mark, and with its line ends as they were saved.
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
    /// The characters before each [`BLOCK`] of bytes. A whole project may be one line, with a place
    /// noted for each of its images.
    block_starts: OnceLock<Vec<usize>>,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes =
            files::read(path, limits::FILE_BYTES).map_err(|why| Error::in_file(path, why))?;
        Self::from_bytes(path, bytes)
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte-order mark.
    pub fn from_bytes(path: &Path, mut bytes: Vec<u8>) -> Result<Self> {
        let refuse = |message: &str| Err(Error::in_file(path, message));
        if bytes.len() as u64 > limits::FILE_BYTES {
            return refuse("the text is past the limit of 256 MiB");
        }
        // Every format that is read starts with an ASCII character, whose zero bytes give UTF-16
        // away.
        let text = match bytes[..] {
            [0xff, 0xfe, 0, 0, ..]
            | [0, 0, 0xfe, 0xff, ..]
            | [_, 0, 0, 0, ..]
            | [0, 0, 0, _, ..] => {
                return refuse("the file is in UTF-32, or is not text; save it as UTF-8");
            }
            [0xff, 0xfe, ..] | [1..0x80, 0, ..] => utf16(&bytes, u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..0x80, ..] => utf16(&bytes, u16::from_be_bytes),
            _ => {
                if bytes.starts_with(b"\xef\xbb\xbf") {
                    bytes.drain(..3);
                }
                Some(String::from_utf8(bytes).map_err(|error| not_utf8(path, &error))?)
            }
        };
        match text {
            Some(text) => Ok(Self::new(path, text)),
            None => refuse("the file looks like UTF-16, but is damaged or cut short"),
        }
    }

    /// Takes text that can only be UTF-8, and may be of any length.
    pub fn from_utf8(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self::new(path, String::from_utf8(bytes).map_err(|error| not_utf8(path, &error))?))
    }

    fn new(path: &Path, text: String) -> Self {
        Self {
            path: path.into(),
            text,
            line_starts: OnceLock::new(),
            block_starts: OnceLock::new(),
        }
    }

    /// A problem with these bytes of the text.
    pub fn problem(&self, span: Range<usize>, message: impl Into<String>) -> Problem {
        Problem::new(message).in_file(&self.path).at(self.excerpt(span))
    }

    fn excerpt(&self, span: Range<usize>) -> Excerpt {
        /// Characters shown on either side: a whole scene may be one line.
        const REACH: usize = 48;
        let start = self.text.floor_char_boundary(span.start);
        let line_starts = self.line_starts.get_or_init(|| line_starts(self.text.as_bytes()));
        let line = line_starts.partition_point(|&line_start| line_start as usize <= start);
        let before = &self.text[line_starts[line - 1] as usize..start];
        let column = 1 + if before.len() <= BLOCK {
            before.chars().count()
        } else {
            self.characters_before(start) - self.characters_before(start - before.len())
        };
        let skipped = before.char_indices().rev().nth(REACH).map_or(0, |(index, _)| index);

        let mut rest = self.text[start..].char_indices().take_while(|(_, c)| !"\r\n".contains(*c));
        let (mut marked, mut after) = (String::new(), String::new());
        for (index, c) in rest.by_ref().take(REACH) {
            if start + index < span.end { &mut marked } else { &mut after }.push(c);
        }
        if rest.next().is_some() {
            after.push('…');
        }
        let before = format!("{}{}", if skipped > 0 { "…" } else { "" }, &before[skipped..]);
        Excerpt { line, column, before, marked, after }
    }

    fn characters_before(&self, offset: usize) -> usize {
        let start_of = |block: usize| self.text.floor_char_boundary(block * BLOCK);
        let block_starts = self.block_starts.get_or_init(|| {
            let mut counts = vec![0];
            for block in 0..self.text.len() / BLOCK {
                let text = &self.text[start_of(block)..start_of(block + 1)];
                counts.push(counts[block] + text.chars().count());
            }
            counts
        });
        let block = offset / BLOCK;
        block_starts[block] + self.text[start_of(block)..offset].chars().count()
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    let units = pairs.iter().map(|&pair| unit(pair)).skip_while(|&unit| unit == 0xfeff);
    char::decode_utf16(units).collect::<Result<_, _>>().ok()
}

fn not_utf8(path: &Path, error: &std::string::FromUtf8Error) -> Error {
    let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
    if bytes.iter().take(512).any(|&byte| byte == 0) {
        return Error::in_file(path, "this is not a text file");
    }
    let message = format!(
        "the byte 0x{:02X} is not UTF-8: the file is in another encoding, such as Windows-1252; \
         save it as UTF-8",
        bytes[at]
    );
    let readable = String::from_utf8_lossy(&bytes[..bytes.len().min(at + 256)]);
    TextFile::new(path, readable.into()).problem(at..at + 1, message).into()
}

/// Lines end in LF, CRLF or CR.
fn line_starts(text: &[u8]) -> Vec<u32> {
    let ends = memchr::memchr2_iter(b'\r', b'\n', text);
    let ends = ends.filter(|&end| !text[end..].starts_with(b"\r\n"));
    std::iter::once(0).chain(ends.map(|end| end as u32 + 1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_characters_however_long_its_line_is() {
        let file = TextFile::new(Path::new("a"), format!("é\n{}", "€".repeat(5_000)));
        for column in [1, 1_366, 1_367, 2_731, 5_001] {
            let start = 3 * column;
            assert_eq!(file.problem(start..start, "").column(), Some(column));
        }
    }
}
