//! Running `git` so that it changes nothing, whatever the environment and the configuration say.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fmt, io};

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

/// The first five count from the caller's folder, and git runs in another. The rest change what a
/// path means.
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

/// No file monitor starts, and fetching a partial clone's missing file starts no upkeep. On Windows,
/// a path may have over 260 characters.
const CONFIGURATION: [&str; 4] =
    ["core.fsmonitor=", "gc.auto=0", "maintenance.auto=false", "core.longpaths=true"];

/// Where git runs.
#[derive(Clone, Debug)]
pub(super) struct Git {
    pub(super) folder: PathBuf,
    /// The git folder, where `GIT_DIR` names one. `folder` is then the root of its working tree.
    pub(super) named_dir: Option<PathBuf>,
}

impl Git {
    pub(super) fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.into(), named_dir: None }
    }

    pub(super) fn command<const N: usize>(&self, arguments: [&str; N]) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder).stdin(Stdio::null());
        for name in IGNORED_VARIABLES {
            command.env_remove(name);
        }
        if let Some(dir) = &self.named_dir {
            command.env("GIT_DIR", dir).env("GIT_WORK_TREE", &self.folder);
        }
        for setting in CONFIGURATION {
            command.args(["-c", setting]);
        }
        command.arg("-c").arg(no_hooks());
        // Without the first, some commands that only read would refresh the index.
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0");
        command.env("GIT_LITERAL_PATHSPECS", "1").args(arguments);
        command
    }
}

/// Points the hooks below this program's own file, where no folder can exist or be made. `/dev/null`
/// would not do: on Windows it is a relative path to Git LFS, which would install its hooks there.
fn no_hooks() -> OsString {
    let mut setting = OsString::from("core.hooksPath=");
    setting.push(env::current_exe().unwrap_or_else(|_| "/dev/null".into()).join("hooks"));
    setting
}

/// What a command prints, if it succeeds.
pub(super) fn output(command: &mut Command) -> Result<Vec<u8>, GitError> {
    printed(command.output()?)
}

/// The same, with this on its standard input.
pub(super) fn output_for(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, GitError> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = command.spawn()?;
    let pipe = process.stdin.take();
    // Write from another thread, since git may answer before it has read everything.
    std::thread::scope(|scope| {
        scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input)));
        printed(process.wait_with_output()?)
    })
}

fn printed(output: Output) -> Result<Vec<u8>, GitError> {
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

/// The items of a list that git ends each with a zero byte.
pub(super) fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == 0).filter(|item| !item.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_of_hooks_is_absolute_and_cannot_be_made() {
        let setting = no_hooks().into_string().unwrap();
        let folder = Path::new(setting.strip_prefix("core.hooksPath=").unwrap());
        assert!(folder.is_absolute() && std::fs::create_dir_all(folder).is_err());
    }
}
