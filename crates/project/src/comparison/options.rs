//! What a comparison lets differ, and what it saves.

use std::path::PathBuf;

use crate::rules::Check;
use laige_import::LoadOptions;

/// Compares two images, two dumps, two timelines, two folders of them, or two scenes or maps.
/// By default it is exact.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub(super) tolerance: u8,
    pub(super) max_pixels: u64,
    pub(super) ignored: Vec<String>,
    pub(super) ignored_regions: Vec<[u32; 4]>,
    pub(super) check: Option<Check>,
    pub(super) load_options: LoadOptions,
    pub(super) evidence: Option<PathBuf>,
    pub(super) marked: Option<PathBuf>,
}

impl Comparison {
    /// Whether it lets something differ in a way that only images can.
    pub(super) fn is_for_images(&self) -> bool {
        self.tolerance > 0 || self.max_pixels > 0 || !self.ignored_regions.is_empty()
    }

    /// Lets each channel differ by this many levels, as another engine's may.
    #[must_use]
    pub fn tolerance(self, levels: u8) -> Self {
        Self { tolerance: levels, ..self }
    }

    /// Lets this many pixels of each image differ.
    #[must_use]
    pub fn max_pixels(self, count: u64) -> Self {
        Self { max_pixels: count, ..self }
    }

    /// Leaves a field of the dumps out, such as `uv`.
    #[must_use]
    pub fn ignore(mut self, field: impl Into<String>) -> Self {
        self.ignored.push(field.into());
        self
    }

    /// Leaves a rectangle of each image out: its x, y, width and height. It may be called again for more.
    #[must_use]
    pub fn ignore_region(mut self, region: [u32; 4]) -> Self {
        self.ignored_regions.push(region);
        self
    }

    /// Sets how two scenes or maps are judged. By default that is by pixels.
    #[must_use]
    pub fn check(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    /// Sets how two scenes or maps are loaded.
    #[must_use]
    pub fn load_options(self, load_options: LoadOptions) -> Self {
        Self { load_options, ..self }
    }

    /// Saves the pictures and dumps of what differs under this folder.
    #[must_use]
    pub fn save_evidence(self, folder: impl Into<PathBuf>) -> Self {
        Self { evidence: Some(folder.into()), ..self }
    }

    /// Saves a PNG with the pixels that differ marked. It is for two images, or two scenes.
    #[must_use]
    pub fn save_marked(self, file: impl Into<PathBuf>) -> Self {
        Self { marked: Some(file.into()), ..self }
    }
}
