//! From GLSL to a module.
//!
//! The text is cut into tokens (`scan`), its directives and macros are applied (`preprocess`,
//! `condition`), and `glsl-lang` makes a tree of it (`parse`). Declarations fill the scopes
//! (`declare`, `globals`). Then `main` is lowered, a word at a time and with each call inlined
//! (`statement`, `expression`, `access`, `operator`, `construct`, `call`, `builtin`, `geometric`,
//! `texture`).

mod access;
mod builder;
mod builtin;
mod call;
mod condition;
mod construct;
mod context;
mod declare;
mod expression;
mod geometric;
mod globals;
mod linker;
mod operator;
mod parse;
mod preprocess;
mod scan;
mod stage;
mod statement;
mod texture;
mod types;

pub(crate) use linker::{Export, Linker};
pub(crate) use stage::compile;
