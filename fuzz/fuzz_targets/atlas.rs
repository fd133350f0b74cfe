//! Aseprite's and TexturePacker's JSON exports.

#![no_main]

use laige_scene_fuzz::{draw_sheet, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    write("atlas.json", bytes);
    draw_sheet(r#""data": "atlas.json""#);
});
