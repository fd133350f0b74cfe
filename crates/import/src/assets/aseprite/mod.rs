//! Aseprite's own files. Each frame is flattened to the picture that Aseprite exports for it.

mod blend;
mod bytes;
mod chunks;
mod compose;
mod model;
mod read;

use std::path::Path;

use laige_core::io::files::has_extension;

pub(super) use model::Aseprite;
pub(super) use read::parse;

/// Whether a path has one of Aseprite's extensions.
pub(crate) fn is_named(path: &Path) -> bool {
    has_extension(path, "aseprite") || has_extension(path, "ase")
}
