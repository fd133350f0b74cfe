//! Large maps load in little memory, and hostile ones are refused at once.

use crate::support::{Run, program};
use crate::{map, project};

#[test]
fn a_map_of_four_million_tiles_loads_in_under_a_gibibyte() {
    let project = project();
    let data = format!(r#"<data encoding="csv">{}</data>"#, "1,2,3,4,".repeat(1 << 18));
    project.write("scenes/large.tmx", map([1024; 2], &["a", "b", "c", "d"], &data));
    assert!(project.peak_memory("check scenes/large.tmx").is_none_or(|kib| kib < 1 << 20));
}

#[test]
#[cfg(target_os = "linux")]
fn hostile_maps_are_refused_at_once_in_little_memory() {
    let Some(mkfifo) = program("mkfifo") else { return };
    let project = project();
    Run::of(project.program(mkfifo.to_str().unwrap()).arg("scenes/pipe")).exits(0);
    // A zstd frame with a window of 128 MiB, and 100,000 blocks that each repeat a byte 128 Ki times.
    let bomb = format!("KLUv/QCI{}", "AgAQAAIAEAACABAA".repeat(33_334));
    let zstd = format!(r#"<data encoding="base64" compression="zstd">{bomb}</data>"#);
    let one_tile = map([1, 1], &["a"], r#"<data encoding="csv">1</data>"#);
    let maps = [
        (map([8, 8], &["a"], &zstd), "runs past the 256 bytes"),
        (map([4096, 4096], &["a", "b"], &zstd), "past the limit of 16,777,216"),
        (map([2000, 2000], &["a"], &zstd), "runs past the 16,000,000 bytes"),
        (map([1, 1], &["a"], &"<a>".repeat(100_000)), "limit of 64 levels"),
        (format!(r#"<!DOCTYPE map [<!ENTITY a "&a;&a;">]>{one_tile}"#), "entity"),
        (one_tile.replace("tiles.png", "pipe"), "a pipe or a device"),
        (one_tile.replace("name=\"rock\"", "source=\"pipe\""), "a pipe or a device"),
    ];
    for (text, reason) in maps {
        project.write("scenes/a.tmx", text);
        project.refuses("render scenes/a.tmx --backend cpu --out a.png", reason);
    }
}
