//! Turning wgpu's panics into errors.
//!
//! wgpu has no way to wait for a device that reports its loss as an error: `Device::poll` panics. So
//! each use of a device runs under `catch_unwind`. A panic is printed before it can be caught, and the
//! library never prints, so a hook keeps quiet about these and hands all others to the hook before it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and gives the message of its panic if it has one. Whatever it was changing must not be
/// used again after that.
pub(super) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // If panics abort, nothing will catch this one, and its message is all that is left.
            if cfg!(panic = "abort") || !IS_CATCHING.get() {
                earlier(info);
            }
        }));
    });
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or("it gave up").into(),
    })
}
