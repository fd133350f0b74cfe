//! Which calls to SDL the hooks act on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::abi;
use crate::link;
use crate::loader::Sdl;
use crate::protocol::Report;
use crate::seeds::SEED;
use crate::session::{self, inside};

/// Whether a call to SDL is the game's own. The first one shows that this process is the game.
pub(crate) fn wants_sdl_call() -> bool {
    static IS_HOOKED: AtomicBool = AtomicBool::new(false);
    if !session::wants_system_call() {
        return false;
    }
    if !IS_HOOKED.load(Relaxed) {
        if Sdl::find().is_none() {
            return false;
        }
        IS_HOOKED.store(true, Relaxed);
        session::claim_process();
        link::open();
        if !abi::is_supported() {
            link::stop(Report::Sdl1);
        }
        inside(|| abi::seed_own_generator(SEED));
    }
    true
}

/// The same for a call that matters only to a recording.
pub(crate) fn wants_draw_call() -> bool {
    wants_sdl_call() && !session::is_played()
}
