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
use super::files::{Failure, Files};
use super::images::Images;
use builder::AtlasBuilder;
use page::PageImage;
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

/// The files that reading an atlas may look for, whether or not they exist.
#[derive(Default)]
pub(crate) struct NamedFiles {
    /// The atlas itself, and the other lists of its multipack.
    pub(crate) lists: Vec<PathBuf>,
    pub(crate) images: Vec<PathBuf>,
}

/// Lists an atlas's files without loading them. What cannot be read leads no further.
pub(crate) fn named_files(path: &Path, files: &Files) -> NamedFiles {
    let mut named = NamedFiles { lists: vec![path.into()], images: Vec::new() };
    let pages: Vec<PageImage> = match Source::open(path, files) {
        Ok(Source::Json(document)) => json::page_images(&document, files, &mut named.lists),
        Ok(Source::LibGdx(text)) => libgdx::page_images(&text),
        Ok(Source::Starling(document)) => vec![starling::page_image(document.root())],
        Err(_) => Vec::new(),
    };
    for page in pages {
        if !page.written.as_ref().is_some_and(|path| files.store.is_file(path)) {
            named.images.extend(page.stand_ins());
        }
        named.images.extend(page.written);
    }
    named
}
