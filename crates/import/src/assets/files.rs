//! Reading a store's files, and remembering what was parsed or decoded from them.
//!
//! Everything is cached by a hash of the file's bytes. So an edit is never missed, and two
//! revisions share the art that did not change. Where the store knows a file's [`Version`], the
//! hash is cached too, and the file is not even read again.

use std::convert::Infallible;
use std::fmt;
use std::hash::Hash;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use laige_core::error::{Error, Problem, Result};
use laige_core::io::codecs::Decoder;
use laige_core::io::file_error::{FileError, Missing};
use laige_core::io::files::{cannot_load, tidy};
use laige_core::io::store::{Disk, FileStore, Version};
use laige_core::io::text_file::TextFile;
use laige_core::limits::{FILE_BYTES, IMAGE_BYTES};
use laige_core::picture::Image;
use laige_core::text::slashed;
use laige_core::texture::Texture;
use xxhash_rust::xxh3::xxh3_128;

use super::aseprite::{self, Aseprite};
use super::cache::Cache;
use crate::document::Document;

const MIB: usize = 1 << 20;

/// The colour that stands for clear in an image, if any.
pub(crate) type ColorKey = Option<[u8; 3]>;

/// A hash of a file's bytes.
type Digest = u128;

/// A store, and the caches of a run.
#[derive(Clone)]
pub(crate) struct Files {
    pub(crate) store: Arc<dyn FileStore>,
    caches: Arc<Caches>,
    /// Cached per store, since in another store the same path may go through other links.
    identities: Arc<Cache<(Version, PathBuf), PathBuf>>,
}

struct Caches {
    digests: Cache<Version, Digest>,
    sizes: Cache<(Version, PathBuf), [u32; 2]>,
    /// Keyed by path too, since a document's errors and the files that it names depend on its path.
    documents: Cache<(Digest, PathBuf), Document>,
    aseprites: Cache<Digest, AsepriteFile>,
    /// By file, colour key and frame.
    textures: Cache<(Digest, ColorKey, usize), Texture>,
    /// Those of files whose colours are already multiplied by their alpha.
    premultiplied: Cache<Digest, Texture>,
}

pub(super) struct AsepriteFile {
    pub(super) content: Aseprite,
    pub(super) digest: Digest,
}

/// Why loading a file failed: it cannot be read, or its content is wrong.
pub(crate) enum Failure<E> {
    File(FileError),
    Content(E),
}

impl<E> From<FileError> for Failure<E> {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

impl Caches {
    /// The caches that are in use, or else new ones. They are freed with their last user.
    ///
    /// A run makes many sets of options: one for each suite, and for each revision. If each had
    /// caches of its own, they would decode the same art again, and have no common bound.
    fn shared() -> Arc<Self> {
        static IN_USE: Mutex<Weak<Caches>> = Mutex::new(Weak::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(caches) = in_use.upgrade() {
            return caches;
        }
        let caches = Arc::new(Self {
            digests: Cache::new(16 * MIB),
            sizes: Cache::new(16 * MIB),
            documents: Cache::new(64 * MIB),
            aseprites: Cache::new(32 * MIB),
            textures: Cache::new(256 * MIB),
            premultiplied: Cache::new(64 * MIB),
        });
        *in_use = Arc::downgrade(&caches);
        caches
    }
}

impl Default for Files {
    fn default() -> Self {
        Self::of(Arc::new(Disk))
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.store.fmt(f)
    }
}

impl Files {
    pub(crate) fn of(store: Arc<dyn FileStore>) -> Self {
        Self { store, caches: Caches::shared(), identities: Arc::new(Cache::new(16 * MIB)) }
    }

    /// [`FileStore::identity`], which on disk takes a system call for each folder in the path. A
    /// game's maps ask for the same few tilesets thousands of times.
    pub(crate) fn identity(&self, path: &Path) -> PathBuf {
        let Some(version) = self.store.version(path) else { return self.store.identity(path) };
        let find = || Ok::<_, Infallible>((self.store.identity(path), 0));
        let Ok(identity) = self.identities.get_or_make((version, path.into()), find);
        identity.to_path_buf()
    }

