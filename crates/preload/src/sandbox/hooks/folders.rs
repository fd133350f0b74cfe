//! Hooks for listing folders. Entries come from both layers, in the order of their names' bytes,
//! since each file system has an order of its own.

use std::collections::BTreeMap;
use std::ffi::{OsStr, c_int, c_void};
use std::fs::FileType;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirEntryExt;
use std::sync::Mutex;
use std::{io, mem, ptr};

use libc::{DIR, dirent64};

use crate::sandbox::guard::{unsandboxed, wants_sandbox};
use crate::sandbox::redirect::{Given, OVERLAY, fail, path_of};
use crate::session::locked;
use crate::text::Text;

/// An open folder's entries, as they were when it was first read, and the index of the next.
struct Listing {
    entries: Vec<dirent64>,
    next: usize,
}

/// By the address of each `DIR`.
static LISTINGS: Mutex<BTreeMap<usize, Listing>> = Mutex::new(BTreeMap::new());

fn list(folder: *mut DIR) -> io::Result<Vec<dirent64>> {
    // SAFETY: The game passed an open folder.
    let path = OVERLAY.as_seen(&path_of(unsafe { libc::dirfd(folder) })?);
    let dots = [".", ".."].map(|name| entry(name.as_ref(), 1, libc::DT_DIR));
    let named = OVERLAY.list(&path)?.into_iter().map(|(name, found)| {
        entry(&name, found.ino(), found.file_type().map_or(libc::DT_UNKNOWN, entry_type))
    });
    Ok(dots.into_iter().chain(named).collect())
}

fn entry_type(kind: FileType) -> u8 {
    match kind {
        _ if kind.is_dir() => libc::DT_DIR,
        _ if kind.is_file() => libc::DT_REG,
        _ if kind.is_symlink() => libc::DT_LNK,
        _ => libc::DT_UNKNOWN,
    }
}

fn entry(name: &OsStr, inode: u64, kind: u8) -> dirent64 {
    // SAFETY: It holds only integers.
    let mut entry: dirent64 = unsafe { mem::zeroed() };
    (entry.d_ino, entry.d_type, entry.d_reclen) = (inode, kind, size_of::<dirent64>() as u16);
    for (slot, &byte) in entry.d_name[..255].iter_mut().zip(name.as_bytes()) {
        *slot = byte as _;
    }
    entry
}

fn with_listing<T>(folder: *mut DIR, work: impl FnOnce(&mut Listing) -> T) -> T {
    let read = || Listing { entries: list(folder).unwrap_or_default(), next: 0 };
    unsandboxed(|| locked(&LISTINGS, |all| work(all.entry(folder as usize).or_insert_with(read))))
}

/// The next entry, or null. It stays where it is until the folder is closed or rewound.
fn next_entry(folder: *mut DIR) -> *mut dirent64 {
    with_listing(folder, |listing| {
        listing.next += 1;
        listing.entries.get_mut(listing.next - 1).map_or(ptr::null_mut(), ptr::from_mut)
    })
}

type Filter = extern "C" fn(*const dirent64) -> c_int;
type Comparison = unsafe extern "C" fn(*const c_void, *const c_void) -> c_int;

/// `glob_t`: its results, and then the functions that `GLOB_ALTDIRFUNC` has it call.
#[repr(C)]
struct Glob {
    _results: [usize; 4],
    functions: [*const (); 5],
}

hooks! { real if wants_sandbox;
    fn opendir(path: Text) -> usize {
        Given::new(path).read(|path| real(path))
    }

    fn closedir | rewinddir(folder: *mut DIR) -> c_int {
        locked(&LISTINGS, |all| all.remove(&(folder as usize)));
        real(folder)
    }

    /// glibc's own reads folders without passing through a hook, unless it is given functions.
    fn glob | glob64(pattern: Text, flags: c_int, on_error: usize, out: &mut Glob) -> c_int {
        if flags & libc::GLOB_ALTDIRFUNC == 0 {
            out.functions = [
                libc::closedir as _, libc::readdir as _, libc::opendir as _, libc::lstat as _,
                libc::stat as _,
            ];
        }
        real(pattern, flags | libc::GLOB_ALTDIRFUNC, on_error, out)
    }
}

hooks! { _real if wants_sandbox;
    fn readdir | readdir64(folder: *mut DIR) -> *mut dirent64 {
        next_entry(folder)
    }

    fn readdir_r | readdir64_r(
        folder: *mut DIR, room: *mut dirent64, out: &mut *mut dirent64,
    ) -> c_int {
        let next = next_entry(folder);
        *out = if next.is_null() { next } else { room };
        if !next.is_null() {
            // SAFETY: The caller gives room for an entry with the longest name.
            unsafe { room.cast::<u8>().copy_from(next.cast(), mem::offset_of!(dirent64, d_name) + 256) };
        }
        0
    }

    fn telldir(folder: *mut DIR) -> usize {
        with_listing(folder, |listing| listing.next)
    }

    fn seekdir(folder: *mut DIR, index: usize) -> () {
        with_listing(folder, |listing| listing.next = index);
    }

    fn scandir | scandir64(
        path: Text, out: &mut *mut *mut dirent64, filter: Option<Filter>, order: Option<Comparison>,
    ) -> c_int {
        // SAFETY: The path is the caller's string.
        let folder = unsafe { libc::opendir(path.as_ptr()) };
        if folder.is_null() {
            return fail(&io::Error::last_os_error());
        }
        let mut entries = with_listing(folder, |listing| mem::take(&mut listing.entries));
        entries.retain(|entry| filter.is_none_or(|filter| filter(entry) != 0));
        // SAFETY: The folder is open. Each block has room for what is written to it, and comes from
        // `malloc`, since the caller frees it.
        unsafe {
            libc::closedir(folder);
            *out = libc::malloc(size_of::<usize>() * entries.len().max(1)).cast();
            for (index, &entry) in entries.iter().enumerate() {
                let copy = libc::malloc(size_of::<dirent64>()).cast::<dirent64>();
                copy.write(entry);
                out.add(index).write(copy);
            }
            if order.is_some() {
                libc::qsort(out.cast(), entries.len(), size_of::<usize>(), order);
            }
        }
        entries.len() as c_int
    }
}
