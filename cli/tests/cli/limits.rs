//! Each limit of the format from both sides, or from just past it where the inside is too large.

use std::fs::File;

use crate::support::*;

/// A scene with `#` in it, just inside a limit and just past it.
#[track_caller]
fn both_sides(fields: &str, inside: &str, past: &str, limit: &str) {
    let project = Project::new();
    let sheets = if fields.contains("\"sheets\"") {
        ""
    } else {
        r#""sheets": { "s": { "frame": 1, "columns": 5000 } },"#
    };
    let write = |value: &str| {
        project.write("scene.json", format!("{{ {sheets} {} }}", fields.replace('#', value)))
    };
    if !inside.is_empty() {
        write(inside).run_capped("check scene.json", 60).exits(0);
    }
    write(past).refuses("simulate scene.json --out dump.json", limit);
}

fn layer(fields: &str) -> String {
    format!(r#""layers": [{{ "name": "l", {fields} }}]"#)
}

fn sprite(fields: &str) -> String {
    layer(&format!(r#""sprites": [{{ "sheet": "s", {fields} }}]"#))
}

fn tiles(fields: &str) -> String {
    layer(&format!(r#""tiles": {{ "sheet": "s", {fields} }}"#))
}

#[test]
fn an_overlay_or_a_movie_that_memory_cannot_hold_is_an_error() {
    let project = Project::new();
    project.write("s.json", r#"{ "view": { "size": [8192, 4096] } }"#);
    // The picture's 128 MiB fit, and a copy of it does not.
    for out in ["o.png --overlay keys", "o.gif"] {
        let script = format!(
            "ulimit -d 200000; exec \"$0\" render s.json --threads 1 --backend cpu --out {out}"
        );
        let run = Run::of(project.program("bash").args(["-c", &script, BINARY]));
        run.exits(3).says("there is not enough memory");
    }
    assert_eq!(project.tree("").len(), 1);
}

#[test]
fn numbers() {
    let pairs =
        ["position", "offset", "anchor"].map(|field| sprite(&format!(r#""{field}": [0, #]"#)));
    let parallax = ["factor", "scroll", "center", "offset", "velocity"]
        .map(|field| layer(&format!(r#""sprites": [], "parallax": {{ "{field}": [#, 0] }}"#)));
    for fields in pairs.iter().chain(&parallax) {
        both_sides(fields, "32767", "32767.001", "±32,767");
        both_sides(fields, "-32767", "-32767.001", "±32,767");
    }
    for (fields, inside, past, limit) in [
        (r#""view": { "size": [#, 1] }"#.into(), "16384", "16385", "16,384"),
        (r#""view": { "size": [1, #] }"#.into(), "1", "0", "16,384"),
        (r#""view": { "tile": # }"#.into(), "4096", "4096.1", "4,096"),
        (r#""view": { "tile": # }"#.into(), "1", "0.99", "4,096"),
        (r#""camera": { "zoom": # }"#.into(), "256", "256.01", "to 256"),
        (r#""camera": { "zoom": # }"#.into(), "0.00390625", "0.0039", "1/256"),
        (r#""camera": { "follow_rate": # }"#.into(), "1", "1.01", "up to 1"),
        (r#""camera": { "follow_rate": # }"#.into(), "1e-9", "0", "above 0"),
        (r#""ticks": #"#.into(), "100000000", "100000001", "100,000,000"),
        (r#""sheets": { "s": { "size": [#, 1] } }"#.into(), "16777216", "16777217", "16,777,216"),
        (
            r#""sheets": { "s": { "frame": 2, "rows": # } }"#.into(),
            "8388608",
            "8388609",
            "16,777,216",
        ),
        (sprite(r#""phase": #"#), "-100000000", "-100000001", "100,000,000"),
        (sprite(r#""scale": #"#), "32767", "32768", "32,767"),
        (sprite(r#""height": #"#), "-2047", "-2048", "2,047"),
        (sprite(r#""rotation": #"#), "1e9", "1000000001", "1,000,000,000"),
        (
            sprite(r#""scatter": { "count": 1, "seed": #, "area": [0, 0, 1, 1] }"#),
            "9007199254740991",
            "9007199254740992",
            "9,007,199,254,740,991",
        ),
        (tiles(r#""rows": [[0, 0]], "origin": [#, 0]"#), "32765", "32766", "32,767"),
        (tiles(r#""rows": [[0]], "origin": [0, #]"#), "-32767", "-32768", "32,767"),
        (
            tiles(r#""rows": ["a"], "legend": { "a": { "height": 2000 } }, "heights": [[#]]"#),
            "47",
            "48",
            "2,047",
        ),
        (layer(r#""depth": #, "sprites": []"#), "-512", "-513", "511"),
        (
            layer(r#""depth": #, "sprites": [] }, { "name": "next", "sprites": []"#),
            "510",
            "511",
            "511",
        ),
    ] {
        both_sides(&fields, inside, past, limit);
    }
}

#[test]
fn animations() {
    let run = r#""animations": { "a": { "sheet": "s", "frame_count": #, "frame_ticks": 1 } }"#;
    both_sides(run, "4096", "4097", "4,096");
    both_sides(
        &format!(
            r#"{run}, {}"#,
            tiles(r#""rows": ["a"], "legend": { "a": { "animation": "a" } }"#)
        ),
        "64",
        "65",
        "64 for a tile",
    );
    let zeros = |count: usize| vec!["0"; count].join(",");
    both_sides(
        r#""animations": { "a": { "sheet": "s", "frames": [#], "frame_ticks": 1 } }"#,
        &zeros(4096),
        &zeros(4097),
        "4,096",
    );
    let phases = |count: u32| {
        let each = |spell: fn(u32) -> String| (0..count).map(spell).collect::<Vec<_>>().join(",");
        let legend =
            each(|phase| format!(r#""p{phase}": {{ "animation": "a", "phase": {phase} }}"#));
        format!(
            r#""legend": {{ {legend} }}, "rows": [[{}]]"#,
            each(|phase| format!("\"p{phase}\""))
        )
    };
    both_sides(
        &format!("{}, {}", run.replace('#', "2"), tiles("#")),
        &phases(256),
        &phases(257),
        "limit of 256",
    );
}

#[test]
fn quads_and_their_size() {
    let scatter = r#""scatter": { "count": #, "area": [0, 0, 1, 1] }"#;
    both_sides(&tiles(r#""rows": [[-1]], "size": [4096, #]"#), "4096", "4097", "16,777,216");
    both_sides(
        &tiles(
            r#""rows": [[0]], "size": [4096, 4096] } }, { "name": "m", "image": { "sheet": "s""#,
        ),
        "",
        "",
        "16,777,216",
    );
    both_sides(&sprite(scatter), "", "4000000000", "16,777,216");
    both_sides(&sprite(&format!(r#"{scatter} }}, {{ "sheet": "s""#)), "", "16777216", "16,777,216");
    both_sides(
        &format!(
            r#""ticks": 1, {}"#,
            sprite(&format!(r#"{scatter} }}, {{ "sheet": "s", "from": 1"#))
        ),
        "",
        "16777216",
        "16,777,216",
    );

    let repeated = layer(r#""image": { "sheet": "s", "repeat": "both", "scale": # }"#);
    both_sides(
        &format!(r#""view": {{ "size": [2, 2] }}, {repeated}"#),
        "0.00390625",
        "0.001",
        "one subpixel",
    );
    both_sides(&repeated, "", "0.00390625", "16,777,216");

    let sized =
        |fields: &str| format!(r#""sheets": {{ "s": {{ "frame": 64 }} }}, {}"#, sprite(fields));
    both_sides(&sized(r#""scale": [#, 1]"#), "16384", "16384.001", "1,048,576");
    both_sides(&sized(r#""scale": [#, 1], "rotation": 0.01"#), "512", "512.01", "32,768");
    both_sides(&sized(r#""scale": [32767, 1], "position": [#, 0]"#), "32767", "0", "1,048,576");
    let covering =
        r#""scale": 300, "anchor": [0.5, 0.5], "scatter": { "count": #, "area": [0, 0, 0, 0] }"#;
    both_sides(
        &format!(r#""view": {{ "size": [16384, 16384] }}, {}"#, sized(covering)),
        "64",
        "65",
        "17,179,869,184",
    );
}

#[test]
fn a_timeline() {
    let project = Project::new();
    let scene = format!(
        r#"{{ "ticks": 65536, "sheets": {{ "s": {{ "frame": 1 }} }}, {} }}"#,
        tiles(r#""rows": [[0]], "size": [256, 256]"#)
    );
    project.write("scenes/long.json", scene);
    project.refuses("accept", "4,294,967,296 quads");
    project
        .run("check scenes/long.json")
        .exits(0)
        .says("warning: scenes/long.json: the timeline is past");
}

#[test]
fn text_files() {
    let nested = |levels: usize| "[".repeat(levels - 1) + &"]".repeat(levels - 1);
    both_sides(r#""comment": #"#, &nested(64), &nested(65), "64 levels");
    both_sides(r#""layers": #"#, "", &"[".repeat(100_000), "64 levels");
    let project = Project::new();
    File::create(project.path("big.json")).unwrap().set_len((256 << 20) + 1).unwrap();
    project.refuses("simulate big.json --out dump.json", "256 MiB");
}

/// A PNG that claims a size, and holds one pixel.
fn boastful_png([width, height]: [u32; 2], bits: u8) -> Vec<u8> {
    let mut png = Vec::new();
    picture([1, 1], |_, _| [9; 4]).write_png(&mut png).unwrap();
    png[16..24].copy_from_slice([width, height].map(u32::to_be_bytes).as_flattened());
    png[24] = bits;
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    png
}

#[test]
fn images() {
    let project = Project::new();
    let render = |sheets: &[&str], limit: &str| {
        let sheets = serde_json::Map::from_iter(
            sheets.iter().map(|name| (name.to_string(), serde_json::json!({ "image": name }))),
        );
        project.write("scene.json", serde_json::json!({ "sheets": sheets }).to_string());
        match limit {
            "" => _ = project.run_capped("render scene.json --out out.png", 60).exits(0),
            _ => project.refuses("render scene.json --out refused.png", limit),
        }
    };
    for (width, limit) in [(16_384, ""), (16_385, "16,384 pixels")] {
        picture([width, 1], |_, _| [9; 4]).save_png(project.path("wide.png")).unwrap();
        render(&["wide.png"], limit);
    }
    for (size, bits, limit) in [
        ([2_000_000_000; 2], 8, "16,384 pixels"),
        ([16_384; 2], 8, "cannot load"),
        ([16_384; 2], 16, "cannot load"),
    ] {
        project.write("huge.png", boastful_png(size, bits));
        render(&["huge.png"], limit);
    }
    let four = ["a.png", "b.png", "c.png", "d.png"];
    four.iter().for_each(|name| _ = project.write(name, boastful_png([16_384; 2], 8)));
    project.write("e.png", boastful_png([1, 1], 8));
    render(&[&four[..], &["e.png"]].concat(), "4 GiB");

    Run::of(project.program("mkfifo").arg("pipe.png")).exits(0);
    render(&["pipe.png"], "a pipe or a device");
    render(&["/dev/zero"], "a pipe or a device");
    project.refuses("check pipe.png", "a pipe or a device");
}

#[test]
fn a_range_of_100_million_ticks_is_streamed() {
    let project = Project::new();
    let run = project
        .write("scene.json", "{}")
        .run_capped("simulate scene.json --at 0..100000000 | head -n 6", 1)
        .exits(0);
    assert!(run.stdout.contains("{\"tick\":1,") && run.stderr.is_empty(), "{run}");
    project.refuses("simulate scene.json --at 0..100000001", "100,000,000");
}
