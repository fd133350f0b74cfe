//! Waiting for the game's other threads, so that what they load arrives on the same tick in each run.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::sandbox::guard::unsandboxed;
use crate::session::{self, ThreadId, inside, locked};

/// A thread that works for this long without a rest is taken to spin, and is not waited for again.
const MAX_WORK: Duration = Duration::from_secs(15);

static SPINNING: Mutex<BTreeSet<ThreadId>> = Mutex::new(BTreeSet::new());

/// What the kernel says of a thread.
#[derive(PartialEq)]
struct Thread {
    id: ThreadId,
    is_working: bool,
    /// How often it has left a processor.
    switches: u64,
}

/// How many reasons the game's thread has to keep everyone waiting, and when it last had one.
static HOLDS: Mutex<(u32, Option<Instant>)> = Mutex::new((0, None));

/// Does the recorder's own waiting, during which the game's thread does not count as blocked.
pub(crate) fn holding<T>(work: impl FnOnce() -> T) -> T {
    locked(&HOLDS, |(count, _)| *count += 1);
    let result = work();
    locked(&HOLDS, |holds| *holds = (holds.0 - 1, Some(Instant::now())));
    result
}

/// For how long the game has neither moved the clock nor waited for the recorder.
pub(crate) fn standstill() -> Duration {
    locked(&HOLDS, |holds| match holds {
        (0, since) => since.get_or_insert_with(Instant::now).elapsed(),
        _ => Duration::ZERO,
    })
}

/// Returns once every other thread is blocked or asleep.
pub(crate) fn settle() {
    if session::is_played() {
        return;
    }
    holding(|| {
        locked(&SPINNING, |spinning| {
            let start = Instant::now();
            // One look is not enough: a thread may wake one that was already seen, and then block.
            let mut earlier = Vec::new();
            loop {
                let threads = others(spinning);
                let mut working = threads.iter().filter(|thread| thread.is_working).peekable();
                if working.peek().is_none() {
                    if threads == earlier {
                        return;
                    }
                } else if start.elapsed() > MAX_WORK {
                    return spinning.extend(working.map(|thread| thread.id));
                } else {
                    thread::sleep((start.elapsed() / 4).min(Duration::from_millis(2)));
                }
                earlier = threads;
            }
        });
    });
}

pub(crate) fn are_others_working() -> bool {
    locked(&SPINNING, |spinning| others(spinning).iter().any(|thread| thread.is_working))
}

/// Whether the game's thread is in one long wait, and has not just met a lock.
pub(crate) fn is_game_blocked() -> bool {
    let look = || Thread::read(session::game_thread_id());
    let Some(first) = look().filter(|game| !game.is_working) else { return false };
    inside(|| thread::sleep(Duration::from_millis(2)));
    look() == Some(first)
}

pub(crate) fn exists(id: ThreadId) -> bool {
    Thread::read(id).is_some()
}

fn others(ignored: &BTreeSet<ThreadId>) -> Vec<Thread> {
    let ids: Vec<ThreadId> = unsandboxed(|| {
        let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        tasks.filter_map(|task| task.file_name().to_str()?.parse().ok()).collect()
    });
    if ids.len() == 1 {
        return Vec::new();
    }
    let own = session::thread_id();
    let ids = ids.into_iter().filter(|id| *id != own && !ignored.contains(id));
    ids.filter_map(Thread::read).collect()
}

impl Thread {
    fn read(id: ThreadId) -> Option<Self> {
        let path = format!("/proc/self/task/{id}/status");
        let status = inside(|| unsandboxed(|| fs::read(path))).ok()?;
        let status = String::from_utf8_lossy(&status);
        let mut thread = Self { id, is_working: false, switches: 0 };
        for (name, value) in status.lines().filter_map(|line| line.split_once(":\t")) {
            if name == "State" {
                // R is running, and D is waiting for the disk.
                thread.is_working = value.starts_with(['R', 'D']);
            } else if name.ends_with("ctxt_switches") {
                thread.switches += value.parse().unwrap_or(0);
            }
        }
        Some(thread)
    }
}
