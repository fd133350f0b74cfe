//! The files that scenes and maps name: images, Aseprite files and atlases.
//!
//! [`files::Files`] is the one way to any file. It reads from a store, and keeps what it has parsed
//! or decoded in a [`cache`] that all the loads of a run share. [`images::Images`] collects the
//! images of one scene.

pub(super) mod aseprite;
pub(super) mod atlas;
mod cache;
pub(super) mod cut_sheet;
pub(super) mod files;
pub(super) mod image_folders;
pub(super) mod image_ref;
pub(super) mod images;
pub(super) mod tags;
