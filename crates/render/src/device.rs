//! What draws a list of quads: the built-in renderer, or wgpu.

use laige_core::error::Result;

use super::cpu::Cpu;
#[cfg(feature = "wgpu")]
use super::gpu::Gpu;
use crate::draw_list::DrawList;

pub(crate) enum Device {
    Cpu(Cpu),
    #[cfg(feature = "wgpu")]
    Gpu(Box<Gpu>),
}

impl Device {
    /// Overwrites `pixels`, which has the list's size.
    pub(crate) fn draw(&mut self, list: &DrawList, pixels: &mut [u32]) -> Result<()> {
        match self {
            Self::Cpu(cpu) => cpu.draw(list, pixels),
            #[cfg(feature = "wgpu")]
            Self::Gpu(gpu) => gpu.draw(list, pixels)?,
        }
        Ok(())
    }
}
