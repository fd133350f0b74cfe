//! Hooks that put the C library's clocks, sleeps and timed waits on the virtual clock.

mod callers;
mod reads;
mod sleeps;
mod timespec;
mod waits;
