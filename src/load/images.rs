//! The images of one scene.
//!
//! Headers are read as the scene names them, and texels only at the end: so every limit is checked
//! before anything large is allocated, and the files are decoded side by side.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::codecs::Decoder;
use crate::error::{Error, Problem, Result};
use crate::limits;
use crate::text::slashed;
use crate::texture::Texture;

/// An image that will be among the scene's textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ImageRef {
    pub(super) texture: u32,
    pub(super) size: [u32; 2],
}

struct Pending {
    path: PathBuf,
    size: [u32; 2],
    lossy: bool,
    /// Where it was first named.
    place: Problem,
}

#[derive(Default)]
pub(super) struct Images {
    pending: Vec<Pending>,
    by_real_path: HashMap<PathBuf, ImageRef>,
    bytes: u64,
}

impl Images {
    /// Reads an image's header. `place` is where a fault in the rest of it will be reported.
    pub(super) fn add(
        &mut self,
        path: &Path,
        place: impl FnOnce() -> Problem,
    ) -> Result<ImageRef, String> {
        let real_path = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(&known) = self.by_real_path.get(&real_path) {
            return Ok(known);
        }
        let decoder = Decoder::open(path).map_err(|why| unreadable(path, &why))?;
        let size = decoder.size();
        self.bytes += 4 * u64::from(size[0]) * u64::from(size[1]);
        if self.bytes > limits::IMAGE_BYTES {
            return Err(unreadable(path, "it takes the scene's images past the limit of 4 GiB"));
        }
        let image = ImageRef { texture: self.pending.len() as u32, size };
        self.pending.push(Pending {
            path: path.into(),
            size,
            lossy: decoder.is_lossy(),
            place: place(),
        });
        self.by_real_path.insert(real_path, image);
        Ok(image)
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Problem> {
        self.pending.iter().filter(|image| image.lossy).map(|image| {
            image.place.clone().saying(format!(
                "{:?} is a lossy image, and decoders differ: its pixels may change with another \
                 release; save it as PNG",
                slashed(&image.path)
            ))
        })
    }

    pub(super) fn decode(self) -> Result<Vec<Arc<Texture>>> {
        let decoded: Vec<_> = self.pending.into_par_iter().map(Pending::decode).collect();
        let problems: Vec<_> = decoded.iter().filter_map(|result| result.clone().err()).collect();
        if problems.is_empty() {
            Ok(decoded.into_iter().flatten().collect())
        } else {
            Err(Error::from_problems(problems))
        }
    }
}

impl Pending {
    fn decode(self) -> Result<Arc<Texture>, Problem> {
        let texture =
            Texture::from_straight(self.size, |texels| match Decoder::open(&self.path)? {
                decoder if decoder.size() == self.size => decoder.read(texels),
                _ => Err("it changed while it was being read".into()),
            });
        texture.map(Arc::new).map_err(|why| self.place.saying(unreadable(&self.path, &why)))
    }
}

fn unreadable(path: &Path, why: &str) -> String {
    format!("cannot load {:?}: {why}", slashed(path))
}
