//! The functions that the recorder defines in place of SDL's, and of the C library's clocks.

mod array;
mod copies;
mod events;
mod random;
mod shapes;
mod surfaces;
mod textures;
mod time;
mod windows;
