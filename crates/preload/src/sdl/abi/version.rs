//! Which SDL the game calls.

use crate::loader::Sdl;

pub(crate) fn is_supported() -> bool {
    Sdl::found().is_some_and(|sdl| sdl.major >= 2)
}

pub(super) fn is_sdl3() -> bool {
    Sdl::found().is_some_and(|sdl| sdl.major == 3)
}

/// Of two values, the one for the SDL in use.
pub(super) fn either<T>(sdl2: T, sdl3: T) -> T {
    if is_sdl3() { sdl3 } else { sdl2 }
}
