//! What the command asked for, the reports back to it, and which calls are the game's own.

use std::cell::Cell;
use std::ffi::c_int;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::link::Sdl;
use crate::protocol::{self, Report};
use crate::sdl;

unsafe extern "C" {
    safe fn pthread_self() -> usize;
    safe fn _exit(status: c_int) -> !;
}

pub(crate) struct Session {
    pub(crate) folder: PathBuf,
    /// Where the recording goes. There is none while a person plays.
    pub(crate) recording: Option<PathBuf>,
    pub(crate) last_tick: u32,
    pub(crate) skips_drawing: bool,
}

static SESSION: OnceLock<Session> = OnceLock::new();
/// The thread that runs the game's loop: the first, until another opens a window or presents.
static GAME_THREAD: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Whether this thread is within a hook's own work.
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

// SAFETY: The dynamic linker calls each function in this section once, before `main`.
#[unsafe(link_section = ".init_array")]
#[used]
static START: extern "C" fn() = start;

extern "C" fn start() {
    let Some(folder) = std::env::var_os(protocol::FOLDER) else { return };
    let last_tick = std::env::var(protocol::LAST_TICK).ok().and_then(|text| text.parse().ok());
    claim_game_thread();
    Sdl::find();
    SESSION.get_or_init(|| Session {
        folder: folder.into(),
        recording: std::env::var_os(protocol::RECORDING).map(PathBuf::from),
        last_tick: last_tick.unwrap_or(u32::MAX),
        skips_drawing: std::env::var_os(protocol::SKIP_DRAWING).is_some(),
    });
}

/// The session. Hooks run only when there is one.
pub(crate) fn get() -> &'static Session {
    SESSION.get().expect("a hook ran outside a session")
}

pub(crate) fn is_played() -> bool {
    get().recording.is_none()
}

/// Whether a call to the C library is the program's own, and not made on the recorder's behalf.
pub(crate) fn wants_system_call() -> bool {
    SESSION.get().is_some() && !IS_INSIDE.get()
}

/// The same for a call to SDL. The first one shows that this process is the game.
pub(crate) fn wants_sdl_call() -> bool {
    static IS_HOOKED: AtomicBool = AtomicBool::new(false);
    if !wants_system_call() {
        return false;
    }
    if !IS_HOOKED.load(Relaxed) {
        let Some(found) = Sdl::find() else { return false };
        IS_HOOKED.store(true, Relaxed);
        report(Report::Hooked(inside(std::process::id)));
        match found.major {
            1 => stop(Report::Sdl1),
            // Left alone, SDL3 seeds its generator from the real clock.
            3 => inside(|| sdl::SDL_srand(SEED)),
            _ => {}
        }
    }
    true
}

/// What stands in for every seed that would differ from run to run.
pub(crate) const SEED: u64 = 1;

/// The same for a call that matters only to a recording.
pub(crate) fn wants_draw_call() -> bool {
    wants_sdl_call() && !is_played()
}

/// Does the recorder's own work. Hooks that it reaches pass their calls straight on.
pub(crate) fn inside<T>(work: impl FnOnce() -> T) -> T {
    let was_inside = IS_INSIDE.replace(true);
    let result = work();
    IS_INSIDE.set(was_inside);
    result
}

/// Works on shared state. No hook runs on this thread meanwhile, so none can wait for the same lock.
pub(crate) fn locked<S, T>(state: &Mutex<S>, work: impl FnOnce(&mut S) -> T) -> T {
    inside(|| work(&mut state.lock().unwrap_or_else(PoisonError::into_inner)))
}

pub(crate) fn claim_game_thread() {
    GAME_THREAD.store(pthread_self(), Relaxed);
}

pub(crate) fn is_game_thread() -> bool {
    GAME_THREAD.load(Relaxed) == pthread_self()
}

/// Adds a line to a file in the session's folder. If that fails, there is nobody left to tell.
pub(crate) fn append(file: &str, line: impl std::fmt::Display) {
    inside(|| {
        let file = File::options().create(true).append(true).open(get().folder.join(file));
        let _ = file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()));
    });
}

/// The text of a file in the session's folder, or none if it is not there.
pub(crate) fn read(file: &str) -> String {
    inside(|| std::fs::read_to_string(get().folder.join(file)).unwrap_or_default())
}

pub(crate) fn report(report: Report) {
    append(protocol::REPORTS, report);
}

/// Ends the game, for this reason.
pub(crate) fn stop(reason: Report) -> ! {
    report(reason);
    finish()
}

/// Ends the game at once. Its own exit code might wait for threads, or save over its settings.
pub(crate) fn finish() -> ! {
    _exit(0)
}
