//! Following a game that composes its pictures on the CPU.
//!
//! Each surface that takes part has a `mirror`: the pixels that the recording gives it. A `blit` becomes
//! a draw into the mirror, and is checked against what it really did. Whatever else differs between a
//! surface and its mirror, the game wrote in another way, and it enters the recording as a `patch`. So
//! the recording has the surfaces' very pixels, whatever is followed and whatever is missed.

mod blit;
mod changes;
mod decode;
mod follower;
mod mirror;
mod mirrors;
mod patch;
mod screen;

pub(crate) use blit::{Blit, Source};
pub(crate) use follower::{derived, drawing, follow, forget, note_lock, start, unfollowed};
pub(crate) use screen::{present, upload};
