//! The resolved, read-only scene, and how a tick of it becomes a frame.
//!
//! Loaders fill a [`SceneModel`](model::SceneModel) with defaults applied, names replaced by indices and every frame
//! checked against its sheet. [`source`] makes that a source of frames, and `declare` does the work
//! of one tick. Nothing here knows which kind of file a scene came from.

pub(crate) mod appearance;
pub(crate) mod camera;
mod camera_tracker;
mod culling;
mod declare;
mod hints;
pub(crate) mod layer;
pub(crate) mod model;
pub(crate) mod path;
pub(crate) mod repeated_tiles;
pub(crate) mod sheet;
pub(crate) mod source;
pub(crate) mod sprite;
pub(crate) mod tiles;
