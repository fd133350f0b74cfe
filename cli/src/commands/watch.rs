//! `laige-scene watch`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use clap::Args;
use laige_core::io::output::Output;
use laige_scene::Renderer;

use crate::args::SceneArgs;
use crate::drawing::{DrawingArgs, Target};
use crate::status::CommandResult;
use crate::terminal::{self, counted, say};

/// The files are looked at by name this often. Unlike the systems' notifications, that sees a save
/// through a rename, a folder that does not exist yet, a link, and a network drive.
const INTERVAL: Duration = Duration::from_millis(100);

/// Draw a scene again whenever it, a map or an image of theirs is saved
///
/// A mistake is shown, and watching goes on. Ctrl-C stops it.
#[derive(Args)]
#[command(
    after_help = "Example:\n  laige-scene watch scenes/island.json --out preview.png --ticks 30"
)]
pub(crate) struct Watch {
    #[command(flatten)]
    scene: SceneArgs,

    /// Where to draw, as for render [default: NAME.preview.png]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,

    #[command(flatten)]
    pub(super) drawing: DrawingArgs,
}

impl Watch {
    pub(crate) fn run(&self) -> CommandResult {
        let name = Path::new(self.scene.path.file_name().unwrap_or_default());
        let preview = name.with_extension("preview.png");
        if self.out.is_none() {
            Output::picture(&preview).check()?;
        }
        let output = self.out.as_ref().unwrap_or(&preview);
        let target = Target::new(output)?;
        let mut renderer = Renderer::new(&self.drawing.backend.backend()?)?;
        let mut watched = Vec::new();
        loop {
            // The files are looked at before they are read, so that no save can slip in unseen.
            let seen = stamps(&watched, output);
            let (scene, files) = self.scene.load_noting();
            if files != watched {
                watched = files;
                continue;
            }
            let drawn = scene.map_err(Into::into).and_then(|scene| {
                scene.warnings().iter().for_each(terminal::warning);
                self.drawing.draw(&scene, &mut renderer, &target)
            });
            let summary = drawn.unwrap_or_else(|failure| {
                failure.report();
                "nothing drawn".into()
            });
            say(format_args!("{summary}; watching {}", counted(watched.len(), "file")))?;
            wait_for_a_save(&watched, output, &seen);
        }
    }
}

/// What tells one version of a file or a folder from another.
#[derive(PartialEq)]
enum Stamp {
    Missing,
    File {
        length: u64,
        times: [Option<SystemTime>; 2],
    },
    /// A folder's own times would change each time that the picture is drawn into it.
    Folder(BTreeSet<OsString>),
}

/// The picture that is drawn to `output` is left out of any folder.
fn stamps(files: &[PathBuf], output: &Path) -> Vec<Stamp> {
    let stamp = |path: &PathBuf| match path.metadata() {
        Err(_) => Stamp::Missing,
        Ok(found) if found.is_dir() => {
            let entries = path.read_dir().into_iter().flatten().flatten();
            let names = entries.map(|entry| entry.file_name());
            Stamp::Folder(names.filter(|name| Some(&**name) != output.file_name()).collect())
        }
        Ok(found) => Stamp::File {
            length: found.len(),
            times: [found.modified().ok(), found.created().ok()],
        },
    };
    files.iter().map(stamp).collect()
}

/// Returns once the files have changed and then kept still, since a save may take several writes.
fn wait_for_a_save(files: &[PathBuf], output: &Path, seen: &[Stamp]) {
    let mut last = stamps(files, output);
    loop {
        sleep(INTERVAL);
        let now = stamps(files, output);
        if now == last && now != seen {
            return;
        }
        last = now;
    }
}
