//! The functions that the recorder defines in place of SDL's and the C library's.

#![allow(clippy::too_many_arguments, reason = "the signatures are C's")]

mod array;
mod copies;
mod events;
mod shapes;
mod surfaces;
mod system;
mod textures;
mod time;
mod windows;
