//! The births and deaths of surfaces.

use super::abi::Surface;
use super::{software, sources};
use crate::clock;
use crate::names::Lineage;

/// Notes a new surface, which may be null, and returns it.
pub(crate) fn created(surface: Surface, lineage: Lineage) -> Surface {
    clock::note_work();
    software::forget(surface);
    sources::add(surface, lineage);
    surface
}

/// The same for one that is made from all of another.
pub(crate) fn derived(from: Surface, make: impl FnOnce() -> Surface) -> Surface {
    let surface = created(software::unfollowed(make), sources::of_surface(from));
    software::derived(from, surface);
    surface
}

/// Forgets a surface that the game is about to free, unless others still hold it.
pub(crate) fn freeing(surface: Surface) {
    // SDL frees the window's surface itself, and ignores the game's request.
    if surface.fields().is_some_and(|fields| fields.references <= 1) && !sources::is_window(surface)
    {
        forget(surface);
    }
}

fn forget(surface: Surface) {
    software::forget(surface);
    sources::remove(surface);
}

/// Notes which surface the window has now. The one before it is gone.
pub(crate) fn set_window(surface: Surface) -> Surface {
    if !sources::is_window(surface) {
        sources::window().into_iter().for_each(forget);
        if surface != Surface::NULL {
            software::start();
            sources::set_window(created(surface, Lineage::default()));
        }
    }
    surface
}
