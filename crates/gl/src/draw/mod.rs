//! Making a mesh of some vertices and the current state.
//!
//! A step that meets something it cannot reproduce gives that thing's name as its error.

mod attributes;
mod fixed;
mod mesh;
mod pipeline;
mod program;
