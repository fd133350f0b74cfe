//! Hooks for opening files. They also tell `names` of an image that the game decodes itself.

use std::ffi::{CString, c_char, c_int};
use std::io;

use crate::names::{self, Lineage};
use crate::sandbox::guard::wants_sandbox;
use crate::sandbox::redirect::{Fallible, Given, c_path, fail, wants_redirect};
use crate::seeds;
use crate::session::{self, wants_system_call};
use crate::text::Text;

/// Opens a path with `call`, for what `open`'s flags say.
fn opening<T: Fallible + PartialEq>(
    folder: c_int,
    path: Text,
    flags: c_int,
    call: impl FnOnce(Text) -> T,
) -> T {
    let is_device = |start: &&str| path.bytes().starts_with(start.as_bytes());
    if session::get().settings.is_hooked && ["/dev/input", "/dev/hidraw"].iter().any(is_device) {
        // A real joystick's input would not be in the script, so it could not be replayed.
        return fail(&io::Error::from_raw_os_error(libc::EACCES));
    }
    let path = if wants_system_call() { seeds::opening(path) } else { path };
    let is_new = flags & (libc::O_CREAT | libc::O_EXCL) == libc::O_CREAT | libc::O_EXCL;
    let given = Given::at(folder, path).following(flags & libc::O_NOFOLLOW == 0 && !is_new);
    if flags & (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) != libc::O_RDONLY {
        return given.write(is_new || flags & libc::O_TRUNC == 0, call);
    }
    let file = given.read(call);
    if file != T::FAILURE && wants_system_call() && names::is_image(path.bytes()) {
        names::opened(Lineage::of_file(&path.to_text()));
        names::offer(&path.to_text());
    }
    file
}

/// The flags that matter here, of those that `fopen`'s mode stands for.
fn flags_of(mode: Text) -> c_int {
    match mode.bytes() {
        mode if mode.contains(&b'x') => libc::O_CREAT | libc::O_EXCL,
        [b'w', ..] => libc::O_TRUNC,
        [b'r', rest @ ..] if !rest.contains(&b'+') => libc::O_RDONLY,
        _ => libc::O_RDWR,
    }
}

/// Calls a function that makes a file or a folder, and fills in the last part of its template.
fn from_template<T: Fallible + PartialEq>(
    template: Text,
    call: impl FnOnce(*mut c_char) -> T,
) -> T {
    Given::new(template).itself().write(true, |real| {
        let mut real = CString::new(real.bytes()).unwrap_or_default().into_bytes_with_nul();
        let made = call(real.as_mut_ptr().cast());
        let length = template.bytes().len();
        let name = template.bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default().len();
        if made != T::FAILURE {
            let filled = &real[real.len() - 1 - name..][..name];
            // SAFETY: A template may be written, and both paths end in a name of the same length.
            unsafe {
                template
                    .as_ptr()
                    .cast_mut()
                    .add(length - name)
                    .copy_from(filled.as_ptr().cast(), name)
            };
        }
        made
    })
}

hooks! { real if wants_sandbox;
    /// These are variadic, and the mode is passed just as another argument is.
    fn open | open64 | __open_2 | __open64_2(path: Text, flags: c_int, mode: u32) -> c_int {
        opening(libc::AT_FDCWD, path, flags, |path| real(path, flags, mode))
    }

    fn openat | openat64 | __openat_2 | __openat64_2(
        folder: c_int, path: Text, flags: c_int, mode: u32,
    ) -> c_int {
        opening(folder, path, flags, |path| real(folder, path, flags, mode))
    }

    fn fopen | fopen64 | freopen | freopen64(path: Text, mode: Text, stream: usize) -> usize {
        opening(libc::AT_FDCWD, path, flags_of(mode), |path| real(path, mode, stream))
    }
}

hooks! { real if wants_redirect;
    fn creat | creat64(path: Text, mode: u32) -> c_int {
        Given::new(path).write(false, |path| real(path, mode))
    }

    fn mkstemp | mkstemp64 | mkostemp | mkostemp64 | mkstemps | mkstemps64 | mkostemps | mkostemps64(
        template: Text, a: usize, b: usize,
    ) -> c_int {
        from_template(template, |template| real(Text::at(template), a, b))
    }

    fn mkdtemp(template: Text) -> usize {
        let made = from_template(template, |template| real(Text::at(template)));
        if made == 0 { 0 } else { template.as_ptr() as usize }
    }
}

hooks! { _real if wants_redirect;
    /// glibc's own ignores `TMPDIR`, and opens a file in `/tmp` without passing through a hook.
    fn tmpfile | tmpfile64() -> usize {
        let folder = c_path(session::get().folder.clone());
        // SAFETY: Both strings are valid, and a failed `open` makes `fdopen` fail too.
        unsafe {
            let file = libc::open(folder.as_ptr(), libc::O_TMPFILE | libc::O_RDWR, 0o600);
            libc::fdopen(file, c"w+b".as_ptr()) as usize
        }
    }
}
