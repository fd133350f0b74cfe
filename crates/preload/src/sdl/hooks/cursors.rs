//! Hooks for the mouse's cursor. SDL can make none without a display, and none is in a picture, so the
//! game gets numbers that stand for them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::sdl::abi::Status;
use crate::sdl::gate::wants_draw_call;

const DEFAULT: usize = 16;

static NEWEST: AtomicUsize = AtomicUsize::new(DEFAULT);
static CURRENT: AtomicUsize = AtomicUsize::new(DEFAULT);

hooks! { _real if wants_draw_call;
    fn SDL_CreateCursor | SDL_CreateColorCursor | SDL_CreateSystemCursor | SDL_CreateAnimatedCursor(
        _a: usize, _b: usize, _c: usize, _d: usize, _e: usize, _f: usize,
    ) -> usize {
        NEWEST.fetch_add(DEFAULT, Relaxed) + DEFAULT
    }
    fn SDL_SetCursor(cursor: usize) -> Status {
        if cursor != 0 {
            CURRENT.store(cursor, Relaxed);
        }
        Status::success()
    }
    fn SDL_GetCursor() -> usize {
        CURRENT.load(Relaxed)
    }
    fn SDL_GetDefaultCursor() -> usize {
        DEFAULT
    }
    fn SDL_FreeCursor | SDL_DestroyCursor(cursor: usize) -> () {
        let _ = CURRENT.compare_exchange(cursor, DEFAULT, Relaxed, Relaxed);
    }
}
