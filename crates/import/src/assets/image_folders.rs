//! Finding an image by its file name, when the path that a map gives for it is stale.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use laige_core::io::store::FileStore;
use laige_core::text::slashed;
use unicode_normalization::UnicodeNormalization;

/// In one file, a stale path that ends in the name of an image means that image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mend {
    pub file: PathBuf,
    pub image: PathBuf,
}

/// The folders to look in. They are listed once a load, and only if some path is stale.
pub(crate) struct ImageFolders {
    folders: Vec<PathBuf>,
    by_name: Option<HashMap<String, Vec<PathBuf>>>,
}

impl ImageFolders {
    pub(crate) fn new(folders: &[PathBuf]) -> Self {
        Self { folders: folders.into(), by_name: None }
    }

    /// Whether the folders are searched for the image at `path`.
    pub(crate) fn are_searched_for(&self, path: &Path, store: &dyn FileStore) -> bool {
        !self.folders.is_empty() && !store.is_file(path)
    }

    /// The files in the folders, at any depth, that are named as `stale` is. They are sorted.
    pub(crate) fn matches(
        &mut self,
        stale: &Path,
        store: &dyn FileStore,
    ) -> Result<Vec<PathBuf>, String> {
        let by_name = match &mut self.by_name {
            Some(by_name) => by_name,
            unlisted => unlisted.insert(list(&self.folders, store)?),
        };
        let mut matches = by_name.get(&file_name(stale)).cloned().unwrap_or_default();
        matches.sort_by(Ord::cmp);
        // Folders may overlap, and one file is one match.
        let mut seen = HashSet::new();
        matches.retain(|path| seen.insert(store.identity(path)));
        Ok(matches)
    }
}

/// The last part of a path, with its accents spelt one way.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().nfc().collect()
}

fn list(
    folders: &[PathBuf],
    store: &dyn FileStore,
) -> Result<HashMap<String, Vec<PathBuf>>, String> {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for folder in folders {
        let files = store.files_under(folder).map_err(|why| {
            format!(
                "no such file, and the image folder {:?} cannot be listed: {why}",
                slashed(folder)
            )
        })?;
        for path in files {
            by_name.entry(file_name(&path)).or_default().push(path);
        }
    }
    Ok(by_name)
}
