//! One side of a review: its files, its own project file, and its cases.

use crate::worlds::is_world;
use std::path::{Path, PathBuf};

use laige_compare::snapshot::timeline::Timeline;
use laige_core::error::Result;
use laige_core::io::files::has_extension;
use laige_core::limits::FILE_BYTES;
use laige_import::{FileKind, LoadOptions, Mend};

use super::tree::Tree;
use crate::case::Case;
use crate::config::{FILE_NAME, SCENES, Settings, SuiteConfig, paths};
use crate::git::ObjectId;
use crate::inputs::Loaded;
use crate::inventory::{FilesByName, scenes_among};
use crate::presence::Keeper;
use crate::store::{self, Golden};
use crate::suite::listing::{Coverage, Listing, walk};

pub(super) struct Side<'a> {
    pub(super) tree: &'a Tree,
    pub(super) listings: Vec<Listing>,
    /// The submodules that hold some of its scenes, and whose commits are not at hand.
    pub(super) closed_submodules: Vec<(PathBuf, ObjectId)>,
    /// Present if the side has no project file, and so takes what `adopt` would.
    adopted: Option<FilesByName>,
}

impl<'a> Side<'a> {
    /// The cases of these suites. A folder of scenes that the tree lacks has none.
    pub(super) fn of_suites(tree: &'a Tree, suites: Vec<SuiteConfig>) -> Result<Self> {
        let mut side =
            Self { tree, listings: Vec::new(), closed_submodules: Vec::new(), adopted: None };
        // Git lists a project quickly, so a review knows all its worlds.
        let project = suites.first().map_or(Path::new(""), SuiteConfig::project_folder).to_owned();
        let worlds = tree.list(&project, is_world)?.files;
        for mut suite in suites {
            suite.found_worlds = worlds.iter().map(|world| project.join(world)).collect();
            let all_goldens = suite.project_goldens.iter().chain([&suite.goldens]);
            let goldens = Vec::from_iter(
                all_goldens.filter_map(|goldens| paths::within(goldens, &suite.scenes)),
            );
            let mut listed = tree.list(&suite.scenes, |_| true)?;
            listed.files.retain(|file| !goldens.iter().any(|goldens| file.starts_with(goldens)));
            listed.files.extend(guarded_outside_git(tree, &suite, &listed.files));
            listed.files.sort();
            // A submodule that holds neither the folder nor any scene with goldens may be a library.
            for (submodule, commit) in listed.submodules {
                let has_goldens =
                    |inner| tree.store().files_under(&suite.goldens.join(inner)).is_ok();
                if paths::within(&submodule, &suite.scenes)
                    .is_none_or(|inner| inner == Path::new("") || has_goldens(inner))
                {
                    side.closed_submodules.push((paths::from_here(&submodule), commit));
                }
            }
            suite.base_options = suite.base_options.store(tree.store());
            side.listings.push(Listing::of_files(suite, listed.files)?);
        }
        Ok(side)
    }

    /// The cases that `adopt` would take under `root`.
    pub(super) fn adopted(tree: &'a Tree, root: &Path, given: &Settings) -> Result<Self> {
        let goldens = paths::between(
            root,
            &SuiteConfig::new(root, Settings::default(), given.clone()).goldens,
        );
        let mut files = tree.list(root, |_| true)?.files;
        files.retain(|file| !(file.starts_with(&goldens) && Golden::at(file).is_some()));
        let adopted = Some(FilesByName::new(root, &files));
        let listings = vec![listing_under(tree, root, given, files, |_| true)?];
        Ok(Self { tree, listings, closed_submodules: Vec::new(), adopted })
    }

    /// The maps under `root` that the old side lacks, and that no suite here covers or excludes.
    pub(super) fn new_uncovered_maps(&self, root: &Path, old: &Tree) -> Result<Listing> {
        let may_be_map = |file: &Path| {
            ["tmx", "tmj", "ldtk", "json", "xml"].iter().any(|it| has_extension(file, it))
        };
        let (store, old) = (self.tree.store(), old.store());
        let is_of_other_project = |file: &Path| {
            let mut folders =
                paths::parent(file).ancestors().filter(|folder| *folder != Path::new(""));
            folders.any(|folder| store.is_file(&root.join(folder).join(FILE_NAME)))
        };
        let mut files = self.tree.list(root, may_be_map)?.files;
        files.retain(|file| {
            Golden::at(file).is_none()
                && !old.is_file(&root.join(file))
                && !is_of_other_project(file)
        });
        for listing in &self.listings {
            files = Coverage::unmentioned(&listing.suite, root, files)?;
        }
        let is_map = |kind: &FileKind| matches!(kind, FileKind::Map | FileKind::Levels(_));
        listing_under(self.tree, root, &Settings::default(), files, is_map)
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = &Case> {
        self.listings.iter().flat_map(|listing| &listing.cases)
    }

    /// Whether the scene or the level of an old case is still among the files.
    pub(super) fn still_has(&self, old: &Case) -> bool {
        Keeper::Scene(&old.scene, old.place.level.as_deref()).is_in(self.tree.store())
    }

    pub(super) fn is_adopted(&self) -> bool {
        self.adopted.is_some()
    }

    /// A review stores nothing, so two cases whose goldens would clash both load. With no project file,
    /// stale paths are mended: all that can be, or only those that `allowed` has too.
    pub(super) fn load(&self, case: &Case, allowed: Option<&[Mend]>) -> Loaded {
        Loaded::from(self.tree.store(), &case.options, |options| match &self.adopted {
            Some(by_name) => by_name.load(&case.scene, options, allowed),
            None => (laige_import::load(&case.scene, options), Vec::new()),
        })
    }

    /// The timeline that this side has stored for a case.
    pub(super) fn stored_timeline(&self, case: &Case) -> Option<Timeline> {
        let path = case.goldens.join(Golden::Timeline.file_name());
        store::timeline(&path, &self.tree.store().read(&path, FILE_BYTES).ok()?).ok()
    }
}

/// The scenes on the disk that have goldens, and that a tree does not list because git ignores them or
/// they lie outside the repository. `listed` is sorted.
fn guarded_outside_git(tree: &Tree, suite: &SuiteConfig, listed: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = walk(suite).unwrap_or_default();
    files.retain(|file| {
        let path = suite.scenes.join(file);
        listed.binary_search(file).is_err()
            && [file.clone(), file.with_extension("")]
                .iter()
                .any(|it| suite.goldens.join(it).is_dir())
            && (tree.store().is_file(&path) || tree.gap(&path).is_some())
    });
    files
}

/// A suite of those of these files under `root` that `adopt` would take, and that are of a wanted kind.
fn listing_under(
    tree: &Tree,
    root: &Path,
    given: &Settings,
    files: Vec<PathBuf>,
    is_wanted: impl Fn(&FileKind) -> bool,
) -> Result<Listing> {
    let mut suite = SuiteConfig::new(root, Settings::default(), given.clone());
    suite.scenes = root.into();
    suite.base_options = LoadOptions::default().store(tree.store());
    let mut listing = Listing::of_chosen(suite, files, |suite, files| {
        let mut found = scenes_among(&suite.scenes, files, &suite.base_options);
        found.retain(|(_, kind)| is_wanted(kind));
        found
    })?;
    // What `verify` takes with no project file keeps its goldens without `scenes/` in front.
    for case in &mut listing.cases {
        if let Ok(rest) = case.folder.strip_prefix(SCENES) {
            case.goldens = listing.suite.goldens.join(rest);
        }
    }
    Ok(listing)
}
