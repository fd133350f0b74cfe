//! Which code gets the virtual clock.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::loader;
use crate::session::{self, wants_system_call};

/// The starts of the names of libraries that keep real time. They wait for drivers and servers, or
/// ask the time at moments that differ from run to run.
const REAL_TIME: &str = "libGL libEGL libgallium libLLVM libdrm libvulkan libnvidia libX11 libxcb \
    libwayland libdbus libopenal libasound libpulse libpipewire libjack \
    libjemalloc libtcmalloc libmimalloc libasan libtsan";

thread_local! {
    static LAST_READ_WAS_VIRTUAL: Cell<bool> = const { Cell::new(false) };
}

/// Whether this process is the game. Others, such as a launcher, wait for real things.
pub(super) fn is_game() -> bool {
    wants_system_call() && session::is_game_process()
}

/// Whether the code at this address gets the virtual clock.
pub(super) fn is_game_at(caller: usize) -> bool {
    /// Recent callers, each with its answer in the lowest bit.
    static KNOWN: [AtomicUsize; 251] = [const { AtomicUsize::new(0) }; _];
    if !is_game() {
        return false;
    }
    let slot = &KNOWN[caller % KNOWN.len()];
    let known = slot.load(Relaxed);
    if known >> 1 == caller {
        return known & 1 == 1;
    }
    let is_virtual = !loader::has_file_name(caller, keeps_real_time);
    slot.store(caller << 1 | usize::from(is_virtual), Relaxed);
    is_virtual
}

fn keeps_real_time(library: &[u8]) -> bool {
    REAL_TIME.split_whitespace().any(|start| library.starts_with(start.as_bytes()))
        || library.ends_with(b"_dri.so")
        // Under a person's hands, SDL waits for the desktop and the sound card.
        || (session::is_played() && library.starts_with(b"libSDL"))
}

/// The same as [`is_game_at`], for a look at a clock.
pub(super) fn reads_virtual_time(caller: usize) -> bool {
    let is_virtual = is_game_at(caller);
    if wants_system_call() {
        LAST_READ_WAS_VIRTUAL.set(is_virtual);
    }
    is_virtual
}

/// Whether a deadline is on the virtual clock. It is taken to count from this thread's last look at
/// a clock, since the code that reads the time is often not the code that waits.
pub(super) fn has_virtual_deadline() -> bool {
    wants_system_call() && LAST_READ_WAS_VIRTUAL.get()
}
