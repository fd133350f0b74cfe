//! Calls on sockets that reach no server.
//!
//! The command's seccomp filter cannot read an address, so it refuses every `connect` and `sendmsg`
//! that lacks the run's pass as a fourth argument. These hooks add the pass where that is harmless.

use std::cell::Cell;
use std::ffi::c_int;

use crate::session;
use crate::text::Text;

thread_local! {
    static ALLOWS_LOCAL_SOCKETS: Cell<bool> = const { Cell::new(false) };
}

fn pass() -> Option<u32> {
    session::current()?.settings.network_pass
}

fn is_filtered() -> bool {
    pass().is_some()
}

/// Whether a Unix socket's path is the abstract one of the game's own X server.
fn is_private_display(path: &[u8]) -> bool {
    let number = session::get().settings.display;
    number.is_some_and(|number| path == format!("\0/tmp/.X11-unix/X{number}").as_bytes())
}

/// Lets `work` connect to a Unix socket.
pub(crate) fn allowing_local_sockets<T>(work: impl FnOnce() -> T) -> T {
    ALLOWS_LOCAL_SOCKETS.set(true);
    let result = work();
    ALLOWS_LOCAL_SOCKETS.set(false);
    result
}

hooks! { real if is_filtered;
    /// A person who plays needs the display and the sound server, which are Unix sockets.
    fn connect(socket: c_int, address: *const u8, length: u32) -> c_int {
        let given = Text::at(address.cast());
        let path = given.first(length as usize).strip_prefix(&(libc::AF_UNIX as u16).to_ne_bytes());
        let allows_any = session::is_played() || ALLOWS_LOCAL_SOCKETS.get();
        if !path.is_some_and(|path| allows_any || is_private_display(path)) {
            return real(socket, address, length);
        }
        let pass = pass().unwrap_or(0);
        // SAFETY: The first three arguments are the caller's, and the kernel ignores the fourth.
        unsafe { libc::syscall(libc::SYS_connect, socket, address, length, pass) as c_int }
    }

    /// With no address, a message can go only where the socket is connected already.
    fn sendmsg(socket: c_int, message: Option<&libc::msghdr>, flags: c_int) -> isize {
        if message.is_none_or(|message| !message.msg_name.is_null()) {
            return real(socket, message, flags);
        }
        let pass = pass().unwrap_or(0);
        // SAFETY: The first three arguments are the caller's, and the kernel ignores the fourth.
        unsafe { libc::syscall(libc::SYS_sendmsg, socket, message, flags, pass) as isize }
    }
}
