//! Passing the lines that a player reads on to another thread.

use std::sync::mpsc::{self, SyncSender};

use crate::line::Line;

/// The most lines that go at once, and the most such batches that wait. They bound the memory held.
const MAX_BATCH_LINES: usize = 1 << 10;
const MAX_QUEUED: usize = 4;

/// The lines end when it is dropped.
pub(crate) struct Listener {
    batch: Vec<Line>,
    sender: SyncSender<Vec<Line>>,
}

impl Listener {
    /// Gives it with the lines that it will hear.
    pub(crate) fn new() -> (Self, impl Iterator<Item = Line> + Send) {
        let (sender, batches) = mpsc::sync_channel(MAX_QUEUED);
        (Self { batch: Vec::new(), sender }, batches.into_iter().flatten())
    }

    pub(crate) fn hear(&mut self, line: Line) {
        // Texels may take megabytes, so a batch has at most one line of them.
        let ends_batch = matches!(line, Line::Present | Line::Texture { .. } | Line::Update { .. });
        self.batch.push(line);
        if ends_batch || self.batch.len() == MAX_BATCH_LINES {
            self.send();
        }
    }

    /// If the other thread has stopped, it has its own error to give.
    fn send(&mut self) {
        let next = Vec::with_capacity(self.batch.len());
        let _ = self.sender.send(std::mem::replace(&mut self.batch, next));
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.send();
    }
}
