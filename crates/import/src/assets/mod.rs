//! The files that scenes and maps name: images, Aseprite files and atlases.
//!
//! [`files::Files`] is the one way to any file. It reads from a store, and keeps what it has parsed
//! or decoded in a [`cache`] that all the loads of a run share. [`images::Images`] collects the
//! images of one scene.

pub(crate) mod aseprite;
pub(crate) mod atlas;
mod cache;
pub(crate) mod cut_sheet;
pub(crate) mod files;
pub(crate) mod image_folders;
pub(crate) mod image_ref;
pub(crate) mod images;
pub(crate) mod tags;
