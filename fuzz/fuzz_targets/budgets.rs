//! Files of budgets.

#![no_main]

use laige_scene_fuzz::write;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let budgets = laige_scene::budget::Budget::load_all(write("budgets.json", bytes));
    std::hint::black_box(budgets.map_err(|error| error.to_string()).is_ok());
});
