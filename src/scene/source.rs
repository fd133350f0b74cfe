//! A scene as a source of frames.

use std::sync::Arc;

use super::appearance::SheetAnimation;
use super::camera_tracker::CameraTracker;
use super::culling::SceneIndex;
use super::declare::{Buffers, declare};
use super::layer::{Content, Layer};
use super::model::SceneModel;
use super::sheet::Sheet;
use super::sprite::Sprite;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::thousands;
use crate::frame::PlainFrame;
use crate::frame::builder::Setting;
use crate::frame::hints::{Hints, LayerHint, TileAnimation, WholeMap};
use crate::frame::id::{Item, QuadId};
use crate::frame::names::{CopyNumber, LayerName, Names, SheetName, SpriteName};
use crate::frame::source::{Cursor, Run, Source};

#[derive(Debug)]
pub(crate) struct SceneSource {
    scene: Arc<SceneModel>,
    /// Absent for a whole map, all of which is in view.
    index: Option<Arc<SceneIndex>>,
    run: Run,
    hints: Hints,
}

impl SceneSource {
    pub(crate) fn new(scene: SceneModel) -> Self {
        let run = Run {
            ticks: scene.ticks,
            tick_rate: scene.tick_rate,
            captures: scene.captures.clone(),
            golden: scene.golden,
            view: scene.view,
            names: Arc::new(names(&scene)),
            warnings: scene.warnings.clone(),
        };
        let index = scene.whole_map.is_none().then(|| Arc::new(SceneIndex::new(&scene)));
        Self { hints: hints(&scene, &run.names), run, index, scene: Arc::new(scene) }
    }

    fn cursor_with(&self, culling: Option<Arc<SceneIndex>>) -> Box<dyn Cursor> {
        Box::new(SceneCursor {
            scene: self.scene.clone(),
            culling,
            names: self.run.names.clone(),
            tracker: CameraTracker::default(),
            buffers: Buffers::new(&self.scene),
            frame: PlainFrame::default(),
        })
    }
}

impl Source for SceneSource {
    fn run(&self) -> &Run {
        &self.run
    }

    fn hints(&self) -> &Hints {
        &self.hints
    }

    fn cursor(&self) -> Box<dyn Cursor> {
        self.cursor_with(self.index.clone())
    }

    fn full_cursor(&self) -> Box<dyn Cursor> {
        self.cursor_with(None)
    }

    /// The copies of a repeated image are left out, since only simulating tells their number.
    fn least_quads(&self, last: u32) -> u64 {
        let of_sprite = |sprite: &Sprite| {
            let ticks = sprite.life.end.min(last + 1).saturating_sub(sprite.life.start);
            u64::from(sprite.quads_at(sprite.life.start)) * u64::from(ticks)
        };
        let of_layer = |layer: &Layer| match &layer.content {
            Content::Tiles(tiles) => tiles.cells.len() as u64 * (u64::from(last) + 1),
            Content::Sprites(sprites) => sprites.iter().map(of_sprite).fold(0, u64::saturating_add),
            Content::Image(_) => 0,
        };
        let enabled = self.scene.layers.iter().filter(|layer| layer.enabled);
        enabled.map(of_layer).fold(0, u64::saturating_add)
    }
}

#[derive(Debug)]
struct SceneCursor {
    scene: Arc<SceneModel>,
    culling: Option<Arc<SceneIndex>>,
    names: Arc<Names>,
    tracker: CameraTracker,
    buffers: Buffers,
    frame: PlainFrame,
}

impl Cursor for SceneCursor {
    fn seek(&mut self, tick: u32) -> Result<&PlainFrame> {
        let Self { scene, culling, names, tracker, buffers, frame } = self;
        if tick > limits::TICK {
            let message = format!("tick {tick} is past the limit of {}", thousands(limits::TICK));
            return Err(Error::in_file(&scene.path, message));
        }
        let viewport = tracker.viewport(scene, tick);
        let setting =
            Setting { tick, view: scene.view, viewport, names, textures: &scene.textures };
        declare(scene, culling.as_deref(), setting, buffers, frame)?;
        Ok(frame)
    }

    fn frame(&self) -> &PlainFrame {
        &self.frame
    }
}

fn names(scene: &SceneModel) -> Names {
    let of_sprite = |sprite: &Sprite| {
        let (item, copy) = if sprite.scatter.is_some() {
            (Item::parse(&sprite.name), CopyNumber::Each)
        } else {
            let (item, copy) = Item::with_copy(&sprite.name);
            (item, CopyNumber::Fixed(copy))
        };
        SpriteName { item, copy, label: sprite.label.clone() }
    };
    let of_layer = |layer: &Layer| LayerName {
        name: layer.name.as_str().into(),
        is_hidden: !layer.enabled,
        sprites: layer.sprites().iter().map(of_sprite).collect(),
    };
    let of_sheet = |sheet: &Sheet| SheetName {
        name: sheet.name.as_str().into(),
        has_image: sheet.has_image,
        file: sheet.file.clone(),
    };
    Names {
        path: scene.path.clone(),
        layers: scene.layers.iter().map(of_layer).collect(),
        sheets: scene.sheets.iter().map(of_sheet).collect(),
        atlases: scene.atlases.clone(),
        texture_files: scene.texture_files.clone(),
    }
}

fn hints(scene: &SceneModel, names: &Names) -> Hints {
    let followed = scene.camera.follow.map(|follow| {
        let layer = &names.layers[follow.layer as usize];
        let item = layer.sprites[follow.sprite as usize].item.clone();
        QuadId { layer: Some(layer.name.clone()), item, copy: None }
    });
    let of_layer = |layer: &Layer| LayerHint {
        parallax: layer.parallax,
        is_image: matches!(layer.content, Content::Image(_)),
    };
    let of_animation = |&SheetAnimation { sheet, tile, ref animation }: &SheetAnimation| {
        let frames = animation.steps().map(|step| step.frame);
        let regions = frames.map(|frame| scene.sheets[sheet as usize].region(frame)).collect();
        let tile = tile.unwrap_or(animation.frame_at(0));
        TileAnimation { sheet, tile, animation: animation.clone(), regions }
    };
    let whole_map = scene.whole_map.clone().map(|map| WholeMap {
        animations: scene.animations.iter().map(of_animation).collect(),
        ..map
    });
    Hints { followed, layers: scene.layers.iter().map(of_layer).collect(), whole_map }
}
