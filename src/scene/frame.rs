//! A scene at one tick.

use super::Scene;
use super::camera::Rig;
use super::declare::declare;
use super::geometry::Corners;
use super::quad::{Quad, Style};
use super::view::{DrawOrder, Lens, PIXEL};
use crate::engine::WorldPos;
use crate::engine::quad_list::QuadList;
use crate::error::{Error, Result};
use crate::limits;
use crate::text::thousands;

/// The camera and the sorted quads of one tick of a [`Scene`].
///
/// It also holds a thread's buffers: [`seek`](Self::seek) allocates only for a frame that is larger
/// than any before it.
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
        self.draw_order().iter().map(|&index| self.quad(index))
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
    pub(crate) fn for_each_visible(&self, mut visit: impl FnMut(Quad<'_>, Corners)) -> Result<()> {
        let mut subpixels = 0;
        for quad in self.quads() {
            let corners = quad.corners();
            let Some([min, max]) = corners.clipped(self.lens.extent) else { continue };
            if let Some(limit) = corners.passed_limit() {
                return Err(self.too_long(quad, limit));
            }
            subpixels += (max - min).element_product() as u64;
            if subpixels > limits::FRAME_PIXELS * (PIXEL * PIXEL) as u64 {
                let limit = thousands(limits::FRAME_PIXELS);
                let message =
                    format!("the visible quads cover more than the limit of {limit} pixels");
                return Err(self.scene.refusal(self.tick, message));
            }
            visit(quad, corners);
        }
        Ok(())
    }

    #[cold]
    fn too_long(&self, quad: Quad<'_>, limit: i64) -> Error {
        let (id, limit) = (quad.id(), thousands(limit));
        self.scene
            .refusal(self.tick, format!("an edge of {id} is past the limit of {limit} pixels"))
    }

    fn draw_order(&self) -> &[u32] {
        match self.scene.view.draw_order {
            DrawOrder::Depth => self.list.order(),
            DrawOrder::Groups => self.list.grouped(),
        }
    }

    #[inline]
    fn quad(&self, index: u32) -> Quad<'_> {
        let (instance, style) = self.list.get(index);
        Quad { scene: self.scene, lens: &self.lens, instance, style }
    }
}
