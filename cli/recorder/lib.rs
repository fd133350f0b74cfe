//! The SDL recorder: a library that `laige-scene record` preloads into an unchanged game.
//!
//! It defines functions of SDL2, SDL3 and the C library under their own names, so the game's calls
//! come here first. These *hooks* write what is drawn as a recording, and give the game a virtual
//! clock, fixed seeds and scripted input. `build.rs` compiles this folder alone, with no other crate
//! and no header, and the command carries the result inside itself.
//!
//! `hooks/` turns each call into a plain one on the modules beside it: `painter` for draws,
//! `uploads` and `names` for what they show, `input`, `clock` and `tick`. `sdl` declares what the
//! recorder asks of SDL, and `link` finds it. `protocol` and `input_file` are also the command's.
//!
//! All proofs of safety rest on one premise: the game calls each function as its manual says.

#![cfg(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
#![allow(unsafe_code, reason = "the recorder stands between C code and C libraries")]
#![warn(clippy::undocumented_unsafe_blocks)]

#[macro_use]
mod macros;

mod blend;
mod canvas;
mod clock;
mod debug_text;
mod devices;
mod events;
mod geometry;
mod hooks;
mod input;
mod input_file;
mod link;
mod mesh;
mod names;
mod painter;
mod pixels;
mod protocol;
mod sdl;
mod session;
mod textures;
mod tick;
mod uploads;
mod view;
mod window;
mod writer;
