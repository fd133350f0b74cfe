//! The objects that a game makes. Each lives for as long as it has a name or is bound or attached.

mod buffer;
mod framebuffer;
mod program;
mod table;
mod texture;
mod vertex_array;

pub(crate) use buffer::Buffer;
pub(crate) use framebuffer::{Attachment, Framebuffer, Targets, Window};
pub(crate) use program::{Executable, Program, Shader, Wiring};
pub(crate) use table::{Object, Table, unbind};
pub(crate) use texture::{Sampling, Texture, color_argument};
pub(crate) use vertex_array::{Layout, Pointer, Slot, VertexArray};
