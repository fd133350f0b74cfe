//! The resolved, read-only scene, and how a tick of it becomes a frame.
//!
//! Loaders fill a [`SceneModel`] with defaults applied, names replaced by indices and every frame
//! checked against its sheet. [`source`] makes that a source of frames, and `declare` does the work
//! of one tick. Nothing here knows which kind of file a scene came from.

pub(crate) mod appearance;
pub(crate) mod camera;
mod camera_tracker;
mod declare;
pub(crate) mod layer;
pub(crate) mod path;
pub(crate) mod sheet;
pub(crate) mod source;
pub(crate) mod sprite;
pub(crate) mod tiles;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::Problem;
use crate::base::texture::Textures;
use crate::engine::KeyMath;
use crate::frame::hints::WholeMap;
use crate::frame::source::GoldenKinds;
use crate::frame::view::View;
use appearance::SheetAnimation;
use camera::Camera;
use layer::Layer;
use sheet::Sheet;

/// All that a scene or a map says.
#[derive(Debug)]
pub(crate) struct SceneModel {
    pub(crate) path: PathBuf,
    pub(crate) ticks: u32,
    /// Present for a map that was given directly. Its animations are left for [`source`] to list.
    pub(crate) whole_map: Option<WholeMap>,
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
    pub(crate) textures: Textures,
    /// The file that each texture was read from, if any.
    pub(crate) texture_files: Vec<Option<Arc<Path>>>,
    pub(crate) animations: Vec<SheetAnimation>,
    /// By depth; those of one depth are in declaration order.
    pub(crate) layers: Vec<Layer>,
    pub(crate) warnings: Vec<Problem>,
}
