//! Reading `laige-scene.toml`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use laige_import::Mend;
use serde::Deserialize;
use toml::Spanned;

use super::plays::{self, Play, WrittenPlay};
use super::settings::{GOLDENS, SCENES, Settings};
use super::{mistakes, paths};
use crate::rules::{Check, Keep};
use laige_core::error::{Error, Problem, Result};
use laige_core::io::store::{Disk, FileStore};
use laige_core::io::text_file::TextFile;
use laige_core::limits::FILE_BYTES;
use laige_core::text::{slashed, suggestion};

pub(crate) const FILE_NAME: &str = "laige-scene.toml";
pub(super) const NEEDS_TIMELINE: &str =
    "checking by pixels needs the timeline; add \"timeline\" to keep";

const CHECKS: [(&str, Check); 2] = [("quads", Check::Quads), ("pixels", Check::Pixels)];
const KEEPS: [(&str, Keep); 3] =
    [("timeline", Keep::Timeline), ("pixels", Keep::Pixels), ("quads", Keep::Quads)];

/// A project file that has been checked. Its paths have been made to count from the working folder.
#[derive(Clone, Debug)]
pub(crate) struct ProjectFile {
    pub(crate) path: PathBuf,
    /// A file with no `[[suite]]` has the default one.
    pub(crate) suites: Vec<Settings>,
    /// Whether it has a `[[suite]]` of its own.
    pub(crate) has_suite: bool,
    pub(crate) plays: Vec<Play>,
}

/// The file as it is written. Unknown keys and the version have been checked by then.
#[derive(Deserialize)]
struct Written {
    #[serde(default)]
    suite: Vec<Spanned<WrittenSuite>>,
    #[serde(default)]
    play: Vec<Spanned<WrittenPlay>>,
}

#[derive(Default, Deserialize)]
struct WrittenSuite {
    scenes: Option<Spanned<String>>,
    goldens: Option<Spanned<String>>,
    include: Option<Vec<Spanned<String>>>,
    exclude: Option<Vec<Spanned<String>>>,
    broken: Option<Vec<Spanned<String>>>,
    mended_paths: Option<Vec<WrittenMend>>,
    check: Option<Spanned<String>>,
    keep: Option<Spanned<Vec<Spanned<String>>>>,
    shapes: Option<bool>,
    image_folders: Option<Vec<String>>,
    worlds: Option<Vec<String>>,
    hide_layers: Option<Vec<String>>,
    show_layers: Option<Vec<String>>,
    tick_rate: Option<Spanned<f64>>,
    allow_unsupported: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenMend {
    file: String,
    image: String,
}

impl ProjectFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::read_from(&Disk, path)
    }

    pub(crate) fn read_from(store: &dyn FileStore, path: &Path) -> Result<Self> {
        let bytes = store.read(path, FILE_BYTES).map_err(|why| Error::in_file(path, why))?;
        Self::parse(path, bytes)
    }

    pub(crate) fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let source = &TextFile::from_bytes(path, bytes)?;
        let mut written: Written = mistakes::deserialize(source)?;
        let has_suite = !written.suite.is_empty();
        if !has_suite {
            written.suite.push(Spanned::new(0..0, WrittenSuite::default()));
        }
        let mut reader = Reader { source, goldens: Vec::new(), problems: Vec::new() };
        let suites = written.suite.into_iter().map(|suite| reader.suite(suite)).collect();
        let plays = plays::read(source, written.play, &mut reader.problems);
        if !reader.problems.is_empty() {
            return Err(Error::from_problems(reader.problems));
        }
        Ok(Self { path: source.path.clone(), suites, has_suite, plays })
    }

    /// The folder that its paths count from.
    pub(crate) fn folder(&self) -> &Path {
        paths::parent(&self.path)
    }
}

/// Turns written suites into settings, and collects what is wrong with their values.
struct Reader<'a> {
    source: &'a TextFile,
    /// The folders of goldens of the suites so far.
    goldens: Vec<PathBuf>,
    problems: Vec<Problem>,
}

