//! The plays that a run covers, and checking the recording of one.

use std::path::{Path, PathBuf};

use super::filter::{Filter, starts_with};
use crate::case::Case;
use crate::config::{Found, GOLDENS, Location, PLAY_EXTENSION, Play, Settings, is_of_play, paths};
use crate::folder_names::play_name;
use crate::owner::Owner;
use crate::rules::Keep;
use laige_compare::outcome::Outcome;
use laige_core::error::{Error, ErrorKind, Problem, Result};
use laige_core::text::suggestion;

impl Play {
    /// The case that holds a recording of this play against its goldens. `named_captures` are
    /// those of its script, each with its tick in that recording.
    pub fn case(&self, recording: impl Into<PathBuf>, named_captures: &[(String, u32)]) -> Case {
        let (captures, options) = (self.captures.as_deref(), self.settings.load_options());
        let mut case = Case::of_recording(&self.name, recording, &self.goldens, captures, options);
        case.named_captures = named_captures.into();
        case.folder.add_extension(PLAY_EXTENSION);
        case.owner = Owner::Play(self.project_file.clone());
        // A recording is judged by pixels, which needs the timeline.
        case.keep = self.settings.keep.as_ref().map(|keep| [keep, &[Keep::Timeline][..]].concat());
        case
    }

    /// The outcome of this play if it gave no recording: an error, with any lines that follow it.
    pub fn failure(&self, kind: ErrorKind, message: &str, details: &[String]) -> Outcome {
        let first = Problem::new(format!("{}: {message}", self.name));
        let problems = [first].into_iter().chain(details.iter().map(Problem::new)).collect();
        Outcome::unchecked(&self.name, Error::from_problems(problems).of_kind(kind))
    }
}

/// A project's plays, and what the filters so far have picked of them.
#[derive(Default)]
pub(crate) struct Plays {
    all: Vec<(Play, bool)>,
    /// The folders of goldens that are named like a play's, and are none's.
    unclaimed: Vec<(PathBuf, bool)>,
    root: PathBuf,
    pub(super) project_file: PathBuf,
    /// Why no play may be run, if none may.
    pub(super) refusal: Option<Problem>,
}

impl Plays {
    /// A run of one suite, picked with `--scenes` or `--goldens`, has none.
    pub(crate) fn of(location: &Location, given: &Settings) -> Self {
        let is_whole_project = given.scenes.is_none() && given.goldens.is_none();
        let Some(file) = location.file.as_ref().filter(|_| is_whole_project) else {
            return Self::default();
        };
        // Such a file may be a stranger's: in a folder that was unpacked, or in a shared one like /tmp.
        let stranger = match location.found {
            Found::ThroughFilter => Some("through a filter's path"),
            Found::AboveOutsideRepository => Some("above the working folder, outside a repository"),
            Found::Named | Found::InWorkingFolder | Found::AboveInRepository => None,
        };
        let refusal = stranger.filter(|_| !file.plays.is_empty()).map(|how| {
            let message = format!(
                "no play is run, as this project file was found {how}; to run them, go to its \
                 folder or name it with --config"
            );
            Problem::new(message).in_file(&file.path)
        });

        let with_flags =
            |play: &Play| Play { settings: given.over(&play.settings), ..play.clone() };
        let goldens = paths::join(&location.root, Path::new(GOLDENS));
        let entries = std::fs::read_dir(&goldens).into_iter().flatten().flatten();
        let mut unclaimed: Vec<(PathBuf, bool)> = entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|entry| goldens.join(entry.file_name()))
            .filter(|folder| is_of_play(folder))
            .filter(|folder| !file.plays.iter().any(|play| paths::is_same(&play.goldens, folder)))
            .map(|folder| (folder, false))
            .collect();
        unclaimed.sort_by(Ord::cmp);
        let all = file.plays.iter().map(|play| (with_flags(play), false)).collect();
        Self {
            all,
            unclaimed,
            root: location.root.clone(),
            project_file: file.path.clone(),
            refusal,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The play of this name, if it may be run.
    pub(crate) fn named(self, name: &str) -> Result<Play> {
        if let Some(refusal) = self.refusal {
            return Err(refusal.into());
        }
        let hint = match suggestion(name, self.names()) {
            Some(guess) => guess,
            None if self.is_empty() => "; a play is a [[play]] table in laige-scene.toml".into(),
            None => format!("; the plays are {}", Vec::from_iter(self.names()).join(", ")),
        };
        let found = self.all.into_iter().map(|(play, _)| play).find(|play| play.name == name);
        Ok(found.ok_or_else(|| Problem::new(format!("there is no play {name:?}{hint}")))?)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|(play, _)| play.name.as_str())
    }

    /// Picks what a filter matches, and tells whether it matched anything.
    pub(super) fn pick(&mut self, text: &str) -> Result<bool> {
        if self.all.is_empty() && self.unclaimed.is_empty() {
            return Ok(false);
        }
        // A play that is gone is matched as if it were still there.
        let name_of = |folder: &Path| PathBuf::from(play_name(folder));
        let gone = self.unclaimed.iter().map(|(folder, _)| name_of(folder));
        let names: Vec<PathBuf> = self.names().map(PathBuf::from).chain(gone).collect();
        let exists = |path: &Path| names.iter().any(|name| starts_with(name, path));
        let filter = Filter::typed(text, &self.root, &exists)?;
        let mut has_matched = false;
        for (play, picked) in &mut self.all {
            if filter.matches(Path::new(&play.name)) {
                (*picked, has_matched) = (true, true);
            }
        }
        for (folder, picked) in &mut self.unclaimed {
            if paths::within(folder, Path::new(text)).is_some() || filter.matches(&name_of(folder))
            {
                (*picked, has_matched) = (true, true);
            }
        }
        Ok(has_matched)
    }

    /// The plays and the unclaimed folders: those that were picked, or else all of them.
    pub(super) fn into_picked(self, takes_all: bool) -> (Vec<Play>, Vec<PathBuf>) {
        fn picked<T>(items: Vec<(T, bool)>, takes_all: bool) -> Vec<T> {
            items
                .into_iter()
                .filter(|(_, picked)| *picked || takes_all)
                .map(|(item, _)| item)
                .collect()
        }
        (picked(self.all, takes_all), picked(self.unclaimed, takes_all))
    }
}
