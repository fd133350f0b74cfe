//! Counting heap allocations, for budgets.

use std::alloc::System;
use std::sync::Once;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

// It must pass zeroed allocations on as such: a large picture's pages are then never touched twice,
// and those of an image that only claims to be large are never touched at all.
#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The allocations and reallocations that `work` makes, which must be the same each time it runs.
pub(crate) fn count(work: &mut dyn FnMut()) -> u64 {
    // The counts are those of all threads, and a thread allocates as it starts and as it first looks
    // for work. So the pool is made to do that first, and a count above zero is confirmed.
    static SETTLED: Once = Once::new();
    SETTLED.call_once(|| _ = rayon::broadcast(|_| rayon::yield_now()));
    let mut once = || {
        let region = Region::new(HEAP);
        work();
        let counted = region.change();
        (counted.allocations + counted.reallocations) as u64
    };
    match once() {
        0 => 0,
        first => first.min(once()),
    }
}
