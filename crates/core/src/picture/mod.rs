//! Finished pictures, and writing them as PNG files and movies.

mod image;
pub mod movie;
pub mod png;

pub use image::Image;
