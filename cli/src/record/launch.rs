//! What is asked for: the game to start, and what to record of it.

use std::ffi::OsString;
use std::path::PathBuf;

use laige_core::io::output::note_input;
use walkdir::WalkDir;

use super::program;
use std::time::Duration;

/// A game, and how it is started.
pub(crate) struct Launch {
    /// The program and its arguments.
    pub(crate) command: Vec<OsString>,
    /// Its working folder, if that is not ours. A program's path counts from there.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) home: Option<PathBuf>,
    /// Whether it is recorded through SDL. If not, it writes its own recording.
    pub(crate) is_hooked: bool,
}

/// What to record of a game.
pub(crate) struct Take {
    pub(crate) last_tick: u32,
    pub(crate) input: Option<PathBuf>,
    /// The ticks at which SDL's own picture is kept.
    pub(crate) own_ticks: Vec<u32>,
    pub(crate) timeout: Duration,
}

impl Launch {
    /// Counts the game's program and its home among the inputs of the run, which no output replaces.
    pub(crate) fn note_inputs(&self) {
        let name = self.command.first();
        if let Some(Ok(file)) = name.map(|name| program::find(name, self.folder.as_deref())) {
            note_input(&file);
        }
        if let Some(home) = &self.home {
            for entry in WalkDir::new(home).follow_links(true).into_iter().flatten() {
                note_input(entry.path());
            }
        }
    }
}
