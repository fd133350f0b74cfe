//! Recordings: the list of what a program drew, tick by tick, as a source of frames.
//! `docs/recording-format.md` defines the format.
//!
//! A file is read a line at a time (`stream`), and each is parsed (`parse`) into a [`line::Line`].
//! The `player` applies lines to the `state` of textures and screen, which draws nothing: a tick is
//! a [`Surface`](laige_frame::surface::Surface) that a renderer draws if it is asked to.
//! One pass gives a [`summary`], and [`source`] seeks among ticks and makes a frame of one. What is
//! allowed as `unsupported` becomes facts.
//!
//! Every writer of the format prints [`line::Line`]s (`write`), and [`compress`] packs the text.
//! Quads have a quick way out and in (`quad_text`, `quad_reader`).
//! A mesh takes several lines (`mesh_text`), which a `mesh_writer` writes and a `mesh_reader` reads.
//! [`hashed`] makes the golden of a recording's draws, and plays one again. [`usage`] finds the
//! texels that it needs, and `keeping` says where each is stored.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod array_writer;
pub mod compress;
pub mod hashed;
mod images;
mod keeping;
pub mod line;
mod listener;
mod mesh_reader;
mod mesh_text;
mod mesh_writer;
mod parse;
pub mod peek;
pub mod player;
mod quad_reader;
mod quad_text;
pub mod source;
pub mod state;
pub mod stream;
pub mod summary;
#[cfg(test)]
mod tests;
mod unsupported;
pub mod usage;
mod write;
mod writer;

pub use writer::Writer;
