//! Recordings: the list of what a program drew, tick by tick, as a source of frames.
//! `docs/recording-format.md` defines the format.
//!
//! A file is read a line at a time (`stream`), and each is parsed (`parse`) into a [`line::Line`].
//! The `player` applies lines to the `state` of textures and screen, which draws nothing: a tick is
//! a [`Surface`](crate::frame::surface::Surface) that a renderer draws if it is asked to.
//! [`source`] seeks among ticks, and `listing` makes a frame of one. `write` turns lines back
//! into text, [`hashed`] into a golden, and [`compress`] packs either.

pub(crate) mod compress;
pub(crate) mod hashed;
mod images;
pub(crate) mod line;
mod listing;
mod parse;
pub(crate) mod peek;
pub(crate) mod player;
pub(crate) mod source;
mod state;
pub(crate) mod stream;
mod write;
