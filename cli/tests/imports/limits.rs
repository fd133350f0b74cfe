//! Large maps load in linear time, and hostile ones are refused at once.

use std::time::{Duration, Instant};

use crate::support::{BINARY, Run, program};
use crate::{map, project};

#[test]
fn a_map_of_four_million_tiles_loads_in_linear_time_and_under_a_gibibyte() {
    let project = project();
    for (name, side) in [("small", 324), ("large", 1024)] {
        let data = format!(r#"<data encoding="csv">{}</data>"#, "1,2,3,4,".repeat(side * side / 4));
        let text = map([side as u32; 2], &["a", "b", "c", "d"], &data);
        project.write(&format!("scenes/{name}.tmx"), text);
    }
    let time = |name: &str| {
        let start = Instant::now();
        project.run(&format!("check scenes/{name}.tmx")).exits(0);
        start.elapsed().as_secs_f64()
    };
    // Other work on the machine can spoil any one attempt; quadratic time would spoil them all.
    assert!((0..10).any(|_| time("large") <= 12.0 * time("small")));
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
    let empty = map([1, 1], &[], "");
    let maps = [
        (map([8, 8], &["a"], &zstd), "runs past the 256 bytes"),
        (map([4096, 4096], &["a", "b"], &zstd), "past the limit of 16,777,216"),
        (map([2000, 2000], &["a"], &zstd), "runs past the 16,000,000 bytes"),
        (map([1, 1], &["a"], &"<a>".repeat(100_000)), "limit of 64 levels"),
        (format!(r#"<!DOCTYPE map [<!ENTITY a "&a;&a;">]>{empty}"#), "entity"),
        (empty.replace("tiles.png", "pipe"), "a pipe or a device"),
        (empty.replace("name=\"rock\"", "source=\"pipe\""), "a pipe or a device"),
    ];
    for (text, reason) in maps {
        project.write("scenes/a.tmx", text);
        let script = r#"ulimit -v 2097152; exec "$0" render scenes/a.tmx --backend cpu --threads 2 --out a.png"#;
        let is_quick = |_| {
            let start = Instant::now();
            Run::of(project.program("sh").args(["-c", script, BINARY])).exits(2).says(reason);
            start.elapsed() < Duration::from_secs(1)
        };
        assert!((0..3).any(is_quick), "{reason}");
        assert!(!project.path("a.png").exists());
    }
}
