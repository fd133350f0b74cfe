//! What goes wrong with files and machines, and where.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use super::text::{printable, slashed};

/// A result with this library's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or an argument is wrong. The command exits with 2.
    Input,
    /// The machine failed: no such adapter, a lost device, a failed write. The command exits with 3.
    Machine,
}

/// One or more [`Problem`]s that stopped the work. It prints as all of them, with their source lines.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    io: Option<io::ErrorKind>,
    problems: Vec<Problem>,
    missing_images: Vec<[PathBuf; 2]>,
}

impl Error {
    pub fn from_problems(problems: Vec<Problem>) -> Self {
        debug_assert!(!problems.is_empty());
        Self { kind: ErrorKind::Input, io: None, problems, missing_images: Vec::new() }
    }

    /// A fault of a whole file.
    pub fn in_file(file: &Path, message: impl Into<String>) -> Self {
        Problem::new(message).in_file(file).into()
    }

    /// A limit that a file passes at one tick.
    pub fn at_tick(file: &Path, tick: u32, message: String) -> Self {
        Self::in_file(file, format!("at tick {tick}, {message}"))
    }

    pub fn machine(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Machine, ..Problem::new(message).into() }
    }

    pub fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// A failure to write or remove `file`.
    pub fn writing(file: &Path, cause: &io::Error) -> Self {
        let problem = Problem::new(format!("cannot write: {cause}")).in_file(file);
        Self { kind: ErrorKind::Machine, io: Some(cause.kind()), ..problem.into() }
    }

    /// Whether it refuses a file from a later release, which must then never be replaced.
    pub fn is_from_newer_release(&self) -> bool {
        self.problems.iter().any(|problem| problem.0.is_from_newer_release)
    }

    /// Notes the images that a failed load did not find.
    pub fn with_missing_images(self, missing_images: Vec<[PathBuf; 2]>) -> Self {
        Self { missing_images, ..self }
    }

    /// Each file that names an image by a path that leads to no file, and that path. Once they are found,
    /// the next load may get further and miss more.
    pub fn missing_images(&self) -> &[[PathBuf; 2]] {
        &self.missing_images
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The system's reason, if a write failed.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io
    }

    /// Every problem that was found; there is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Moves problems that were found in one line alone to that line's place in its file.
    pub fn on_line(mut self, line: usize) -> Self {
        self.problems = self.problems.into_iter().map(|problem| problem.on_line(line)).collect();
        self
    }

    /// Names the file of a failed write that did not know it.
    pub(crate) fn while_writing(mut self, file: &Path) -> Self {
        if self.io.is_some() {
            self.problems[0].0.file.get_or_insert_with(|| file.into());
        }
        self
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::from_problems(vec![problem])
    }
}

/// A failed write. Reads are never converted so: a file that cannot be read is bad input.
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self { io: Some(cause.kind()), ..Self::machine(format!("cannot write: {cause}")) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, problem) in self.problems.iter().enumerate() {
            write!(f, "{}{problem:#}", if index > 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// One mistake or warning, with as much of its place as is known.
///
/// It prints as one line. The alternate form, `{:#}`, adds the source line with the place marked:
///
/// ```text
/// cave.json:14:18: layers[2].tiles.sheet: no sheet named "rok"; did you mean "rock"?
///    14 |         "sheet": "rok",
///       |                  ^^^^^
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: Option<PathBuf>,
    excerpt: Option<Excerpt>,
    field: Option<String>,
    message: String,
    is_from_newer_release: bool,
}

/// A place in a text, and the line around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub line: usize,
    pub column: usize,
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Problem {
    /// Whether both point at one known place in one file.
    pub fn is_at_same_place(&self, other: &Self) -> bool {
        self.0.excerpt.is_some()
            && (&self.0.file, &self.0.excerpt) == (&other.0.file, &other.0.excerpt)
    }

    pub fn new(message: impl Into<String>) -> Self {
        let (message, is_from_newer_release) = (message.into(), false);
        Self(Box::new(Details {
            file: None,
            excerpt: None,
            field: None,
            message,
            is_from_newer_release,
        }))
    }

    /// Marks it as the refusal of a format version that this release does not know.
    pub fn of_newer_release(mut self) -> Self {
        self.0.is_from_newer_release = true;
        self
    }

    pub fn in_file(mut self, file: &Path) -> Self {
        self.0.file = Some(file.into());
        self
    }

    pub fn at(mut self, excerpt: Excerpt) -> Self {
        self.0.excerpt = Some(excerpt);
        self
    }

    /// Moves a problem that was found in one line alone to that line's place in its file.
    pub fn on_line(mut self, line: usize) -> Self {
        let (before, marked, after) = Default::default();
        self.0.excerpt.get_or_insert(Excerpt { line, column: 1, before, marked, after }).line =
            line;
        self
    }

    pub fn in_field(mut self, field: String) -> Self {
        self.0.field = Some(field).filter(|field| !field.is_empty());
        self
    }

    /// Replaces the message, and keeps the place.
    pub fn saying(mut self, message: impl Into<String>) -> Self {
        self.0.message = message.into();
        self
    }

    /// The file that it is in.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// The column, in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.column)
    }

    /// The path of the field, such as `layers[2].tiles.sheet`.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// What is wrong, and the fix where one can be guessed.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, excerpt, field, message, .. } = &*self.0;
        if let Some(file) = file {
            write!(f, "{}:", printable(&slashed(file)))?;
            if let Some(excerpt) = excerpt {
                write!(f, "{}:{}:", excerpt.line, excerpt.column)?;
            }
            f.write_str(" ")?;
        }
        if let Some(field) = field {
            write!(f, "{}: ", printable(field))?;
        }
        f.write_str(&printable(message))?;
        match excerpt {
            Some(excerpt) if f.alternate() && excerpt.has_text() => write!(f, "\n{excerpt}"),
            _ => Ok(()),
        }
    }
}

impl Excerpt {
    fn has_text(&self) -> bool {
        [&self.before, &self.marked, &self.after].iter().any(|part| !part.is_empty())
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |part: &str| printable(&part.replace('\t', "  ")).into_owned();
        let (before, marked) = (show(&self.before), show(&self.marked));
        let number = format!("{:>5}", self.line);
        writeln!(f, "{number} | {before}{marked}{}", show(&self.after))?;
        let indent = " ".repeat(before.chars().count());
        let carets = "^".repeat(marked.chars().count().max(1));
        write!(f, "{} | {indent}{carets}", " ".repeat(number.len()))
    }
}
