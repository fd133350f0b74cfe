//! A recording's golden: the same recording, with hashes in the place of texels.
//!
//! It names the old side's draws at any tick. So that it is small, and the same from run to run,
//! keys are numbered afresh and draws that touch no pixel are left out. Its ticks hash as the
//! recording's do.
//!
//! It also keeps the texels that no file in git has, such as text, once each. With those and the art
//! in git, it can be played again as the recording was.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufWriter, Cursor, Read, Seek, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread;

use foldhash::HashMap;
use laige_core::error::{Error, Result};
use laige_core::io::store::Disk;
use laige_frame::source::Source;
use laige_frame::surface::{Content, Surface};
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::Xxh3Default;

use super::compress::write_compressed;
use super::keeping::{self, Place};
use super::line::{Header, Key, Line, QuadLine, Texels};
use super::listener::Listener;
use super::player::{Art, Tape, next_header};
use super::source::{RecordingSource, Settings};
use super::stream::{Lines, Location};
use super::usage::Upload;
use super::writer::Writer;

/// The most bytes of a new golden that are held in memory.
const MAX_HELD_BYTES: usize = 1 << 20;

/// A golden that has been read.
pub struct StoredDraws {
    pub tape: Tape,
}

/// A golden as a recording.
pub struct Replay {
    pub source: RecordingSource,
    /// What the source plays. It has all the texels that were found.
    pub tape: Tape,
    /// The texels that were not. A tick that shows them cannot be drawn.
    pub lacking: Vec<Upload>,
}

/// A golden that is to be stored.
pub struct NewDraws {
    /// A long run's go to a temporary file.
    bytes: SpooledTempFile,
    /// The textures that are stored as files beside it.
    pub textures: Vec<Arc<Surface>>,
    /// How many uploads there was no room for.
    pub left_out: usize,
    /// As [`text_hash`] gives it.
    pub text_hash: u64,
}

/// Checks that a golden decompresses and has a header, and gives a hash of its text. It is streamed.
pub fn text_hash(path: &Path, bytes: impl BufRead + Send + Sync + 'static) -> Result<u64> {
    let (mut lines, mut text) = (Lines::of(path, Box::new(bytes))?, Hashing::new(io::sink()));
    writeln!(text, "{}", next_header(&mut lines, path)?)?;
    lines.copy_to(&mut text).map_err(|why| Error::in_file(path, why))?;
    Ok(text.hasher.digest())
}

impl StoredDraws {
    /// Checks that the bytes decompress and have a header. The other lines are parsed only when they
    /// are needed.
    pub fn open(path: &Path, bytes: &[u8]) -> Result<Self> {
        let bytes = Arc::<[u8]>::from(bytes);
        text_hash(path, Cursor::new(bytes.clone()))?;
        let location = Location { path: path.into(), store: Arc::new(Disk), memory: Some(bytes) };
        let mut tape = Tape::new(location, false);
        tape.art = Some(Arc::default());
        Ok(Self { tape })
    }

    /// Plays it once, and asks `find` for the texels that it draws and does not hold itself.
    pub fn replay(
        &self,
        captures: Option<Vec<u32>>,
        find: impl FnOnce(&[Upload]) -> Art,
    ) -> Result<Replay> {
        let (mut tape, found) = (self.tape.clone(), Arc::new(OnceLock::new()));
        tape.art = Some(found.clone());
        let mut art = Art::new();
        let settings = Settings { captures, ..Settings::default() };
        let source = RecordingSource::of_tape(tape.clone(), settings, |line| {
            if let Line::Texture { texels, .. } | Line::Update { texels, .. } = line
                && let Texels::Given(surface) = texels
                && let Content::Texels(_) = surface.content
            {
                art.insert(surface.hash, surface.clone());
            }
        })?;

        let mut lacking = source.summary().usage.used.clone();
        lacking.retain(|upload| !art.contains_key(&upload.hash));
        art.extend(find(&lacking));
        lacking.retain(|upload| !art.contains_key(&upload.hash));
        found.get_or_init(|| art);
        Ok(Replay { source, tape, lacking })
    }
}

impl Replay {
    /// The texels with this hash, if it has them.
    pub fn texels(&self, hash: u64) -> Option<&Arc<Surface>> {
        self.tape.art.as_ref()?.get()?.get(&hash)
    }
}

