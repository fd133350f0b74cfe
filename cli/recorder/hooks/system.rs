//! Hooks that fix what a game learns from the system: its random seeds and its user.
//! Those on opening files also tell `names` of an image that the game decodes itself.

use std::cell::Cell;
use std::ffi::{CString, c_int};
use std::os::unix::ffi::OsStringExt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::link::{self, Sdl};
use crate::names::{self, Lineage};
use crate::protocol;
use crate::sdl::Text;
use crate::session::{self, SEED, inside, is_game_thread, wants_sdl_call, wants_system_call};
use crate::tick::RANDOM_CALLS;

thread_local! {
    /// The code that last asked for the process's id, if no file was opened and no seed set since.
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
unsafe fn fill_with_entropy(start: *mut u8, length: usize) {
    for offset in 0..length {
        // SAFETY: This is the caller's promise.
        unsafe { start.add(offset).write(entropy() as u8) }
    }
}

/// The seed to use. If the same program or library has just asked for the process's id, the seed is
/// taken to be made from that, and is replaced. The id itself must stay true, for `kill` and `/proc`.
fn fixed(seed: u64, caller: usize) -> u64 {
    let reader = if wants_system_call() { ID_READER.take() } else { None };
    if reader.is_some_and(|reader| link::is_same_object(reader, caller)) { SEED } else { seed }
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

fn counted<T>(result: T) -> T {
    RANDOM_CALLS.fetch_add(is_game_thread().into(), Relaxed);
    result
}

fn in_session(file: &str) -> CString {
    CString::new(session::get().folder.join(file).into_os_string().into_vec()).unwrap_or_default()
}

/// The path to open in place of `path`: a file of fixed bytes stands in for the system's entropy.
fn opening(path: Text) -> Text {
    static ENTROPY: LazyLock<CString> = LazyLock::new(|| {
        const LENGTH: usize = 1 << 20;
        // Each process has its own file, so that none reads one that another is still writing.
        let name = format!("entropy-{}", inside(std::process::id));
        let bytes: Vec<u8> =
            (0..LENGTH as u64 / 8).flat_map(|index| mixed(index).to_le_bytes()).collect();
        let _ = inside(|| std::fs::write(session::get().folder.join(&name), bytes));
        in_session(&name)
    });
    ID_READER.set(None);
    if matches!(path.bytes(), b"/dev/urandom" | b"/dev/random") && Sdl::found().is_some() {
        return Text::of(&ENTROPY);
    }
    path
}

fn note_opened(path: Text, has_opened: bool) {
    if has_opened && names::is_image(path.bytes()) {
        names::opened(Lineage::of_file(&path.to_text()));
    }
}

/// `struct passwd`.
#[repr(C)]
struct User {
    name: Text,
    _password: Text,
    _ids: [u32; 2],
    full_name: Text,
    home: Text,
}

static NAME: LazyLock<CString> = LazyLock::new(|| CString::new(protocol::USER).unwrap_or_default());

/// Gives an entry of the user database the fixed name, and the fresh home.
fn disguise(user: &mut User) {
    static HOME: LazyLock<CString> = LazyLock::new(|| in_session(protocol::HOME));
    (user.name, user.full_name, user.home) = (Text::of(&NAME), Text::of(&NAME), Text::of(&HOME));
}

hooks! {
    real if wants_system_call;

    fn rand | random | lrand48 | mrand48() -> i64 {
        counted(real())
    }

    fn drand48() -> f64 {
        counted(real())
    }

    fn fopen | fopen64(path: Text, mode: Text) -> usize {
        let file = real(opening(path), mode);
        note_opened(path, file != 0 && mode.bytes().starts_with(b"r"));
        file
    }

    /// These are variadic, and the mode is passed just as a third argument is.
    fn open | open64(path: Text, flags: c_int, mode: u32) -> c_int {
        const ACCESS: c_int = 3;
        let file = real(opening(path), flags, mode);
        note_opened(path, file >= 0 && flags & ACCESS == 0);
        file
    }

    fn getpwuid(id: u32) -> Option<&'static mut User> {
        let mut user = inside(|| real(id));
        user.as_deref_mut().into_iter().for_each(disguise);
        user
    }

    fn getpwuid_r(id: u32, user: &mut User, text: usize, room: usize, found: &mut usize) -> c_int {
        let status = inside(|| real(id, user, text, room, found));
        if *found != 0 {
            disguise(user);
        }
        status
    }
}

hooks! {
    _real if wants_system_call;

    fn getlogin() -> Text {
        Text::of(&NAME)
    }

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

hooks! {
    real if wants_sdl_call;

    /// A seed of 0 asks for one from the real clock.
    fn SDL_srand(seed: u64) -> () {
        real(if seed == 0 { SEED } else { seed });
    }

    fn SDL_rand | SDL_rand_bits(limit: u32) -> u32 {
        counted(inside(|| real(limit)))
    }

    fn SDL_randf() -> f32 {
        counted(inside(|| real()))
    }
}
