//! Playing a recording from its start, a line or a tick at a time.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use laige_core::error::{Error, Problem, Result};
use laige_core::io::codecs::{LFS_POINTER, is_lfs_pointer};
use laige_core::io::json::Document;
use laige_core::io::text_file::TextFile;
use laige_core::limits;
use laige_core::text::thousands;
use laige_frame::facts::TimedFact;
use laige_frame::surface::Surface;

use super::images::Images;
use super::line::{Header, Line, Texels, Unsupported};
use super::mesh_reader::{self, MeshReader, Programs};
use super::parse::Fields;
use super::quad_reader;
use super::state::{Refusal, State};
use super::stream::{Lines, Location};

/// The most warnings that are kept, and the most notes of one tick.
const MAX_REMARKS: usize = 100;

const HEADER: &str =
    r#"a recording begins with its header, such as {"recording": 1, "size": [320, 180]}"#;

/// Surfaces by their hashes.
pub type Art = HashMap<u64, Arc<Surface>>;

/// What a recording is played for.
#[derive(Clone, Debug)]
pub enum Purpose {
    /// Nothing is ever drawn, so its screens may have no pixels.
    Hashes,
    /// The same, but a texture that is only uploaded to keeps its texels.
    Summary,
    Pixels,
    /// It is a golden that lacks some of its texels, which are also sought among this art.
    Golden(Art),
}

/// A recording that can be played from its start, with its cache of images.
#[derive(Clone, Debug)]
pub struct Tape {
    pub location: Location,
    allows_unsupported: bool,
    images: Arc<Images>,
    programs: Arc<Programs>,
    /// Present for a golden, which has hashes in the place of texels: those texels, once they are found.
    pub(crate) art: Option<Arc<OnceLock<Art>>>,
}

/// A tick that has just ended.
#[derive(Clone, Debug)]
pub struct Presented {
    pub screen: Arc<Surface>,
    pub notes: Vec<Arc<str>>,
}

pub struct Player {
    tape: Tape,
    pub purpose: Purpose,
    lines: Lines,
    pub(crate) state: State,
    meshes: MeshReader,
    /// The first version of the format that has every line so far.
    pub(crate) needed_version: u32,
    pub header: Header,
    /// The tick that is being read, which is the number of those that have ended.
    pub tick: u32,

    notes: Vec<Arc<str>>,
    presented: Option<Presented>,
    /// The first line that has drawn since the last tick ended, and its number.
    unpresented: Option<(Document, usize)>,
    pub(crate) warnings: Vec<Problem>,
    warned_of: HashSet<Arc<str>>,
}

impl Tape {
    pub fn new(location: Location, allows_unsupported: bool) -> Self {
        Self {
            location,
            allows_unsupported,
            images: Arc::default(),
            programs: Arc::default(),
            art: None,
        }
    }

    pub fn play(&self, purpose: Purpose) -> Result<Player> {
        let mut lines = Lines::open(&self.location)?;
        let header = next_header(&mut lines, &self.location.path)?;
        let state = match purpose {
            Purpose::Hashes => State::new(header.size, false),
            Purpose::Summary => State::keeping_uploads(header.size),
            Purpose::Pixels | Purpose::Golden(_) => State::new(header.size, true),
        };
        Ok(Player {
            tape: self.clone(),
            state,
            meshes: MeshReader::default(),

            needed_version: 1,
            purpose,
            lines,
            header,
            tick: 0,

            notes: Vec::new(),
            presented: None,
            unpresented: None,
            warnings: Vec::new(),
            warned_of: HashSet::new(),
        })
    }
}

impl Player {
    /// Plays to the end of the next tick, if there is one.
    pub fn next_tick(&mut self) -> Result<Option<Presented>> {
        self.next_tick_noting(|_| {})
    }

    /// The same, and gives `note` each line that may matter.
    pub(crate) fn next_tick_noting(
        &mut self,
        mut note: impl FnMut(Line),
    ) -> Result<Option<Presented>> {
        while let Some(line) = self.next_line()? {
            let ends_tick = matches!(line, Line::Present);
            note(line);
            if ends_tick {
                return Ok(self.presented.take());
            }
        }
        Ok(None)
    }

    /// Plays lines up to the next that may matter, which is any but a quad that touches no pixel.
    fn next_line(&mut self) -> Result<Option<Line>> {
        loop {
            let applied = match self.apply_plain_quad()? {
                None => match next_text(&mut self.lines, &self.tape.location.path)? {
                    Some(text) => {
                        self.apply_text(text).map_err(|it| it.on_line(self.lines.number))?
                    }
                    None => return self.check_end().map(|()| None),
                },
                applied => applied,
            };
            if let Some((line, false)) = applied {
                return Ok(Some(line));
            }
        }
    }

