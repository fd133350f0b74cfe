//! `laige-scene simulate`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use laige_compare::snapshot::dump::{DumpOptions, DumpWriter};
use laige_core::io::output::write_file;
use laige_scene::{Frame, Quad, Result, Scene};

use crate::args::{SceneArgs, TableOrJson};
use crate::progress::Progress;
use crate::status::{CommandResult, Status};
use crate::terminal::{counted, plain, table};
use crate::ticks::TickArgs;

/// Print the quads that a scene declares, in draw order, with their depth keys
#[derive(Args)]
#[command(
    after_help = "Example:\n  laige-scene simulate scenes/island.json --at 0,30 --visible --format table"
)]
pub(crate) struct Simulate {
    #[command(flatten)]
    scene: SceneArgs,

    #[command(flatten)]
    ticks: TickArgs,

    /// List only the quads that overlap the view
    #[arg(long)]
    visible: bool,

    /// Add each quad's corner and edges in pixels, and its rectangle of texels
    #[arg(long)]
    screen: bool,

    /// How to print them
    #[arg(long, value_enum, ignore_case = true, default_value = "json")]
    format: TableOrJson,

    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Simulate {
    pub(crate) fn run(&self) -> CommandResult {
        let scene = self.scene.load()?;
        match &self.out {
            Some(path) => write_file(path, |out| self.write(&scene, out))?,
            None => {
                self.write(&scene, &mut BufWriter::with_capacity(1 << 16, io::stdout().lock()))?
            }
        }
        Ok(Status::Done)
    }

    fn write(&self, scene: &Scene, out: &mut dyn Write) -> Result<()> {
        let ticks = self.ticks.of(scene);
        let mut frame = if self.visible {
            scene.simulate_visible(ticks.first())?
        } else {
            scene.simulate(ticks.first())?
        };
        // A bar would garble a dump that goes to the same terminal.
        let shows_progress = self.out.is_some() || !io::stdout().is_terminal();
        let progress = Progress::new(ticks.len(), "ticks");
        let mut each_frame = |write: &mut dyn FnMut(&Frame<'_>) -> Result<()>| -> Result<()> {
            for tick in ticks.iter() {
                if shows_progress {
                    progress.advance();
                }
                frame.seek(tick)?;
                write(&frame)?;
            }
            Ok(())
        };
        match self.format {
            TableOrJson::Json => {
                let mut dump = DumpWriter::new(
                    out,
                    DumpOptions::default().visible(self.visible).screen(self.screen),
                );
                each_frame(&mut |frame| dump.write(frame))?;
                dump.finish().map(drop)
            }
            TableOrJson::Table => {
                each_frame(&mut |frame| self.write_table(frame, out))?;
                Ok(out.flush()?)
            }
        }
    }

    fn write_table(&self, frame: &Frame<'_>, out: &mut dyn Write) -> Result<()> {
        frame.check()?;
        let quads = frame.quads().filter(|quad| !self.visible || quad.is_visible());
        let (tick, camera, count) =
            (frame.tick(), frame.camera(), counted(quads.clone().count(), "quad"));
        writeln!(
            out,
            "tick {tick}: camera ({}, {}), zoom {}, {count}",
            camera.x,
            camera.y,
            frame.zoom()
        )?;
        let screen = if self.screen { "SCREEN" } else { "" };
        let header = ["KEY", "ID", "X", "Y", "HEIGHT", "SHEET", "FRAME", screen];
        table(out, header, quads.map(|quad| self.row(quad)))?;
        Ok(writeln!(out)?)
    }

    fn row(&self, quad: Quad<'_>) -> [String; 8] {
        let screen = self.screen.then(|| {
            let [o, a, b] =
                quad.screen().map(|[x, y]| format!("({}, {})", x as f64 / 256.0, y as f64 / 256.0));
            let [x, y, width, height] = quad.texels();
            format!("O {o} A {a} B {b} texels {width}×{height} at ({x}, {y})")
        });
        [
            quad.key().to_string(),
            plain(quad.id()),
            quad.position().x.to_string(),
            quad.position().y.to_string(),
            quad.height().to_string(),
            plain(quad.sheet()),
            quad.frame().to_string(),
            screen.unwrap_or_default(),
        ]
    }
}
