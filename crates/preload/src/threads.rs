//! Waiting for the game's other threads, so that what they load arrives on the same tick in each run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::holds::holding;
use crate::link;
use crate::protocol::Report;
use crate::sandbox::guard::unsandboxed;
use crate::session::{self, ThreadId, inside, locked};

/// The threads that are taken to spin and are no longer waited for, each as it was last seen.
static SPINNING: Mutex<BTreeMap<ThreadId, Thread>> = Mutex::new(BTreeMap::new());

/// What the kernel says of a thread.
#[derive(Clone, Copy, PartialEq)]
struct Thread {
    id: ThreadId,
    is_working: bool,
    /// How often it has left a processor.
    switches: u64,
}

/// The threads as the last look found them.
struct Seen {
    threads: Vec<Thread>,
    /// The one that was last found to have run. It is the likeliest to run again.
    lead: Option<ThreadId>,
}

/// Returns once every other thread is blocked or asleep.
pub(crate) fn settle() {
    static SEEN: Mutex<Seen> = Mutex::new(Seen { threads: Vec::new(), lead: None });
    if session::is_played() {
        return;
    }
    holding(|| {
        locked(&SPINNING, |spinning| {
            check_spinning(spinning);
            locked(&SEEN, |seen| wait_for_rest(seen, spinning));
        });
    });
}

/// A thread may wake one that was already seen, and then block. So a look counts only if each thread is
/// just as it was read before: by the last look, or for the lead, just before this one.
fn wait_for_rest(seen: &mut Seen, spinning: &mut BTreeMap<ThreadId, Thread>) {
    /// Most threads wake for a moment, which is over before the shortest sleep is.
    const BRIEF: Duration = Duration::from_micros(300);
    let (start, limit) = (Instant::now(), session::get().settings.max_thread_work);
    let mut rested = BTreeSet::new();
    loop {
        let mut lead = seen.lead.filter(|&id| is_awaited(id, spinning)).and_then(Thread::read);
        while let Some(working) = lead.filter(|it| it.is_working && start.elapsed() < BRIEF) {
            thread::yield_now();
            lead = Thread::read(working.id);
        }
        let threads = others(spinning);
        let earlier = std::mem::replace(&mut seen.threads, threads);
        let threads = &seen.threads;
        let has_run = |it: &&Thread| Some(**it) != lead && !earlier.contains(it);
        let busy = threads.iter().find(|it| it.is_working).or(threads.iter().find(has_run));
        if busy.is_none() && threads.len() == earlier.len() {
            return;
        }
        seen.lead = busy.map(|thread| thread.id);
        rested.extend(threads.iter().filter(|it| !it.is_working).map(|it| it.id));
        if busy.is_some_and(|thread| thread.is_working) && start.elapsed() >= BRIEF {
            if limit.is_some_and(|limit| start.elapsed() > limit) {
                let restless = threads.iter().filter(|thread| !rested.contains(&thread.id));
                spinning.extend(restless.map(|&thread| (thread.id, thread)));
                return link::report(Report::ThreadNeverRests);
            }
            thread::sleep((start.elapsed() / 4).min(Duration::from_millis(2)));
        }
    }
}

/// Stops the game if a thread that was taken to spin has ended or come to rest. It was at work, then,
/// and its result would arrive on a tick that depends on the machine's speed.
fn check_spinning(spinning: &mut BTreeMap<ThreadId, Thread>) {
    for (&id, last) in spinning {
        match Thread::read(id) {
            Some(thread) if thread.is_working || thread != *last => *last = thread,
            // The child of a fork has the list without its threads.
            _ if !exists(session::game_thread_id()) => {}
            _ => link::stop(Report::ThreadWasSlow),
        }
    }
}

/// The threads that are waited for, as they are at one moment.
#[derive(PartialEq)]
pub(crate) struct Others(Vec<Thread>);

impl Others {
    pub(crate) fn now() -> Self {
        Self(locked(&SPINNING, |spinning| others(spinning)))
    }

    pub(crate) fn are_working(&self) -> bool {
        self.0.iter().any(|thread| thread.is_working)
    }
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

fn is_awaited(id: ThreadId, spinning: &BTreeMap<ThreadId, Thread>) -> bool {
    !spinning.contains_key(&id) && id != session::thread_id()
}

/// The threads that are waited for.
fn others(spinning: &BTreeMap<ThreadId, Thread>) -> Vec<Thread> {
    let ids: Vec<ThreadId> = unsandboxed(|| {
        let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        tasks.filter_map(|task| task.file_name().to_str()?.parse().ok()).collect()
    });
    if ids.len() == 1 {
        return Vec::new();
    }
    ids.into_iter().filter(|&id| is_awaited(id, spinning)).filter_map(Thread::read).collect()
}

impl Thread {
    fn read(id: ThreadId) -> Option<Self> {
        // The kernel gives all of it at once. With many processors or groups it may not fit here.
        let (path, mut start) = (format!("/proc/self/task/{id}/status"), [0; 4_096]);
        let length = unsandboxed(|| File::open(&path)?.read(&mut start)).ok()?;
        if length < start.len() {
            return Some(Self::of_status(id, &start[..length]));
        }
        Some(Self::of_status(id, &unsandboxed(|| fs::read(&path)).ok()?))
    }

    /// The state is near the start of the text, and the counts of switches are near its end.
    fn of_status(id: ThreadId, status: &[u8]) -> Self {
        let lines = || status.split(|&byte| byte == b'\n');
        let state = lines().find_map(|line| line.strip_prefix(b"State:\t"));
        let counts = lines().rev().filter_map(|line| {
            let line = line.strip_prefix(b"non").unwrap_or(line);
            str::from_utf8(line.strip_prefix(b"voluntary_ctxt_switches:\t")?)
                .ok()?
                .parse::<u64>()
                .ok()
        });
        // R is running, and D is waiting for the disk.
        Self {
            id,
            is_working: matches!(state, Some([b'R' | b'D', ..])),
            switches: counts.take(2).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_gives_the_state_and_both_counts_of_switches() {
        let status = b"Name:\tState:\nState:\tD (disk sleep)\nvoluntary_ctxt_switches:\t40\n\
                       nonvoluntary_ctxt_switches:\t2\nx86_Thread_features:\t\n";
        assert!(Thread::of_status(7, status) == Thread { id: 7, is_working: true, switches: 42 });
    }
}