    /// The chains of passes that the last tick has replaced by their texels.
    pub(crate) fn flattened(&self) -> &[Arc<Surface>] {
        self.state.flattened()
    }

    /// The live textures.
    pub fn textures(&self) -> impl Iterator<Item = &Arc<Surface>> {
        self.state.textures()
    }

    /// The `fact` lines so far, unless there are too many to keep.
    pub fn timed_facts(&self) -> Option<Vec<TimedFact>> {
        self.state.guard.timed_facts()
    }

    fn check_end(&self) -> Result<()> {
        if self.tick == 0 {
            let message = r#"the recording has no tick; each one ends with {"present": true}"#;
            let problem = Problem::new(message).in_file(&self.tape.location.path);
            return Err(Error::from(problem).on_line((self.lines.number - 1).max(1)));
        }
        match &self.unpresented {
            Some((line, number)) => {
                let message =
                    r#"this draws after the last {"present": true}; is the file cut short?"#;
                Err(Error::from(line.root().problem(message)).on_line(*number))
            }
            None => Ok(()),
        }
    }

    /// Applies the next line if the quick reader takes it. It leaves a quad that is refused or is the
    /// first of its tick, since errors need the parsed text.
    fn apply_plain_quad(&mut self) -> Result<Option<(Line, bool)>> {
        if self.unpresented.is_none() {
            return Ok(None);
        }
        let applied = self.lines.next_if(quad_reader::read, |quad| {
            let line = Line::Quad(quad);
            self.needed_version = self.needed_version.max(line.version());
            self.state.apply(&line).ok().map(|is_idle| (line, is_idle))
        });
        let path = &self.tape.location.path;
        applied.map_err(|why| Error::in_file(path, why).on_line(self.lines.number + 1))
    }

    /// Applies a mesh or an array as [`apply_text`](Self::apply_text) would, with no document. A line
    /// that is refused or is the first draw of its tick goes to the slow path, whose errors have a place.
    fn apply_plain_mesh(&mut self, text: &[u8]) -> Option<Option<(Line, bool)>> {
        let kind = match text.strip_prefix(b"{\"")? {
            _ if self.unpresented.is_none() || self.header.version < 2 => return None,
            rest if rest.starts_with(b"mesh\"") => "mesh",
            rest if rest.starts_with(b"array\"") => "array",
            _ => return None,
        };
        let read = self.meshes.read(kind, str::from_utf8(text).ok()?, &self.tape.programs).ok()?;
        let Some(line) = read.map(|mesh| Line::Mesh(Box::new(mesh))) else { return Some(None) };
        self.needed_version = self.needed_version.max(line.version());
        self.state.apply(&line).ok().map(|is_idle| Some((line, is_idle)))
    }

    /// Gives the line, and whether it is a draw that touches no pixel. A line that only defines
    /// something for meshes gives `None`.
    fn apply_text(&mut self, text: Vec<u8>) -> Result<Option<(Line, bool)>> {
        if let Some(applied) = self.apply_plain_mesh(&text) {
            return Ok(applied);
        }
        let document = parse_json(text, &self.tape.location.path)?;
        let Some(line) = self.read(&document)? else { return Ok(None) };
        self.needed_version = self.needed_version.max(line.version());
        let (line, is_idle) = self.apply(line, &document)?;

        if matches!(line, Line::Quad(_) | Line::Mesh(_) | Line::Clear(_))
            && self.unpresented.is_none()
        {
            self.unpresented = Some((document, self.lines.number));
        }
        Ok(Some((line, is_idle)))
    }

