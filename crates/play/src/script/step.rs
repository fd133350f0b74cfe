//! The lines of a script, as values.

use std::ops::Range;
use std::sync::Arc;

use laige_core::error::Problem;
use laige_core::io::text_file::TextFile;
use laige_preload::protocol::Action;

#[derive(Debug)]
pub(super) struct Step {
    pub(super) start: Start,
    pub(super) kind: Kind,
    pub(super) file: Arc<TextFile>,
    pub(super) span: Range<usize>,
}

impl Step {
    pub(super) fn problem(&self, message: impl Into<String>) -> Problem {
        self.file.problem(self.span.clone(), message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Start {
    At(u32),
    /// So many ticks after the line before has ended.
    After(u32),
}

#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    /// Actions, each with its ticks from the line's start. The line ends with the last.
    Act(Vec<(u32, Action)>),
    Wait {
        condition: Condition,
        within: u32,
    },
    /// Waits for a target, and then clicks on it.
    Click {
        target: usize,
        within: u32,
    },
    Expect(Condition),
    Capture(String),
}

impl Kind {
    /// What it looks for on the screen, if it looks.
    pub(super) fn condition(&self) -> Option<Condition> {
        match *self {
            Self::Wait { condition, .. } | Self::Expect(condition) => Some(condition),
            Self::Click { target, .. } => Some(Condition::Shown(target)),
            Self::Act(_) | Self::Capture(_) => None,
        }
    }
}

/// A target is given by its index in the script's list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Condition {
    Shown(usize),
    Gone(usize),
    /// So many ticks have had one picture.
    Still(u32),
}
