//! What is kept from tick to tick, so that declaring allocates nothing.

use glam::I64Vec2;

use crate::culling::SceneIndex;
use crate::layer::Layer;
use crate::model::SceneModel;
use crate::sprite::Sprite;

/// What is worked out once for a scene, so that no cursor has to go through all its quads.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub(crate) index: SceneIndex,
    /// For each layer, the most styles that copies with phases of their own add to a frame.
    pub(super) phased_styles: Vec<usize>,
}

impl Prepared {
    pub(crate) fn new(scene: &SceneModel) -> Self {
        let max_steps = max_steps(scene);
        let of_layer = |layer: &Layer| {
            let scatters = layer.sprites().iter().filter_map(|sprite| sprite.scatter);
            scatters.map(|scatter| max_steps.min(scatter.count.min(scatter.phases) as usize)).sum()
        };
        Self {
            index: SceneIndex::new(scene),
            phased_styles: scene.layers.iter().map(of_layer).collect(),
        }
    }
}

/// The steps of the scene's longest animation.
fn max_steps(scene: &SceneModel) -> usize {
    scene.animations.iter().map(|played| played.animation.frames().count()).max().unwrap_or(0)
}

/// A cursor's own buffers.
#[derive(Debug)]
pub(crate) struct Scratch {
    /// Which of the frame's styles each kind of tile has, or each step of an animation, once a quad
    /// has needed it.
    styles: Vec<Option<u32>>,
    /// Where each of the scene's parents stands.
    parents: Vec<I64Vec2>,
}

impl Scratch {
    pub(crate) fn new(scene: &SceneModel) -> Self {
        let kinds = scene.layers.iter().map(|layer| layer.tile_kinds().len());
        Self {
            styles: Vec::with_capacity(kinds.fold(max_steps(scene), usize::max)),
            parents: Vec::with_capacity(scene.parents.len()),
        }
    }

    /// Computes where each parent stands at a tick. Each is placed once, so a chain takes linear
    /// time.
    pub(super) fn place_parents(&mut self, scene: &SceneModel, tick: u32) {
        self.parents.clear();
        for &parent in &scene.parents {
            let own = scene.own_position(parent, tick);
            self.parents.push(own + self.parent_of(scene.sprite(parent)));
        }
    }

    /// What a sprite's parent adds to its position.
    pub(super) fn parent_of(&self, sprite: &Sprite) -> I64Vec2 {
        sprite.parent.map_or(I64Vec2::ZERO, |parent| self.parents[parent as usize])
    }

    /// Forgets the styles, and makes room for this many.
    pub(super) fn no_styles(&mut self, count: usize) -> &mut [Option<u32>] {
        self.styles.clear();
        self.styles.resize(count, None);
        &mut self.styles
    }
}
