//! Recordings: the list of what a program drew, tick by tick, as a source of frames.
//! `docs/recording-format.md` defines the format.
//!
//! A file is read a line at a time (`stream`), and each is parsed (`parse`) into a [`line::Line`].
//! The `player` applies lines to the `state` of textures and screen, which draws nothing: a tick is
//! a [`Surface`](laige_frame::surface::Surface) that a renderer draws if it is asked to.
//! [`source`] seeks among ticks and makes a frame of one. What is allowed as `unsupported` becomes
//! facts.
//!
//! Every writer of the format prints [`line::Line`]s (`write`), and [`compress`] packs the text.
//! A mesh takes several lines (`mesh_text`), which a [`Writer`] writes and a `mesh_reader` reads.
//! [`hashed`] makes the golden of a recording's draws.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

pub mod compress;
pub mod hashed;
mod images;
pub mod line;
mod mesh_reader;
mod mesh_text;
mod parse;
pub mod peek;
pub mod player;
pub mod source;
pub mod state;
pub mod stream;
#[cfg(test)]
mod tests;
mod unsupported;
mod write;
mod writer;

pub use images::OldFiles;
pub use writer::Writer;
