//! The images of one scene.
//!
//! Headers are read as the scene names them, and texels only at the end: so every limit is checked
//! before anything large is allocated, and the files are decoded side by side.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::aseprite::{self, Aseprite};
use crate::base::error::{Error, Problem, Result};
use crate::base::limits;
use crate::base::text::slashed;
use crate::base::texture::{Packing, TexelRect, Texture};
use crate::frame::style::Region;
use crate::io::codecs::{Decoder, check_size};
use crate::io::files::{identity, unreadable};

/// An image that will be among the scene's textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ImageRef {
    pub(super) texture: u32,
    pub(super) size: [u32; 2],
}

impl ImageRef {
    pub(super) fn whole(self) -> Region {
        let rect = TexelRect { x: 0, y: 0, width: self.size[0], height: self.size[1] };
        Region { texture: Some(self.texture), rect, uv: rect.uv(self.size) }
    }

    /// A part of it, if that has texels and lies within it.
    pub(super) fn part(self, rect: TexelRect) -> Option<Region> {
        (rect.fits(self.size) && !rect.size().contains(&0)).then(|| Region {
            texture: Some(self.texture),
            rect,
            uv: rect.uv(self.size),
        })
    }
}

/// The colour that stands for clear in an image, if any.
pub(super) type ColorKey = Option<[u8; 3]>;

/// Where an image's texels come from.
enum Origin {
    File,
    /// An image file's bytes, from within a map.
    Embedded(Vec<u8>),
    Aseprite(Arc<Aseprite>, usize),
    White,
    /// A frame that is trimmed or turned in an earlier image.
    Packed(ImageRef, Packing),
}

struct Pending {
    origin: Origin,
    path: Arc<Path>,
    size: [u32; 2],
    key: ColorKey,
    /// Where it was first named.
    place: Problem,
}

#[derive(Default)]
pub(super) struct Images {
    pending: Vec<Pending>,
    /// By file, colour key and frame.
    known: HashMap<(PathBuf, ColorKey, usize), ImageRef>,
    aseprites: HashMap<PathBuf, Arc<Aseprite>>,
    bytes: u64,
    pub(super) warnings: Vec<Problem>,
    pub(super) unsupported: Vec<Problem>,
}

impl Images {
    /// Reads an image's header. `place` is where a fault in the rest of it will be reported. An
    /// Aseprite file gives its first frame.
    pub(super) fn add(
        &mut self,
        path: &Path,
        key: ColorKey,
        place: impl FnOnce() -> Problem,
    ) -> Result<ImageRef, String> {
        let name = (identity(path), key, 0);
        if let Some(&known) = self.known.get(&name) {
            return Ok(known);
        }
        let place = place();
        let (origin, size) = if aseprite::is_named(path) {
            let file = self.aseprite(path, &place)?;
            let size = file.size;
            (Origin::Aseprite(file, 0), size)
        } else {
            let decoder = Decoder::open(path).map_err(|why| unreadable(path, &why))?;
            (Origin::File, self.header(&decoder, path, &place))
        };
        let image = self.push(Pending { origin, path: path.into(), size, key, place })?;
        self.known.insert(name, image);
        Ok(image)
    }

    /// An image whose file is held within the file at `path`.
    pub(super) fn add_embedded(
        &mut self,
        bytes: Vec<u8>,
        path: &Path,
        key: ColorKey,
        place: Problem,
    ) -> Result<ImageRef, String> {
        let decoder = Decoder::new(Cursor::new(&bytes), path)
            .map_err(|why| format!("cannot load the embedded image: {why}"))?;
        let size = self.header(&decoder, path, &place);
        drop(decoder);
        self.push(Pending { origin: Origin::Embedded(bytes), path: path.into(), size, key, place })
    }

    /// An Aseprite file, and an image for each of its frames.
    pub(super) fn add_frames(
        &mut self,
        path: &Path,
        place: &Problem,
    ) -> Result<(Arc<Aseprite>, Vec<ImageRef>), String> {
        let (file, identity) = (self.aseprite(path, place)?, identity(path));
        let mut images = Vec::new();
        for frame in 0..file.frames.len() {
            let name = (identity.clone(), None, frame);
            if !self.known.contains_key(&name) {
                let (origin, place) = (Origin::Aseprite(file.clone(), frame), place.clone());
                let pending =
                    Pending { origin, path: path.into(), size: file.size, key: None, place };
                let image = self.push(pending)?;
                self.known.insert(name.clone(), image);
            }
            images.push(self.known[&name]);
        }
        Ok((file, images))
    }

