//! Reading a script's file, and those that it includes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use laige_core::error::{Error, Result};
use laige_core::io::files::beside;
use laige_core::io::text_file::TextFile;
use laige_core::limits;
use laige_core::picture::Image;
use laige_core::text::{slashed, suggestion, thousands};

use super::actions::{self, count};
use super::step::{Condition, Kind, Start, Step};
use super::target::{Pattern, Target};
use super::words::{self, Word, joined};

/// The ticks that a wait may take, unless its line says.
const WITHIN: u32 = 600;
/// With those of included files. A few files that each include the next twice would hold billions.
const MAX_LINES: usize = 1_000_000;
const MAX_DEPTH: usize = 64;
const VERBS: [&str; 15] = [
    "wait", "expect", "tap", "hold", "type", "click", "pad", "capture", "include", "down", "up",
    "move", "press", "release", "wheel",
];

#[derive(Default)]
pub(super) struct Parser {
    pub(super) steps: Vec<Step>,
    pub(super) targets: Vec<Target>,
    captures: Vec<String>,
    /// The files that are being read, each included by the one before.
    open: Vec<PathBuf>,
    lines: usize,
}

impl Parser {
    pub(super) fn file(&mut self, file: TextFile) -> Result<()> {
        let file = Arc::new(file);
        self.open.push(file.path.canonicalize().unwrap_or(file.path.clone()));
        let mut end = 0;
        for line in file.text.split_inclusive(['\n', '\r']) {
            let start = end + line.len() - line.trim_start().len();
            let span = start..start + line.trim().len();
            end += line.len();
            let refuse = |message: String| Error::from(file.problem(span.clone(), message));
            self.lines += usize::from(line != "\n");
            if self.lines > MAX_LINES {
                let limit = thousands(MAX_LINES as u64);
                return Err(refuse(format!("the script is past the limit of {limit} lines")));
            }
            let words = words::split(line).map_err(refuse)?;
            if words.is_empty() {
                continue;
            }
            let (start, words) = start_of(&words).map_err(refuse)?;
            let (kind, included) = match words {
                [verb, name @ ..] if verb.is("include") => {
                    (Kind::Act(Vec::new()), Some(self.included(&file.path, name).map_err(refuse)?))
                }
                _ => (self.kind(&file.path, words).map_err(refuse)?, None),
            };
            self.steps.push(Step { start, kind, file: file.clone(), span });
            included.map_or(Ok(()), |included| self.file(included))?;
        }
        self.open.pop();
        Ok(())
    }

    fn included(&self, holder: &Path, name: &[Word]) -> Result<TextFile, String> {
        if name.is_empty() {
            return Err("expected a file, as in `include intro.input`".into());
        }
        let path = beside(holder, &joined(name));
        if path.canonicalize().is_ok_and(|real| self.open.contains(&real)) {
            return Err(format!("{} is being read already, so this is a cycle", slashed(&path)));
        }
        if self.open.len() >= MAX_DEPTH {
            return Err(format!("includes are nested past the limit of {MAX_DEPTH}"));
        }
        TextFile::read(&path).map_err(|error| format!("cannot include {}", error.problems()[0]))
    }

    fn kind(&mut self, file: &Path, words: &[Word]) -> Result<Kind, String> {
        let Some((verb, words)) = words.split_first() else {
            return Err("expected what to do after the tick, as in `30 tap Space`".into());
        };
        let name = verb.text.to_ascii_lowercase();
        if let Some(actions) = actions::parse(&name, words) {
            return actions.map(Kind::Act);
        }
        let (words, within) = match words {
            [rest @ .., keyword, ticks] if keyword.is("within") => (rest, Some(count(ticks)?)),
            [_, .., keyword] if keyword.is("within") => {
                return Err("expected a number of ticks, as in `within 1200`".into());
            }
            _ => (words, None),
        };
        let limit = within.unwrap_or(WITHIN);
        match (&*name, words) {
            ("wait", [keyword, ticks]) if keyword.is("still") => {
                Ok(Kind::Wait { condition: Condition::Still(count(ticks)?), within: limit })
            }
            ("wait", [keyword]) if keyword.is("still") => {
                Err("expected a number of ticks, as in `wait still 30`".into())
            }
            ("wait", [Word { text, is_quoted: false }]) if text.parse::<u32>().is_ok() => {
                Err(format!("to let {text} ticks pass, begin the next line with +{text}"))
            }
            ("wait", _) => {
                Ok(Kind::Wait { condition: self.condition(file, words)?, within: limit })
            }
            ("click", [x, y]) if [x, y].iter().all(|word| word.text.parse::<i32>().is_ok()) => Err(
                format!("to click on a pixel, write `move {} {}` and `press 1`", x.text, y.text),
            ),
            ("click", _) => Ok(Kind::Click { target: self.target(file, words)?, within: limit }),
            ("expect" | "capture", _) if within.is_some() => {
                Err(format!("{name} does not wait, so it has no `within`"))
            }
            ("expect", _) => self.condition(file, words).map(Kind::Expect),
            ("capture", _) => self.capture(words).map(Kind::Capture),
            _ => {
                let hint = suggestion(&name, VERBS)
                    .unwrap_or_else(|| format!("; a line is one of {}", VERBS.join(", ")));
                Err(format!("unknown word {:?}{hint}", verb.text))
            }
        }
    }

