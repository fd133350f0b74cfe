//! Writing down a hooked game's ticks.

use std::collections::BTreeMap;
use std::io;

use laige_core::picture::Image;
use laige_preload::protocol::Tick;
use laige_recording::Writer;
use laige_recording::line::{Header, Line};

use crate::failure::Failure;
use crate::lines;
use crate::recording::{Recording, Spool, note_unsupported};
use crate::sandbox::Scratch;

pub(crate) struct Transcript {
    spool: Spool,
    writer: Writer,
    /// The ticks that have ended.
    pub(crate) ticks: u32,
    /// The size of the first screen.
    pub(crate) size: Option<[u32; 2]>,
    /// When the last tick ended, and how many ticks have taken each time, in nanoseconds.
    time: u64,
    durations: BTreeMap<u64, u32>,
    uploads: u32,
    unsupported: Vec<(u32, String)>,
    own_pictures: Vec<(u32, Image)>,
}

impl Transcript {
    pub(crate) fn new(scratch: &Scratch) -> io::Result<Self> {
        let (ticks, size, time, durations, uploads, unsupported, own_pictures) = Default::default();
        let (spool, writer) = (Spool::new(scratch)?, Writer::new());
        Ok(Self { spool, writer, ticks, size, time, durations, uploads, unsupported, own_pictures })
    }

    /// Writes a tick after the lines that OpenGL has `drawn` in it, and gives all its lines.
    pub(crate) fn add(&mut self, drawn: Vec<Line>, tick: Tick) -> Result<Vec<Line>, Failure> {
        let mut written = Vec::with_capacity(tick.commands.len());
        for line in drawn.into_iter().map(Ok).chain(tick.commands.into_iter().map(lines::line)) {
            let line = line?;
            match &line {
                Line::Screen(size) if self.size.is_none() => {
                    self.size = Some(*size);
                    continue;
                }
                Line::Unsupported(draw) => {
                    note_unsupported(&mut self.unsupported, self.ticks, &draw.what)
                }
                _ => {}
            }
            self.writer.write(&line, self.spool.text())?;
            written.push(line);
        }
        self.writer.write(&Line::Present, self.spool.text())?;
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
        let header = Header { version: 2, size, tick_rate: Some(self.tick_rate()), captures: None };
        let mut recording =
            Recording::new(scratch, &format!("{header}\n"), self.spool, self.ticks)?;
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
