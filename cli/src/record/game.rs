//! A running game: its processes, and the end of what it prints.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::fault::Fault;
use super::sandbox::Sandbox;
use super::scratch;

pub(super) struct Game {
    child: Child,
    /// A shell that leads the game's process group, and kills it when its input closes. So the game
    /// ends even if this process is killed outright.
    warden: Option<Child>,
    folder: PathBuf,
    output: Receiver<Vec<u8>>,
}

impl Game {
    pub(super) fn start(mut command: Command, sandbox: &Sandbox) -> Result<Self, Fault> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let mut warden = start_warden(&mut command, sandbox.folder())?;
        let folder = sandbox.folder().to_owned();
        let started =
            scratch::with_group(&folder, warden.as_ref().map(Child::id), || command.spawn());
        let child = started.map_err(|cause| {
            scratch::with_group(&folder, None, || warden.iter_mut().for_each(|it| _ = it.wait()));
            Fault::CannotStart(command.get_program().into(), cause)
        })?;
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || sender.send(tail(reader)));
        Ok(Self { child, warden, folder, output })
    }

    /// How the program that was started has ended, if it has.
    pub(super) fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }

    pub(super) fn processes(&self) -> Vec<i32> {
        scratch::processes(&self.folder)
    }

    /// Ends all its processes, and gives the last lines that they printed.
    pub(super) fn stop(mut self) -> Vec<String> {
        const MOST_LINES: usize = 10;
        self.kill();
        let bytes = self.output.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(MOST_LINES)..].iter().map(|&line| line.into()).collect()
    }

    fn kill(&mut self) {
        // The group is forgotten before its leader is reaped, since its id may then be used again.
        let group = self.warden.as_ref().map(Child::id);
        scratch::with_group(&self.folder, None, || scratch::kill(&self.folder, group));
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.warden.take().into_iter().for_each(|mut warden| _ = warden.wait());
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.kill();
    }
}

#[cfg(unix)]
fn start_warden(game: &mut Command, folder: &Path) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    // It does what `scratch` would have. $0 is the variable that marks the game, and $1 its folder.
    const SCRIPT: &str = r#"read _
        for file in $(grep -lsxzF -e "$0=$1" /proc/[0-9]*/environ); do
            id=${file#/proc/}; kill -s KILL "${id%/*}"
        done
        rm -rf "$1"
        kill -s KILL 0"#;
    let mut warden = Command::new("/bin/sh");
    warden.args(["-c", SCRIPT, super::protocol::FOLDER]).arg(folder).process_group(0);
    let warden =
        warden.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    game.process_group(warden.id() as i32);
    Ok(Some(warden))
}

#[cfg(not(unix))]
fn start_warden(_: &mut Command, _: &Path) -> io::Result<Option<Child>> {
    Ok(None)
}

/// Reads to the end, and keeps only the last bytes.
fn tail(mut reader: PipeReader) -> Vec<u8> {
    const KEPT: usize = 2048;
    let (mut kept, mut chunk) = (VecDeque::new(), [0; 8192]);
    loop {
        match reader.read(&mut chunk) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return kept.into(),
            Ok(count) => {
                kept.extend(&chunk[..count]);
                kept.drain(..kept.len().saturating_sub(KEPT));
            }
        }
    }
}