    fn condition(&mut self, file: &Path, words: &[Word]) -> Result<Condition, String> {
        match words {
            [keyword, rest @ ..] if keyword.is("gone") => {
                self.target(file, rest).map(Condition::Gone)
            }
            _ => self.target(file, words).map(Condition::Shown),
        }
    }

    /// The index of a target, which is added to the list if it is new.
    fn target(&mut self, file: &Path, words: &[Word]) -> Result<usize, String> {
        let (written, pattern) = match words {
            [keyword, name @ ..] if keyword.is("like") && !name.is_empty() => {
                let path = beside(file, &joined(name));
                let image = Image::open(&path).map_err(|error| error.problems()[0].to_string())?;
                if image.as_rgba().as_chunks::<4>().0.iter().all(|pixel| pixel[3] == 0) {
                    return Err(format!("every pixel of {} is clear", slashed(&path)));
                }
                (format!("like {}", slashed(&path)), Pattern::Like(image))
            }
            [Word { text, is_quoted: true }] if !text.is_empty() => {
                (format!("{text:?}"), Pattern::Text(text.clone()))
            }
            _ if words.is_empty() || words.iter().any(|word| word.is_quoted) => {
                return Err(
                    "expected one thing to look for: a name such as hero*.png, a \"text\" \
                            in quotes, or `like FILE.png`"
                        .into(),
                );
            }
            _ => {
                let name = joined(words).replace('\\', "/");
                let glob = globset::Glob::new(name.trim_start_matches("./"))
                    .map_err(|cause| format!("this is not a glob: {}", cause.kind()))?;
                (name, Pattern::Name(glob.compile_matcher()))
            }
        };
        let known = self.targets.iter().position(|target| target.written == written);
        Ok(known.unwrap_or_else(|| {
            self.targets.push(Target { written, pattern });
            self.targets.len() - 1
        }))
    }

    fn capture(&mut self, words: &[Word]) -> Result<String, String> {
        let name = joined(words);
        let name = name.strip_suffix(".png").unwrap_or(&name);
        let is_plain = name.len() <= 100
            && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
            && !name.chars().all(|c| c.is_ascii_digit());
        if !is_plain {
            return Err(
                "a capture's name is also its file's, so it has letters, digits, - and _, \
                        and not only digits, as in `capture battle`"
                    .into(),
            );
        }
        // Windows and macOS would give two names that differ only in case one file.
        if self.captures.contains(&name.to_lowercase()) {
            return Err(format!("an earlier capture is named {name:?}; give each its own name"));
        }
        self.captures.push(name.to_lowercase());
        Ok(name.into())
    }
}

/// When a line starts, and the rest of its words.
fn start_of(words: &[Word]) -> Result<(Start, &[Word]), String> {
    let first = &words[0].text;
    if !first.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)) {
        return Ok((Start::After(0), words));
    }
    match first.parse() {
        Ok(ticks) if first.starts_with('+') && ticks <= limits::TICK => {
            Ok((Start::After(ticks), &words[1..]))
        }
        Ok(tick) if !first.starts_with('+') => Ok((Start::At(tick), &words[1..])),
        _ => Err(format!("{first:?} is not a tick: write a whole number such as 30, or +10")),
    }
}
