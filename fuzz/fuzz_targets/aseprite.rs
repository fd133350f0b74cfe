//! Aseprite files.

#![no_main]

use laige_scene_fuzz::{draw_sheet, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    write("art.aseprite", bytes);
    draw_sheet(r#""image": "art.aseprite""#);
});
