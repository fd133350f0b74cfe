//! The public [`Scene`], [`Frame`] and [`Quad`], and the public methods that take them.
//!
//! These are thin. A `Scene` holds a source of frames, and a `Frame` a cursor in it; the work is
//! done by the modules below, which know only plain frames.

mod frame;
mod quad;
mod recording;
mod scene;

pub use frame::{Frame, Hit};
pub use quad::Quad;
pub use recording::{BatchView, Draw, Recording, TextureId};
pub use scene::Scene;
