//! Hooks that put SDL's clocks and the C library's on the virtual one.

use std::ffi::c_int;
use std::sync::Arc;

use crate::clock::{self, EPOCH, MILLISECOND, SECOND, UPTIME};
use crate::loader::Sdl;
use crate::sdl::abi::{self, Bool, Status, TimerCallback};
use crate::sdl::gate::wants_sdl_call;
use crate::session::{is_game_thread, wants_system_call};

/// `timespec`, or `timeval`: seconds, and a fraction of one.
type Time = [i64; 2];

fn to_time(nanoseconds: u64, unit: u64) -> Time {
    [(nanoseconds / SECOND) as i64, (nanoseconds % SECOND / unit) as i64]
}

fn to_nanoseconds([seconds, nanoseconds]: Time) -> u64 {
    (seconds as u64).saturating_mul(SECOND).saturating_add(nanoseconds as u64)
}

/// What a clock of the C library shows when the game starts.
fn origin(clock_id: c_int) -> u64 {
    const REALTIME: [c_int; 2] = [0, 5];
    if REALTIME.contains(&clock_id) { EPOCH } else { UPTIME }
}

/// Whether this is the game's own thread. Other threads, such as sound's, and other programs, such
/// as a launcher, wait for real things and so keep the real clock.
fn is_game() -> bool {
    wants_system_call() && Sdl::found().is_some() && is_game_thread()
}

/// The same, unless the call is SDL's own, as when it waits for the desktop.
fn is_game_at(caller: usize) -> bool {
    is_game() && !Sdl::found().is_some_and(|sdl| sdl.holds(caller))
}

hook_with_caller!(clock_gettime => clock_gettime_from);
hook_with_caller!(gettimeofday => gettimeofday_from);
hook_with_caller!(nanosleep => nanosleep_from);

extern "C" fn clock_gettime_from(id: c_int, time: Option<&mut Time>, caller: usize) -> c_int {
    match time {
        Some(time) if is_game_at(caller) => *time = to_time(origin(id) + clock::read(), 1),
        _ => {
            return original!(clock_gettime: extern "C" fn(c_int, Option<&mut Time>) -> c_int)(
                id, time,
            );
        }
    }
    0
}

extern "C" fn gettimeofday_from(time: Option<&mut Time>, zone: usize, caller: usize) -> c_int {
    match time {
        Some(time) if is_game_at(caller) => *time = to_time(EPOCH + clock::read(), 1000),
        _ => {
            return original!(gettimeofday: extern "C" fn(Option<&mut Time>, usize) -> c_int)(
                time, zone,
            );
        }
    }
    0
}

// The two arguments may be one `timespec`, so neither is a reference.
extern "C" fn nanosleep_from(duration: *const Time, rest: usize, caller: usize) -> c_int {
    if duration.is_null() || !is_game_at(caller) {
        return original!(nanosleep: extern "C" fn(*const Time, usize) -> c_int)(duration, rest);
    }
    // SAFETY: `nanosleep` takes a `timespec`.
    clock::sleep(to_nanoseconds(unsafe { *duration }));
    0
}

hooks! {
    _real if wants_system_call;

    /// This is virtual in every thread and program, since it is the usual seed.
    fn time(out: Option<&mut i64>) -> i64 {
        let seconds = ((EPOCH + clock::read()) / SECOND) as i64;
        out.into_iter().for_each(|out| *out = seconds);
        seconds
    }
}

hooks! {
    _real if is_game;

    fn clock() -> i64 {
        (clock::read() / 1000) as i64
    }

    fn timespec_get(time: &mut Time, base: c_int) -> c_int {
        *time = to_time(EPOCH + clock::read(), 1);
        base
    }

    fn sleep(seconds: u32) -> u32 {
        clock::sleep(u64::from(seconds) * SECOND);
        0
    }

    fn usleep(microseconds: u32) -> c_int {
        clock::sleep(u64::from(microseconds) * 1000);
        0
    }

    fn clock_nanosleep(id: c_int, is_deadline: c_int, time: *const Time, _rest: usize) -> c_int {
        let start = if is_deadline == 0 { 0 } else { origin(id) + clock::now() };
        // SAFETY: `clock_nanosleep` takes a `timespec`.
        clock::sleep(to_nanoseconds(unsafe { *time }).saturating_sub(start));
        0
    }
}

hooks! {
    _real if wants_sdl_call;

    fn SDL_GetTicks | SDL_GetTicks64() -> u64 {
        clock::read() / MILLISECOND
    }

    fn SDL_GetTicksNS() -> u64 {
        clock::read()
    }

    fn SDL_GetPerformanceCounter() -> u64 {
        UPTIME + clock::read()
    }

    fn SDL_GetPerformanceFrequency() -> u64 {
        SECOND
    }

    fn SDL_GetCurrentTime(out: Option<&mut u64>) -> Status {
        out.into_iter().for_each(|out| *out = EPOCH + clock::read());
        Status::success()
    }

    fn SDL_Delay(milliseconds: u32) -> () {
        clock::sleep(u64::from(milliseconds) * MILLISECOND);
    }

    fn SDL_DelayNS | SDL_DelayPrecise(nanoseconds: u64) -> () {
        clock::sleep(nanoseconds);
    }

    fn SDL_AddTimer(milliseconds: u32, callback: TimerCallback, data: usize) -> u32 {
        clock::add_timer(u64::from(milliseconds) * MILLISECOND, Arc::new(move |id, interval| {
            let interval = (interval / MILLISECOND) as usize;
            let next = abi::call_timer(callback, data, id, interval);
            u64::from(next as u32) * MILLISECOND
        }))
    }

    fn SDL_AddTimerNS(nanoseconds: u64, callback: TimerCallback, data: usize) -> u32 {
        let run = move |id, interval| callback(data, id as usize, interval as usize) as u64;
        clock::add_timer(nanoseconds, Arc::new(run))
    }

    fn SDL_RemoveTimer(id: u32) -> Bool {
        Bool::of(clock::remove_timer(id))
    }
}
