//! The command's tests, as one program so that it links once.

mod looking;
#[path = "../support/mod.rs"]
mod support;
