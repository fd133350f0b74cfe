//! Reading a recording while its game still writes it, to know how far the game has got.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;

use serde::Deserialize;

/// The two kinds of line that matter here.
#[derive(Default, Deserialize)]
struct Line {
    #[serde(default)]
    present: bool,
    unsupported: Option<String>,
}

pub(super) struct Follower {
    path: PathBuf,
    file: Option<BufReader<File>>,
    /// As much of the next line as has been written.
    line: Vec<u8>,
    last_tick: u32,
    /// The ticks that have ended.
    pub(super) ticks: u32,
    /// The bytes of the whole lines that have been read.
    pub(super) length: u64,
    /// Each thing that the format could not say, with its first tick.
    pub(super) unsupported: Vec<(u32, String)>,
}

impl Follower {
    pub(super) fn new(path: PathBuf, last_tick: u32) -> Self {
        Self {
            path,
            file: None,
            line: Vec::new(),
            last_tick,
            ticks: 0,
            length: 0,
            unsupported: Vec::new(),
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.ticks > self.last_tick
    }

    /// Reads what is there, and says whether a tick has ended. Once the game has, the last line needs
    /// no line end.
    pub(super) fn read_on(&mut self, has_ended: bool) -> io::Result<bool> {
        let Some(mut file) =
            self.file.take().or_else(|| File::open(&self.path).ok().map(BufReader::new))
        else {
            return Ok(false);
        };
        // A game that writes without end and never presents must still be noticed.
        let (before, end) = (self.ticks, file.get_ref().metadata()?.len());
        while !self.is_complete() && self.length < end {
            file.read_until(b'\n', &mut self.line)?;
            if self.line.is_empty() || !(self.line.ends_with(b"\n") || has_ended) {
                break;
            }
            self.take_line();
        }
        self.file = Some(file);
        Ok(self.ticks > before)
    }

    fn take_line(&mut self) {
        /// A longer line holds texels.
        const LONGEST: usize = 4096;
        const MOST_UNSUPPORTED: usize = 20;
        let holds = |word: &[u8]| memchr::memmem::find(&self.line, word).is_some();
        if self.line.len() < LONGEST && (holds(b"present") || holds(b"unsupported")) {
            // A line that is not sound is left for the recording's reader to refuse, with its place.
            let line: Line = serde_json::from_slice(&self.line).unwrap_or_default();
            if let Some(what) = line.unsupported
                && self.unsupported.len() < MOST_UNSUPPORTED
                && !self.unsupported.iter().any(|(_, other)| *other == what)
            {
                self.unsupported.push((self.ticks, what));
            }
            self.ticks += u32::from(line.present);
        }
        self.length += self.line.len() as u64;
        self.line.clear();
    }
}
