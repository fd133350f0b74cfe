//! Aseprite files, written here chunk by chunk.

use laige_project::Comparison;

use crate::atlases::{film, shown, sprite, warnings};
use crate::folder::{Folder, color, letters, render, zlib};
use crate::tiled;

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const IMAGE: u16 = 0;
const GROUP: u16 = 1;
const TILEMAP: u16 = 2;

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn sized(parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&(body.len() as u32 + 4).to_le_bytes()[..], &body].concat()
}

/// A file of frames, each its milliseconds and its chunks.
fn file([w, h]: [u16; 2], bits: u16, flags: u16, frames: &[(u16, Vec<Vec<u8>>)]) -> Vec<u8> {
    let mut header = words(&[0xa5e0, frames.len() as u16, w, h, bits, flags]);
    header.resize(124, 0);
    let frame = |(time, chunks): &(u16, Vec<Vec<u8>>)| {
        sized(&[&words(&[0xf1fa, chunks.len() as u16, *time, 0, 0, 0]), &chunks.concat()])
    };
    sized(&[&header, &frames.iter().flat_map(frame).collect::<Vec<_>>()])
}

fn layer(flags: u16, kind: u16, level: u16, mode: u16, opacity: u16) -> Vec<u8> {
    sized(&[&words(&[0x2004, flags, kind, level, 0, 0, mode, opacity, 0, 1]), b"L", &[0; 4]])
}

fn plain_layer() -> Vec<u8> {
    layer(VISIBLE, IMAGE, 0, 0, 255)
}

fn cel(layer: u16, x: i16, z_index: i16, kind: u16, body: &[u8]) -> Vec<u8> {
    let (place, order) = (words(&[0x2005, layer, x as u16, 0]), words(&[kind, z_index as u16]));
    sized(&[&place, &[255], &order, &[0; 5], body])
}

/// A cel of one row of stored pixels.
fn row<const N: usize>(layer: u16, x: i16, z_index: i16, pixels: &[[u8; N]]) -> Vec<u8> {
    let body = [words(&[pixels.len() as u16, 1]), zlib(pixels.as_flattened())].concat();
    cel(layer, x, z_index, 2, &body)
}

fn pixels(letters: &str) -> Vec<[u8; 4]> {
    letters.chars().map(color).collect()
}

/// The first frame of an RGBA file of these chunks, as the image layer of a map.
fn flattened(size: [u16; 2], bits: u16, flags: u16, chunks: Vec<Vec<u8>>) -> laige_scene::Image {
    let folder = Folder::new();
    folder.write("a.ASE", file(size, bits, flags, &[(100, chunks)]));
    let layer = r#"<imagelayer><image source="a.ASE"/></imagelayer>"#;
    render(&folder.load("a.tmx", tiled::map(size.map(u32::from), [1, 1], "", layer)), 0)
}

#[test]
fn hidden_groups_and_reference_layers_are_left_out_and_cels_are_clipped() {
    let chunks = vec![
        plain_layer(),
        layer(0, GROUP, 0, 0, 255),
        layer(VISIBLE, IMAGE, 1, 0, 255),
        layer(VISIBLE | REFERENCE, IMAGE, 0, 0, 255),
        row(0, -1, 0, &pixels("rgby")),
        row(2, 0, 0, &pixels("k")),
        row(3, 1, 0, &pixels("k")),
    ];
    assert_eq!(letters(&flattened([2, 1], 32, 1, chunks)), "gb");
}

#[test]
fn a_z_index_moves_a_cel_past_that_many_layers() {
    let shows = |z_index| {
        let mut chunks = vec![plain_layer(); 3];
        chunks.push(row(0, 0, z_index, &pixels("rr")));
        chunks.extend([row(1, 0, 0, &pixels("g")), row(2, 1, 0, &pixels("b"))]);
        letters(&flattened([2, 1], 32, 1, chunks))
    };
    assert_eq!([0, 1, 2].map(shows), ["gb", "rb", "rr"]);
}

#[test]
fn a_groups_opacity_counts_once_and_only_if_the_file_says_so() {
    let shows = |flags| {
        let inner = layer(VISIBLE, IMAGE, 1, 0, 255);
        let mut chunks = vec![layer(VISIBLE, GROUP, 0, 0, 128), inner.clone(), inner];
        chunks.extend([row(1, 0, 0, &pixels("r")), row(2, 0, 0, &pixels("g"))]);
        flattened([1, 1], 32, flags, chunks).pixel(0, 0).unwrap()
    };
    assert_eq!([1, 3].map(shows), [[0, 255, 0, 255], [0, 255, 0, 128]]);
}

