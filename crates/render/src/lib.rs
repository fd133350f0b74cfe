//! From a frame to its picture.
//!
//! The [`Renderer`] turns a frame into a [`DrawList`](draw_list::DrawList), or a recorded tick into
//! one for each of its passes (`compositor`). A `device` draws the list, with the built-in renderer
//! (`cpu`) or through wgpu (`gpu`). Both give the bytes of the plain rule in `reference`.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod adapter;
mod compositor;
mod coverage;
mod cpu;
mod device;
mod discovery;
pub(crate) mod draw_list;
#[cfg(feature = "wgpu")]
mod gpu;
pub mod inspect;
pub mod overlay;
mod probe;
mod projection;
pub(crate) mod ramp;
pub(crate) mod reference;
mod renderer;
pub mod showing;
#[cfg(test)]
mod tests;

pub use adapter::Adapter;
pub use coverage::covered_pixels;
pub use renderer::{Backend, Renderer};
