//! The instanced draw, which holds all the quads of a scene or a map.

use bytemuck::Zeroable;
use laige_core::texture::Textures;
use laige_engine::quad_list::{Instance, QuadList};

use crate::style::Style;
use crate::view::Viewport;

/// Quads that share styles, textures and a transform.
///
/// A quad's corners on the screen are worked out when they are needed, from its position, its style
/// and the viewport. So a quad takes 24 bytes, and sorting moves little memory.
#[derive(Debug)]
pub struct Instances {
    pub viewport: Viewport,
    /// What the styles' regions refer to. The texels are premultiplied.
    pub textures: Textures,
    pub list: QuadList<Style>,
}

impl Instances {
    /// The most instances that [`gather`](Self::gather) copies at once.
    pub const CHUNK: usize = 128;

    /// A buffer for [`gather`](Self::gather).
    pub fn buffer() -> [Instance; Self::CHUNK] {
        [Instance::zeroed(); Self::CHUNK]
    }

    /// Copies the instances with these indices into `buffer`. Sorted quads lie all over memory, and
    /// gathering them first lets the cache misses overlap.
    #[inline(always)]
    pub fn gather<'b>(
        &self,
        indices: &[u32],
        buffer: &'b mut [Instance; Self::CHUNK],
    ) -> &'b [Instance] {
        let instances = &self.list.instances[..];
        for (instance, &index) in buffer.iter_mut().zip(indices) {
            *instance = instances[index as usize];
        }
        &buffer[..indices.len()]
    }
}
