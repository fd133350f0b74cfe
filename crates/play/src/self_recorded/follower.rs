//! Reading a recording while its game still writes it, to know how far the game has got.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use laige_core::limits::RECORDED_LINE_BYTES;
use serde::Deserialize;

use crate::recording::{Spool, note_unsupported};

/// How much is read at one go, so that a game which writes without end is still noticed.
const MAX_READ: usize = 4 << 20;

/// The two kinds of line that matter here.
#[derive(Default, Deserialize)]
struct Line {
    #[serde(default)]
    present: bool,
    unsupported: Option<String>,
}

pub(super) struct Follower {
    path: PathBuf,
    file: BufReader<File>,
    /// As much of the next line as has been written.
    line: Vec<u8>,
    lines: u64,
    last_tick: u32,
    pub(super) spool: Spool,
    /// The ticks that have ended, and the lines that they take.
    pub(super) ticks: u32,
    pub(super) whole_lines: u64,
    pub(super) unsupported: Vec<(u32, String)>,
}

impl Follower {
    /// Makes the file for the game to write.
    pub(super) fn new(path: PathBuf, last_tick: u32, spool: Spool) -> io::Result<Self> {
        let file = BufReader::with_capacity(1 << 16, create(&path)?);
        let (line, lines, ticks, whole_lines, unsupported) = Default::default();
        Ok(Self { path, file, line, lines, last_tick, spool, ticks, whole_lines, unsupported })
    }

    pub(super) fn is_complete(&self) -> bool {
        self.ticks > self.last_tick
    }

    /// Reads what is there, and says whether there was anything. Once the game has ended, the last line
    /// needs no line end.
    pub(super) fn read_on(&mut self, has_ended: bool) -> io::Result<bool> {
        // A program may put a file of its own in the place of ours.
        if self.lines == 0 && self.line.is_empty() && self.path.is_file() {
            self.file = BufReader::new(File::open(&self.path)?);
        }
        let mut read = 0;
        while read < MAX_READ || (has_ended && !self.is_complete()) {
            let bytes = match self.file.fill_buf() {
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => break,
                Ok([]) => break,
                other => other?,
            };
            let length = memchr::memchr(b'\n', bytes).map_or(bytes.len(), |end| end + 1);
            self.line.extend_from_slice(&bytes[..length]);
            self.file.consume(length);
            read += length;
            if self.line.ends_with(b"\n") || self.line.len() > RECORDED_LINE_BYTES {
                self.take_line()?;
            }
        }
        if has_ended && !self.line.is_empty() {
            self.take_line()?;
        }
        Ok(read > 0)
    }

    fn take_line(&mut self) -> io::Result<()> {
        /// A longer line holds texels.
        const MAX_LENGTH: usize = 4096;
        // What comes after the last tick is read all the same, or the game would block.
        if !self.is_complete() {
            self.spool.text().write_all(&self.line)?;
            self.lines += 1;
            let holds = |word: &[u8]| memchr::memmem::find(&self.line, word).is_some();
            if self.line.len() < MAX_LENGTH && (holds(b"present") || holds(b"unsupported")) {
                // A line that is not sound is left for the recording's reader to refuse, with its place.
                let line: Line = serde_json::from_slice(&self.line).unwrap_or_default();
                if let Some(what) = line.unsupported {
                    note_unsupported(&mut self.unsupported, self.ticks, &what);
                }
                if line.present {
                    (self.ticks, self.whole_lines) = (self.ticks + 1, self.lines);
                }
            }
        }
        self.line.clear();
        Ok(())
    }
}

/// Makes a named pipe, so that the text never lies on the disk. Holding its writing end too lets the
/// game open and close it as often as it likes.
#[cfg(unix)]
fn create(path: &Path) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    nix::unistd::mkfifo(path, nix::sys::stat::Mode::S_IRWXU)?;
    let pipe =
        File::options().read(true).write(true).custom_flags(nix::libc::O_NONBLOCK).open(path)?;
    #[cfg(target_os = "linux")]
    let _ = nix::fcntl::fcntl(&pipe, nix::fcntl::FcntlArg::F_SETPIPE_SZ(1 << 20));
    Ok(pipe)
}

#[cfg(not(unix))]
fn create(path: &Path) -> io::Result<File> {
    File::create(path)?;
    File::open(path)
}
