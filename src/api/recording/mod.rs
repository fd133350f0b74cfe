//! Making a recording from Rust, with textures from memory and no file.

mod batch;
mod builder;
mod draw;

pub use batch::BatchView;
pub use builder::Recording;
pub use draw::{Draw, TextureId};
