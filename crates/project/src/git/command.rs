//! Running `git` so that it changes nothing, whatever the environment and the configuration say.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fmt, io};

/// Why git gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum GitError {
    NotInstalled,
    NoRepository,
    /// It ran and failed, in these words.
    Failed(String),
}

impl fmt::Display for GitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotInstalled => {
                f.write_str("the git program is not installed, or not on the PATH")
            }
            Self::NoRepository => f.write_str("this is not in a git repository"),
            Self::Failed(words) => write!(f, "git failed: {words}"),
        }
    }
}

impl From<io::Error> for GitError {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::NotInstalled,
            _ => Self::Failed(cause.to_string()),
        }
    }
}

/// Git sets the first of these for its hooks, where they would point a command that runs in another
/// folder at the wrong files. The rest change what a path means.
const IGNORED_VARIABLES: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// No hook or file monitor starts, and fetching a partial clone's missing file starts no upkeep. On
/// Windows, a path may have over 260 characters.
const CONFIGURATION: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=",
    "gc.auto=0",
    "maintenance.auto=false",
    "core.longpaths=true",
];

/// `git`, to be run in `folder`.
pub(super) fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).stdin(Stdio::null());
    for name in IGNORED_VARIABLES {
        command.env_remove(name);
    }
    for setting in CONFIGURATION {
        command.args(["-c", setting]);
    }
    // Without the first, some commands that only read would refresh the index.
    command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0");
    command.env("GIT_LITERAL_PATHSPECS", "1");
    command
}

/// What a command prints, if it succeeds.
pub(super) fn output(command: &mut Command) -> Result<Vec<u8>, GitError> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let words = String::from_utf8_lossy(&output.stderr);
    Err(GitError::Failed(words.split_whitespace().collect::<Vec<_>>().join(" ")))
}

/// A path as git prints or stores it. On Unix it need not be UTF-8.
pub(super) fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    let name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes);
    #[cfg(not(unix))]
    let name = String::from_utf8_lossy(bytes).into_owned();
    name.into()
}
