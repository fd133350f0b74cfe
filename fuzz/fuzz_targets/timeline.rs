//! Timelines.

#![no_main]

use laige_scene_fuzz::compare;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    compare("timeline.txt", bytes, "tests/version-1/goldens/mixed-05/timeline.txt");
});
