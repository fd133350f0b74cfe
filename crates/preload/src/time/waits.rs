//! Hooks for waiting on another thread until a deadline. The kernel knows only the real clocks, so each
//! deadline is turned into a duration.

use std::ffi::{c_int, c_long};

use super::callers::has_virtual_deadline;
use super::reads::clock_gettime_from;
use super::timespec::{TIMESPEC, Time, origin, passed_time, real_deadline};
use crate::clock::{self, EPOCH};
use crate::sandbox::guard::set_errno;
use crate::seeds;
use crate::session::wants_system_call;
use crate::sleepers::Waker;

fn errno() -> c_int {
    std::io::Error::last_os_error().raw_os_error().unwrap_or(0)
}

/// Makes a call that returns an error's number, with real deadlines in place of the virtual one.
fn until(
    clock: c_int,
    deadline: *const Time,
    waker: Waker,
    wait: impl Fn(*const Time) -> c_int,
) -> c_int {
    let Some(time) = passed_time(deadline, TIMESPEC) else { return wait(deadline) };
    let duration = time.saturating_sub(origin(clock) + clock::own_now());
    let attempt =
        |delay| Some(wait(&real_deadline(clock, delay))).filter(|&error| error != libc::ETIMEDOUT);
    clock::wait(duration, waker, attempt).unwrap_or(libc::ETIMEDOUT)
}

/// The same for a call that returns -1, and sets `errno`.
fn until_with_errno(
    clock: c_int,
    deadline: *const Time,
    wait: impl Fn(*const Time) -> c_int,
) -> c_int {
    let error =
        until(clock, deadline, Waker::Polls, |time| if wait(time) < 0 { errno() } else { 0 });
    if error == 0 {
        return 0;
    }
    set_errno(error);
    -1
}

hooks! { real if has_virtual_deadline;
    fn sem_timedwait(semaphore: usize, deadline: *const Time) -> c_int {
        until_with_errno(libc::CLOCK_REALTIME, deadline, |time| real(semaphore, time))
    }
    fn sem_clockwait(semaphore: usize, clock: c_int, deadline: *const Time) -> c_int {
        until_with_errno(clock, deadline, |time| real(semaphore, clock, time))
    }
    fn pthread_mutex_timedlock | pthread_rwlock_timedrdlock | pthread_rwlock_timedwrlock(
        lock: usize, deadline: *const Time,
    ) -> c_int {
        until(libc::CLOCK_REALTIME, deadline, Waker::Polls, |time| real(lock, time))
    }
    fn pthread_mutex_clocklock | pthread_rwlock_clockrdlock | pthread_rwlock_clockwrlock(
        lock: usize, clock: c_int, deadline: *const Time,
    ) -> c_int {
        until(clock, deadline, Waker::Polls, |time| real(lock, clock, time))
    }
    fn pthread_timedjoin_np(thread: usize, result: usize, deadline: *const Time) -> c_int {
        until(libc::CLOCK_REALTIME, deadline, Waker::Polls, |time| real(thread, result, time))
    }
    fn pthread_cond_timedwait(condition: usize, mutex: usize, deadline: *const Time) -> c_int {
        // A condition does not tell which clock it has, but the two are decades apart.
        let is_date = passed_time(deadline, TIMESPEC) > Some(EPOCH / 2);
        let clock = if is_date { libc::CLOCK_REALTIME } else { libc::CLOCK_MONOTONIC };
        let waker = Waker::Condition { condition, mutex };
        until(clock, deadline, waker, |time| real(condition, mutex, time))
    }
    fn pthread_cond_clockwait(
        condition: usize, mutex: usize, clock: c_int, deadline: *const Time,
    ) -> c_int {
        let waker = Waker::Condition { condition, mutex };
        until(clock, deadline, waker, |time| real(condition, mutex, clock, time))
    }
}

hooks! { real if wants_system_call;
    /// Rust's and C++'s own waits, and LuaJIT's seed, go past the C library's wrappers.
    fn syscall(
        number: c_long, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize,
    ) -> c_long {
        let (operation, dated) = (b as c_int, libc::FUTEX_CLOCK_REALTIME);
        let is_wait = operation & !(libc::FUTEX_PRIVATE_FLAG | dated) == libc::FUTEX_WAIT_BITSET;
        match number {
            libc::SYS_futex if is_wait && d != 0 && has_virtual_deadline() => {
                let is_date = operation & dated != 0;
                let clock = if is_date { libc::CLOCK_REALTIME } else { libc::CLOCK_MONOTONIC };
                let wait = |time| real(number, a, b, c, time as usize, e, f) as c_int;
                until_with_errno(clock, d as *const Time, wait).into()
            }
            libc::SYS_clock_gettime => clock_gettime_from(a as c_int, b as *mut Time, 1).into(),
            libc::SYS_getrandom if a != 0 => {
                // SAFETY: `getrandom` takes that much room.
                unsafe { seeds::fill_with_entropy(a as *mut u8, b) };
                b as c_long
            }
            _ => real(number, a, b, c, d, e, f),
        }
    }
}
