//! Missing files and stale ids that nothing drawn needs. They are warnings, until something does.

use laige_scene::{LoadOptions, Scene};

use crate::folder::{Folder, letters, render};
use crate::tiled::{layer, map, strip, tileset, with_tiles};

/// Loads a map that must show one red pixel, and gives its warnings.
#[track_caller]
fn warnings(folder: &Folder, more: &str) -> Vec<String> {
    let scene = folder.load("a.tmx", strip(1, &(layer("Ground", 1, "", &[1]) + more)));
    assert_eq!(letters(&render(&scene, 0)), "r");
    let root = folder.path("").to_string_lossy().replace('\\', "/");
    scene.warnings().iter().map(|warning| warning.message().replace(&root, "")).collect()
}

#[test]
fn what_only_a_hidden_layer_needs_is_a_warning_until_the_layer_is_shown() {
    let folder = with_tiles("r");
    folder.write(
        "door.tx",
        r#"<template><tileset firstgid="1" source="lost.tsx"/><object gid="1"/></template>"#,
    );
    let hidden = |gids: &[u32]| layer("Old", gids.len(), r#"visible="0""#, gids);
    let object = |fields: &str| {
        format!(r#"<objectgroup name="Old" visible="0"><object id="4" {fields}/></objectgroup>"#)
    };
    let cases = [
        (hidden(&[7, 8]), r#"layer "Old": cell 0,0: tile id 6 is out of range"#),
        (r#"<tileset firstgid="5" source="lost.tsx"/>"#.to_owned() + &hidden(&[5]), r#"cannot load "lost.tsx""#),
        (
            r#"<imagelayer name="Old" visible="0"><image source="art/../sketch.png"/></imagelayer>"#.into(),
            r#"layer "Old": cannot load "sketch.png""#,
        ),
        (object(r#"gid="7""#), r#"layer "Old": object 4: tile id 6 is out of range"#),
        (object(r#"template="lost.tx""#), r#"layer "Old": object 4: cannot load "lost.tx""#),
        (object(r#"template="door.tx""#), r#"cannot load "lost.tsx""#),
    ];
    for (more, start) in cases {
        let found = warnings(&folder, &more);
        assert!(matches!(&found[..], [only] if only.starts_with(start)), "{found:?}");
        let shown = LoadOptions::default().show_layer("Old");
        assert!(Scene::load_with(folder.path("a.tmx"), &shown).is_err(), "{more}");
    }
}

#[test]
fn a_hidden_object_and_a_layer_that_is_left_out_need_nothing() {
    let folder = with_tiles("r");
    let objects = r#"<objectgroup><object gid="7" visible="0"/><object template="lost.tx" visible="0"/></objectgroup>"#;
    assert_eq!(warnings(&folder, objects).len(), 2);
    folder.write("b.tmx", map([1, 1], [1, 1], "", &layer("Old", 1, "", &[3])));
    let scene = folder.load_with("b.tmx", &LoadOptions::default().hide_layer("Old"));
    assert!(scene.warnings()[0].message().contains("in no tileset"));
}

#[test]
fn a_collection_needs_only_the_images_that_are_drawn_or_played() {
    let folder = with_tiles("r");
    let collection = |animation: &str| {
        format!(
            r#"<tileset firstgid="5" name="props"><tile id="0"><image source="tiles.png"/>{animation}</tile>
            <tile id="1"><image source="x.png"/></tile><tile id="2"><image source="y.png"/></tile></tileset>{}"#,
            layer("Props", 1, "", &[5])
        )
    };
    assert_eq!(
        warnings(&folder, &collection("")),
        [
            r#"tile 1, and 1 other: cannot load "x.png": no such file (nothing that is drawn needs it)"#
        ]
    );
    let playing = |first: u32| {
        collection(&format!(
            r#"<animation><frame tileid="0" duration="{first}"/><frame tileid="2" duration="9"/></animation>"#
        ))
    };
    assert_eq!(warnings(&folder, &playing(0)).len(), 1);
    assert!(folder.refusal("a.tmx", strip(1, &playing(9))).contains(r#"cannot load "y.png""#));
}

#[test]
fn the_tiles_that_are_built_into_tiled_are_not_drawn() {
    let folder = with_tiles("r");
    for source in [":/automap-tiles.tsx", "qrc:/automap-tiles.tsx"] {
        let rules = format!(
            r#"<tileset firstgid="5" source="{source}"/>{}<objectgroup><object gid="6" y="1"/></objectgroup>"#,
            layer("input_Ground", 1, "", &[7])
        );
        let found = warnings(&folder, &rules);
        assert!(matches!(&found[..], [only] if only.contains("built into Tiled")), "{found:?}");
    }
}

#[test]
fn a_layer_with_no_data_is_empty() {
    let folder = with_tiles("r");
    for data in [
        "",
        "<data/>",
        "<data encoding=\"csv\">\n</data>",
        r#"<data encoding="base64" compression="zlib"/>"#,
    ] {
        let empty = format!(r#"<layer name="New" width="1" height="1">{data}</layer>"#);
        assert_eq!(warnings(&folder, &empty), [""; 0]);
    }
    for data in ["", r#", "data": null"#, r#", "data": []"#, r#", "data": """#] {
        let text = format!(
            r#"{{ "width": 1, "height": 1, "tilewidth": 1, "tileheight": 1,
                 "layers": [{{ "type": "tilelayer", "width": 1, "height": 1{data} }}] }}"#
        );
        assert_eq!(folder.shows("a.tmj", text), ".");
    }
}

#[test]
fn a_message_shows_a_path_without_its_detours() {
    let folder = Folder::new();
    folder.write("sets/a.tsx", tileset([1, 1], "", "").replace("tiles.png", "../art/x.png"));
    let body =
        r#"<tileset firstgid="1" source="../sets/a.tsx"/>"#.to_owned() + &layer("a", 1, "", &[1]);
    let refusal = folder.refusal("maps/a.tmx", map([1, 1], [1, 1], "", &body));
    assert!(
        refusal.starts_with("sets/a.tsx:1:") && refusal.contains(r#"load "art/x.png""#),
        "{refusal}"
    );
}
