//! The XML atlases of Starling and Sparrow.

#![no_main]

use laige_scene_fuzz::{draw_sheet, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    write("sprites.xml", bytes);
    draw_sheet(r#""data": "sprites.xml""#);
});
