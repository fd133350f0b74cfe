//! A script that has been read and checked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use laige_core::error::{Problem, Result};
use laige_core::io::text_file::TextFile;
use laige_preload::protocol::Action;

use super::keys;
use super::parse::Parser;
use super::step::{Kind, Step};
use super::target::Target;

/// The default has no lines.
#[derive(Debug, Default)]
pub struct Script {
    pub(super) path: Option<PathBuf>,
    pub(super) steps: Vec<Step>,
    pub(crate) targets: Vec<Target>,
}

impl Script {
    /// Reads a file, and the files and pictures that it names.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(TextFile::read(path)?)
    }

    pub(super) fn parse(file: TextFile) -> Result<Self> {
        let (path, mut parser) = (Some(file.path.clone()), Parser::default());
        parser.file(file)?;
        Ok(Self { path, steps: parser.steps, targets: parser.targets })
    }

    pub(crate) fn has_file(&self) -> bool {
        self.path.is_some()
    }

    /// The names of the keys that it uses, each once, in the order of their first use.
    pub(crate) fn keys(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        self.key_uses().map(|(_, name)| name).filter(|name| seen.insert(*name)).cloned().collect()
    }

    pub(crate) fn uses_pad(&self) -> bool {
        let is_pad = |action| matches!(action, &Action::PadButton { .. } | &Action::PadAxis { .. });
        self.actions().any(|(_, action)| is_pad(action))
    }

    /// Only the game's SDL knows every key's name, so it is the game that finds a wrong one.
    pub(crate) fn unknown_key(&self, name: &str) -> Problem {
        let message = format!("SDL has no key named {name:?}{}", keys::hint(name));
        match self.key_uses().find(|(_, used)| *used == name) {
            Some((step, _)) => step.problem(message),
            None => Problem::new(message),
        }
    }

    /// Fails, for this reason, if a line looks at the screen.
    pub(crate) fn refuse_looks(&self, reason: &str) -> Result<(), Problem> {
        let look = self.steps.iter().find(|step| step.kind.condition().is_some());
        look.map_or(Ok(()), |step| Err(step.problem(reason)))
    }

    fn actions(&self) -> impl Iterator<Item = (&Step, &Action)> {
        self.steps.iter().flat_map(|step| {
            let actions = if let Kind::Act(actions) = &step.kind { &actions[..] } else { &[] };
            actions.iter().map(move |(_, action)| (step, action))
        })
    }

    fn key_uses(&self) -> impl Iterator<Item = (&Step, &String)> {
        self.actions().filter_map(|(step, action)| match action {
            Action::Key { name, .. } => Some((step, name)),
            _ => None,
        })
    }
}
