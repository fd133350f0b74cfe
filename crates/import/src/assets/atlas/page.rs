//! Finding the image of one page of an atlas.
//!
//! Most engines are handed the image by the game, and never read the path in the atlas. So that
//! path goes stale unnoticed: it is the artist's own folder, or the files were renamed since.

use std::path::{Path, PathBuf};

use laige_core::error::Problem;
use laige_core::io::files::shown;

use crate::assets::image_ref::ImageRef;
use crate::assets::images::Images;

/// What an atlas says of where a page's image is.
pub(super) struct PageImage {
    /// The file that lists the page.
    pub(super) list: PathBuf,
    pub(super) written: Option<PathBuf>,
    /// Whether that file lists no other page.
    pub(super) is_only_page: bool,
}

impl PageImage {
    /// Where to look if the path leads to no file: beside the list, under the written name and then
    /// under the list's own. Among several pages, the list's name would not say which is meant.
    pub(super) fn stand_ins(&self) -> Vec<PathBuf> {
        let written = self.written.as_deref();
        let mut paths = Vec::new();
        if let Some(name) = written.and_then(Path::file_name) {
            paths.push(self.list.with_file_name(name));
        }
        if self.is_only_page {
            let extension = written.and_then(Path::extension).unwrap_or("png".as_ref());
            // Skip an extension that holds a separator, which would make `with_extension` panic.
            if !extension.to_string_lossy().contains(['/', '\\']) {
                paths.push(self.list.with_extension(extension));
            }
        }
        paths.retain(|path| Some(&**path) != written && *path != self.list);
        paths
    }
}

/// A page, as its format describes it.
pub(super) struct PageEntry {
    pub(super) image: PageImage,
    /// Where the image is named.
    pub(super) place: Problem,
    pub(super) size: Option<StatedSize>,
    /// Whether the image's colours are already multiplied by their alpha.
    pub(super) is_premultiplied: bool,
}

/// The size that an atlas gives for a page.
pub(super) struct StatedSize {
    pub(super) size: [u32; 2],
    pub(super) place: Problem,
    /// Whether a smaller image is an error. Some formats' own engines never look at the size, and
    /// their files are edited without it.
    pub(super) is_binding: bool,
}

pub(super) enum Page {
    Found(ImageRef),
    Missing(Problem),
}

impl PageEntry {
    /// Adds the page's image, or says why there is none. An image that is there but cannot be used
    /// is an error.
    pub(super) fn find(&self, images: &mut Images) -> Result<Page, Problem> {
        let (store, written) = (images.files.store.clone(), self.image.written.as_deref());
        let mut why = String::from("it names no image; give the sheet an \"image\"");
        if let Some(path) = written {
            match self.add(path, &self.place, images) {
                Ok(image) => return self.checked(image, images).map(Page::Found),
                Err(problem) if store.is_file(path) => return Err(problem),
                Err(problem) => why = problem.message().into(),
            }
        }
        for path in self.image.stand_ins() {
            if store.is_file(&path) {
                let image = self.add(&path, &self.place, images)?;
                let fault = match written {
                    Some(written) => format!("there is no {:?}", shown(written)),
                    None => "it names no image".into(),
                };
                let message = format!("{fault}, so {:?} is used", shown(&path));
                images.warnings.push(self.place.clone().saying(message));
                return self.checked(image, images).map(Page::Found);
            }
        }
        Ok(Page::Missing(self.place.clone().saying(why)))
    }

    /// Adds the image at `path` as this page's. `place` is where that path is written.
    pub(super) fn add(
        &self,
        path: &Path,
        place: &Problem,
        images: &mut Images,
    ) -> Result<ImageRef, Problem> {
        let added = if self.is_premultiplied {
            images.add_premultiplied(path, place)
        } else {
            images.add(path, None, || place.clone())
        };
        added.map_err(|why| place.clone().saying(why))
    }

    /// Compares an image with the size that is stated for it. Tools pad images after packing, and
    /// the frames then stay where they were.
    pub(super) fn checked(
        &self,
        image: ImageRef,
        images: &mut Images,
    ) -> Result<ImageRef, Problem> {
        let Some(stated) = self.size.as_ref().filter(|stated| stated.size != image.size) else {
            return Ok(image);
        };
        let ([w, h], [width, height]) = (stated.size, image.size);
        let message = format!("the atlas is for {w}×{h}, but its image is {width}×{height}");
        if stated.is_binding && (width < w || height < h) {
            return Err(stated.place.clone().saying(message));
        }
        let message = format!("{message}; the frames are cut from its top left, and not scaled");
        images.warnings.push(stated.place.clone().saying(message));
        Ok(image)
    }
}
