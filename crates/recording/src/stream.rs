//! A recording's bytes, decompressed and cut into lines as they are read.

use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use laige_core::error::{Error, Result};
use laige_core::io::files::has_extension;
use laige_core::io::store::FileStore;
use laige_core::io::text_file::TextFile;
use laige_core::limits;

/// Whether a file is named as a recording is: `.jsonl`, `.jsonl.gz` or `.jsonl.zst`.
pub fn is_named(path: &Path) -> bool {
    let is_compressed = has_extension(path, "gz") || has_extension(path, "zst");
    has_extension(&if is_compressed { path.with_extension("") } else { path.into() }, "jsonl")
}

/// Where a recording is. It is opened again whenever it is played from the start.
#[derive(Clone)]
pub struct Location {
    /// The file that errors name, and that images are found from.
    pub path: PathBuf,
    pub store: Arc<dyn FileStore>,
    /// The bytes of a recording that has no file.
    pub memory: Option<Arc<[u8]>>,
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

type Bytes = Box<dyn BufRead + Send>;

pub(crate) struct Lines {
    bytes: Bytes,
    /// The number of the last line that was read, from 1.
    pub(crate) number: usize,
    /// Whether that line ended in CR, so that an LF may be the rest of its end.
    ended_in_return: bool,
}

impl Lines {
    /// Compression is told from the bytes, not from the name.
    pub(crate) fn open(location: &Location) -> Result<Self> {
        let path = &location.path;
        let unreadable = |cause: io::Error| Error::in_file(path, damage(&cause));
        let mut bytes: Bytes = match &location.memory {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => Box::new(location.store.open(path).map_err(|why| Error::in_file(path, why))?),
        };
        bytes = match bytes.fill_buf().map_err(unreadable)? {
            [0x1f, 0x8b, ..] => buffered(MultiGzDecoder::new(bytes)),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                buffered(Zstd { packed: bytes, frame: FrameDecoder::new() })
            }
            _ => bytes,
        };
        // A Windows shell redirects output as UTF-16, which is read whole, as any text file is.
        if let [0xfe | 0xff | 0, ..] | [_, 0, ..] = bytes.fill_buf().map_err(unreadable)? {
            let mut whole = Vec::new();
            bytes.take(limits::FILE_BYTES + 1).read_to_end(&mut whole).map_err(unreadable)?;
            bytes = Box::new(Cursor::new(TextFile::from_bytes(path, whole)?.text));
        }
        Ok(Self { bytes, number: 0, ended_in_return: false })
    }

    /// The next line that is neither blank nor a comment.
    pub(crate) fn next_with_content(&mut self) -> Result<Option<Vec<u8>>, String> {
        while let Some(mut line) = self.next()? {
            if line.starts_with(b"\xef\xbb\xbf") {
                line.drain(..3);
            }
            if !line.trim_ascii().is_empty() && !line.trim_ascii().starts_with(b"//") {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// The next line, without its end: LF, CRLF or CR. The error is the reason, in words.
    pub(crate) fn next(&mut self) -> Result<Option<Vec<u8>>, String> {
        let mut line = Vec::new();
        self.number += 1;
        loop {
            let buffer = self.bytes.fill_buf().map_err(|cause| damage(&cause))?;
            if buffer.is_empty() {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            if std::mem::take(&mut self.ended_in_return) && buffer[0] == b'\n' {
                self.bytes.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let part = &buffer[..end.unwrap_or(buffer.len())];
            if line.len() + part.len() > limits::RECORDED_LINE_BYTES {
                let limit = limits::RECORDED_LINE_BYTES >> 20;
                return Err(format!("the line is past the limit of {limit} MiB"));
            }
            line.extend_from_slice(part);
            let length = part.len();
            if let Some(end) = end {
                self.ended_in_return = buffer[end] == b'\r';
                self.bytes.consume(end + 1);
                return Ok(Some(line));
            }
            self.bytes.consume(length);
        }
    }
}

fn buffered(reader: impl Read + Send + 'static) -> Bytes {
    Box::new(BufReader::with_capacity(1 << 16, reader))
}

fn damage(cause: &io::Error) -> String {
    format!("the file is damaged or cut short: {cause}")
}

/// Reads every frame of a Zstandard file. The library's own reader stops after the first, and a
/// program that compresses as it goes may write many.
struct Zstd {
    packed: Bytes,
    frame: FrameDecoder,
}

impl Read for Zstd {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let one = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.packed, one).map_err(io::Error::other)?;
                continue;
            }
            if self.packed.fill_buf()?.is_empty() {
                return Ok(0);
            }
            match self.frame.reset(&mut self.packed) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => _ = io::copy(&mut (&mut self.packed).take(length.into()), &mut io::sink())?,
                begun => begun.map_err(io::Error::other)?,
            }
        }
        self.frame.read(out)
    }
}
