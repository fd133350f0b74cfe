//! The resolved, read-only scene, and how a tick of it becomes a [`Frame`].
//!
//! Loaders fill these types with defaults applied, names replaced by indices and every frame
//! checked against its sheet. Nothing here knows which kind of file a scene came from.

pub(crate) mod camera;
mod declare;
pub(crate) mod frame;
pub(crate) mod geometry;
pub(crate) mod layer;
pub(crate) mod look;
pub(crate) mod path;
pub(crate) mod quad;
pub(crate) mod sheet;
pub(crate) mod sprite;
pub(crate) mod tiles;
pub(crate) mod view;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::KeyMath;
use crate::error::{Error, Problem, Result};
use crate::texture::Texture;
use camera::Camera;
use frame::Frame;
use layer::Layer;
use look::SheetAnimation;
use sheet::Sheet;
use view::View;

/// The kinds of golden that a scene keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GoldenKinds {
    pub(crate) pixels: bool,
    pub(crate) quads: bool,
    pub(crate) timeline: bool,
}

/// A loaded scene. It never changes, so any tick can be asked for, in any order, from any thread.
#[derive(Debug)]
pub struct Scene {
    pub(crate) path: PathBuf,
    pub(crate) ticks: u32,
    /// Whether it is a map that was given directly. The view and the camera then follow from its
    /// bounds, and it shows tick 0 when none is asked for.
    pub(crate) is_whole_map: bool,
    pub(crate) tick_rate: f64,
    /// Ascending, with no repeats.
    pub(crate) captures: Vec<u32>,
    pub(crate) key_math: KeyMath,
    pub(crate) golden: GoldenKinds,
    pub(crate) view: View,
    pub(crate) camera: Camera,
    /// Ascending by bytes, so that an index sorts as its name does.
    pub(crate) atlases: Vec<String>,
    pub(crate) sheets: Vec<Sheet>,
    pub(crate) textures: Vec<Arc<Texture>>,
    pub(crate) animations: Vec<SheetAnimation>,
    /// By depth; those of one depth are in declaration order.
    pub(crate) layers: Vec<Layer>,
    pub(crate) warnings: Vec<Problem>,
}

impl Scene {
    /// The last tick that can be asked for.
    pub const LAST_TICK: u32 = crate::limits::TICK;

    /// The file that it was loaded from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The last tick of its run. Later ticks may still be asked for.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The tick to show when none is asked for: the last of its run, or 0 for an editor's map.
    pub fn default_tick(&self) -> u32 {
        if self.is_whole_map { 0 } else { self.ticks }
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> f64 {
        self.tick_rate
    }

    /// The ticks that are kept as goldens, ascending.
    pub fn captures(&self) -> &[u32] {
        &self.captures
    }

    /// The view's width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.view.size
    }

    /// What was wrong with its files, but not wrong enough to refuse them.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Whether every sheet has an image. If not, it simulates but does not render.
    pub fn can_render(&self) -> bool {
        self.sheets.iter().all(|sheet| sheet.has_image)
    }

    /// The state after `tick` ticks. To go on to other ticks, [`Frame::seek`] reuses its buffers.
    pub fn simulate(&self, tick: u32) -> Result<Frame<'_>> {
        let mut frame = Frame::new(self);
        frame.seek(tick)?;
        Ok(frame)
    }

    /// A limit that is passed at one tick.
    pub(crate) fn refusal(&self, tick: u32, message: String) -> Error {
        Error::in_file(&self.path, format!("at tick {tick}, {message}"))
    }
}
