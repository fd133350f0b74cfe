//! The library's integration tests, as one program so that it links once.

mod conformance;
mod engine;
mod engine_vectors;
mod images;
mod scenes;
#[path = "../support/mod.rs"]
mod support;