/// The formulas of the W3C's *Compositing and Blending*, and Aseprite's last three.
fn ideal_blend(mode: u16, below: [f64; 3], above: [f64; 3]) -> [f64; 3] {
    let luma = |c: [f64; 3]| 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
    let least = |c: [f64; 3]| c[0].min(c[1]).min(c[2]);
    let spread = |c: [f64; 3]| c[0].max(c[1]).max(c[2]) - least(c);
    let with_luma = |c: [f64; 3], wanted: f64| c.map(|v| v + wanted - luma(c));
    let with_spread = |c: [f64; 3], wanted: f64| c.map(|v| (v - least(c)) * wanted / spread(c));
    let hard =
        |b: f64, s: f64| if s <= 0.5 { 2.0 * b * s } else { 1.0 - 2.0 * (1.0 - b) * (1.0 - s) };
    let channel = |b: f64, s: f64| match mode {
        0 => s,
        1 => b * s,
        2 => b + s - b * s,
        3 => hard(s, b),
        4 => b.min(s),
        5 => b.max(s),
        6 => b / (1.0 - s),
        7 => 1.0 - (1.0 - b) / s,
        8 => hard(b, s),
        9 if s <= 0.5 => b - (1.0 - 2.0 * s) * b * (1.0 - b),
        9 => b + (2.0 * s - 1.0) * (b.sqrt() - b),
        10 => (b - s).abs(),
        11 => b + s - 2.0 * b * s,
        16 => b + s,
        17 => b - s,
        _ => b / s,
    };
    match mode {
        12 => with_luma(with_spread(above, spread(below)), luma(below)),
        13 => with_luma(with_spread(below, spread(above)), luma(below)),
        14 => with_luma(above, luma(below)),
        15 => with_luma(below, luma(above)),
        _ => [0, 1, 2].map(|c| channel(below[c], above[c]).clamp(0.0, 1.0)),
    }
}

#[test]
fn each_blend_mode_is_within_a_level_of_its_formula_and_is_normal_over_nothing() {
    let (below, above) = ([180, 90, 130, 255], [70, 200, 150, 255]);
    for mode in 0..19 {
        let mut chunks = vec![plain_layer(), layer(VISIBLE, IMAGE, 0, mode, 255)];
        chunks.extend([row(0, 0, 0, &[below]), row(1, 0, 0, &[above; 2])]);
        let image = flattened([2, 1], 32, 1, chunks);
        let fractions = |color: [u8; 4]| [0, 1, 2].map(|c| f64::from(color[c]) / 255.0);
        let ideal = ideal_blend(mode, fractions(below), fractions(above));
        let actual = fractions(image.pixel(0, 0).unwrap());
        assert!((0..3).all(|c| (actual[c] - ideal[c]).abs() < 1.1 / 255.0), "{mode}: {actual:?}");
        assert_eq!(image.pixel(1, 0), Some(above), "{mode}");
    }
}

#[test]
fn hue_and_saturation_follow_their_formulas_where_two_channels_are_equal() {
    let ties =
        [[160, 160, 90], [90, 160, 160], [160, 90, 160], [90, 90, 160], [160, 90, 90], [99; 3]];
    let other = [140, 120, 100];
    for (mode, tie) in [12, 13].into_iter().flat_map(|mode| ties.map(|tie| (mode, tie))) {
        let [below, above] = if mode == 12 { [other, tie] } else { [tie, other] };
        let opaque = |[r, g, b]: [u8; 3]| [[r, g, b, 255]];
        let mut chunks = vec![plain_layer(), layer(VISIBLE, IMAGE, 0, mode, 255)];
        chunks.extend([row(0, 0, 0, &opaque(below)), row(1, 0, 0, &opaque(above))]);
        let actual = flattened([1, 1], 32, 1, chunks).pixel(0, 0).unwrap();
        let ideal = ideal_blend(mode, below.map(f64::from), above.map(f64::from));
        // A grey has no hue to keep, so the result is the grey that is as bright as what is below.
        let ideal = if tie == [99; 3] { [if mode == 12 { 123.8 } else { 99.0 }; 3] } else { ideal };
        assert!((0..3).all(|c| (f64::from(actual[c]) - ideal[c]).abs() < 1.1), "{mode} {tie:?}");
    }
}

#[test]
fn the_clear_index_shows_only_on_the_background_and_a_palette_may_be_long() {
    let entries = pixels(&"rg".repeat(150)).into_iter().flat_map(|c| [&[0, 0][..], &c].concat());
    let palette =
        sized(&[&words(&[0x2019, 300, 0, 0, 0, 299, 0, 0, 0, 0, 0]), &entries.collect::<Vec<_>>()]);
    let shows = |flags| {
        let chunks =
            vec![palette.clone(), layer(flags, IMAGE, 0, 0, 255), row(0, 0, 0, &[[0], [255]])];
        letters(&flattened([2, 1], 8, 1, chunks))
    };
    assert_eq!([VISIBLE, VISIBLE | BACKGROUND].map(shows), [".g", "rg"]);
}

