//! The resolved, read-only scene, and how a tick of it becomes a frame.
//!
//! Loaders fill a [`SceneModel`](model::SceneModel) with defaults applied, names replaced by indices and every frame
//! checked against its sheet. [`source`] makes that a source of frames, and `declare` does the work
//! of one tick. Nothing here knows which kind of file a scene came from.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

pub mod appearance;
pub mod camera;
mod camera_tracker;
mod culling;
mod declare;
mod hints;
pub mod layer;
pub mod model;
pub mod path;
pub mod repeated_tiles;
pub mod sheet;
pub mod source;
pub mod sprite;
pub mod tiles;
