//! How far a layer's quads reach from their positions, and so where the visible ones must stand.

use std::collections::HashMap;

use glam::DVec2;

use super::octagon::Octagon;
use crate::appearance::{Appearance, Art, Placement};
use crate::model::SceneModel;
use crate::tiles::TileKind;
use laige_core::geometry::{PIXEL, Rotation};
use laige_engine::fixed::ONE;
use laige_frame::shape::{Outline, Shape};
use laige_frame::view::{Projection, Viewport};

/// The most that any of some quads reaches from its position, in any frame that it shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overhang {
    /// The least and the greatest corner of the upright ones, in subpixels at zoom 1.
    upright: [DVec2; 2],
    /// For the flat ones, in Q16.16 along either axis.
    flat: f64,
    /// The least and the greatest height.
    heights: [i32; 2],
}

impl Overhang {
    pub(super) const NONE: Self =
        Self { upright: [DVec2::ZERO; 2], flat: 0.0, heights: [i32::MAX, i32::MIN] };

    /// The overhang of some kinds of tile, without their heights.
    pub(super) fn of_kinds(kinds: &[TileKind], sizes: &mut FrameSizes<'_>) -> Self {
        let mut overhang = Self::NONE;
        for kind in kinds {
            overhang.add_shapes(kind.appearance, &kind.placement, kind.rotation, sizes);
        }
        overhang
    }

    pub(super) fn add_height(&mut self, height: i32) {
        self.heights = [self.heights[0].min(height), self.heights[1].max(height)];
    }

    /// Takes in the shape of each frame that an appearance shows.
    pub(super) fn add_shapes(
        &mut self,
        appearance: Appearance,
        placement: &Placement,
        rotation: Rotation,
        sizes: &mut FrameSizes<'_>,
    ) {
        let mut add = |size| self.add_shape(placement.shape(size, appearance.flip), rotation);
        match (placement, appearance.art) {
            (&Placement::Fixed(shape), _) => self.add_shape(shape, rotation),
            (_, Art::Still { sheet, frame }) => add(sizes.of_frame(sheet, frame)),
            (_, Art::Animated { animation, .. }) => {
                sizes.of_animation(animation).iter().copied().for_each(add);
            }
        }
    }

    fn add_shape(&mut self, shape: Shape, rotation: Rotation) {
        match Outline::new(shape, rotation, PIXEL) {
            Outline::Ground(corners) => {
                for corner in corners {
                    self.flat = self.flat.max(corner.abs().max_element() as f64);
                }
            }
            Outline::Screen([origin, right, down]) | Outline::Pinned([origin, right, down]) => {
                for corner in [origin, right, down, right + down - origin] {
                    let ([min, max], corner) = (self.upright, corner.as_dvec2());
                    self.upright = [min.min(corner), max.max(corner)];
                }
            }
        }
    }

    /// Where such a quad must stand, after parallax, to be visible.
    pub(crate) fn window(&self, projection: Projection, viewport: &Viewport) -> Octagon {
        let (zoom, step) = (viewport.zoom as f64 / PIXEL as f64, viewport.cell_step().as_dvec2());
        let [min, max] = self.upright.map(|corner| corner * zoom);
        // Corners are rounded a few times, here at zoom 1 and again on the screen.
        let slack = 8.0 + 4.0 * zoom + (max - min) * 1e-9;
        let [lowest, highest] = match self.heights {
            [lowest, highest] if lowest > highest => [DVec2::ZERO; 2],
            heights => heights.map(|height| DVec2::new(0.0, step.y * f64::from(height))),
        };
        let first = -max - slack + lowest;
        let last = viewport.extent.as_dvec2() - min + slack + highest;

        // From subpixels to the ground: along its axes, or along its diagonals if isometric.
        let flat = if projection == Projection::Isometric { 2.0 * self.flat } else { self.flat };
        let from_camera =
            |screen: DVec2| (screen - viewport.center().as_dvec2()) / step * ONE as f64;
        let far = DVec2::splat((1_i64 << 40) as f64);
        let [first, last] =
            [(from_camera(first) - flat).floor(), (from_camera(last) + flat).ceil()]
                .map(|corner| corner.clamp(-far, far).as_i64vec2());
        let window = match projection {
            Projection::Orthogonal => Octagon::of_box(first, last),
            Projection::Isometric => Octagon::of_diamond(first, last),
        };
        window.moved(viewport.camera.wide())
    }
}

/// The sizes of a scene's frames. Many sprites may play one long animation, so each animation's
/// are listed once.
pub(super) struct FrameSizes<'a> {
    scene: &'a SceneModel,
    of_animations: HashMap<u32, Vec<[u32; 2]>>,
}

impl<'a> FrameSizes<'a> {
    pub(super) fn new(scene: &'a SceneModel) -> Self {
        Self { scene, of_animations: HashMap::new() }
    }

    fn of_frame(&self, sheet: u32, frame: u64) -> [u32; 2] {
        self.scene.sheets[sheet as usize].region(frame).rect.size()
    }

    /// The distinct sizes of an animation's frames.
    fn of_animation(&mut self, index: u32) -> &[[u32; 2]] {
        let played = &self.scene.animations[index as usize];
        let sheet = &self.scene.sheets[played.sheet as usize];
        self.of_animations.entry(index).or_insert_with(|| {
            let steps = played.animation.steps();
            let mut sizes = Vec::from_iter(steps.map(|step| sheet.region(step.frame).rect.size()));
            sizes.sort_unstable();
            sizes.dedup();
            sizes
        })
    }
}
