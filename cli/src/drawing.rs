//! Drawing a scene to files: what `render` and `watch` share.

use std::path::{Path, PathBuf, is_separator};

use clap::{Args, ValueEnum};
use laige_core::io::output::write_file;
use laige_core::picture::movie::{Movie, MovieFormat};
use laige_render::overlay::{ContactSheet, Overlay};
use laige_scene::{Image, Renderer, Result, Scene};

use crate::args::BackendArgs;
use crate::paths::{check_numbered_pictures, numbered_picture};
use crate::progress::Progress;
use crate::status::{CommandResult, Failure};
use crate::terminal::{self, counted, plain, shown};
use crate::ticks::{TickArgs, Ticks};

/// A frame of an APNG that lasts this long is played at its own speed.
const SHORTEST_SECONDS: f64 = 0.011;

#[derive(Clone, Copy, ValueEnum)]
enum OverlayName {
    /// Colour by depth key, from back to front
    Keys,
    /// Colour by the layer in front
    Layers,
    /// Colour by the number of quads on each pixel
    Overdraw,
    /// Outline each quad, and name the sprites
    Outlines,
}

#[derive(Args)]
pub(crate) struct DrawingArgs {
    #[command(flatten)]
    ticks: TickArgs,

    /// Draw a debugging view, with a legend below it
    #[arg(long, value_enum, ignore_case = true)]
    overlay: Option<OverlayName>,

    /// Put the ticks of --at on one PNG, each over its number
    #[arg(long, requires = "at")]
    grid: bool,

    #[command(flatten)]
    pub(crate) backend: BackendArgs,
}

/// What `--out` names.
pub(crate) struct Target {
    path: PathBuf,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Png,
    Folder,
    Movie(MovieFormat),
}

impl Target {
    pub(crate) fn new(path: &Path) -> CommandResult<Self> {
        let kind = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if path.to_string_lossy().ends_with(is_separator) || path.is_dir() => Kind::Folder,
            Some("png") => Kind::Png,
            Some("gif") => Kind::Movie(MovieFormat::Gif),
            Some("apng") => Kind::Movie(MovieFormat::Apng),
            // A device or a pipe, such as /dev/stdout.
            None | Some("") if path.exists() && !path.is_file() => Kind::Png,
            _ => {
                let message = format!(
                    "--out {}: name a .png, .gif or .apng file, or end a folder with /",
                    shown(path)
                );
                return Err(Failure::Usage(message));
            }
        };
        Ok(Self { path: path.into(), kind })
    }
}

impl DrawingArgs {
    /// Draws, and gives a summary.
    pub(crate) fn draw(
        &self,
        scene: &Scene,
        renderer: &mut Renderer,
        target: &Target,
    ) -> CommandResult<String> {
        let Target { path, kind } = target;
        let ticks =
            if let Kind::Movie(_) = kind { self.ticks.run_of(scene) } else { self.ticks.of(scene) };
        match *kind {
            Kind::Png if self.grid => {
                let Some(count) =
                    u32::try_from(ticks.len()).ok().filter(|&it| it <= ContactSheet::MAX_PICTURES)
                else {
                    let limit = ContactSheet::MAX_PICTURES;
                    return Err(Failure::Usage(format!(
                        "--grid takes at most {limit} ticks; give a step, as in --at 0..600/20"
                    )));
                };
                let mut sheet = ContactSheet::new(count, scene.size());
                self.each_picture(scene, renderer, &ticks, |picture, (tick, _)| {
                    sheet.add(tick, picture)
                })?;
                sheet.finish()?.save_png(path)?;
            }
            _ if self.grid => {
                return Err(Failure::Usage(
                    "--grid draws one picture, so --out names a .png".into(),
                ));
            }
            Kind::Png if ticks.len() > 1 => {
                let message =
                    "a PNG holds one tick; for several, give --grid, a folder/, a .gif or an .apng";
                return Err(Failure::Usage(message.into()));
            }
            Kind::Png => {
                self.each_picture(scene, renderer, &ticks, |picture, _| picture.save_png(path))?
            }
            Kind::Folder => {
                check_numbered_pictures(path, &ticks)?;
                self.each_picture(scene, renderer, &ticks, |picture, (tick, _)| {
                    picture.save_png(numbered_picture(path, tick))
                })?
            }
            Kind::Movie(format) => {
                let frames = ticks
                    .len()
                    .try_into()
                    .map_err(|_| Failure::Usage("that is too many ticks for one file".into()))?;
                let (mut is_exact, mut plays_slowly) = (true, false);
                write_file(path, |out| {
                    let is_opaque = scene.source().run().view.background.0[3] == 255;
                    let mut movie = Movie::start(out, format, scene.tick_rate(), is_opaque, frames);
                    self.each_picture(scene, renderer, &ticks, |picture, (_, duration)| {
                        movie.write(picture, duration)
                    })?;
                    (is_exact, plays_slowly) = (movie.is_exact(), movie.plays_slowly());
                    movie.finish()
                })?;
                if plays_slowly {
                    let step = (SHORTEST_SECONDS * scene.tick_rate()).ceil();
                    terminal::warning(format_args!(
                        "browsers play a frame of 10 ms or less as 100 ms, so this APNG will be slow in them; \
                         to keep its speed, leave ticks out, as with --at {}..{}/{step}",
                        ticks.first(),
                        ticks.iter().last().unwrap_or_default(),
                    ));
                }
                if !is_exact {
                    terminal::warning(
                        "some colours, or some translucency, did not fit in a GIF and were rounded; an .apng is exact",
                    );
                }
            }
        }
        let what = if ticks.len() == 1 {
            format!("tick {}", ticks.first())
        } else {
            counted(ticks.len(), "tick")
        };
        let [width, height] = scene.size();
        Ok(format!("{}: {what}, {width}×{height}, drawn by {}", shown(path), plain(renderer)))
    }

    /// Gives `keep` each picture, with its tick and its duration in a movie.
    fn each_picture(
        &self,
        scene: &Scene,
        renderer: &mut Renderer,
        ticks: &Ticks,
        mut keep: impl FnMut(&Image, (u32, u32)) -> Result<()>,
    ) -> Result<()> {
        let overlay = self.overlay.map(|name| match name {
            OverlayName::Keys => Overlay::Keys,
            OverlayName::Layers => Overlay::Layers,
            OverlayName::Overdraw => Overlay::Overdraw,
            OverlayName::Outlines => Overlay::Outlines,
        });
        let (mut frame, mut picture) = (scene.simulate_visible(ticks.first())?, Image::default());
        let progress = Progress::new(ticks.len(), "ticks");
        for moment @ (tick, _) in ticks.with_durations() {
            if frame.tick() != tick {
                frame.seek(tick)?;
            }
            renderer.render_into(&frame, &mut picture)?;
            terminal::warnings(renderer.warnings());
            match overlay {
                Some(overlay) => keep(&overlay.draw(&frame, &picture)?, moment)?,
                None => keep(&picture, moment)?,
            }
            progress.advance();
        }
        Ok(())
    }
}
