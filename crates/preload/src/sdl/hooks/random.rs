//! Hooks for SDL3's own generator of random numbers.

use crate::sdl::gate::wants_sdl_call;
use crate::seeds::{SEED, counted};
use crate::session::inside;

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
