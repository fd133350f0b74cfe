//! What a game that draws with OpenGL needs of the command.

mod art;
mod display;
mod memory;

pub(crate) use art::Art;
pub(crate) use display::Display;
pub(crate) use memory::GameMemory;
