//! Drawing and hashing areas of a whole map.

use laige_core::error::Result;
use laige_core::picture::Image;
use laige_frame::Frame;
use laige_render::Renderer;

use super::model::MapHashes;
use super::run::picture_hash;
use crate::snapshot::map::clocks::Phases;
use crate::snapshot::map::{Area, MapPicture};

/// Draws areas of one map, in buffers that it keeps.
pub(super) struct Painter<'a> {
    picture: &'a MapPicture<'a>,
    pub(super) phases: Phases,
    pub(super) renderer: Renderer,
    pub(super) frame: Frame,
    image: Image,
}

impl<'a> Painter<'a> {
    pub(super) fn new(picture: &'a MapPicture<'a>, map: &MapHashes) -> Self {
        let (frame, image) = Default::default();
        Self { picture, phases: Phases::until(map.ticks), renderer: Renderer::cpu(), frame, image }
    }

    pub(super) fn hash(&mut self, area: &Area, tick: u32) -> Result<u64> {
        self.picture.crop(area, tick, &mut self.frame);
        self.renderer.draw(&self.frame, &mut self.image)?;
        Ok(picture_hash(&self.image))
    }

    /// What version 2 has in place of a block's stack: the sum, over all ticks, of the tick's weight
    /// times how the block's hash differs from that at tick 0. It is 0 if the pixels never change.
    pub(super) fn motion(&mut self, block: &Area) -> Result<u64> {
        let (at_start, mut motion) = (self.hash(block, 0)?, 0_u64);
        for phase in &self.phases.of(self.picture.clocks_in(block))[1..] {
            let change = self.hash(block, phase.first_tick)?.wrapping_sub(at_start);
            motion = motion.wrapping_add(change.wrapping_mul(phase.weight));
        }
        Ok(motion)
    }
}