    fn read(&mut self, document: &Document) -> Result<Option<Line>> {
        let (root, is_hashed) = (document.root(), self.tape.art.is_some());
        let kind = mesh_reader::KINDS.into_iter().find(|kind| root.get(kind).is_some());
        let is_new = kind.is_some() || root.get("region").or(root.get("fact")).is_some();
        if is_new && self.header.version < 2 {
            return Err(root.problem(r#"this line needs "recording": 2 in the header"#).into());
        }
        if root.get("path").is_some() && self.header.version < 3 {
            return Err(root.problem(r#"this line needs "recording": 3 in the header"#).into());
        }
        let Some(kind) = kind else {
            return checked(document, Fields::of(root).and_then(|it| it.line(is_hashed))).map(Some);
        };
        let mesh = self.meshes.read(kind, &document.source.text, &self.tape.programs);
        Ok(mesh.map_err(|why| root.problem(why))?.map(|mesh| Line::Mesh(Box::new(mesh))))
    }

    fn apply(&mut self, mut line: Line, document: &Document) -> Result<(Line, bool)> {
        let at = |field: &str, message: String| {
            document.root().get(field).unwrap_or(document.root()).problem(message)
        };
        match &mut line {
            Line::Texture { key, name, texels: Texels::Image(path) } => {
                let image = self.tape.images.get(&self.tape.location, path);
                let image = image.map_err(|why| at("image", why))?;

                let name = name.take().or_else(|| Some(path.replace('\\', "/").into()));
                line = Line::Texture { key: key.clone(), name, texels: Texels::Given(image) };
            }
            Line::Texture { texels: Texels::Given(surface), .. }
            | Line::Update { texels: Texels::Given(surface), .. } => self.find_texels(surface),
            Line::Unsupported(Unsupported { what, .. }) => {
                let message = format!(
                    "at tick {}, the program drew what a recording cannot hold: {what}",
                    self.tick
                );
                if !self.tape.allows_unsupported {
                    let message = format!("{message}; --allow-unsupported goes on without it");
                    return Err(at("unsupported", message).into());
                }
                self.warn(what.clone(), at("unsupported", message));
            }
            Line::Note(note) if self.notes.len() < MAX_REMARKS => self.notes.push(note.clone()),
            Line::Present if self.tick > limits::TICK => {
                let message =
                    format!("the ticks are past the limit of {}", thousands(limits::TICK));
                return Err(at("present", message).into());
            }
            Line::Present => {
                let (screen, notes) = (self.state.present(), std::mem::take(&mut self.notes));
                (self.presented, self.unpresented) = (Some(Presented { screen, notes }), None);
                self.tick += 1;
            }
            _ => {}
        }
        let is_idle = self.state.apply(&line).map_err(|Refusal(field, why)| at(field, why))?;
        Ok((line, is_idle))
    }

    /// Gives a golden's surface its texels, if they can be had.
    fn find_texels(&self, surface: &mut Arc<Surface>) {
        let own = self.tape.art.as_ref().and_then(|art| art.get()?.get(&surface.hash));
        let found = match &self.purpose {
            Purpose::Golden(others) => own.or(others.get(&surface.hash)),
            _ => own,
        };
        if let Some(found) = found.filter(|found| found.size == surface.size) {
            *surface = found.clone();
        }
    }

    /// Warns of each subject once.
    fn warn(&mut self, subject: Arc<str>, problem: Problem) {
        if self.warnings.len() < MAX_REMARKS && self.warned_of.insert(subject) {
            self.warnings.push(problem.on_line(self.lines.number));
        }
    }
}

/// Reads a recording's first line.
pub(crate) fn next_header(lines: &mut Lines, path: &Path) -> Result<Header> {
    let Some(first) = next_text(lines, path)? else {
        return Err(Error::in_file(path, format!("the file is empty; {HEADER}")));
    };
    let header = parse_json(first, path).and_then(|first| read_header(&first));
    header.map_err(|error| error.on_line(lines.number))
}

fn read_header(line: &Document) -> Result<Header> {
    let Some(version) = line.root().get("recording") else {
        return Err(line.root().problem(HEADER).into());
    };
    if version.as_f64().is_some_and(|number| number >= 4.0) {
        let message =
            format!("version {} was made for a newer release of laige-scene", version.text());
        return Err(version.problem(message).of_newer_release().into());
    }
    checked(line, Fields::of(line.root()).and_then(|fields| fields.header()))
}

/// A value that was read from a line, or else the mistakes that were reported in it.
fn checked<T>(line: &Document, value: Option<T>) -> Result<T> {
    match value {
        Some(value) => Ok(value),
        None => line.verdict().and(Err(line.root().problem("the line cannot be read").into())),
    }
}

fn next_text(lines: &mut Lines, path: &Path) -> Result<Option<Vec<u8>>> {
    lines.next_with_content().map_err(|why| Error::in_file(path, why).on_line(lines.number))
}

fn parse_json(line: Vec<u8>, path: &Path) -> Result<Document> {
    if is_lfs_pointer(&line) {
        return Err(Error::in_file(path, LFS_POINTER));
    }
    let is_unclosed = line.starts_with(b"{") && memchr::memrchr(b'}', &line).is_none();
    let text = TextFile::from_utf8(path, line)?;
    if is_unclosed {
        let message = "the line is cut short: each line holds one whole object";
        return Err(text.problem(0..1, message).into());
    }
    Document::parse(text)
}