fn tilemap() -> Vec<Vec<u8>> {
    tilemap_ending_in(0)
}

fn tilemap_ending_in(last: u32) -> Vec<Vec<u8>> {
    let tiles = zlib(pixels("....rgby").as_flattened());
    let settings = words(&[0x2023, 0, 0, 6, 0, 2, 0, 2, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
    let tileset = sized(&[&settings, &(tiles.len() as u32).to_le_bytes(), &tiles]);
    let [x, y, diagonal] = [1 << 31, 1 << 30, 1 << 29];
    let dwords = |values: &[u32]| values.iter().flat_map(|v| v.to_le_bytes()).collect::<Vec<_>>();
    let cells = zlib(&dwords(&[1, x | 1, y | 1, diagonal | 1, diagonal | x | 1, last]));
    let body = [words(&[6, 1, 32]), dwords(&[diagonal - 1, x, y, diagonal]), vec![0; 10], cells];
    vec![tileset, layer(VISIBLE, TILEMAP, 0, 0, 255), cel(0, 0, 0, 3, &body.concat())]
}

#[test]
fn a_tilemaps_tiles_may_be_flipped() {
    assert_eq!(letters(&flattened([12, 2], 32, 1, tilemap())), "rggrbyrbbr.. byybrggyyg..");
}

#[test]
fn a_cell_whose_tile_was_deleted_is_empty_with_a_warning() {
    let folder = Folder::new();
    let scene = sprite(r#""image": "a.ase""#, [12, 2], r#""anchor": [0.5, 0.5]"#);
    let stale = r#"in "a.ase", frame 1: layer "L": cell 5,0: tile id 2 is out of range, so the cell is left empty"#;
    for (last, warning) in [(0, ""), (2, stale)] {
        folder.write("a.ase", file([12, 2], 32, 1, &[(100, tilemap_ending_in(last))]));
        assert_eq!(shown(&folder, &scene), ("rggrbyrbbr.. byybrggyyg..".into(), warning.into()));
    }
}

/// A red frame of duration 0 and a green one of 100, with the tags `A`, over both, and `B`.
fn with_tags(speed: u8, last_of_b: u16) -> Folder {
    let tag = |last, name| [&words(&[0, last])[..], &[0; 13], &words(&[1]), name].concat();
    let tags = sized(&[&words(&[0x2018, 2, 0, 0, 0, 0]), &tag(1, b"A"), &tag(last_of_b, b"B")]);
    let frames = [
        (0, vec![plain_layer(), tags, row(0, 0, 0, &pixels("r"))]),
        (100, vec![row(0, 0, 0, &pixels("g"))]),
    ];
    let mut bytes = file([1, 1], 32, 1, &frames);
    bytes[18] = speed;
    let folder = Folder::new();
    folder.write("a.ase", bytes);
    folder
}

fn playing(tag: &str) -> String {
    sprite(r#""image": "a.ase""#, [1, 1], &format!(r#""anchor": [0, 0], "animation": "s:{tag}""#))
}

#[test]
fn a_frame_of_duration_0_lasts_for_the_headers_speed() {
    assert_eq!(film(&with_tags(200, 0).load("a.json", playing("A")), 6), "rrgrrg");
}

#[test]
fn a_tag_past_the_last_frame_is_a_warning_until_it_is_played() {
    let (folder, fault) = (with_tags(100, 2), r#"tag "B" runs from frame 0 to 2, of 2 frames"#);
    let scene = folder.load("a.json", playing("A"));
    assert_eq!(warnings(&folder, &scene), format!("{fault}; it cannot be played"));
    assert!(folder.refusal("a.json", playing("B")).ends_with(fault));
}

#[test]
fn the_old_palettes_count_in_packets_and_one_has_six_bits_a_sample() {
    for (kind, full) in [(0x0004, 255), (0x0011, 63)] {
        let palette = sized(&[&words(&[kind, 2]), &[1, 1, full, 0, 0], &[2, 1, 0, 0, full]]);
        let chunks = vec![palette, plain_layer(), row(0, 0, 0, &[[1], [4]])];
        assert_eq!(letters(&flattened([2, 1], 8, 1, chunks)), "rb");
    }
}

/// Four frames, the last linked to the first, with a reverse ping-pong tag `T` over the first three.
pub(crate) fn animated() -> Vec<u8> {
    let tag = sized(&[&words(&[0x2018, 1, 0, 0, 0, 0, 0, 2]), &[3], &[0; 12], &words(&[1]), b"T"]);
    let frames = [
        (100, vec![plain_layer(), tag, row(0, 0, 0, &pixels("r"))]),
        (200, vec![row(0, 0, 0, &pixels("g"))]),
        (100, vec![row(0, 0, 0, &pixels("b"))]),
        (100, vec![cel(0, 0, 0, 1, &words(&[0]))]),
    ];
    file([1, 1], 32, 1, &frames)
}

pub(crate) fn tiled_sprite() -> Vec<u8> {
    file([12, 2], 32, 3, &[(100, tilemap())])
}

#[test]
fn a_sheet_has_the_files_frames_and_tags() {
    let folder = Folder::new();
    folder.write("a.aseprite", animated()).write("tiles.aseprite", tiled_sprite());
    let plays = |sheet, fields: &str, ticks| {
        let text = sprite(sheet, [1, 1], &format!(r#""anchor": [0, 0], {fields}"#));
        film(&folder.load("a.json", text), ticks)
    };
    assert_eq!(plays(r#""image": "a.aseprite""#, r#""animation": "s:T""#, 8), "bggrggbg");
    assert_eq!(plays(r#""image": "a.aseprite", "frame": 1"#, r#""frame": 3"#, 1), "r");
    assert_eq!(plays(r#""image": "tiles.aseprite", "frame": 1"#, r#""frame": 13"#, 1), "y");
}

#[test]
fn damage_and_unknown_features_are_named() {
    let refusal = |bytes: &[u8]| {
        let text = sprite(r#""image": "a.ase""#, [1, 1], r#""frame": 0"#);
        Folder::new().write("a.ase", bytes).refusal("a.json", text)
    };
    let of_chunks = |chunks| refusal(&file([1, 1], 32, 1, &[(100, chunks)]));
    let bomb = cel(0, 0, 0, 2, &[words(&[1, 1]), zlib(&vec![0; 1 << 20])].concat());
    let mut linked = vec![(100, vec![cel(0, 0, 0, 1, &words(&[0]))]); 17];
    linked[0].1 = vec![plain_layer(), cel(0, 0, 0, 2, &words(&[16_384; 2]))];
    let refusals = [
        refusal(b"ASEF, a file of swatches"),
        refusal(&animated()[..260]),
        refusal(&file([20_000, 1], 32, 1, &[])),
        refusal(&file([16_384; 2], 32, 1, &vec![(100, Vec::new()); 5])),
        refusal(&file([1, 1], 32, 1, &linked)),
        of_chunks(vec![plain_layer(), bomb]),
        of_chunks(vec![plain_layer(), cel(0, 0, 0, 1, &words(&[0]))]),
        of_chunks(vec![layer(VISIBLE, IMAGE, 0, 77, 255)]),
    ];
    insta::assert_snapshot!(refusals.join("\n"));
}

#[test]
fn a_slices_pivot_and_the_pixel_ratio_are_guarded() {
    let folder = Folder::new();
    let save = |side: &str, flags: u16, pivot: u16, ratio: [u8; 2]| {
        let key = words(&[0, 0, 0, 0, 0, 0, 1, 0, 1, 0, pivot, 0, 0, 0]);
        let slice = sized(&[&words(&[0x2022, 1, 0, flags, 0, 0, 0, 4]), b"hand", &key]);
        let chunks = vec![plain_layer(), row(0, 0, 0, &pixels("r")), slice];
        let mut bytes = file([1, 1], 32, 1, &[(100, chunks)]);
        bytes[34..36].copy_from_slice(&ratio);
        folder.write(&format!("{side}/a.ase"), bytes).write(
            &format!("{side}/scene.json"),
            r#"{ "sheets": { "s": { "image": "a.ase" } }, "layers": [{ "name": "l", "image": { "sheet": "s" } }] }"#,
        );
        folder.path(&format!("{side}/scene.json"))
    };
    let causes = |old, new| {
        let outcome = Comparison::default().compare(old, new).unwrap().remove(0);
        Vec::from_iter(outcome.causes.iter().map(ToString::to_string)).join("\n")
    };
    let moved = causes(save("old", 2, 3, [1, 1]), save("new", 2, 4, [0, 0]));
    assert_eq!(moved, "sheet s  slice hand [0, 0, 0, 1, 1, 3, 0] → [0, 0, 0, 1, 1, 4, 0]");
    let stretched = causes(save("old", 0, 3, [1, 1]), save("new", 0, 4, [2, 1]));
    assert_eq!(stretched, "sheet s  pixel ratio 2:1 is new");
}
