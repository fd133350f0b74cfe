//! The JSON scene format, and the text and JSON readers under it.

#![no_main]

use laige_scene_fuzz::{draw, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| draw(&write("scene.json", bytes)));
