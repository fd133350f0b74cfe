//! What is said of bad input.

use crate::atlases::{PACKED, sprite};
use crate::folder::packed;
use crate::ldtk;
use crate::tiled::{FLIP_X, layer, map, strip, with_tiles};

#[test]
fn a_bad_tiled_map_is_refused_with_its_file_place_layer_and_cell() {
    let folder = with_tiles("rg");
    folder.write("loop.tx", r#"<template><object template="loop.tx"/></template>"#);
    folder.write("loop.tsx", r#"<tileset source="loop.tsx"/>"#);
    let good = strip(2, &layer("Ground", 2, "", &[1, 2]));
    let data = |data: &str| good.replace(r#"encoding="csv">1,2"#, data);
    let base64 = |compression: &str, text: &str| {
        data(&format!(r#"encoding="base64" compression="{compression}">{text}"#))
    };
    let external = |file: &str| {
        let tileset = format!(r#"<tileset firstgid="1" source="{file}"/>"#);
        map([1, 1], [1, 1], "", &(tileset + &layer("Ground", 1, "", &[1])))
    };
    let object = |fields: &str| {
        strip(1, &format!(r#"<objectgroup name="Things"><object id="4" {fields}/></objectgroup>"#))
    };
    let maps = [
        strip(2, &(layer("Ground", 2, "", &[1, FLIP_X | 3]) + &layer("Roof", 2, "", &[9, 0]))),
        good.replace("tiles.png", "Tiles.png"),
        good.replace("tiles.png", "lost.png"),
        external("gone.tsx").replace("</map>", &(layer("Roof", 1, "", &[1]) + "</map>")),
        external("loop.tsx"),
        external("loop.tx"),
        object(r#"template="gone.tx""#),
        object(r#"template="loop.tx""#),
        object(r#"gid="7""#),
        object(r#"gid="1" x="1,5""#),
        object(r#"gid="1" x="40000""#),
        data(r#"encoding="csv">1"#),
        data(r#"encoding="csv">1,2,1"#),
        data(r#"encoding="csv">1,x"#),
        base64("", "AQAA*AIAAAA="),
        base64("", &packed(&[1, 8], "")),
        base64("zlib", &packed(&[1, 2], "zlib")[..16]),
        base64("gzip", &packed(&[1; 1000], "gzip")),
        base64("zstd", &packed(&[1; 100_000], "zstd")),
        base64("lzma", "AQAAAA=="),
        good.replace(r#"tilewidth="1" tileheight="1" >"#, r#"tilewidth="0" tileheight="1" >"#),
        map([1, 1], [1, 1], r#"orientation="round""#, ""),
        map([5000, 10], [16, 16], "", ""),
        good.replace(r#""Ground" width="2" height="1""#, r#""Ground" width="5000" height="5000""#),
        good.replace("</layer>", ""),
        good.replace("</map>", ""),
        data("encoding=\"csv\">\n<<<<<<< HEAD\n1,2\n=======\n2,1\n>>>>>>> other\n"),
        good.replace("<layer", "\n=======\n>>>>>>> other\n<layer"),
        good.replace("Ground", "&bomb;"),
        format!(r#"<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>{good}"#),
        strip(1, &"<group>".repeat(100_000)),
        r#"{ "type": "map", "width": "2", "height": 1, "tilewidth": 1, "tileheight": 1 }"#.into(),
        r#"{ "width": 2, "height": 1, "tilewidth": 1, "tileheight": 1, "layers": [
  { "type": "tilelayer", "name": "Ground", "width": 2, "height": 1, "data": [0, 5] }] }"#
            .into(),
        r#"<tileset name="a"/>"#.into(),
        "{}".into(),
    ];
    insta::assert_snapshot!(maps.map(|text| folder.refusal("a.tmx", text)).join("\n"));
}

#[test]
fn a_bad_ldtk_project_is_refused_with_its_level_layer_and_cell() {
    let folder = with_tiles("rgw. by..");
    let edits = [
        ("tiles.png", "tile.png"),
        (r#""tileGridSize": 2"#, r#""tileGridSize": 2.5"#),
        (r#""value": 5"#, r#""value": 6"#),
        (r#""__cWid": 2"#, r#""__cWid": 3"#),
        (r#""defUid": 4"#, r#""defUid": 40"#),
        (r#""AutoLayer""#, r#""Voxels""#),
        (r#""layerInstances""#, r#""externalRelPath": "One.ldtkl", "was""#),
    ];
    let mut refusals =
        edits.map(|(old, new)| folder.refusal("a.ldtk", ldtk::sample().replace(old, new))).to_vec();
    refusals.push(folder.draw("tiles.png", "rg by").refusal("a.ldtk", ldtk::sample()));
    insta::assert_snapshot!(refusals.join("\n"));
}

#[test]
fn a_scene_that_misuses_a_map_or_an_atlas_is_refused() {
    let folder = with_tiles("r");
    folder.write("a.tmx", strip(1, &layer("Ground", 1, "", &[1]))).write("a.ldtk", ldtk::sample());
    folder.draw("page.png", "rrr rrr rrr").write("atlas.json", PACKED);
    folder.write("outside.json", PACKED.replace(r#""x": 1"#, r#""x": 2"#));
    folder.write("polygons.json", PACKED.replace(r#""trimmed": true"#, r#""triangles": []"#));
    let with_map = |layer: &str| {
        format!(r#"{{ "map": {{ "file": "a.tmx" }}, "layers": [{{ {layer}, "sprites": [] }}] }}"#)
    };
    let of_sheet = |sheet: &str, fields: &str| sprite(sheet, [1, 1], fields);
    let scenes = [
        r#"{ "map": { "file": "b.tmx" }, "tick": 3 }"#.into(),
        r#"{ "map": "a.tmx", "layers": [{ "name": "a", "after": "Ground", "sprites": [] }] }"#
            .into(),
        of_sheet(r#""image": "gone.aseprite""#, r#""animation": "s:walk""#),
        of_sheet(r#""image": "art\tiles.png""#, r#""frame": 0"#),
        // Tests run in the repository's folder.
        of_sheet(r#""image": "workloads/art/sky.png""#, r#""frame": 0"#),
        r#"{ "tilewidth": 16, "layers": [] }"#.into(),
        r#"{ "map": { "file": "a.tmx", "level": "One" } }"#.into(),
        r#"{ "map": { "file": "a.ldtk", "level": "Ome" } }"#.into(),
        r#"{ "layers": [{ "name": "a", "after": "Ground", "sprites": [] }] }"#.into(),
        with_map(r#""name": "a", "after": "Grond""#),
        with_map(r#""name": "a", "after": "Ground", "depth": 3"#),
        with_map(r#""name": "a", "depth": 0"#),
        with_map(r#""name": "Ground""#),
        of_sheet(r#""data": "atlas.json""#, r#""frame": "hero.pgn""#),
        of_sheet(r#""data": "atlas.json""#, r#""animation": "s:idel""#),
        of_sheet(r#""data": "atlas.json", "frame": 2"#, r#""frame": "0""#),
        of_sheet(r#""data": "atlas.json", "image": "tiles.png""#, r#""frame": 0"#),
        of_sheet(r#""data": "outside.json""#, r#""frame": 0"#),
        of_sheet(r#""data": "polygons.json""#, r#""frame": 0"#),
        of_sheet(r#""data": "a.ldtk""#, r#""frame": 0"#),
        of_sheet(r#""image": "page.png""#, r#""frame": "hero""#),
        PACKED.into(),
    ];
    insta::assert_snapshot!(scenes.map(|text| folder.refusal("a.json", text)).join("\n"));
}

#[test]
fn a_format_that_is_not_a_scene_is_called_by_its_name() {
    let folder = with_tiles("r");
    let files = [
        (
            "a.json",
            r#"{ "ogmoVersion": "3.4.0", "width": 8, "layers": [{ "name": "a" }] }"#,
            "Ogmo",
        ),
        ("b.json", r#"{ "width": 8, "layers": [{ "name": "a", "_eid": "1" }] }"#, "Ogmo"),
        ("a.ogmo", r#"{ "name": "Game", "levelPaths": ["."], "layers": [] }"#, "Ogmo"),
        ("a.oel", r#"<level width="8" height="8"/>"#, "Ogmo"),
        ("a.tscn", "[gd_scene load_steps=2 format=3]\n", "Godot"),
        ("c.json", r#"{ "skeleton": { "spine": "4.1" }, "bones": [], "animations": {} }"#, "Spine"),
        ("a.plist", r#"<plist version="1.0"><dict/></plist>"#, "Cocos"),
        ("a.xml", r#"<TextureAtlas imagePath="a.png"/>"#, "Starling"),
    ];
    for (file, text, name) in files {
        assert!(folder.refusal(file, text).contains(name), "{file}");
        let scene = format!(r#"{{ "map": {{ "file": "{file}" }} }}"#);
        assert!(folder.refusal("scene.json", scene).contains(name), "{file}");
    }
    assert!(folder.refusal("a.atlas", "\na.png\nsize: 1,1\n").contains("libGDX"));
    assert!(folder.refusal("a.skel", [0, 0, 0, 1]).contains("Spine"));
    assert!(folder.refusal("a.scn", "RSRC\0\0\0\0").contains("Godot"));
}
