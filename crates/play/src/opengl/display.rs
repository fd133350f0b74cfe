//! A private X server, for a game that opens its window itself.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use laige_core::error::Error;
use laige_preload::protocol::FOLDER;

use crate::failure::Failure;
use crate::output::Output;

/// One screen of a fixed size, no key that repeats, no screen saver, and no socket but an abstract
/// one, which leaves no file behind. The server prints its number once it is ready.
const OPTIONS: &str = "-screen 0 1920x1080x24 -dpi 96 -r -s 0 -noreset -nolisten tcp -nolisten unix \
    -displayfd 1";
/// A server fails to start if its number is taken.
const MAX_TRIES: u32 = 3;

pub(crate) struct Display {
    server: Child,
    pub(crate) number: u16,
    /// The file with the secret that a client needs.
    pub(crate) authority: PathBuf,
}

impl Display {
    pub(crate) fn start(scratch: &Path) -> Result<Self, Failure> {
        let random = || RandomState::new().hash_one(0);
        let authority = scratch.join("xauthority");
        let secret = [random(), random()].map(u64::to_le_bytes);
        // It is for any host and any display. Each field follows its length.
        let entry: [&[u8]; 2] =
            [b"\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10", secret.as_flattened()];
        std::fs::write(&authority, entry.concat())?;
        let mut output = Vec::new();
        for _ in 0..MAX_TRIES {
            // It is far from a desktop's, and always has five digits.
            let number = 10_000 + (random() % 40_000) as u16;
            let (reader, writer) = io::pipe()?;
            let mut command = Command::new("Xvfb");
            command.arg(format!(":{number}")).args(OPTIONS.split(' ')).arg("-auth").arg(&authority);
            // By this variable it is ended with the game, even if the command is killed.
            command.env(FOLDER, scratch).env("MESA_SHADER_CACHE_DISABLE", "true");
            let started =
                command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(writer).spawn();
            drop(command);
            let server = started.map_err(|cause| {
                Error::machine(format!(
                    "the game needs a display, and Xvfb cannot be started ({cause}); install it: \
                     the package is xvfb on Debian and Ubuntu, and xorg-x11-server-Xvfb on Fedora"
                ))
            })?;
            let printed = Output::follow(reader, &[(scratch, "<scratch>")]);
            let mut display = Self { server, number, authority: authority.clone() };
            let ready =
                display.server.stdout.as_mut().and_then(|out| BufReader::new(out).lines().next());
            if ready.is_some() {
                return Ok(display);
            }
            drop(display);
            output = printed.last_lines();
        }
        Err(Failure::with_output("the game needs a display, and Xvfb failed".into(), &output))
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
