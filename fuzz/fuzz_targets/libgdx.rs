//! The text atlases of libGDX and Spine.

#![no_main]

use laige_scene_fuzz::{draw_sheet, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    write("sprites.atlas", bytes);
    draw_sheet(r#""data": "sprites.atlas""#);
});
