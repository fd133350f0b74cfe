//! One side of a review: its files, its own project file, and its cases.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::tree::Tree;
use crate::adopt::inventory::{FilesByName, scenes_among};
use crate::case::Case;
use crate::config::{Settings, SuiteConfig, paths};
use crate::store::Golden;
use crate::suite::listing::Listing;
use laige_core::error::Result;
use laige_frame::source::Source;
use laige_import::LoadOptions;

pub(super) struct Side {
    pub(super) listings: Vec<Listing>,
    /// Present if the side has no project file, and so takes what `adopt` would.
    adopted: Option<FilesByName>,
}

impl Side {
    /// The cases of these suites. A folder of scenes that the tree lacks has none.
    pub(super) fn of_suites(
        tree: &Tree,
        suites: Vec<SuiteConfig>,
        cache: &LoadOptions,
    ) -> Result<Self> {
        let mut listings = Vec::new();
        for mut suite in suites {
            let all_goldens = suite.project_goldens.iter().chain([&suite.goldens]);
            let goldens: Vec<PathBuf> =
                all_goldens.filter_map(|goldens| paths::within(goldens, &suite.scenes)).collect();
            let mut files = tree.files_in(&suite.scenes)?;
            files.retain(|file| !goldens.iter().any(|goldens| file.starts_with(goldens)));
            suite.base_options = cache.clone().store(Arc::clone(&tree.store));
            listings.push(Listing::of_files(suite, files)?);
        }
        Ok(Self { listings, adopted: None })
    }

    /// The cases that `adopt` would take under `root`.
    pub(super) fn adopted(
        tree: &Tree,
        root: &Path,
        given: &Settings,
        cache: &LoadOptions,
    ) -> Result<Self> {
        let mut suite = SuiteConfig::new(root, Settings::default(), given.clone());
        suite.scenes = root.into();
        suite.base_options = cache.clone().store(Arc::clone(&tree.store));
        let mut files = tree.files_in(root)?;
        let is_golden = |file: &Path| Golden::named(file.file_name()?.to_str()?);
        let goldens = paths::between(root, &suite.goldens);
        files.retain(|file| !(file.starts_with(&goldens) && is_golden(file).is_some()));

        let by_name = FilesByName::new(root, &files);
        let listing = Listing::of_chosen(suite, files, |suite, files| {
            scenes_among(&suite.scenes, files, &suite.base_options)
        })?;
        Ok(Self { listings: vec![listing], adopted: Some(by_name) })
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = &Case> {
        self.listings.iter().flat_map(|listing| &listing.cases)
    }

    pub(super) fn is_adopted(&self) -> bool {
        self.adopted.is_some()
    }

    /// A review stores nothing, so two cases whose goldens would clash both load.
    pub(super) fn load(&self, case: &Case) -> Result<Box<dyn Source>> {
        match &self.adopted {
            Some(by_name) => by_name.load(&case.scene, &case.options).map(|(scene, _)| scene),
            None => laige_import::load(&case.scene, &case.options),
        }
    }
}
