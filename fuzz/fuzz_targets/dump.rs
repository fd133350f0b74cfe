//! Dumps, and the explanations that are made from them.

#![no_main]

use laige_scene_fuzz::compare;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    compare("dump.json", bytes, "tests/version-1/goldens/mixed-05/000081.json");
});
