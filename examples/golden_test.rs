//! Goldens as Rust tests. In your own project, these two go in a file under `tests/`.
//!
//! `cargo test --example golden_test`; with `LAIGE_SCENE_ACCEPT=1` it accepts instead.

#[test]
fn the_island_is_drawn_as_before() {
    laige_scene::golden::assert_scene("scenes/island.json");
}

#[test]
fn so_is_every_other_scene() {
    laige_scene::golden::Suite::new("scenes", "goldens").exclude("island.json").assert();
}

fn main() {
    println!("This example is a pair of tests: run `cargo test --example golden_test`.");
}
