//! The command's tests, as one program so that it links once.

mod causes;
mod cave;
mod diff;
mod looking;
mod movies;
mod newcomer;
mod reports;
mod safety;
#[path = "../support/mod.rs"]
mod support;
