//! Hooks for the user database, which gives the fixed name and the fresh home.

use std::ffi::{CString, c_int};
use std::sync::LazyLock;

use crate::protocol::USER;
use crate::sandbox::guard::wants_sandbox;
use crate::session;
use crate::text::Text;

static NAME: LazyLock<CString> = LazyLock::new(|| CString::new(USER).unwrap_or_default());
static HOME: LazyLock<CString> =
    LazyLock::new(|| CString::new(&*session::get().settings.home).unwrap_or_default());

fn own_ids() -> (u32, u32) {
    // SAFETY: They have no arguments, and cannot fail.
    unsafe { (libc::getuid(), libc::getgid()) }
}

/// The player's entry. It is made up, since a container's user may have none.
fn player() -> libc::passwd {
    let (pw_uid, pw_gid) = own_ids();
    let [name, password, home, shell] =
        [NAME.as_c_str(), c"x", HOME.as_c_str(), c"/bin/sh"].map(|text| text.as_ptr().cast_mut());
    libc::passwd {
        pw_name: name,
        pw_passwd: password,
        pw_uid,
        pw_gid,
        pw_gecos: name,
        pw_dir: home,
        pw_shell: shell,
    }
}

/// The address of an entry that lives as long as the process.
fn shared_player() -> usize {
    static ENTRY: LazyLock<usize> = LazyLock::new(|| Box::into_raw(Box::new(player())) as usize);
    *ENTRY
}

fn give_player(entry: *mut libc::passwd, found: &mut *mut libc::passwd) -> c_int {
    // SAFETY: Both callers are given room for an entry there.
    unsafe { entry.write(player()) };
    *found = entry;
    0
}

hooks! { real if wants_sandbox;
    fn getpwuid(id: u32) -> usize {
        if id == own_ids().0 { shared_player() } else { real(id) }
    }

    fn getpwnam(name: Text) -> usize {
        if name.bytes() == USER.as_bytes() { shared_player() } else { real(name) }
    }

    fn getpwuid_r(
        id: u32, entry: *mut libc::passwd, text: usize, room: usize, found: &mut *mut libc::passwd,
    ) -> c_int {
        if id == own_ids().0 { give_player(entry, found) } else { real(id, entry, text, room, found) }
    }

    fn getpwnam_r(
        name: Text, entry: *mut libc::passwd, text: usize, room: usize, found: &mut *mut libc::passwd,
    ) -> c_int {
        match name.bytes() == USER.as_bytes() {
            true => give_player(entry, found),
            false => real(name, entry, text, room, found),
        }
    }
}

hooks! { _real if wants_sandbox;
    fn getlogin() -> Text {
        Text::of(&NAME)
    }
}
