//! Exact, explained golden tests for 2D and isometric scenes.
//!
//! A [`Scene`] is loaded from a file, [simulated](Scene::simulate) into the [`Frame`] of any tick,
//! and then [dumped](DumpWriter) or [rendered](Renderer). The bytes are the same on every GPU, CPU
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
//! The [`engine`] module is the model underneath, for use with no file and no GPU.
//!
//! Work is shared out on the current [rayon](https://docs.rs/rayon) pool. The library never prints
//! and never exits.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

pub mod budget;
mod color;
mod dump;
pub mod engine;
mod error;
pub mod golden;
mod inspect;
mod limits;
mod load;
mod movie;
mod output;
mod overlay;
mod picture;
mod probe;
mod read;
mod render;
mod scene;
mod text;
mod texture;
mod trace;

pub use dump::{DumpOptions, DumpWriter};
pub use error::{Error, ErrorKind, Problem, Result};
pub use inspect::Hit;
pub use load::LoadOptions;
pub use movie::{Movie, MovieFormat};
pub use output::{abandon_writes, write_file};
pub use overlay::Overlay;
pub use picture::Image;
pub use render::{Adapter, Backend, Renderer};
pub use scene::Scene;
pub use scene::frame::Frame;
pub use scene::quad::Quad;
pub use text::printable;
pub use trace::trace_files;
