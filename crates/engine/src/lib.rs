//! The sprite, tile and parallax model of the laige engine, with no file and no GPU.
//!
//! Throughout, the first check that fails is the error, a refused call changes nothing, and nothing
//! allocates after set-up. Scenes run on the same code.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

pub mod animation;
mod batcher;
mod blend;
pub mod cells;
pub mod fixed;
pub mod key;
pub mod layout;
pub mod parallax;
pub mod quad_list;
mod sort;
mod tile_map;

pub use batcher::{Batch, BatchError, Batcher, Quad};
pub use blend::Blend;
pub use fixed::{Fixed, WorldPos};
pub use key::{DepthKey, KeyMath};
pub use layout::{SheetLayout, Uv, UvError};
pub use parallax::{ParallaxError, ParallaxLayer, ParallaxLayers, ParallaxSource};
pub use quad_list::Group;
pub use tile_map::{DeclareOptions, Tile, TileMap, TileMapConfig, TileMapError};