    /// One white texel, for a tint to colour.
    pub(super) fn add_white(&mut self, path: &Path) -> Result<ImageRef, String> {
        let place = Problem::new("").in_file(path);
        let (origin, size) = (Origin::White, [1, 1]);
        self.push(Pending { origin, path: path.into(), size, key: None, place })
    }

    /// A frame of an atlas as it was before it was packed. The packing must fit both.
    pub(super) fn add_unpacked(
        &mut self,
        page: ImageRef,
        packing: Packing,
        size: [u32; 2],
    ) -> Result<ImageRef, String> {
        check_size(size)?;
        let Pending { path, place, .. } = &self.pending[page.texture as usize];
        let (origin, path, place) = (Origin::Packed(page, packing), path.clone(), place.clone());
        self.push(Pending { origin, path, size, key: None, place })
    }

    fn aseprite(&mut self, path: &Path, place: &Problem) -> Result<Arc<Aseprite>, String> {
        if let Some(file) = self.aseprites.get(&identity(path)) {
            return Ok(file.clone());
        }
        let file = Arc::new(Aseprite::open(path).map_err(|why| unreadable(path, &why))?);
        let locate = |feature| place.clone().saying(format!("in {:?}, {feature}", slashed(path)));
        self.unsupported.extend(file.unsupported.iter().map(locate));
        self.aseprites.insert(identity(path), file.clone());
        Ok(file)
    }

    fn header(&mut self, decoder: &Decoder<'_>, path: &Path, place: &Problem) -> [u32; 2] {
        if decoder.is_lossy() {
            self.warnings.push(place.clone().saying(format!(
                "{:?} is a lossy image, and decoders differ: its pixels may change with another \
                 release; save it as PNG",
                slashed(path)
            )));
        }
        decoder.size()
    }

    fn push(&mut self, image: Pending) -> Result<ImageRef, String> {
        let (size, texture) = (image.size, self.pending.len() as u32);
        self.bytes += 4 * u64::from(size[0]) * u64::from(size[1]);
        if self.bytes > limits::IMAGE_BYTES {
            let why = "it takes the scene's images past the limit of 4 GiB";
            return Err(unreadable(&image.path, why));
        }
        self.pending.push(image);
        Ok(ImageRef { texture, size })
    }

    /// The image file behind each texture. One that a map embeds has none.
    pub(super) fn files(&self) -> Vec<Option<Arc<Path>>> {
        let file = |image: &Pending| match image.origin {
            Origin::Embedded(_) | Origin::White => None,
            _ => Some(image.path.clone()),
        };
        self.pending.iter().map(file).collect()
    }

    pub(super) fn decode(self) -> Result<Vec<Arc<Texture>>> {
        let decoded: Vec<_> = self.pending.par_iter().map(Pending::decode).collect();
        let mut problems: Vec<_> =
            decoded.iter().filter_map(|result| result.as_ref().err().cloned()).collect();
        problems.dedup();
        if !problems.is_empty() {
            return Err(Error::from_problems(problems));
        }
        let mut textures: Vec<Texture> = decoded.into_iter().flatten().collect();
        for (index, image) in self.pending.iter().enumerate() {
            if let Origin::Packed(page, packing) = image.origin {
                let (earlier, rest) = textures.split_at_mut(index);
                rest[0].unpack(&earlier[page.texture as usize], packing);
            }
        }
        Ok(textures.into_iter().map(Arc::new).collect())
    }
}

impl Pending {
    /// A packed frame stays clear until its page is there.
    fn decode(&self) -> Result<Texture, Problem> {
        let read = |decoder: Decoder<'_>, texels: &mut [[u8; 4]]| match decoder.size() {
            size if size == self.size => decoder.read(texels),
            _ => Err("it changed while it was being read".into()),
        };
        let texture = Texture::from_straight(self.size, |texels| {
            match &self.origin {
                Origin::File => read(Decoder::open(&self.path)?, texels)?,
                Origin::Embedded(bytes) => {
                    read(Decoder::new(Cursor::new(bytes), &self.path)?, texels)?;
                }
                Origin::Aseprite(file, frame) => file.compose(*frame, texels)?,
                Origin::White => texels.fill([255; 4]),
                Origin::Packed(..) => {}
            }
            if let Some([r, g, b]) = self.key {
                texels.iter_mut().filter(|texel| **texel == [r, g, b, 255]).for_each(|t| t[3] = 0);
            }
            Ok(())
        });
        texture.map_err(|why| self.place.clone().saying(unreadable(&self.path, &why)))
    }
}
