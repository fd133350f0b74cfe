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
//! [`hashed`] makes the golden of a recording's draws.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

pub mod compress;
pub mod hashed;
mod images;
pub mod line;
mod parse;
pub mod peek;
pub mod player;
pub mod source;
pub mod state;
pub mod stream;
mod unsupported;
mod write;
