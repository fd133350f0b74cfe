//! Recordings: the stream, the lines, and drawing what they say.

#![no_main]

use laige_scene_fuzz::{draw, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| draw(&write("game.jsonl", bytes)));
