//! Telling what a file in a folder of scenes is, without loading it.

use std::path::Path;

use super::files::has_extension;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    /// A JSON scene, or JSON of no known kind, which is refused when it is loaded as one.
    Scene,
    /// An editor's map.
    Map,
    /// An editor's project, with the names by which [`LoadOptions::level`](super::LoadOptions::level)
    /// picks its levels.
    Levels(Vec<String>),
    /// Art, a tileset, an atlas, or anything else that is not a case.
    Asset,
}

/// A file that cannot be read is never an asset if its extension could be a scene's: loading it
/// then says what is wrong.
pub(crate) fn survey(path: &Path) -> Holds {
    if has_extension(path, "json") { Holds::Scene } else { Holds::Asset }
}