impl NewDraws {
    /// The golden of a recording, compressed as its file's name says. `find_in_git` is given the texels
    /// that the recording draws, and returns the hashes of those that need not be kept. `meanwhile` may
    /// go through the recording's ticks in the same pass, with one cursor.
    pub fn of(
        recording: &dyn Source,
        name: &Path,
        find_in_git: impl FnOnce(&[Upload]) -> BTreeSet<u64>,
        meanwhile: Option<impl FnOnce() -> Result<()>>,
    ) -> Result<Self> {
        let Some(source) = recording.tape().and_then(|it| it.downcast_ref::<RecordingSource>())
        else {
            return Err(Error::in_file(name, "only a recording has draws to store"));
        };
        // The other thread must not wait for the pool, since this one may be all of it.
        let in_git = find_in_git(&source.summary().usage.used);
        let (listener, lines) = Listener::new();
        thread::scope(|scope| {
            let written = scope.spawn(|| Self::of_lines(source, lines, name, &in_git));
            source.play_for(listener, meanwhile)?;
            written.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn of_lines(
        source: &RecordingSource,
        lines: impl Iterator<Item = Line>,
        name: &Path,
        in_git: &BTreeSet<u64>,
    ) -> Result<Self> {
        let summary = source.summary();
        let header = Header { version: summary.version, captures: None, ..source.header };
        let mut used = summary.usage.used.clone();
        used.retain(|upload| !in_git.contains(&upload.hash));
        let mut places = keeping::places(&used);
        let left_out = used.len() - places.len();

        let (mut bytes, mut textures, mut text_hash) =
            (SpooledTempFile::new(MAX_HELD_BYTES), Vec::new(), 0);
        write_compressed(name, &mut bytes, |out| {
            let mut out = BufWriter::with_capacity(1 << 17, Hashing::new(out));
            writeln!(out, "{header}")?;
            let (mut writer, mut keys) = (Writer::new(), Keys::default());
            for mut line in lines {
                if let Line::Texture { texels, .. } | Line::Update { texels, .. } = &mut line
                    && let Texels::Given(surface) = texels
                    && !matches!(surface.content, Content::Path(_))
                {
                    let place = places.remove(&surface.hash);
                    if place == Some(Place::File) {
                        textures.push(surface.clone());
                    }
                    if place != Some(Place::Line) {
                        *surface = Surface::with_hash(surface.size, surface.hash, None);
                    }
                }
                if !matches!(line, Line::Unsupported(_)) {
                    keys.renumber(&mut line);
                    out.write_all(writer.text(&line).as_bytes())?;
                }
            }
            text_hash = out.into_inner().map_err(io::Error::from)?.hasher.digest();
            Ok(())
        })?;
        Ok(Self { bytes, textures, left_out, text_hash })
    }

    /// The bytes of its file, from their start.
    pub fn bytes(&mut self) -> io::Result<&mut dyn Read> {
        self.bytes.rewind()?;
        Ok(&mut self.bytes)
    }
}

/// Hashes the text that passes through it.
struct Hashing<W> {
    hasher: Xxh3Default,
    out: W,
}

impl<W> Hashing<W> {
    fn new(out: W) -> Self {
        Self { hasher: Xxh3Default::new(), out }
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.out.write(text).inspect(|&length| self.hasher.update(&text[..length]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Gives each live texture the least number that no other has.
#[derive(Default)]
struct Keys {
    live: HashMap<Key, i128>,
    freed: BTreeSet<i128>,
}

impl Keys {
    fn renumber(&mut self, line: &mut Line) {
        match line {
            Line::Texture { key, .. }
            | Line::Update { key, .. }
            | Line::Region { key, .. }
            | Line::Target(Some(key))
            | Line::Quad(QuadLine { texture: Some(key), .. }) => *key = self.number(key),
            Line::Mesh(mesh) => {
                let images = mesh.textures.iter_mut().flat_map(|it| it.levels.iter_mut().flatten());
                for key in images.chain(&mut mesh.depth).chain(&mut mesh.stencil) {
                    *key = self.number(key);
                }
            }
            Line::Free(key) => *key = self.free(key),
            _ => {}
        }
    }

    fn number(&mut self, key: &Key) -> Key {
        let next = self.live.len() as i128;
        let number = self.live.entry(key.clone());
        Key::Number(*number.or_insert_with(|| self.freed.pop_first().unwrap_or(next)))
    }

    fn free(&mut self, key: &Key) -> Key {
        let number = self.number(key);
        self.freed.extend(self.live.remove(key));
        number
    }
}
