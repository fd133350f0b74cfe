//! The thread that writes a game's ticks down and summarises them, while the game draws its next.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use laige_recording::Writer;
use laige_recording::line::Line;
use laige_recording::summary::{Applied, Summariser, Summary};

use crate::recording::Spool;

/// How many ticks may wait. It bounds the memory that they hold.
const MAX_QUEUED: usize = 2;

/// The text of all the ticks, and their summary if one could be made.
type Written = (Spool, Option<Summary>);

/// A tick's lines, and what came of them if that is known.
type Tick = (Arc<Vec<Line>>, Option<Arc<Applied>>);

enum Task {
    Summarise(Box<Summariser>),
    Tick(Tick),
    KeepScreen,
}

/// If it cannot write it stops, and [`finish`](Self::finish) gives the error.
pub(crate) struct Scribe {
    tasks: SyncSender<Task>,
    thread: JoinHandle<io::Result<Written>>,
    /// The latest ticks, so that they are freed on the thread that made them. Freeing them on the other
    /// has both fight over the counts of all that the draws share.
    held: VecDeque<Tick>,
}

impl Scribe {
    pub(crate) fn start(spool: Spool) -> io::Result<Self> {
        let (tasks, queue) = mpsc::sync_channel(MAX_QUEUED);
        let thread = thread::Builder::new().spawn(|| work(spool, queue))?;
        Ok(Self { tasks, thread, held: VecDeque::new() })
    }

    /// Has the ticks summarised. It is called before the first, with the header's size.
    pub(crate) fn summarise(&self, size: [u32; 2]) {
        if let Some(summariser) = Summariser::new(size) {
            let _ = self.tasks.send(Task::Summarise(Box::new(summariser)));
        }
    }

    /// Adds the lines of one tick, up to its `present`.
    pub(crate) fn add_tick(&mut self, lines: Arc<Vec<Line>>, applied: Option<Applied>) {
        // The thread keeps a tick's screen until it has written the next.
        while self.held.get(1).is_some_and(|(next, _)| Arc::strong_count(next) == 1) {
            self.held.pop_front();
        }
        let tick = (lines, applied.map(Arc::new));
        self.held.push_back(tick.clone());
        let _ = self.tasks.send(Task::Tick(tick));
    }

    /// Keeps the last tick's screen in the summary.
    pub(crate) fn keep_screen(&self) {
        let _ = self.tasks.send(Task::KeepScreen);
    }

    pub(crate) fn finish(self) -> io::Result<Written> {
        drop(self.tasks);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn work(mut spool: Spool, queue: Receiver<Task>) -> io::Result<Written> {
    let (mut writer, mut summariser) = (Writer::new(), None);
    for task in queue {
        match task {
            Task::Summarise(new) => summariser = Some(*new),
            Task::Tick((lines, applied)) => {
                for line in lines.iter().chain([&Line::Present]) {
                    spool.text().write_all(writer.text(line).as_bytes())?;
                }
                summariser = summariser.and_then(|it| it.add_tick(&lines, applied.as_deref()));
            }
            Task::KeepScreen => summariser.iter_mut().for_each(Summariser::keep_screen),
        }
    }
    Ok((spool, summariser.map(Summariser::finish)))
}
