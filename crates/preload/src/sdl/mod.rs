//! Recording a game that draws with SDL2's or SDL3's render API, and giving it input.
//!
//! `hooks` turns each call into a plain one on the modules beside it: `painter` for draws, `uploads`
//! and `sources` for what they show, `software` and `pygame` for blits, `input` and `tick`.
//! Only `abi` knows SDL2 from SDL3.

mod abi;
mod blend;
mod canvas;
mod debug_text;
mod devices;
mod gate;
mod hooks;
mod input;
mod mesh;
mod pad;
mod painter;
mod pixels;
mod pygame;
mod software;
mod sources;
mod surfaces;
mod textures;
mod tick;
mod triangles;
mod uploads;
mod view;
mod window;
mod writer;

pub(crate) use input::deliver;
pub(crate) use pygame::hook_module as hook_python_module;
pub(crate) use window::gl_size as gl_window_size;