    /// Reads a text file, without the cache.
    pub(crate) fn text(&self, path: &Path) -> Result<TextFile> {
        let bytes = self.store.read(path, FILE_BYTES).map_err(|why| Error::in_file(path, why))?;
        TextFile::from_bytes(path, bytes)
    }

    /// Parses a file that many loads may need, such as a tileset or an LDtk project.
    pub(crate) fn document(&self, path: &Path) -> Result<Arc<Document>, Failure<Error>> {
        let key = |digest| (digest, path.to_owned());
        self.cached(&self.caches.documents, path, FILE_BYTES, key, |bytes, _| {
            // Estimate the size as the text plus a tree of twice that.
            let size = 3 * bytes.len();
            // Its problems show this path, and so do those of the files that it names.
            let shown = self.tidy(path);
            Ok((Document::parse(TextFile::from_bytes(&shown, bytes)?)?, size))
        })
    }

    /// Parses a file that another names. If it cannot be read, `place` makes the problem.
    pub(crate) fn named_document(
        &self,
        path: &Path,
        place: impl FnOnce(String) -> Problem,
    ) -> Result<Arc<Document>, Problem> {
        self.document(path).map_err(|failure| match failure {
            Failure::File(error) => place(self.unreadable(path, &error)),
            Failure::Content(error) => error.problems()[0].clone(),
        })
    }

    /// An image's size. Only its header is read.
    pub(super) fn image_size(&self, path: &Path) -> Result<[u32; 2], Failure<String>> {
        let read = || {
            let decoder = Decoder::new(self.store.open(path)?, path).map_err(Failure::Content)?;
            Ok(decoder.size())
        };
        let Some(version) = self.store.version(path) else { return read() };
        let key = (version, path.to_owned());
        self.caches.sizes.get_or_make(key, || read().map(|size| (size, 0))).map(|size| *size)
    }

    pub(super) fn aseprite(&self, path: &Path) -> Result<Arc<AsepriteFile>, Failure<String>> {
        let parse = |bytes: Vec<u8>, digest| {
            Ok((AsepriteFile { content: aseprite::parse(&bytes)?, digest }, bytes.len()))
        };
        self.cached(&self.caches.aseprites, path, FILE_BYTES, |digest| digest, parse)
    }

    pub(super) fn image_texture(
        &self,
        path: &Path,
        color_key: ColorKey,
    ) -> Result<Arc<Texture>, Failure<String>> {
        let key = |digest| (digest, color_key, 0);
        let decode = |bytes: Vec<u8>, _| decode(&bytes, path, color_key);
        self.cached(&self.caches.textures, path, IMAGE_BYTES, key, decode)
    }

    /// The texture of an image file whose colours are already multiplied by their alpha. A colour
    /// that is brighter than its alpha allows is held to it, as the renderers need.
    pub(super) fn premultiplied_texture(
        &self,
        path: &Path,
    ) -> Result<Arc<Texture>, Failure<String>> {
        let decode = |bytes: Vec<u8>, _| {
            let decoder = Decoder::new(Cursor::new(&bytes[..]), path)?;
            let texture = Texture::from_stored(decoder.size(), |texels| {
                decoder.read(texels)?;
                for [r, g, b, a] in texels {
                    (*r, *g, *b) = (*r.min(a), *g.min(a), *b.min(a));
                }
                Ok(())
            })?;
            let bytes = size_of_val(texture.texels());
            Ok((texture, bytes))
        };
        self.cached(&self.caches.premultiplied, path, IMAGE_BYTES, |digest| digest, decode)
    }

    /// The texture of an image file whose bytes lie within the file at `path`.
    pub(super) fn embedded_texture(
        &self,
        bytes: &[u8],
        path: &Path,
        color_key: ColorKey,
    ) -> Result<Arc<Texture>, String> {
        let key = (xxh3_128(bytes), color_key, 0);
        self.caches.textures.get_or_make(key, || decode(bytes, path, color_key))
    }

