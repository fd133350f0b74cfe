//! The values that every stage uses: colours, geometry, textures, limits, errors and the spelling
//! of numbers. Nothing here imports the rest of the library.

pub(crate) mod alpha_mask;
pub(crate) mod color;
pub(crate) mod error;
pub(crate) mod flip;
pub(crate) mod geometry;
pub(crate) mod limits;
pub(crate) mod sorting;
pub(crate) mod text;
pub(crate) mod texture;
