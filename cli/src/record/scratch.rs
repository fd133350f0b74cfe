//! The temporary folders and the processes of running games, which nothing may leave behind.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::protocol;

/// What Ctrl-C must clean up.
struct Live {
    /// Each folder, and the process group of the game that runs in it.
    folders: Vec<(PathBuf, Option<u32>)>,
    /// Whether a person is playing, and then whether Ctrl-C has been pressed.
    playing: Option<bool>,
}

fn live() -> MutexGuard<'static, Live> {
    static LIVE: Mutex<Live> = Mutex::new(Live { folders: Vec::new(), playing: None });
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What Ctrl-C means.
#[derive(PartialEq, Eq)]
pub(crate) enum Interrupt {
    EndsTheCommand,
    /// The command goes on, to save what was played.
    EndsThePlay,
}

/// Ends every game. Unless a person was playing, it also removes their folders.
pub(crate) fn interrupt() -> Interrupt {
    let mut live = live();
    live.folders.iter().for_each(|(folder, group)| kill(folder, *group));
    if live.playing == Some(false) {
        live.playing = Some(true);
        return Interrupt::EndsThePlay;
    }
    live.folders.iter().for_each(|(folder, _)| _ = std::fs::remove_dir_all(folder));
    // The lock is kept, so that no game starts, and none is blamed, while the process ends.
    std::mem::forget(live);
    Interrupt::EndsTheCommand
}

/// Marks the time in which a person plays.
pub(super) struct Playing;

impl Playing {
    pub(super) fn start() -> Self {
        live().playing = Some(false);
        Self
    }

    pub(super) fn was_interrupted(&self) -> bool {
        live().playing == Some(true)
    }
}

impl Drop for Playing {
    fn drop(&mut self) {
        live().playing = None;
    }
}

/// A temporary folder for one run of a game.
pub(super) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        let mut parent = std::path::absolute(std::env::temp_dir())?;
        // `LD_PRELOAD` is a list, and has no way to quote its separators.
        if cfg!(unix) && parent.to_string_lossy().contains([' ', ':']) {
            parent = "/tmp".into();
        }
        let mut live = live();
        let folder = tempfile::Builder::new().prefix("laige-scene-").tempdir_in(parent)?;
        live.folders.push((folder.path().into(), None));
        Ok(Self(folder))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        live().folders.retain(|(folder, _)| folder != self.path());
    }
}

/// Notes the process group of the game in `folder`, or that it has none any more. No interrupt comes
/// between that and the end of `change`.
pub(super) fn with_group<T>(folder: &Path, group: Option<u32>, change: impl FnOnce() -> T) -> T {
    let mut live = live();
    live.folders.iter_mut().filter(|(other, _)| other == folder).for_each(|entry| entry.1 = group);
    change()
}

/// The running processes that were started for `folder`. Even one that has left its group still has
/// the folder's name in its environment.
pub(super) fn processes(folder: &Path) -> Vec<i32> {
    let mark = [protocol::FOLDER.as_bytes(), b"=", folder.as_os_str().as_encoded_bytes()].concat();
    let is_marked = |id: &i32| {
        let environment = std::fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|variable| variable == mark)
    };
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(is_marked).collect()
}

/// Kills a game's process group, and any process that has left it.
#[cfg(unix)]
pub(super) fn kill(folder: &Path, group: Option<u32>) {
    use nix::sys::signal::{self, Signal::SIGKILL};
    use nix::unistd::Pid;
    /// A process takes a moment to die, and may start another meanwhile.
    const MOST_ROUNDS: u32 = 200;

    let Some(group) = group else { return };
    let mut left = processes(folder);
    let _ = signal::killpg(Pid::from_raw(group as i32), SIGKILL);
    for _ in 0..MOST_ROUNDS {
        if left.is_empty() {
            break;
        }
        left.iter().for_each(|&id| _ = signal::kill(Pid::from_raw(id), SIGKILL));
        std::thread::sleep(std::time::Duration::from_millis(5));
        left = processes(folder);
    }
}

/// Elsewhere there are no groups, and Ctrl-C reaches the game by itself.
#[cfg(not(unix))]
pub(super) fn kill(_: &Path, _: Option<u32>) {}
