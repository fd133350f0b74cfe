//! A scene at one tick.

use std::ops::Range;

use bytemuck::Zeroable;

use super::Scene;
use super::camera::Rig;
use super::declare::declare;
use super::geometry::Corners;
use super::quad::{Quad, Style};
use super::view::{Lens, PIXEL};
use crate::engine::WorldPos;
use crate::engine::quad_list::{Instance, QuadList};
use crate::error::{Error, Result};
use crate::limits;
use crate::text::thousands;

/// The limit on the visible quads' area, in square subpixels.
pub(crate) const MOST_AREA: u64 = limits::FRAME_PIXELS * (PIXEL * PIXEL) as u64;

/// The camera and the sorted quads of one tick of a [`Scene`].
///
/// It also holds a thread's buffers: [`seek`](Self::seek) allocates only for a frame that is larger
/// than any before it.
///
/// ```
/// let text = r#"{
///     "sheets": { "hero": { "frame": [16, 24] } },
///     "layers": [{ "name": "actors", "sprites": [{ "name": "hero", "sheet": "hero",
///         "path": [{ "tick": 0, "position": [0, 0] }, { "tick": 8, "position": [2, 0] }] }] }]
/// }"#;
/// let scene = laige_scene::Scene::from_json(text, "walk.json")?;
/// let mut frame = scene.simulate(0)?;
/// frame.seek(2)?;
/// let hero = frame.quads().next().unwrap();
/// assert_eq!(format!("{} at {}", hero.id(), hero.position().x), "actors/hero at 0.5");
/// # Ok::<(), laige_scene::Error>(())
/// ```
#[derive(Debug)]
pub struct Frame<'s> {
    pub(crate) scene: &'s Scene,
    pub(crate) lens: Lens,
    tick: u32,
    list: QuadList<Style>,
    rig: Rig,
}

impl<'s> Frame<'s> {
    /// A frame with no quads, until it seeks.
    pub(crate) fn new(scene: &'s Scene) -> Self {
        let lens = Lens::new(&scene.view, WorldPos::default(), PIXEL);
        Self { scene, lens, tick: 0, list: QuadList::new(), rig: Rig::default() }
    }

    /// Becomes the state after `tick` ticks, whatever it was before. It fails if that tick is past
    /// a limit of the format, and then stays as it was.
    pub fn seek(&mut self, tick: u32) -> Result<()> {
        if tick > limits::TICK {
            let message = format!("tick {tick} is past the limit of {}", thousands(limits::TICK));
            return Err(Error::in_file(&self.scene.path, message));
        }
        let lens = self.rig.lens(self.scene, tick);
        declare(self.scene, tick, &lens, &mut self.list)?;
        (self.tick, self.lens) = (tick, lens);
        Ok(())
    }

    /// The scene that it is a tick of.
    pub fn scene(&self) -> &'s Scene {
        self.scene
    }

    /// Its tick.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The point that lands on the view's centre.
    pub fn camera(&self) -> WorldPos {
        self.lens.camera
    }

    /// The zoom, snapped to 1/256.
    pub fn zoom(&self) -> f64 {
        self.lens.zoom as f64 / PIXEL as f64
    }

    /// Every declared quad, in draw order.
    pub fn quads(&self) -> impl ExactSizeIterator<Item = Quad<'_>> + DoubleEndedIterator + Clone {
        self.list.order().iter().map(|&index| self.quad(self.list.get(index).0))
    }

    /// Checks the limits on what is visible: the length of each quad's edges, and their area
    /// together. Rendering and dumping do this by themselves.
    pub fn check(&self) -> Result<()> {
        self.for_each_visible(|_, _| {})
    }

    pub(crate) fn styles(&self) -> &[Style] {
        &self.list.styles
    }

    /// Visits the visible quads in draw order, and checks the limits on them.
    #[inline]
    pub(crate) fn for_each_visible(&self, visit: impl FnMut(Quad<'_>, Corners)) -> Result<()> {
        self.for_each_visible_in(0..self.list.order().len(), visit).map(drop)
    }

    /// The same for a part of the draw order, whose visible area it gives, in square subpixels.
    /// Parts that pass alone may be past [`MOST_AREA`] together.
    #[inline]
    pub(crate) fn for_each_visible_in(
        &self,
        part: Range<usize>,
        mut visit: impl FnMut(Quad<'_>, Corners),
    ) -> Result<u64> {
        let (mut area, mut fetched) = (0, [Instance::zeroed(); 128]);
        for indices in self.list.order()[part].chunks(fetched.len()) {
            // Sorted quads lie all over memory. A loop that only fetches waits for many at once.
            for (instance, &index) in fetched.iter_mut().zip(indices) {
                *instance = self.list.instances[index as usize];
            }
            for quad in fetched[..indices.len()].iter().map(|instance| self.quad(instance)) {
                let corners = quad.corners();
                let Some([min, max]) = corners.clipped(self.lens.extent) else { continue };
                if let Some(limit) = corners.passed_limit() {
                    return Err(self.too_long(quad, limit));
                }
                area += (max - min).element_product() as u64;
                if area > MOST_AREA {
                    return Err(self.too_large());
                }
                visit(quad, corners);
            }
        }
        Ok(area)
    }

    #[cold]
    fn too_large(&self) -> Error {
        let limit = thousands(limits::FRAME_PIXELS);
        let message = format!("the visible quads cover more than the limit of {limit} pixels");
        self.scene.refusal(self.tick, message)
    }

    #[cold]
    fn too_long(&self, quad: Quad<'_>, limit: i64) -> Error {
        let (id, limit) = (quad.id(), thousands(limit));
        self.scene
            .refusal(self.tick, format!("an edge of {id} is past the limit of {limit} pixels"))
    }

    #[inline]
    fn quad<'a>(&'a self, instance: &'a Instance) -> Quad<'a> {
        let style = &self.list.styles[instance.style as usize];
        Quad { scene: self.scene, lens: &self.lens, instance, style }
    }
}
