//! What every stage uses: colours, geometry, textures, limits and errors; reading and writing files
//! ([`io`]); and finished pictures ([`picture`]).

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

pub mod alpha_mask;
pub mod color;
pub mod error;
pub mod flip;
pub mod geometry;
pub mod io;
pub mod limits;
pub mod picture;
pub mod text;
pub mod texture;
