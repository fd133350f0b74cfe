//! The dimmed pictures that a run saves: where each goes, and which images an earlier run left.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use laige_core::io::files::has_extension;
use laige_core::picture::png;
use laige_render::seen::RecordedArt;

use crate::config::paths;
use crate::inventory::FilesByName;

/// Where an image is saved, given its path from the project's folder. That may lead out of it.
pub(super) fn name_in_folder(image: &Path) -> PathBuf {
    let parts = image.components().filter_map(|part| match part {
        Component::Normal(name) => Some(name),
        Component::ParentDir => Some("_".as_ref()),
        _ => None,
    });
    let path = PathBuf::from_iter(parts);
    if has_extension(&path, "png") { path } else { path.with_added_extension("png") }
}

/// The pictures of ours that lie where another image would be saved, in any folder.
///
/// Such a picture has that image's file name and may have its pixels, so neither shows that a recording
/// uses it. It is art only if the name of a texture fits it alone. All paths are absolute.
pub(super) fn left_by_earlier_runs(
    images: &BTreeSet<PathBuf>,
    root: &Path,
    art: &[RecordedArt],
) -> HashSet<PathBuf> {
    let mut saved_as = HashMap::<_, Vec<_>>::new();
    for image in images {
        saved_as.entry(name_in_folder(&paths::between(root, image))).or_default().push(image);
    }
    let is_in_place_of_another = |image: &&PathBuf| {
        let within = paths::between(root, image);
        let ends = (0..within.iter().count()).map(|n| PathBuf::from_iter(within.iter().skip(n)));
        ends.filter_map(|end| saved_as.get(&end)).flatten().any(|other| other != image)
    };
    let left = images.iter().filter(is_in_place_of_another).filter(|image| png::is_ours(image));
    let mut left = HashSet::from_iter(left.cloned());

    let by_name = FilesByName::of_paths(images.iter().cloned());
    for (_, name) in art.iter().flat_map(|art| &art.names) {
        if let [only] = by_name.named(name)[..] {
            left.remove(only);
        }
    }
    left
}
