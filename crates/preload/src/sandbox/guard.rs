//! Which calls the sandbox's hooks act on.

use std::cell::Cell;
use std::ffi::c_int;

use crate::session::{self, inside};

thread_local! {
    static IS_UNSANDBOXED: Cell<bool> = const { Cell::new(false) };
}

/// Unlike other hooks, the sandbox's also act on what SDL does on the recorder's behalf.
pub(crate) fn wants_sandbox() -> bool {
    session::current().is_some() && !IS_UNSANDBOXED.get()
}

/// Does work on the real files, and leaves `errno` as it was.
pub(crate) fn unsandboxed<T>(work: impl FnOnce() -> T) -> T {
    let errno = std::io::Error::last_os_error().raw_os_error().unwrap_or(0);
    let was_unsandboxed = IS_UNSANDBOXED.replace(true);
    let result = inside(work);
    IS_UNSANDBOXED.set(was_unsandboxed);
    set_errno(errno);
    result
}

pub(crate) fn set_errno(errno: c_int) {
    // SAFETY: The address is this thread's own, and is always valid.
    unsafe { *libc::__errno_location() = errno }
}
