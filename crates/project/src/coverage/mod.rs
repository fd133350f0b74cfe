//! How much of each image some scene, map or play shows, and so guards.
//!
//! `sightings` traces every case, and gathers the texels that it shows of each texture. `matching` finds
//! the image behind a play's texture, and `placement` where it lies there. A `sheet` is one image with
//! the texels of it that show. `saved` tells the pictures that a run saves from art.

mod matching;
mod placement;
mod saved;
mod sheet;
mod sightings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use laige_core::error::{Error, Problem, Result};
use laige_core::io::output::{Output, note_input};
use laige_core::picture::png;
use laige_core::text::slashed;
use laige_import::LoadOptions;

use crate::config::{FILE_NAME, paths};
use crate::inputs::is_image;
use crate::inventory::is_hidden;
use crate::review::Query;
use crate::review::query::{matching, picked};
use crate::review::side::Side;
use crate::store::Golden;
use crate::suite::filter::{Filter, starts_with};
use crate::threads::map_in_order;
use crate::tree::Tree;
use matching::Uploads;
use saved::{left_by_earlier_runs, name_in_folder};
use sheet::Sheet;
use sightings::Sightings;

/// Starts a stage of so many things, which are named in the plural. It returns what counts one.
pub type Stage<'a> = &'a dyn Fn(u64, &'static str) -> Box<dyn Fn() + Sync>;

#[derive(Clone, Debug, Default)]
pub struct ArtCoverage {
    /// The least shown come first.
    pub images: Vec<ImageCoverage>,
    /// How many scenes, maps and plays were traced.
    pub cases: usize,
    /// Why others could not be. What only they show is missing from the counts.
    pub errors: Vec<Error>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct ImageCoverage {
    /// From the working folder.
    pub path: PathBuf,
    /// Its texels that are not clear, and those of them that show.
    pub visible: u64,
    pub shown: u64,
}

impl ImageCoverage {
    /// From 0 to 1. An image that is all clear has nothing left to show.
    pub fn share(&self) -> f64 {
        if self.visible == 0 { 1.0 } else { self.shown as f64 / self.visible as f64 }
    }
}

impl ArtCoverage {
    /// Traces the working tree's cases, and its plays from their goldens. A filter that matches no case
    /// picks among the images instead. With `out`, each image is saved there with the rest dimmed.
    pub fn of(query: &Query, out: Option<&Path>, stage: Stage<'_>) -> Result<Self> {
        // The cache of art lives for as long as some options do.
        let _cache = LoadOptions::default();
        let start = query.start();
        let tree = Tree::holding(&start);
        let (side, root) = query.today(&tree, &start)?;
        let own_images = images_under(&side, &root)?;
        let (filters, of_images) = split_filters(&query.filters, &side, &root, &own_images)?;
        let picked = picked(&filters, &Vec::from_iter(side.all_listings()), " and no image")?;
        let cases = Vec::from_iter(side.cases().filter(|case| picked.contains(case.name())));

        let (sightings, mut coverage) = (Sightings::default(), Self::default());
        let advance = stage(cases.len() as u64, "scenes");
        let traced = map_in_order(&cases, |case| (sightings.add(&side, case), advance()).0);
        drop(advance);
        for (case, traced) in cases.iter().zip(traced) {
            coverage.cases += usize::from(traced.is_ok());
            match traced {
                Ok(warning) => coverage.warnings.extend(warning),
                Err(_) if case.is_known_broken => {}
                Err(error) => coverage.errors.push(error),
            }
        }

        let (files, art) = sightings.finish();
        let store = tree.store();
        let own_images =
            own_images.iter().map(|it| store.identity(&paths::absolute(&root.join(it))));
        let mut all = BTreeSet::from_iter(own_images.chain(files.keys().cloned()));
        let real_root = store.identity(&paths::absolute(&root));
        let left = left_by_earlier_runs(&all, &real_root, &art);
        all.retain(|image| files.contains_key(image) || !left.contains(image));
        // One thread saves while another reads, so which files are kept is settled before either.
        all.iter().for_each(|image| note_input(image));
        let uploads = Uploads::new(art, &all);
        let is_picked = |image: &&PathBuf| {
            let within = paths::between(&real_root, image);
            of_images.is_empty() || of_images.iter().any(|filter| filter.matches(&within))
        };
        let images = Vec::from_iter(all.iter().filter(is_picked));

        let advance = stage(images.len() as u64, "images");
        let measure = |&image: &&PathBuf| -> Result<Option<(ImageCoverage, Option<Error>)>> {
            advance();
            let (path, parts) = (paths::from_here(image), files.get(image));
            let mut sheet = Sheet::open(&*store, &path, parts.map_or(&[], Vec::as_slice))?;
            let is_used = uploads.add_to(&mut sheet, image) || parts.is_some();
            // Reports and renders leave pictures that are no art.
            if !is_used && png::is_ours(&path) {
                return Ok(None);
            }
            let saved = out.map(|out| {
                let file =
                    Output::picture(out.join(name_in_folder(&paths::between(&real_root, image))));
                file.write(|out| sheet.dimmed().write_png(out))
            });
            let [visible, shown] = sheet.counts();
            Ok(Some((ImageCoverage { path, visible, shown }, saved.and_then(Result::err))))
        };
        for measured in map_in_order(&images, measure) {
            match measured {
                Ok(Some((image, error))) => {
                    coverage.images.push(image);
                    coverage.errors.extend(error);
                }
                Ok(None) => {}
                Err(error) => coverage.warnings.extend_from_slice(error.problems()),
            }
        }
        coverage.images.sort_by(|a, b| {
            a.share().total_cmp(&b.share()).then_with(|| slashed(&a.path).cmp(&slashed(&b.path)))
        });
        Ok(coverage)
    }
}

/// The images under the project's folder, but for hidden ones, goldens and those of nested projects.
fn images_under(side: &Side<'_>, root: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |file: &Path| is_image(file) || file.ends_with(FILE_NAME);
    let mut files = side.tree.list(root, is_wanted)?.files;
    let projects = Vec::from_iter(files.extract_if(.., |file| file.ends_with(FILE_NAME)));
    let mut nested = BTreeSet::from_iter(projects.iter().map(|file| paths::parent(file)));
    nested.remove(Path::new(""));
    let store = side.tree.store();
    files.retain(|file| {
        // Anyone may have a picture called 000001.png.
        let timeline = root.join(file).with_file_name(Golden::Timeline.file_name());
        let is_golden = Golden::at(file).is_some() && store.is_file(&timeline);
        !is_golden && !is_hidden(file) && !file.ancestors().any(|folder| nested.contains(folder))
    });
    Ok(files)
}

/// The filters for cases, and those that match only images.
fn split_filters(
    filters: &[String],
    side: &Side<'_>,
    root: &Path,
    images: &[PathBuf],
) -> Result<(Vec<String>, Vec<Filter>)> {
    let (listings, mut of_cases, mut of_images) =
        (Vec::from_iter(side.all_listings()), Vec::new(), Vec::new());
    for text in filters {
        let exists = |path: &Path| images.iter().any(|image| starts_with(image, path));
        let filter = Filter::typed(text, root, &exists)?;
        if matching(text, &listings)?.is_empty() && images.iter().any(|it| filter.matches(it)) {
            of_images.push(filter);
        } else {
            of_cases.push(text.clone());
        }
    }
    Ok((of_cases, of_images))
}
