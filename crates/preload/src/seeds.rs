//! Hooks that fix a game's random seeds, and count its calls to `rand`.

use std::cell::Cell;
use std::ffi::{CString, c_int};
use std::os::unix::ffi::OsStringExt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use crate::clock;
use crate::loader::Library;
use crate::session::{self, inside, is_game_thread, wants_system_call};
use crate::text::Text;

/// What stands in for every seed that would differ from run to run.
pub(crate) const SEED: u64 = 1;

static RANDOM_CALLS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// The code that last asked for the process's id, if no file was opened, no seed set and no tick
    /// ended since.
    static ID_READER: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Bits that look random, and depend on `index` alone (SplitMix64).
fn mixed(index: u64) -> u64 {
    let mut bits = (index + SEED).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The next of a fixed sequence that stands in for the system's entropy.
fn entropy() -> u64 {
    // Other threads have a sequence of their own, so that their timing cannot disturb the game's.
    static COUNTS: [AtomicU64; 2] = [AtomicU64::new(1 << 62), AtomicU64::new(0)];
    mixed(COUNTS[usize::from(is_game_thread())].fetch_add(1, Relaxed))
}

/// # Safety
/// There must be room for `length` bytes at `start`.
pub(crate) unsafe fn fill_with_entropy(start: *mut u8, length: usize) {
    for offset in 0..length {
        // SAFETY: This is the caller's promise.
        unsafe { start.add(offset).write(entropy() as u8) }
    }
}

/// The seed to use. If the same program or library has just asked for the process's id, the seed is
/// taken to be made from that, and is replaced. The id itself must stay true, for `kill` and `/proc`.
fn fixed(seed: u64, caller: usize) -> u64 {
    /// A smaller seed is one that a person chose.
    const MIN_MIXED: u64 = 1000;
    let Some(reader) = ID_READER.take().filter(|_| wants_system_call()) else { return seed };
    let is_own = Library::holding(caller).is_some_and(|library| library.holds(reader));
    if is_own && (seed >= MIN_MIXED || seed == inside(std::process::id).into()) {
        SEED
    } else {
        seed
    }
}

hook_with_caller!(getpid => getpid_from);
hook_with_caller!(srand => srandom_from);
hook_with_caller!(srandom => srandom_from);
hook_with_caller!(srand48 => srand48_from);

extern "C" fn getpid_from(_: usize, _: usize, caller: usize) -> c_int {
    if wants_system_call() {
        ID_READER.set(Some(caller));
    }
    original!(getpid: extern "C" fn() -> c_int)()
}

/// In glibc, `srand` is another name for `srandom`.
extern "C" fn srandom_from(seed: u32, _: usize, caller: usize) {
    original!(srandom: extern "C" fn(u32))(fixed(seed.into(), caller) as u32);
}

extern "C" fn srand48_from(seed: u64, _: usize, caller: usize) {
    original!(srand48: extern "C" fn(u64))(fixed(seed, caller));
}

/// The game's calls to `rand` and its kin since the last tick ended, as this one does.
pub(crate) fn take_random_calls() -> u32 {
    ID_READER.set(None);
    RANDOM_CALLS.swap(0, Relaxed)
}

pub(crate) fn counted<T>(result: T) -> T {
    RANDOM_CALLS.fetch_add(is_game_thread().into(), Relaxed);
    result
}

/// The path to open in place of `path`: a file of fixed bytes stands in for the system's entropy.
pub(crate) fn opening(path: Text) -> Text {
    static ENTROPY: LazyLock<CString> = LazyLock::new(|| {
        const LENGTH: usize = 1 << 20;
        // Each process has its own file, so that none reads one that another is still writing.
        let name = format!("entropy-{}", inside(std::process::id));
        let bytes: Vec<u8> =
            (0..LENGTH as u64 / 8).flat_map(|index| mixed(index).to_le_bytes()).collect();
        let path = session::get().folder.join(name);
        let _ = inside(|| std::fs::write(&path, bytes));
        CString::new(path.into_os_string().into_vec()).unwrap_or_default()
    });
    ID_READER.set(None);
    clock::note_work();
    if matches!(path.bytes(), b"/dev/urandom" | b"/dev/random") && session::is_game_process() {
        return Text::of(&ENTROPY);
    }
    path
}

hooks! {
    real if wants_system_call;

    fn rand | random | lrand48 | mrand48() -> i64 {
        counted(real())
    }

    fn drand48() -> f64 {
        counted(real())
    }
}

hooks! {
    _real if wants_system_call;

    fn getrandom(start: *mut u8, length: usize, _flags: u32) -> usize {
        // SAFETY: `getrandom` takes that much room.
        unsafe { fill_with_entropy(start, length) };
        length
    }

    fn getentropy | arc4random_buf(start: *mut u8, length: usize) -> c_int {
        // SAFETY: Both take that much room.
        unsafe { fill_with_entropy(start, length) };
        0
    }

    /// The second is `std::random_device` in GCC's C++ library.
    fn arc4random | _ZNSt13random_device9_M_getvalEv(_device: usize) -> u32 {
        counted(entropy() as u32)
    }

    fn arc4random_uniform(limit: u32) -> u32 {
        counted((entropy() % u64::from(limit.max(1))) as u32)
    }
}
