//! Exact, explained golden tests for 2D and isometric scenes.
//!
//! A [`Scene`] is loaded from a file, [simulated](Scene::simulate) into the [`Frame`] of any tick,
//! and then [rendered](Renderer). The bytes are the same on every GPU, CPU
//! and thread count.
//!
//! ```
//! use laige_scene::{Renderer, Scene};
//!
//! let text = r##"{ "view": { "size": [4, 2], "background": "#8bd" } }"##;
//! let scene = Scene::from_json(text, "sky.json")?;
//! let image = Renderer::cpu().render(&scene.simulate(0)?)?;
//! assert_eq!(image.pixel(3, 1), Some([0x88, 0xbb, 0xdd, 0xff]));
//! # Ok::<(), laige_scene::Error>(())
//! ```
//!
//! The [`golden`] module checks scenes and [`Recording`]s in a test. The [`engine`] module is the model underneath, for use with no file and no GPU.
//!
//! Work is shared out on the current [rayon](https://docs.rs/rayon) pool. The library never prints
//! and never exits.

#![forbid(unsafe_code)]
#![warn(missing_docs, clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod api;
pub mod budget;
pub mod engine;
pub mod golden;

pub use api::{BatchView, Draw, Frame, Hit, Quad, Recording, Scene, TextureId};
pub use laige_core::error::{Error, ErrorKind, Problem, Result};
pub use laige_core::picture::Image;
pub use laige_import::LoadOptions;
pub use laige_render::{Backend, Renderer};
