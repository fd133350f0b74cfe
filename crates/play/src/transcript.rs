//! Writing down a hooked game's ticks.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use laige_core::picture::Image;
use laige_gl::Drawn;
use laige_preload::protocol::{Command, Tick};
use laige_recording::line::{Header, Line};

use crate::failure::Failure;
use crate::launch::Take;
use crate::lines;
use crate::recording::{Recording, Spool, note_unsupported};
use crate::sandbox::Scratch;
use crate::scribe::Scribe;
use crate::script::Runner;

pub(crate) struct Transcript {
    scribe: Scribe,
    summary_ticks: Option<BTreeSet<u32>>,
    /// The ticks that have ended.
    pub(crate) ticks: u32,
    /// The size of the first screen.
    pub(crate) size: Option<[u32; 2]>,
    /// When the last tick ended, and how many ticks have taken each time, in nanoseconds.
    time: u64,
    durations: BTreeMap<u64, u32>,
    uploads: u32,
    /// The version of the format that the lines need.
    version: u32,
    unsupported: Vec<(u32, String)>,
    own_pictures: Vec<(u32, Image)>,
}

impl Transcript {
    pub(crate) fn new(scratch: &Scratch, take: &Take) -> io::Result<Self> {
        let (ticks, size, time, durations, uploads, unsupported, own_pictures) = Default::default();
        Ok(Self {
            scribe: Scribe::start(Spool::new(scratch)?)?,
            summary_ticks: take.summary_ticks.clone(),
            ticks,
            size,
            time,
            durations,
            uploads,
            version: 2,
            unsupported,
            own_pictures,
        })
    }

    /// Writes a tick after what OpenGL or a page has drawn in it, and gives all its lines.
    pub(crate) fn add(
        &mut self,
        Drawn { lines: mut drawn, applied }: Drawn,
        tick: Tick,
        runner: &Runner<'_>,
    ) -> Result<Arc<Vec<Line>>, Failure> {
        // The script may name a capture after its tick has ended, so the last tick is settled only now.
        if let (Some(ticks), Some(last)) = (&self.summary_ticks, self.ticks.checked_sub(1))
            && (ticks.contains(&last) || runner.has_capture_at(last))
        {
            self.scribe.keep_screen();
        }
        let has_sdl_calls = tick.commands.iter().any(|it| !matches!(it, Command::Note(_)));
        lines::append(&mut drawn, tick.commands)?;
        drawn.retain(|line| {
            match line {
                Line::Screen(size) if self.size.is_none() => {
                    self.size = Some(*size);
                    if self.ticks == 0 && self.summary_ticks.is_some() {
                        self.scribe.summarise(*size);
                    }
                    return false;
                }
                Line::Unsupported(draw) => {
                    note_unsupported(&mut self.unsupported, self.ticks, &draw.what)
                }
                _ => {}
            }
            self.version = self.version.max(line.version());
            true
        });
        let written = Arc::new(drawn);
        self.scribe.add_tick(written.clone(), (!has_sdl_calls).then_some(applied));
        // The first tick holds all that the game does as it starts.
        if self.ticks > 0 {
            *self.durations.entry(tick.time.saturating_sub(self.time)).or_default() += 1;
        }
        self.time = tick.time;
        self.uploads += u32::from(tick.is_upload);
        self.ticks += 1;
        Ok(written)
    }

    /// Keeps the game's own picture of the tick that is about to end.
    pub(crate) fn add_own_picture(&mut self, size: [u32; 2], mut rgba: Vec<u8>) {
        rgba.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel[3] = 255);
        self.own_pictures
            .extend(Image::from_rgba(size, &rgba).map(|picture| (self.ticks, picture)));
    }

    /// The recording, if a tick has ended.
    pub(crate) fn finish(self, scratch: Scratch) -> io::Result<Option<Recording>> {
        let Some(size) = self.size.filter(|_| self.ticks > 0) else { return Ok(None) };
        let header = Header {
            version: self.version,
            size,
            tick_rate: Some(self.tick_rate()),
            captures: None,
        };
        self.scribe.keep_screen();
        let (spool, summary) = self.scribe.finish()?;
        let mut recording = Recording::new(scratch, &format!("{header}\n"), spool, self.ticks)?;
        recording.summary = summary.map(Arc::new);
        recording.is_composed_on_cpu = self.uploads > self.ticks / 2;
        (recording.unsupported, recording.own_pictures) = (self.unsupported, self.own_pictures);
        Ok(Some(recording))
    }

    /// The rate of the median tick, so that a movie has the game's pace, whatever pauses it made.
    fn tick_rate(&self) -> f64 {
        let mut counted = 0;
        let median = self.durations.iter().find(|&(_, count)| {
            counted += count;
            counted >= self.ticks / 2
        });
        let rate = median.map_or(60.0, |(&nanoseconds, _)| 1e9 / nanoseconds as f64);
        (rate.clamp(0.001, 60.0) * 1000.0).round() / 1000.0
    }
}
