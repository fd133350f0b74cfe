//! `laige-scene record`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use laige_core::io::output::{Output, note_input};
use laige_scene::ErrorKind;

use crate::paths::{check_numbered_pictures, numbered_picture};
use crate::record::{Compression, Fault, Launch, Recording, TIMEOUT_SECONDS, Take};
use crate::status::{CommandResult, Failure, Status};
use crate::terminal::{self, counted, plain, say, shown};
use crate::ticks::{Ticks, parse_tick};

/// Record what an unchanged SDL game draws, or what its player does
///
/// The game gets a fresh home, fixed seeds, and a clock that moves by one tick at each present.
#[derive(Args)]
#[command(after_help = "Examples:\n  laige-scene record --play --input river.input -- ./game\n  \
                        laige-scene record --out river.jsonl.zst --ticks 600 --input river.input -- ./game")]
pub(crate) struct Record {
    /// The recording: NAME.jsonl, NAME.jsonl.gz or NAME.jsonl.zst
    #[arg(long, value_name = "FILE", required_unless_present = "play")]
    out: Option<PathBuf>,

    /// End the game after this tick; the first is 0
    #[arg(long, value_name = "N", value_parser = parse_tick, allow_negative_numbers = true, required_unless_present = "play")]
    ticks: Option<u32>,

    /// The keys and the mouse, one event a line
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Give the game a copy of this folder as its home [default: an empty one]
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,

    /// Also save SDL's own pictures in this folder
    #[arg(long, value_name = "DIR", requires = "at")]
    own_pixels: Option<PathBuf>,

    /// The ticks of those pictures, such as 0,30,60..90,100..200/10
    #[arg(long, value_name = "TICKS", requires = "own_pixels")]
    at: Option<Ticks>,

    /// Take a game that ends no tick for this long to hang
    #[arg(long, value_name = "SECONDS", default_value_t = TIMEOUT_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,

    /// Open the game's window, and write what you do to the input file
    #[arg(long, requires = "input", conflicts_with_all = ["out", "ticks", "own_pixels", "at", "timeout"])]
    play: bool,

    /// The game and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Record {
    pub(crate) fn run(&self) -> CommandResult {
        let launch = Launch {
            command: self.command.clone(),
            folder: None,
            home: self.home.clone(),
            is_hooked: true,
        };
        match (&self.out, self.ticks, &self.input) {
            (Some(out), Some(last_tick), _) => self.record(&launch, out, last_tick),
            (_, _, Some(input)) => play(&launch, input),
            _ => unreachable!("clap asks for --out and --ticks, or for --play and --input"),
        }
    }

    fn record(&self, launch: &Launch, out: &Path, last_tick: u32) -> CommandResult {
        let Some(compression) = Compression::of(out) else {
            let message = "a recording's name ends in .jsonl, .jsonl.gz or .jsonl.zst";
            return Err(Failure::Usage(format!("--out {}: {message}", shown(out))));
        };
        launch.note_inputs();
        self.input.iter().for_each(|input| note_input(input));
        Output::named(out).check()?;
        let own_ticks = || self.at.iter().flat_map(Ticks::iter);
        if let Some(late) = own_ticks().find(|&tick| tick > last_tick) {
            return Err(Failure::Usage(format!(
                "--at {late}: the game ends after tick {last_tick}"
            )));
        }
        if let (Some(folder), Some(ticks)) = (&self.own_pixels, &self.at) {
            check_numbered_pictures(folder, ticks)?;
        }
        let take = Take {
            last_tick,
            input: self.input.clone(),
            own_ticks: own_ticks().collect(),
            timeout: Duration::from_secs(self.timeout.into()),
        };
        let recording = match launch.record(&take) {
            Ok(recording) => recording,
            Err(fault) => return report(fault),
        };
        recording.save(out, compression)?;
        self.save_own_pictures(&recording, &take)?;

        for (tick, what) in &recording.unsupported {
            terminal::warning(format_args!(
                "at tick {tick}, the game drew what a recording cannot say: {}; it loads only with \
                 --allow-unsupported",
                plain(what)
            ));
        }
        recording.caveat().into_iter().for_each(terminal::warning);
        // The recording itself may be going to standard output.
        if out.is_file() {
            say(format_args!("wrote {}: ticks 0 to {last_tick}", shown(out)))?;
        }
        Ok(Status::Done)
    }

    fn save_own_pictures(&self, recording: &Recording, take: &Take) -> CommandResult<()> {
        let Some(folder) = &self.own_pixels else { return Ok(()) };
        for &tick in &take.own_ticks {
            match recording.own_picture(tick) {
                Some(picture) => picture.save_png(numbered_picture(folder, tick))?,
                None => terminal::warning(format_args!("SDL had no picture at tick {tick}")),
            }
        }
        Ok(())
    }
}

fn play(launch: &Launch, input: &Path) -> CommandResult {
    if input.is_dir() {
        return Err(Failure::Usage(format!("--input {}: this is a folder", shown(input))));
    }
    // The player must not play for nothing, so this is checked before the game starts.
    launch.note_inputs();
    Output::named(input).check()?;
    let played = match launch.play() {
        Ok(played) => played,
        Err(fault) => return report(fault),
    };
    // Input that ends in a crash is worth keeping, since it brings the crash back.
    laige_core::io::output::write_file(input, |out| Ok(out.write_all(&played.input)?))?;
    let events = played.input.iter().filter(|&&byte| byte == b'\n').count();
    say(format_args!("wrote {}: {}", shown(input), counted(events, "event")))?;
    played.fault.map_or(Ok(Status::Done), report)
}

fn report(fault: Fault) -> CommandResult {
    if let Fault::Library(error) = fault {
        return Err(error.into());
    }
    let output: String =
        fault.output().iter().map(|line| format!("\n  | {}", plain(line))).collect();
    terminal::error(format_args!("{}{output}", plain(&fault)));
    Ok(if fault.kind() == ErrorKind::Input { Status::BadInput } else { Status::MachineFailed })
}
