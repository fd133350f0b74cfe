//! Tiled, LDtk, Aseprite and TexturePacker files, as one program so that it links once.

mod aseprite;
mod atlases;
mod corpus;
mod files;
mod folder;
mod generated;
mod ldtk;
mod mutations;
mod refusals;
mod scenes;
mod shapes;
#[path = "../support/mod.rs"]
mod support;
mod tiled;
