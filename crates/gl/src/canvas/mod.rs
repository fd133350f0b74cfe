//! Writes what happens to images as the lines of a recording.
//!
//! Every image is a texture of the recording, the window too, with OpenGL's row 0 as its first row.
//! Only the quad that shows a frame is flipped.

mod atlas;
mod contents;
mod copies;
mod cover;
mod lines;

pub(crate) use copies::Blit;
pub use lines::Drawn;
pub(crate) use lines::{Canvas, Planes};
