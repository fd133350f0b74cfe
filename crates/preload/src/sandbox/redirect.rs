//! Calling a C function with the real path in place of the one that the game gave.

use std::ffi::{CStr, CString, OsStr, c_char, c_int};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::guard::{set_errno, unsandboxed, wants_sandbox};
use super::overlay::{Found, Overlay};
use crate::session;
use crate::text::Text;

pub(super) static OVERLAY: LazyLock<Overlay> =
    LazyLock::new(|| Overlay::new(&session::get().folder));

pub(super) fn wants_redirect() -> bool {
    wants_sandbox() && session::get().settings.redirects_writes
}

/// What a C function returns when it fails.
pub(super) trait Fallible {
    const FAILURE: Self;
}

impl Fallible for c_int {
    const FAILURE: Self = -1;
}

impl Fallible for isize {
    const FAILURE: Self = -1;
}

/// A pointer.
impl Fallible for usize {
    const FAILURE: Self = 0;
}

pub(super) fn fail<T: Fallible>(cause: &io::Error) -> T {
    set_errno(cause.raw_os_error().unwrap_or(libc::EIO));
    T::FAILURE
}

/// A path as a call gives it.
#[derive(Clone, Copy)]
pub(super) struct Given {
    /// The open folder that a relative path counts from.
    folder: c_int,
    text: Text,
    follows_last: bool,
}

impl Given {
    pub(super) fn new(text: Text) -> Self {
        Self::at(libc::AT_FDCWD, text)
    }

    pub(super) fn at(folder: c_int, text: Text) -> Self {
        Self { folder, text, follows_last: true }
    }

    /// The link itself, if the path names one.
    pub(super) fn itself(self) -> Self {
        self.following(false)
    }

    pub(super) fn following(self, follows_last: bool) -> Self {
        Self { follows_last, ..self }
    }

    pub(super) fn with_flags(self, flags: c_int) -> Self {
        self.following(flags & libc::AT_SYMLINK_NOFOLLOW == 0)
    }

    /// There is nothing to find for an empty path, or when nothing is redirected.
    pub(super) fn find(self) -> io::Result<Option<Found>> {
        let path = Path::new(OsStr::from_bytes(self.text.bytes()));
        if self.text.bytes().is_empty() || !session::get().settings.redirects_writes {
            return Ok(None);
        }
        let start = match self.folder {
            _ if path.is_absolute() => PathBuf::new(),
            libc::AT_FDCWD => std::env::current_dir()?,
            folder => path_of(folder)?,
        };
        let follows_last = self.follows_last || self.text.bytes().ends_with(b"/");
        OVERLAY.find(&start.join(path), follows_last).map(Some)
    }

    /// Calls a function that only looks at the path.
    pub(super) fn read<T: Fallible>(self, call: impl FnOnce(Text) -> T) -> T {
        self.call(|found| Ok(OVERLAY.for_reading(found)), call)
    }

    /// Calls a function that makes or changes what is at the path.
    pub(super) fn write<T: Fallible>(self, keeps_bytes: bool, call: impl FnOnce(Text) -> T) -> T {
        self.call(|found| OVERLAY.for_writing(found, keeps_bytes).map(Some), call)
    }

    /// Calls a function with the path that `prepare` gives, or with the original one.
    pub(super) fn call<T: Fallible>(
        self,
        prepare: impl FnOnce(&Found) -> io::Result<Option<PathBuf>>,
        call: impl FnOnce(Text) -> T,
    ) -> T {
        let real = unsandboxed(|| self.find()?.map_or(Ok(None), |found| prepare(&found)));
        match real {
            Ok(Some(real)) => call(Text::of(&c_path(real))),
            Ok(None) => call(self.text),
            Err(cause) => fail(&cause),
        }
    }
}

/// The real path of an open file or folder.
pub(super) fn path_of(file: c_int) -> io::Result<PathBuf> {
    std::fs::read_link(format!("/proc/self/fd/{file}"))
}

pub(super) fn c_path(path: PathBuf) -> CString {
    CString::new(path.into_os_string().into_vec()).unwrap_or_default()
}

/// Turns a real path that a call returned into the one that the game knows, in place, and returns it.
///
/// # Safety
/// `path` must be 0, or the address of a string that may be written.
pub(super) unsafe fn as_seen(path: usize) -> usize {
    if path != 0 {
        // SAFETY: The caller promises a string.
        let real = unsafe { CStr::from_ptr(path as *const c_char) }.to_bytes();
        let seen = c_path(OVERLAY.as_seen(Path::new(OsStr::from_bytes(real))));
        // SAFETY: The new path is an ending of the old one, so it fits.
        unsafe { libc::strcpy(path as *mut c_char, seen.as_ptr()) };
    }
    path
}
