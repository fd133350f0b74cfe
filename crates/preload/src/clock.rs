//! The virtual clock, and SDL's timers on it.
//!
//! Only the game's own thread moves it. A present takes it to one tick after the last present, so a
//! game that sleeps for the rest of each frame sees just the time that one which does not sleep sees.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::session::{self, inside, is_game_thread, locked};

/// All times are in nanoseconds.
pub(crate) const SECOND: u64 = 1_000_000_000;
pub(crate) const MILLISECOND: u64 = 1_000_000;
pub(crate) const TICK: u64 = SECOND.div_ceil(60);
/// The date when the game starts: noon on 1 March 2024, in UTC.
pub(crate) const EPOCH: u64 = 1_709_294_400 * SECOND;
/// What the steady clock and the performance counter show when the game starts.
pub(crate) const UPTIME: u64 = 1000 * SECOND;

static NOW: AtomicU64 = AtomicU64::new(0);
static TICK_START: AtomicU64 = AtomicU64::new(0);
/// How often the game has looked at the clock since it last slept or presented.
static READS: AtomicU32 = AtomicU32::new(0);

/// The time since the game started.
pub(crate) fn now() -> u64 {
    NOW.load(Relaxed)
}

pub(crate) fn since_tick_start() -> u64 {
    now() - TICK_START.load(Relaxed)
}

/// The time, for the game. If it keeps asking, it is waiting for the clock, which then creeps on.
pub(crate) fn read() -> u64 {
    const MAX_READS: u32 = 1000;
    const NUDGE: u64 = 10_000;
    if is_game_thread() && READS.fetch_add(1, Relaxed) >= MAX_READS {
        READS.store(MAX_READS, Relaxed);
        NOW.fetch_add(NUDGE, Relaxed);
    }
    now()
}

/// Sleeps on the virtual clock. Other threads sleep on the real one.
pub(crate) fn sleep(duration: u64) {
    /// A game that has slept this long in one tick is waiting for a thread, or for nothing.
    const PATIENCE: u64 = 5 * SECOND;
    if !is_game_thread() || (since_tick_start() > PATIENCE && !session::is_played()) {
        inside(|| std::thread::sleep(Duration::from_nanos(duration)));
    }
    if is_game_thread() {
        if duration == 0 { _ = read() } else { advance_to(now().saturating_add(duration)) }
    }
}

/// Moves to the start of the next tick.
pub(crate) fn next_tick() {
    advance_to(TICK_START.load(Relaxed) + TICK);
    TICK_START.store(now(), Relaxed);
}

fn advance_to(time: u64) {
    run_timers(time.max(now()));
    NOW.fetch_max(time, Relaxed);
    READS.store(0, Relaxed);
    if session::is_played() {
        keep_pace();
    }
}

/// Waits until the real clock has caught up. A game that has fallen behind does not rush afterwards.
fn keep_pace() {
    static LAST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    const SLACK: Duration = Duration::from_millis(50);
    locked(&LAST, |last| {
        let due =
            last.map_or(Instant::now(), |(real, time)| real + Duration::from_nanos(now() - time));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        *last = Some((if due.elapsed() > SLACK { Instant::now() } else { due }, now()));
    });
}

/// A timer's callback. It takes the timer's id and interval, and gives the next interval, or 0 to stop.
pub(crate) type Callback = std::sync::Arc<dyn Fn(u32, u64) -> u64 + Send + Sync>;

#[derive(Clone)]
struct Timer {
    id: u32,
    /// There is none while its callback runs.
    due: Option<u64>,
    interval: u64,
    callback: Callback,
}

static TIMERS: Mutex<Vec<Timer>> = Mutex::new(Vec::new());

pub(crate) fn add_timer(interval: u64, callback: Callback) -> u32 {
    static IDS: AtomicU32 = AtomicU32::new(1);
    let timer =
        Timer { id: IDS.fetch_add(1, Relaxed), due: Some(now() + interval), interval, callback };
    locked(&TIMERS, |timers| timers.push(timer.clone()));
    timer.id
}

pub(crate) fn remove_timer(id: u32) -> bool {
    locked(&TIMERS, |timers| timers.extract_if(.., |timer| timer.id == id).count() > 0)
}

/// Runs, on this thread and in order, each timer that is due by `time`.
pub(crate) fn run_timers(time: u64) {
    let take_next = |timers: &mut Vec<Timer>| {
        let due = timers.iter_mut().filter(|timer| timer.due.is_some_and(|due| due <= time));
        let timer = due.min_by_key(|timer| timer.due)?;
        NOW.fetch_max(timer.due.take()?, Relaxed);
        Some(timer.clone())
    };
    while let Some(Timer { id, interval, callback, .. }) = locked(&TIMERS, take_next) {
        let interval = callback(id, interval);
        locked(&TIMERS, |timers| {
            timers.retain(|timer| timer.id != id || interval > 0);
            for timer in timers.iter_mut().filter(|timer| timer.id == id) {
                (timer.due, timer.interval) = (Some(now().saturating_add(interval)), interval);
            }
        });
    }
}
