//! The checks that an instanced frame must pass to be drawn or hashed. Placed quads need none here:
//! each is checked against its own target as it is read.

use laige_core::error::{Error, Result};
use laige_core::geometry::{Corners, PIXEL};
use laige_core::limits;
use laige_core::text::thousands;

use crate::frame::Frame;
use crate::instances::Instances;
use crate::quad::Quad;

/// The limit on the visible quads' area, in square subpixels.
pub const MAX_AREA: u64 = limits::FRAME_PIXELS * (PIXEL * PIXEL) as u64;

impl Frame {
    /// Fails unless every sheet has an image.
    pub fn require_images(&self) -> Result<()> {
        let names = self.names();
        let Some(sheet) = names.sheets.iter().find(|sheet| !sheet.has_image) else {
            return Ok(());
        };
        let message = format!(
            "sheet {:?} has no \"image\", so the scene simulates but cannot be rendered",
            sheet.name
        );
        Err(Error::in_file(&names.path, message))
    }

    /// Checks the limits on what is visible: the length of each quad's edges, and their area
    /// together.
    pub fn check(&self) -> Result<()> {
        self.for_each_visible(|_, _| {})
    }

    /// Visits the visible instanced quads in draw order, and checks the limits on them.
    #[inline]
    pub fn for_each_visible(&self, mut visit: impl FnMut(Quad<'_>, Corners)) -> Result<()> {
        let Some(draw) = self.instances() else { return Ok(()) };
        let (mut area, mut buffer) = (0, Instances::buffer());
        for indices in draw.list.order().chunks(Instances::CHUNK) {
            for instance in draw.gather(indices, &mut buffer) {
                let quad = self.quad_of(draw, instance);
                let corners = quad.corners();
                let Some([min, max]) = corners.clipped(draw.viewport.extent) else { continue };
                if let Some(limit) = corners.passed_limit() {
                    return Err(self.too_long(quad, limit));
                }
                area += (max - min).element_product() as u64;
                if area > MAX_AREA {
                    return Err(self.too_large());
                }
                visit(quad, corners);
            }
        }
        Ok(())
    }

    #[cold]
    fn too_large(&self) -> Error {
        let limit = thousands(limits::FRAME_PIXELS);
        let message = format!("the visible quads cover more than the limit of {limit} pixels");
        Error::at_tick(&self.names().path, self.tick, message)
    }

    #[cold]
    fn too_long(&self, quad: Quad<'_>, limit: i64) -> Error {
        let (id, limit) = (quad.id(), thousands(limit));
        let message = format!("an edge of {id} is past the limit of {limit} pixels");
        Error::at_tick(&self.names().path, self.tick, message)
    }
}
