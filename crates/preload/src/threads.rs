//! Waiting for the game's other threads, so that what they load arrives on the same tick in each run.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::sandbox::guard::unsandboxed;
use crate::session::{self, locked};

/// A thread that works for this long without a rest is taken to spin, and is not waited for again.
const MAX_WORK: Duration = Duration::from_secs(15);

/// What the kernel says of another thread.
#[derive(PartialEq)]
struct Thread {
    id: OsString,
    is_working: bool,
    /// How often it has left a processor.
    switches: u64,
}

/// Returns once every other thread is blocked or asleep.
pub(crate) fn settle() {
    static SPINNING: Mutex<BTreeSet<OsString>> = Mutex::new(BTreeSet::new());
    if session::is_played() {
        return;
    }
    locked(&SPINNING, |spinning| {
        let start = Instant::now();
        // One look is not enough: a thread may wake one that was already seen, and then block.
        let mut earlier = Vec::new();
        loop {
            let threads = unsandboxed(|| others(spinning));
            let mut working = threads.iter().filter(|thread| thread.is_working).peekable();
            if working.peek().is_none() {
                if threads == earlier {
                    return;
                }
            } else if start.elapsed() > MAX_WORK {
                return spinning.extend(working.map(|thread| thread.id.clone()));
            } else {
                thread::sleep((start.elapsed() / 4).min(Duration::from_millis(2)));
            }
            earlier = threads;
        }
    });
}

fn others(ignored: &BTreeSet<OsString>) -> Vec<Thread> {
    let own = fs::read_link("/proc/thread-self").unwrap_or_default();
    let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let mut threads = Vec::new();
    for task in tasks {
        let id = task.file_name();
        if own.file_name() == Some(&id) || ignored.contains(&id) {
            continue;
        }
        let status = fs::read(task.path().join("status")).unwrap_or_default();
        let mut thread = Thread { id, is_working: false, switches: 0 };
        for (name, value) in String::from_utf8_lossy(&status).lines().filter_map(split_field) {
            if name == "State" {
                // R is running, and D is waiting for the disk.
                thread.is_working = value.starts_with(['R', 'D']);
            } else if name.ends_with("ctxt_switches") {
                thread.switches += value.parse().unwrap_or(0);
            }
        }
        threads.push(thread);
    }
    threads
}

fn split_field(line: &str) -> Option<(&str, &str)> {
    line.split_once(":\t")
}
