//! The C library's times, and what its clocks show.

use std::ffi::c_int;

use crate::clock::{EPOCH, SECOND, UPTIME};

/// `timespec` or `timeval`: seconds, and a fraction of one.
pub(super) type Time = [i64; 2];

/// The nanoseconds in a unit of each one's fraction.
pub(super) const TIMESPEC: u64 = 1;
pub(super) const TIMEVAL: u64 = 1000;

pub(super) fn to_time(nanoseconds: u64, unit: u64) -> Time {
    [(nanoseconds / SECOND) as i64, (nanoseconds % SECOND / unit) as i64]
}

/// A negative time counts as zero.
pub(super) fn to_nanoseconds(time: Time, unit: u64) -> u64 {
    let [seconds, fraction] = time.map(|part| part.max(0) as u64);
    seconds.saturating_mul(SECOND).saturating_add(fraction.saturating_mul(unit))
}

/// Reads a time that the game passed. It may be null, and may be the call's result too.
pub(super) fn passed_time(time: *const Time, unit: u64) -> Option<u64> {
    // SAFETY: Each hook that calls this takes null or a time there.
    unsafe { time.as_ref() }.map(|&time| to_nanoseconds(time, unit))
}

/// What a clock shows when the game starts.
pub(super) fn origin(clock: c_int) -> u64 {
    let dates = [libc::CLOCK_REALTIME, libc::CLOCK_REALTIME_COARSE, libc::CLOCK_TAI];
    if dates.contains(&clock) { EPOCH } else { UPTIME }
}

/// The time on a real clock, so many nanoseconds from now.
pub(super) fn real_deadline(clock: c_int, delay: u64) -> Time {
    let mut now = [0; 2];
    original!(clock_gettime: extern "C" fn(c_int, &mut Time) -> c_int)(clock, &mut now);
    to_time(to_nanoseconds(now, TIMESPEC).saturating_add(delay), TIMESPEC)
}
