//! `laige-scene render`.

use std::path::{Path, PathBuf, is_separator};

use clap::Args;
use laige_scene::{Image, Renderer};

use crate::args::{BackendArgs, SceneArgs, TickArgs};
use crate::status::{Failure, Outcome, Status};
use crate::terminal::{counted, plain, say, shown};

/// Draw a scene to a PNG, or to a folder with one PNG a tick
#[derive(Args)]
#[command(after_help = "Examples:\n  laige-scene render scenes/island.json --out island.png\n  \
                        laige-scene render scenes/island.json --at 0..120/30 --out frames/")]
pub(crate) struct Render {
    #[command(flatten)]
    scene: SceneArgs,

    /// NAME.png for one tick, or DIR/ for DIR/000030.png and so on
    #[arg(long, value_name = "PATH")]
    out: PathBuf,

    #[command(flatten)]
    ticks: TickArgs,

    #[command(flatten)]
    pub(super) backend: BackendArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Png,
    Folder,
}

impl Target {
    fn of(path: &Path) -> Outcome<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            _ if path.to_string_lossy().ends_with(is_separator) || path.is_dir() => {
                Ok(Self::Folder)
            }
            Some("png") => Ok(Self::Png),
            _ => Err(Failure::Usage(format!(
                "--out {}: name a .png file, or end a folder with /",
                shown(path)
            ))),
        }
    }
}

impl Render {
    pub(crate) fn run(&self) -> Outcome {
        let (target, backend) = (Target::of(&self.out)?, self.backend.backend()?);
        let scene = self.scene.load()?;
        let ticks = self.ticks.of(&scene);
        if target == Target::Png && ticks.len() > 1 {
            return Err(Failure::Usage(
                "a PNG holds one tick; for several, give a folder, as in --out frames/".into(),
            ));
        }
        let mut frame = scene.simulate(ticks.first())?;
        let (mut renderer, mut image) = (Renderer::new(&backend)?, Image::default());
        for tick in ticks.iter() {
            if frame.tick() != tick {
                frame.seek(tick)?;
            }
            renderer.render_into(&frame, &mut image)?;
            match target {
                Target::Png => image.save_png(&self.out)?,
                Target::Folder => image.save_png(self.out.join(format!("{tick:06}.png")))?,
            }
        }
        let what = if ticks.len() == 1 {
            format!("tick {}", ticks.first())
        } else {
            counted(ticks.len(), "tick")
        };
        let [width, height] = scene.size();
        say(format_args!(
            "{}: {what}, {width}×{height}, drawn by {}",
            shown(&self.out),
            plain(renderer)
        ))?;
        Ok(Status::Done)
    }
}
