//! The end of a tick, whatever drew it: it is sent, other threads come to rest, and the clock moves.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::protocol::{Message, Tick};
use crate::{clock, link, schedule, seeds, session, threads};

static TICK: AtomicU32 = AtomicU32::new(0);

/// The tick that is being drawn.
pub(crate) fn current() -> u32 {
    TICK.load(Relaxed)
}

/// Whether the command wants the game's own picture of this tick.
pub(crate) fn wants_own_picture() -> bool {
    session::get().settings.own_ticks.binary_search(&current()).is_ok()
}

/// Ends the tick that `finish` gives, given its note. The next one's input is then due.
pub(crate) fn end(finish: impl FnOnce(String) -> Tick) {
    // A game may end its first tick before it has a window that takes input.
    schedule::await_grant(current());
    let next = TICK.fetch_add(1, Relaxed) + 1;
    link::send(&Message::Tick(finish(format!("calls to rand: {}", seeds::take_random_calls()))));
    // After the last tick no grant comes, so none of the game's code runs again.
    schedule::await_grant(next);
    threads::settle();
    clock::next_tick();
}
