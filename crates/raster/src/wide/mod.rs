//! Sampling, packing and blending sixteen pixels at once. Each gives the bits of its scalar
//! definition in `sample` or `pixel`.

mod blend;
mod filter;
mod lanes;
mod samplers;
mod stretch;

pub(crate) use blend::Blender;
pub(crate) use filter::{Swizzler, filter, filter_floats, swizzled};
pub(crate) use lanes::{evaluate, load, pack, pack_color, unpack};
pub(crate) use samplers::Samplers;
pub(crate) use stretch::Stretch;
