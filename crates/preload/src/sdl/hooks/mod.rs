//! The functions that the recorder defines in place of SDL's.

mod array;
mod blits;
mod copies;
mod cursors;
mod displays;
mod events;
mod random;
mod shapes;
mod surfaces;
mod textures;
mod time;
mod windows;
