//! Hooks for asking the time.

use std::ffi::c_int;

use super::callers::{is_game, reads_virtual_time};
use super::timespec::{TIMESPEC, TIMEVAL, Time, origin, to_time};
use crate::clock::{self, EPOCH, SECOND};
use crate::session::wants_system_call;

hook_with_caller!(clock_gettime => clock_gettime_from);
hook_with_caller!(gettimeofday => gettimeofday_from);
hook_with_caller!(timespec_get => timespec_get_from);

pub(super) extern "C" fn clock_gettime_from(id: c_int, time: *mut Time, caller: usize) -> c_int {
    if time.is_null() || !reads_virtual_time(caller) {
        return original!(clock_gettime: extern "C" fn(c_int, *mut Time) -> c_int)(id, time);
    }
    // SAFETY: `clock_gettime` takes room for a `timespec`.
    unsafe { time.write(to_time(origin(id) + clock::read(), TIMESPEC)) };
    0
}

extern "C" fn gettimeofday_from(time: *mut Time, zone: usize, caller: usize) -> c_int {
    if time.is_null() || !reads_virtual_time(caller) {
        return original!(gettimeofday: extern "C" fn(*mut Time, usize) -> c_int)(time, zone);
    }
    // SAFETY: `gettimeofday` takes room for a `timeval`.
    unsafe { time.write(to_time(EPOCH + clock::read(), TIMEVAL)) };
    0
}

/// Each of C's time bases is one more than the id of its clock.
extern "C" fn timespec_get_from(time: *mut Time, base: c_int, caller: usize) -> c_int {
    if base > 0 && clock_gettime_from(base - 1, time, caller) == 0 { base } else { 0 }
}

hooks! { _real if wants_system_call;
    /// This is virtual in every program, since it is the usual seed.
    fn time(out: Option<&mut i64>) -> i64 {
        let now = if is_game() { clock::read() } else { clock::now() };
        let seconds = ((EPOCH + now) / SECOND) as i64;
        out.into_iter().for_each(|out| *out = seconds);
        seconds
    }
}

hooks! { _real if is_game;
    fn clock() -> i64 {
        (clock::read() / 1000) as i64
    }
}
