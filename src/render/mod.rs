//! From a frame to its picture. Every backend draws the same [`DrawList`], and gives the same bytes.

mod adapter;
mod coverage;
mod cpu;
pub(crate) mod draw_list;
#[cfg(feature = "wgpu")]
mod gpu;
pub(crate) mod inspect;
pub(crate) mod overlay;
mod probe;
mod ramp;
pub(crate) mod reference;
pub(crate) mod showing;
#[cfg(test)]
mod tests;

use std::fmt;

pub use adapter::Adapter;
pub(crate) use coverage::covered_pixels;

use crate::base::error::{Error, Result};
use crate::frame::PlainFrame;
use crate::picture::Image;
use draw_list::DrawList;

/// Which renderer to use. The pictures are the same whichever it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// wgpu on a hardware GPU, and the built-in renderer otherwise.
    #[default]
    Auto,
    /// The built-in renderer.
    Cpu,
    /// wgpu on the best adapter that there is, even a software one.
    Wgpu,
    /// wgpu on the best adapter whose name or API holds this text, in any letter case.
    Adapter(String),
}

enum Device {
    Cpu(cpu::Cpu),
    #[cfg(feature = "wgpu")]
    Gpu(Box<gpu::Gpu>),
}

/// Draws frames. It keeps its buffers, so use one for many frames. It prints as its backend's name.
pub struct Renderer {
    device: Device,
    list: DrawList,
}

impl Renderer {
    /// The built-in renderer, with the widest SIMD that the processor has.
    ///
    /// The environment variable `LAIGE_SCENE_SIMD` lowers that to `avx2`, `sse4.2`, `sse2` or `off`.
    pub fn cpu() -> Self {
        Self::on(Device::Cpu(cpu::Cpu::new(cpu::chosen_level())))
    }

    /// A renderer on this backend. It fails only if wgpu is asked for and no adapter will do.
    pub fn new(backend: &Backend) -> Result<Self> {
        match backend {
            Backend::Cpu => Ok(Self::cpu()),
            Backend::Auto => {
                let hardware =
                    Adapter::hardware().into_iter().find_map(|adapter| adapter.renderer().ok());
                Ok(hardware.unwrap_or_else(Self::cpu))
            }
            Backend::Wgpu => Adapter::find("")?.renderer(),
            Backend::Adapter(text) => Adapter::find(text)?.renderer(),
        }
    }

    fn on(device: Device) -> Self {
        Self { device, list: DrawList::default() }
    }

    /// The adapter that it draws on, unless it is the built-in renderer.
    pub fn adapter(&self) -> Option<&Adapter> {
        match &self.device {
            Device::Cpu(_) => None,
            #[cfg(feature = "wgpu")]
            Device::Gpu(gpu) => Some(gpu.adapter()),
        }
    }

    pub(crate) fn picture_of(&mut self, frame: &PlainFrame) -> Result<Image> {
        let mut image = Image::default();
        self.draw(frame, &mut image)?;
        Ok(image)
    }

    /// Draws a frame over whatever `image` was, in its memory.
    pub(crate) fn draw(&mut self, frame: &PlainFrame, image: &mut Image) -> Result<()> {
        self.list.project(frame)?;
        self.device.draw(&self.list, image)
    }
}

impl Device {
    fn draw(&mut self, list: &DrawList, image: &mut Image) -> Result<()> {
        let pixels = image.reshape(list.size).map_err(Error::machine)?;
        match self {
            Self::Cpu(cpu) => cpu.draw(list, pixels),
            #[cfg(feature = "wgpu")]
            Self::Gpu(gpu) => gpu.draw(list, pixels)?,
        }
        Ok(())
    }
}

impl fmt::Display for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.adapter() {
            Some(adapter) => write!(f, "wgpu on {adapter}"),
            None => f.write_str("the built-in renderer (cpu)"),
        }
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Renderer({self})")
    }
}