impl Reader<'_> {
    fn suite(&mut self, suite: Spanned<WrittenSuite>) -> Settings {
        let header = suite.span();
        let suite = suite.into_inner();
        let scenes = self.path(suite.scenes.as_ref().map_or(SCENES, |text| text.get_ref()));
        let goldens = self.path(suite.goldens.as_ref().map_or(GOLDENS, |text| text.get_ref()));
        self.claim_goldens(&goldens, suite.goldens.map_or(header, |text| text.span()));

        let check = suite.check.and_then(|word| self.choice("check", &word, &CHECKS));
        let keep = suite.keep.map(|words| self.keep(&words, check));
        if let Some(rate) = &suite.tick_rate
            && !(0.001..=1e6).contains(rate.get_ref())
        {
            self.refuse("tick_rate", rate.span(), "expected 0.001 to 1,000,000".into());
        }
        Settings {
            scenes: Some(scenes),
            goldens: Some(goldens),
            include: suite.include.map(|globs| self.globs("include", globs)),
            exclude: suite.exclude.map(|globs| self.globs("exclude", globs)),
            broken: suite.broken.map(|globs| self.globs("broken", globs)),
            mended_paths: suite.mended_paths.map(|mends| {
                mends
                    .iter()
                    .map(|it| Mend { file: self.path(&it.file), image: self.path(&it.image) })
                    .collect()
            }),
            check,
            keep,
            shapes: suite.shapes,
            image_folders: (suite.image_folders)
                .map(|folders| folders.iter().map(|folder| self.path(folder)).collect()),
            worlds: suite.worlds.map(|worlds| worlds.iter().map(|it| self.path(it)).collect()),
            hide_layers: suite.hide_layers,
            show_layers: suite.show_layers,
            tick_rate: suite.tick_rate.map(Spanned::into_inner),
            allow_unsupported: suite.allow_unsupported,
        }
    }

    fn path(&self, written: &str) -> PathBuf {
        paths::join(paths::parent(&self.source.path), Path::new(&written.replace('\\', "/")))
    }

    /// Each suite would take the other's goldens for orphans, so no two may share or nest a folder.
    /// Letter case is ignored, as Windows and macOS ignore it.
    fn claim_goldens(&mut self, goldens: &Path, span: Range<usize>) {
        let folded = |path: &Path| PathBuf::from(slashed(&paths::absolute(path)).to_lowercase());
        let nests =
            |a: &Path, b: &Path| folded(a).starts_with(folded(b)) || paths::within(a, b).is_some();
        let taken =
            self.goldens.iter().find(|other| nests(other, goldens) || nests(goldens, other));
        if let Some(other) = taken {
            let message = format!(
                "an earlier suite keeps its goldens in {:?}, and two suites may not share or nest \
                 that folder; give each its own, such as \"goldens/maps\" and \"goldens/scenes\"",
                slashed(&paths::between(paths::parent(&self.source.path), other)),
            );
            self.refuse("goldens", span, message);
        }
        self.goldens.push(goldens.into());
    }

    fn keep(&mut self, words: &Spanned<Vec<Spanned<String>>>, check: Option<Check>) -> Vec<Keep> {
        let keep: Vec<Keep> =
            words.get_ref().iter().filter_map(|word| self.choice("keep", word, &KEEPS)).collect();
        let is_sound = keep.len() == words.get_ref().len();
        if is_sound && check == Some(Check::Pixels) && !keep.contains(&Keep::Timeline) {
            self.refuse("keep", words.span(), NEEDS_TIMELINE.into());
        }
        keep
    }

    fn choice<T: Copy>(
        &mut self,
        key: &str,
        word: &Spanned<String>,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let written = word.get_ref();
        if let Some(&(_, value)) = choices.iter().find(|(name, _)| name == written) {
            return Some(value);
        }
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        let guess = suggestion(written, choices.iter().map(|(name, _)| *name)).unwrap_or_default();
        self.refuse(key, word.span(), format!("{written:?} is not {}{guess}", names.join(" or ")));
        None
    }

    fn globs(&mut self, key: &str, globs: Vec<Spanned<String>>) -> Vec<String> {
        for glob in &globs {
            if let Err(cause) = globset::Glob::new(&glob.get_ref().replace('\\', "/")) {
                self.refuse(key, glob.span(), format!("this is not a glob: {}", cause.kind()));
            }
        }
        globs.into_iter().map(Spanned::into_inner).collect()
    }

    fn refuse(&mut self, key: &str, span: Range<usize>, message: String) {
        self.problems.push(self.source.problem(span, message).in_field(key.into()));
    }
}