    pub(super) fn aseprite_texture(
        &self,
        file: &AsepriteFile,
        frame: usize,
        color_key: ColorKey,
    ) -> Result<Arc<Texture>, String> {
        self.caches.textures.get_or_make((file.digest, color_key, frame), || {
            texture(file.content.size, color_key, |texels| file.content.compose(frame, texels))
        })
    }

    /// A path as messages show it: without `a/../`, unless `a` is a link and so it matters.
    pub(crate) fn tidy(&self, path: &Path) -> PathBuf {
        let tidied = tidy(path);
        let is_same = tidied == path
            || self.identity(&tidied) == self.identity(path)
            || !self.store.is_file(path);
        if is_same { tidied } else { path.into() }
    }

    /// The error message for a named file that cannot be read, with a hint where one fits.
    pub(super) fn unreadable(&self, path: &Path, error: &FileError) -> String {
        if let FileError::NotFound(Missing::Remark(_)) = error {
            // Give one hint only. These two are more reliable than a similar file name.
            let name = slashed(path);
            let is_file_from = |(at, _)| self.store.is_file(Path::new(&name[at + 1_usize..]));
            if name.contains(char::is_control) {
                let why = "no such file; in JSON a backslash starts an escape, so write / instead";
                return cannot_load(path, why);
            } else if name.match_indices('/').any(is_file_from) {
                let why = "no such file; a path counts from the folder of the file that holds it";
                return cannot_load(path, why);
            }
        }
        cannot_load(path, error)
    }

    /// What `make` gives for a file's bytes, from `cache` if those bytes have been met before.
    fn cached<K: Clone + Eq + Hash, V, E>(
        &self,
        cache: &Cache<K, V>,
        path: &Path,
        limit: u64,
        key: impl Fn(Digest) -> K,
        make: impl FnOnce(Vec<u8>, Digest) -> Result<(V, usize), E>,
    ) -> Result<Arc<V>, Failure<E>> {
        let version = self.store.version(path);
        if let Some(version) = version
            && let Some(digest) = self.caches.digests.get(&version)
            && let Some(value) = cache.get(&key(*digest))
        {
            return Ok(value);
        }
        let bytes = self.store.read(path, limit)?;
        let digest = xxh3_128(&bytes);
        // If the file was saved while it was read, these may not be the bytes of that version.
        if let Some(version) = version
            && self.store.version(path) == Some(version)
        {
            self.caches.digests.get_or_make(version, || Ok::<_, FileError>((digest, 0)))?;
        }
        cache.get_or_make(key(digest), || make(bytes, digest)).map_err(Failure::Content)
    }
}

fn decode(bytes: &[u8], path: &Path, color_key: ColorKey) -> Result<(Texture, usize), String> {
    let decoder = Decoder::new(Cursor::new(bytes), path)?;
    texture(decoder.size(), color_key, |texels| decoder.read(texels))
}

/// The texture of a picture that was drawn, and not read from a file.
pub(super) fn drawn_texture(picture: &Image, color_key: ColorKey) -> Result<Arc<Texture>, String> {
    let fill = |texels: &mut [[u8; 4]]| {
        texels.as_flattened_mut().copy_from_slice(picture.as_rgba());
        Ok(())
    };
    Ok(Arc::new(texture(picture.size(), color_key, fill)?.0))
}

/// A texture of the RGBA texels that `fill` writes, and its size in bytes.
fn texture(
    size: [u32; 2],
    color_key: ColorKey,
    fill: impl FnOnce(&mut [[u8; 4]]) -> Result<(), String>,
) -> Result<(Texture, usize), String> {
    let texture = Texture::from_straight(size, |texels| {
        fill(texels)?;
        if let Some([r, g, b]) = color_key {
            for texel in texels.iter_mut().filter(|texel| **texel == [r, g, b, 255]) {
                texel[3] = 0;
            }
        }
        Ok(())
    })?;
    let bytes = size_of_val(texture.texels());
    Ok((texture, bytes))
}
