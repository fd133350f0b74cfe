//! Hooks for sleeping, and for waiting on files for a while.

use std::ffi::c_int;

use super::callers::{has_virtual_deadline, is_game, is_game_at};
use super::timespec::{TIMESPEC, TIMEVAL, Time, origin, passed_time};
use crate::clock::{self, MILLISECOND, SECOND};

hook_with_caller!(nanosleep => nanosleep_from);
hook_with_caller!(usleep => usleep_from);

extern "C" fn nanosleep_from(time: *const Time, rest: usize, caller: usize) -> c_int {
    match passed_time(time, TIMESPEC) {
        Some(duration) if is_game_at(caller) => slept(duration),
        _ => original!(nanosleep: extern "C" fn(*const Time, usize) -> c_int)(time, rest),
    }
}

extern "C" fn usleep_from(microseconds: u32, _: usize, caller: usize) -> c_int {
    if is_game_at(caller) {
        return slept(u64::from(microseconds) * 1000);
    }
    original!(usleep: extern "C" fn(u32) -> c_int)(microseconds)
}

fn slept(duration: u64) -> c_int {
    clock::sleep(duration);
    0
}

/// With no file, this is a sleep. Files belong to the real world, so the wait for one is real, and the
/// clock moves only if it runs out.
fn wait_for_files(has_files: bool, timeout: Option<u64>, wait: impl FnOnce() -> c_int) -> c_int {
    let Some(timeout) = timeout.filter(|&timeout| timeout > 0) else { return wait() };
    if !has_files {
        return slept(timeout);
    }
    let ready = wait();
    if ready == 0 {
        clock::count_real_wait(timeout);
    }
    ready
}

hooks! { real if is_game;
    fn sleep(seconds: u32) -> c_int {
        slept(u64::from(seconds) * SECOND)
    }
    fn thrd_sleep(time: *const Time, rest: usize) -> c_int {
        passed_time(time, TIMESPEC).map_or_else(|| real(time, rest), slept)
    }
    fn clock_nanosleep(id: c_int, is_deadline: c_int, time: *const Time, rest: usize) -> c_int {
        match passed_time(time, TIMESPEC) {
            Some(duration) if is_deadline == 0 => slept(duration),
            Some(deadline) if has_virtual_deadline() => {
                slept(deadline.saturating_sub(origin(id) + clock::own_now()))
            }
            _ => real(id, is_deadline, time, rest),
        }
    }

    fn select(count: c_int, read: usize, write: usize, error: usize, time: *mut Time) -> c_int {
        let (has_files, timeout) = (count > 0 && read | write | error != 0, passed_time(time, TIMEVAL));
        let ready = wait_for_files(has_files, timeout, || real(count, read, write, error, time));
        if ready == 0 && timeout.is_some() {
            // SAFETY: It is the game's `timeval`, in which Linux leaves the time that remains.
            unsafe { time.write([0; 2]) }
        }
        ready
    }
    fn pselect(
        count: c_int, read: usize, write: usize, error: usize, time: *const Time, signals: usize,
    ) -> c_int {
        let wait = || real(count, read, write, error, time, signals);
        wait_for_files(count > 0 && read | write | error != 0, passed_time(time, TIMESPEC), wait)
    }
    fn poll(files: usize, count: usize, milliseconds: c_int) -> c_int {
        let timeout = u64::try_from(milliseconds).ok().map(|timeout| timeout * MILLISECOND);
        wait_for_files(count > 0, timeout, || real(files, count, milliseconds))
    }
    fn ppoll(files: usize, count: usize, time: *const Time, signals: usize) -> c_int {
        wait_for_files(count > 0, passed_time(time, TIMESPEC), || real(files, count, time, signals))
    }
    fn epoll_wait(set: c_int, events: usize, room: c_int, milliseconds: c_int) -> c_int {
        let timeout = u64::try_from(milliseconds).ok().map(|timeout| timeout * MILLISECOND);
        wait_for_files(true, timeout, || real(set, events, room, milliseconds))
    }
}
