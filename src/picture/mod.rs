//! Finished pictures, and writing them as PNG files and movies.

mod image;
pub(crate) mod movie;
pub(crate) mod png;

pub use image::Image;
