//! From a frame to its picture.
//!
//! The [`Renderer`] turns a frame into a [`DrawList`](draw_list::DrawList), or a recorded tick into
//! one for each of its passes (`compositor`). A `device` draws the list, with the built-in renderer
//! (`cpu`) or through wgpu (`gpu`). Both give the bytes of the plain rule in `reference`.

mod adapter;
mod compositor;
mod coverage;
mod cpu;
mod device;
mod discovery;
pub(crate) mod draw_list;
#[cfg(feature = "wgpu")]
mod gpu;
pub(crate) mod inspect;
pub(crate) mod overlay;
mod probe;
mod projection;
pub(crate) mod ramp;
pub(crate) mod reference;
mod renderer;
pub(crate) mod showing;
#[cfg(test)]
mod tests;

pub use adapter::Adapter;
pub(crate) use coverage::covered_pixels;
pub use renderer::{Backend, Renderer};
