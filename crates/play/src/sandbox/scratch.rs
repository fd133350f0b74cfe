//! The temporary folder of one run, and the processes that run in it. Nothing may leave either behind.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Child;

use laige_preload::protocol::{FILES, FOLDER};

const PREFIX: &str = "laige-scene-play-";

#[derive(Debug)]
pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    /// A shell that cleans up when its input closes, as it also does if this process is killed.
    warden: Option<Child>,
    /// While it is held, no other run takes the folder for one that was left behind.
    _lock: File,
}

impl Scratch {
    pub(crate) fn new() -> io::Result<Self> {
        let parent = parent()?;
        sweep(&parent);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
        let warden = start_warden(folder.path())?;
        let lock = File::create(folder.path().join("lock"))?;
        lock.lock()?;
        fs::create_dir(folder.path().join(FILES))?;
        Ok(Self { folder, warden, _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Tells the warden which process group to kill, or that there is none any more.
    pub(crate) fn guard_group(&self, group: Option<u32>) {
        if let Some(mut input) = self.warden.as_ref().and_then(|warden| warden.stdin.as_ref()) {
            let _ = writeln!(input, "{}", group.map(|id| id.to_string()).unwrap_or_default());
        }
    }

    /// The running processes of its game. Even one that has left its group still has the folder's name
    /// in its environment.
    pub(crate) fn processes(&self) -> Vec<u32> {
        let mark = [FOLDER.as_bytes(), b"=", self.path().as_os_str().as_encoded_bytes()].concat();
        let is_marked = |id: &u32| {
            let environment = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
            environment.split(|&byte| byte == 0).any(|variable| variable == mark)
        };
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        ids.filter(is_marked).collect()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes its input.
        let _ = self.warden.as_mut().map(Child::wait);
    }
}

/// The temporary folder, or if a library cannot be preloaded from there, another.
fn parent() -> io::Result<PathBuf> {
    let usual = std::env::temp_dir();
    #[cfg(target_os = "linux")]
    {
        use nix::sys::statvfs::{FsFlags, statvfs};
        // `LD_PRELOAD` is a list, and has no way to quote its separators.
        let suits = |folder: &PathBuf| {
            !folder.to_string_lossy().contains([' ', ':'])
                && statvfs(folder).is_ok_and(|it| !it.flags().contains(FsFlags::ST_NOEXEC))
        };
        let others = ["/tmp", "/var/tmp", "/dev/shm"].map(PathBuf::from);
        let found = [usual.canonicalize()?].into_iter().chain(others).find(suits);
        found.ok_or(io::Error::other("each one is mounted noexec; set TMPDIR"))?.canonicalize()
    }
    #[cfg(not(target_os = "linux"))]
    std::path::absolute(usual)
}

/// Removes the folders of runs that were killed together with their wardens.
fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let folder = entry.path();
        // A run takes its lock before it makes `FILES`.
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && folder.join(FILES).is_dir()
            && folder.join("lock").is_file()
            && File::open(folder.join("lock")).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

#[cfg(unix)]
fn start_warden(folder: &Path) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};
    // $0 is the variable that marks the game's processes, and $1 the folder.
    const SCRIPT: &str = r#"trap '' HUP INT TERM
        group=
        while read -r line; do group=$line; done
        if [ -n "$group" ]; then
            kill -s KILL -- "-$group"
            for file in $(grep -lsxzF -e "$0=$1" /proc/[0-9]*/environ); do
                id=${file#/proc/}; kill -s KILL "${id%/*}"
            done
        fi
        rm -rf "$1" || { chmod -R u+rwx "$1"; rm -rf "$1"; }"#;
    let mut warden = Command::new("/bin/sh");
    warden.args(["-c", SCRIPT, FOLDER]).arg(folder).process_group(0);
    warden.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Some)
}

#[cfg(not(unix))]
fn start_warden(_: &Path) -> io::Result<Option<Child>> {
    Ok(None)
}
