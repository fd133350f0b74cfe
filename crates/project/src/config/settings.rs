//! What a `[[suite]]` of the project file can set, and what the flags of the same names can.

use std::path::PathBuf;

use super::paths;
use crate::rules::{Check, Keep};
use laige_import::{LoadOptions, Mend};

/// The default folder of scenes.
pub(crate) const SCENES: &str = "scenes";
/// The default folder of goldens.
pub(crate) const GOLDENS: &str = "goldens";

/// The keys of a `[[suite]]` in `laige-scene.toml`. Each that is set wins over the file's, and a list
/// takes the place of the file's list. Paths count from the working folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The folder of scenes and maps.
    pub scenes: Option<PathBuf>,
    /// The folder of their goldens.
    pub goldens: Option<PathBuf>,
    /// Globs of the only files that are opened.
    pub include: Option<Vec<String>>,
    /// Globs of the files that are left out. Their goldens are kept.
    pub exclude: Option<Vec<String>>,
    /// Globs of the files that are left out for as long as they do not load and have no goldens.
    pub broken: Option<Vec<String>>,
    /// What makes a scene fail.
    pub check: Option<Check>,
    /// The goldens that are stored, unless a scene's own `golden` field says otherwise.
    pub keep: Option<Vec<Keep>>,
    /// Whether the editor's marks are drawn as outlines.
    pub shapes: Option<bool>,
    /// Where to look by file name for an image whose path is stale.
    pub image_folders: Option<Vec<PathBuf>>,
    /// The images that single files mean by their stale paths.
    pub mended_paths: Option<Vec<Mend>>,
    /// Tiled worlds that place its maps, besides those that are found.
    pub worlds: Option<Vec<PathBuf>>,
    /// See [`LoadOptions::hide_layer`].
    pub hide_layers: Option<Vec<String>>,
    /// See [`LoadOptions::show_layer`].
    pub show_layers: Option<Vec<String>>,
    /// See [`LoadOptions::tick_rate`].
    pub tick_rate: Option<f64>,
    /// See [`LoadOptions::allow_unsupported`].
    pub allow_unsupported: Option<bool>,
}

impl Settings {
    /// The options that load a scene with these settings.
    pub fn load_options(&self) -> LoadOptions {
        self.add_to(LoadOptions::default())
    }

    pub(crate) fn add_to(&self, mut options: LoadOptions) -> LoadOptions {
        for glob in self.hide_layers.iter().flatten() {
            options = options.hide_layer(glob);
        }
        for glob in self.show_layers.iter().flatten() {
            options = options.show_layer(glob);
        }
        for folder in self.image_folders.iter().flatten() {
            options = options.image_folder(paths::or_here(folder));
        }
        options = options.mends(self.mended_paths.iter().flatten().cloned());
        if let Some(worlds) = &self.worlds {
            options = options.worlds(worlds.iter().cloned());
        }
        if let Some(draw) = self.shapes {
            options = options.shapes(draw);
        }
        if let Some(rate) = self.tick_rate {
            options = options.tick_rate(rate);
        }
        if let Some(allow) = self.allow_unsupported {
            options = options.allow_unsupported(allow);
        }
        options
    }

    /// Only the settings that say how a file is loaded.
    pub(crate) fn of_loading(self) -> Self {
        let (scenes, goldens, include, exclude, broken, check, keep) = Default::default();
        Self { scenes, goldens, include, exclude, broken, check, keep, ..self }
    }

    /// These settings, with those of `under` where they have none.
    pub(crate) fn over(&self, under: &Self) -> Self {
        let (top, mut under) = (self.clone(), under.clone());
        // The loader lets hiding win, and then a flag could not show a layer that the file hides.
        if top.show_layers.is_some() {
            under.hide_layers = None;
        }
        Self {
            scenes: top.scenes.or(under.scenes),
            goldens: top.goldens.or(under.goldens),
            include: top.include.or(under.include),
            exclude: top.exclude.or(under.exclude),
            broken: top.broken.or(under.broken),
            mended_paths: top.mended_paths.or(under.mended_paths),
            check: top.check.or(under.check),
            keep: top.keep.or(under.keep),
            shapes: top.shapes.or(under.shapes),
            image_folders: top.image_folders.or(under.image_folders),
            worlds: top.worlds.or(under.worlds),
            hide_layers: top.hide_layers.or(under.hide_layers),
            show_layers: top.show_layers.or(under.show_layers),
            tick_rate: top.tick_rate.or(under.tick_rate),
            allow_unsupported: top.allow_unsupported.or(under.allow_unsupported),
        }
    }
}
