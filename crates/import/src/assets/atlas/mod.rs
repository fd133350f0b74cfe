//! Texture atlases: a list of named frames, and the images that they are packed in.
//!
//! [`json`], [`libgdx`] and [`starling`] each read one format, and hand its pages and frames to a
//! [`builder::AtlasBuilder`], which does all that the formats share. [`source`] picks between them.

mod builder;
mod exported_tags;
mod json;
mod libgdx;
mod numbered;
mod page;
mod source;
mod starling;

use std::path::{Path, PathBuf};

use laige_core::error::Problem;

use super::cut_sheet::CutSheet;
use super::files::Failure;
use super::images::Images;
use builder::AtlasBuilder;
use source::Source;
pub(crate) use source::misplaced;

/// Reads the atlas that is named at `place`. `image` stands in for that of its first page.
pub(crate) fn read(
    path: &Path,
    place: &Problem,
    image: Option<(PathBuf, Problem)>,
    images: &mut Images,
) -> Result<CutSheet, Problem> {
    let source = Source::open(path, &images.files).map_err(|failure| match failure {
        Failure::File(error) => place.clone().saying(images.files.unreadable(path, &error)),
        Failure::Content(error) => error.problems()[0].clone(),
    })?;
    let mut atlas = AtlasBuilder::new(images, image);
    match &source {
        Source::Json(document) => json::read(document, &mut atlas)?,
        Source::LibGdx(text) => libgdx::read(text, &mut atlas)?,
        Source::Starling(document) => starling::read(document.root(), &mut atlas)?,
    }
    atlas.finish(path)
}
