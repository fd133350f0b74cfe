//! Hooks for the calls that only look at a path, or return one.
//!
//! Arguments that they do not read are passed along as `usize`. Programs that were built for glibc
//! before 2.33 call the `__xstat` family.

use std::ffi::c_int;

use crate::sandbox::guard::unsandboxed;
use crate::sandbox::redirect::{Given, OVERLAY, as_seen, c_path, wants_redirect};
use crate::text::Text;

hooks! { real if wants_redirect;
    fn stat | stat64 | statfs | statfs64 | statvfs | statvfs64 | access | eaccess | euidaccess
        | pathconf | getxattr | listxattr | chdir | execv | execve | ftw | ftw64 | nftw | nftw64(
        path: Text, a: usize, b: usize, c: usize,
    ) -> isize {
        Given::new(path).read(|path| real(path, a, b, c))
    }

    fn lstat | lstat64 | readlink | __readlink_chk | lgetxattr | llistxattr(
        path: Text, a: usize, b: usize, c: usize,
    ) -> isize {
        Given::new(path).itself().read(|path| real(path, a, b, c))
    }

    fn __xstat | __xstat64(version: c_int, path: Text, out: usize) -> c_int {
        Given::new(path).read(|path| real(version, path, out))
    }

    fn __lxstat | __lxstat64(version: c_int, path: Text, out: usize) -> c_int {
        Given::new(path).itself().read(|path| real(version, path, out))
    }

    fn __fxstatat | __fxstatat64(
        version: c_int, folder: c_int, path: Text, out: usize, flags: c_int,
    ) -> c_int {
        Given::at(folder, path).with_flags(flags).read(|path| real(version, folder, path, out, flags))
    }

    fn fstatat | fstatat64 | faccessat(folder: c_int, path: Text, a: usize, flags: c_int) -> c_int {
        Given::at(folder, path).with_flags(flags).read(|path| real(folder, path, a, flags))
    }

    fn statx(folder: c_int, path: Text, flags: c_int, mask: u32, out: usize) -> c_int {
        Given::at(folder, path).with_flags(flags).read(|path| real(folder, path, flags, mask, out))
    }

    fn readlinkat(folder: c_int, path: Text, out: usize, room: usize) -> isize {
        Given::at(folder, path).itself().read(|path| real(folder, path, out, room))
    }

    /// A name with no slash is looked for on the `PATH`.
    fn execvp | execvpe(path: Text, a: usize, b: usize) -> c_int {
        match path.bytes().contains(&b'/') {
            true => Given::new(path).read(|path| real(path, a, b)),
            false => real(path, a, b),
        }
    }

    /// These return their error, and leave `errno` alone.
    fn posix_spawn | posix_spawnp(
        id: usize, path: Text, a: usize, b: usize, c: usize, d: usize,
    ) -> c_int {
        let moved = written_copy(path);
        real(id, moved.as_deref().map_or(path, Text::of), a, b, c, d)
    }

    fn realpath | __realpath_chk | canonicalize_file_name(path: Text, out: usize, room: usize) -> usize {
        // SAFETY: These return null, or a string that is the caller's.
        unsafe { as_seen(Given::new(path).read(|path| real(path, out, room))) }
    }

    fn getcwd | __getcwd_chk | get_current_dir_name(a: usize, b: usize, c: usize) -> usize {
        // SAFETY: These return null, or a string that is the caller's.
        unsafe { as_seen(real(a, b, c)) }
    }
}

/// The real path of a program or a library that the game has written, such as one that it unpacked.
fn written_copy(path: Text) -> Option<std::ffi::CString> {
    if !wants_redirect() || !path.bytes().contains(&b'/') {
        return None;
    }
    unsandboxed(|| OVERLAY.for_reading(&Given::new(path).find().ok()??)).map(c_path)
}

// `dlopen` reads its return address to find the caller's search path, so it must be reached by a jump.
// SAFETY: The second argument and the return address are saved around the call, on a stack that stays
// aligned to 16 bytes. `choose_library` returns the path and `dlopen`'s address in two registers.
#[unsafe(naked)]
#[cfg_attr(exported, unsafe(no_mangle))]
#[allow(dead_code, reason = "only the shared library exports it")]
extern "C" fn dlopen() {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!(
        "push rsi", "call {}", "pop rsi", "mov rdi, rax", "jmp rdx", sym choose_library
    );
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!(
        "stp x1, x30, [sp, #-16]!", "bl {}", "mov x16, x1", "ldp x1, x30, [sp], #16", "br x16",
        sym choose_library
    );
}

#[repr(C)]
struct Library {
    path: Text,
    dlopen: extern "C" fn(Text, c_int) -> usize,
}

extern "C" fn choose_library(path: Text) -> Library {
    // The new path must outlive this call, and a game loads few libraries of its own making.
    let path = written_copy(path).map_or(path, |copy| Text::of(Box::leak(copy.into())));
    Library { path, dlopen: original!(dlopen: extern "C" fn(Text, c_int) -> usize) }
}
