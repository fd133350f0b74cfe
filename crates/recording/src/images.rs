//! The image files that a recording names, decoded once however often it is played.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use laige_core::io::codecs::Decoder;
use laige_core::io::files::{beside, cannot_load, has_extension};
use laige_core::io::store::FileStore;
use laige_frame::surface::Surface;

use super::stream::Location;

/// The cache is emptied when it passes this size, so that a long run does not hold every image.
const MAX_CACHED_BYTES: u64 = 128 << 20;

#[derive(Debug, Default)]
pub(crate) struct Images(Mutex<(HashMap<PathBuf, Arc<Surface>>, u64)>);

impl Images {
    /// The image that a recording means by a path. The error is the reason, in words.
    pub(crate) fn get(&self, location: &Location, written: &str) -> Result<Arc<Surface>, String> {
        let path = beside(&location.path, written);
        let (images, bytes) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = images.get(&path) {
            return Ok(image.clone());
        }
        let decode = || -> Result<_, String> {
            let decoder = Decoder::new(location.store.open(&path)?, &path)?;
            Surface::of_bytes(decoder.size(), |texels| decoder.read(texels))
        };
        let image = decode().map_err(|why| cannot_load(&path, why))?;
        if *bytes > MAX_CACHED_BYTES {
            images.clear();
            *bytes = 0;
        }
        *bytes += image.bytes();
        images.insert(path, image.clone());
        Ok(image)
    }
}

/// Whether a texture's name is that of an image file.
pub(crate) fn is_image_name(name: &str) -> bool {
    let extensions = ["png", "jpg", "jpeg", "bmp", "gif", "tga", "webp"];
    extensions.iter().any(|extension| has_extension(Path::new(name), extension))
}

/// The files that a golden's textures were named after, as they were when it was accepted.
#[derive(Clone)]
pub struct OldFiles {
    pub store: Arc<dyn FileStore>,
    pub paths: Arc<[PathBuf]>,
}

impl OldFiles {
    /// The texels of a file that has this one's name, if they have this hash.
    pub(crate) fn find(&self, name: &str, hash: u64) -> Option<Arc<Surface>> {
        let name = Path::new(name).file_name().filter(|_| is_image_name(name))?;
        let decode = |path: &PathBuf| {
            let decoder = Decoder::new(self.store.open(path).ok()?, path).ok()?;
            Surface::of_bytes(decoder.size(), |texels| decoder.read(texels)).ok()
        };
        let namesakes = self.paths.iter().filter(|path| path.file_name() == Some(name));
        namesakes.filter_map(decode).find(|surface| surface.hash == hash)
    }
}

impl fmt::Debug for OldFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "OldFiles({})", self.paths.len())
    }
}
