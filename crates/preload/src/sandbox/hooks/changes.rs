//! Hooks for the calls that make, change, move or remove a file by its path.

use std::ffi::c_int;
use std::io;
use std::path::PathBuf;

use crate::sandbox::guard::unsandboxed;
use crate::sandbox::overlay::{Found, Overlay};
use crate::sandbox::redirect::{Given, OVERLAY, fail, wants_redirect};
use crate::text::Text;

/// Calls a function after which the machine's own file at this path must no longer show.
fn hiding(
    given: Given,
    prepare: fn(&Overlay, &Found) -> io::Result<PathBuf>,
    call: impl FnOnce(Text) -> c_int,
) -> c_int {
    let given = given.itself();
    let found = unsandboxed(|| given.find());
    let status = given.call(|found| prepare(&OVERLAY, found).map(Some), call);
    match found {
        Ok(Some(found)) if status == 0 => {
            unsandboxed(|| OVERLAY.hide(&found)).map_or_else(|cause| fail(&cause), |()| 0)
        }
        _ => status,
    }
}

fn moving(from: Given, to: Given, call: impl FnOnce(Text, Text) -> c_int) -> c_int {
    // What is replaced is copied whole, since the call may fail or exchange the two.
    hiding(from, Overlay::for_moving, |from| hiding(to, Overlay::for_moving, |to| call(from, to)))
}

hooks! { real if wants_redirect;
    fn chmod | chown | truncate | truncate64 | utime | utimes | setxattr | removexattr(
        path: Text, a: usize, b: usize, c: usize, d: usize,
    ) -> c_int {
        Given::new(path).write(true, |path| real(path, a, b, c, d))
    }

    fn mkdir | mkfifo | lchmod | lchown | lutimes | lsetxattr | lremovexattr(
        path: Text, a: usize, b: usize, c: usize, d: usize,
    ) -> c_int {
        Given::new(path).itself().write(true, |path| real(path, a, b, c, d))
    }

    fn mkdirat | mkfifoat(folder: c_int, path: Text, mode: u32) -> c_int {
        Given::at(folder, path).itself().write(true, |path| real(folder, path, mode))
    }

    fn fchmodat | utimensat(folder: c_int, path: Text, a: usize, flags: c_int) -> c_int {
        Given::at(folder, path).with_flags(flags).write(true, |path| real(folder, path, a, flags))
    }

    fn fchownat(folder: c_int, path: Text, user: u32, group: u32, flags: c_int) -> c_int {
        let given = Given::at(folder, path).with_flags(flags);
        given.write(true, |path| real(folder, path, user, group, flags))
    }

    fn symlink(target: Text, path: Text) -> c_int {
        Given::new(path).itself().write(true, |path| real(target, path))
    }

    fn symlinkat(target: Text, folder: c_int, path: Text) -> c_int {
        Given::at(folder, path).itself().write(true, |path| real(target, folder, path))
    }

    fn link(from: Text, to: Text) -> c_int {
        let [from, to] = [from, to].map(|path| Given::new(path).itself());
        from.write(true, |from| to.write(true, |to| real(from, to)))
    }

    fn linkat(here: c_int, from: Text, there: c_int, to: Text, flags: c_int) -> c_int {
        let from = Given::at(here, from).following(flags & libc::AT_SYMLINK_FOLLOW != 0);
        let to = Given::at(there, to).itself();
        from.write(true, |from| to.write(true, |to| real(here, from, there, to, flags)))
    }

    fn unlink | rmdir | remove(path: Text) -> c_int {
        hiding(Given::new(path), Overlay::for_removing, |path| real(path))
    }

    fn unlinkat(folder: c_int, path: Text, flags: c_int) -> c_int {
        hiding(Given::at(folder, path), Overlay::for_removing, |path| real(folder, path, flags))
    }

    fn rename(from: Text, to: Text) -> c_int {
        moving(Given::new(from), Given::new(to), |from, to| real(from, to))
    }

    fn renameat | renameat2(here: c_int, from: Text, there: c_int, to: Text, flags: u32) -> c_int {
        let call = |from, to| real(here, from, there, to, flags);
        moving(Given::at(here, from), Given::at(there, to), call)
    }
}
