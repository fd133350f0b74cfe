//! Tiled, LDtk, Aseprite and TexturePacker files, as one program so that it links once.

mod corpus;
mod folder;
#[path = "../support/mod.rs"]
mod support;
