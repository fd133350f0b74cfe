//! LDtk projects.

use laige_scene::{LoadOptions, Scene};
use serde_json::{Value, json};

use crate::folder::{Folder, ids, letters, render};
use crate::tiled::with_tiles;

/// A level of this size, with these layers from the top down.
fn level(name: &str, [width, height]: [u32; 2], layers: Value) -> Value {
    json!({ "identifier": name, "uid": 9, "pxWid": width, "pxHei": height, "layerInstances": layers })
}

/// A project with a grid of 1, whose tileset 2 is `tiles.png` in tiles of 2.
fn project(level: Value) -> Value {
    json!({
        "jsonVersion": "1.5.3", "defaultGridSize": 1, "levels": [level],
        "defs": {
            "layers": [{ "uid": 1, "intGridValues": [{ "value": 5, "color": "#00FFFF" }] }],
            "entities": [{ "uid": 4, "width": 1, "height": 1 }],
            "tilesets": [
                { "uid": 2, "identifier": "Art", "relPath": "tiles.png", "tileGridSize": 2 },
                { "uid": 3, "identifier": "Icons", "relPath": null, "embedAtlas": "LdtkIcons" },
                { "uid": 7, "identifier": "Unused", "relPath": "gone.png", "tileGridSize": 2 },
            ],
        },
    })
}

fn layer(name: &str, kind: &str, list: &str, entries: Value) -> Value {
    json!({
        "__identifier": name, "__type": kind, "layerDefUid": 1, "__gridSize": 1,
        "__tilesetDefUid": if list == "intGridCsv" { Value::Null } else { 2.into() },
        "__cWid": 2, "__cHei": 1, list: entries,
    })
}

fn entities(tile: Value, [width, height]: [u32; 2], px: [u32; 2], pivot: [f64; 2]) -> Value {
    let entity = json!({
        "iid": "e1", "defUid": 4, "__tile": tile, "width": width, "height": height, "px": px,
        "__pivot": pivot,
    });
    layer("Things", "Entities", "entityInstances", json!([entity, { "__tile": null }]))
}

/// Every kind of layer, over a `tiles.png` of 4×2.
pub(crate) fn sample() -> String {
    let tiles = json!([
        { "px": [0, 0], "src": [0, 0] },
        { "px": [0, 0], "src": [2, 0], "f": 1 },
        { "px": [4, 0], "src": [0, 0], "f": 3 },
    ]);
    let layers = json!([
        entities(json!({ "tilesetUid": 2, "srcRect": [0, 1, 1, 1] }), [1, 1], [4, 1], [0.0; 2]),
        layer("Auto", "AutoLayer", "autoLayerTiles", tiles),
        layer("Walls", "IntGrid", "intGridCsv", json!([0, 5])),
    ]);
    serde_json::to_string_pretty(&project(level("One", [5, 2], layers))).unwrap()
}

#[test]
fn every_listed_tile_is_drawn_at_its_pixel_in_order_and_at_its_tilesets_size() {
    let scene = with_tiles("rgw. by..").load("a.ldtk", sample());
    assert_eq!(letters(&render(&scene, 0)), "wg.gr by..b");
    assert_eq!(ids(&scene), ["Walls/1,0", "Auto/0,0", "Auto/0,0#2", "Auto/4,0", "Things/e1"]);
}

#[test]
fn an_int_grid_without_a_tileset_shows_its_colours_with_the_layers_offset_and_opacity() {
    let mut walls = layer("Walls", "IntGrid", "intGridCsv", json!([5, 0]));
    (walls["__pxTotalOffsetX"], walls["__opacity"]) = (1.into(), 0.5.into());
    let scene =
        Folder::new().load("a.ldtk", project(level("One", [2, 1], json!([walls]))).to_string());
    assert_eq!(render(&scene, 0).as_rgba(), [0, 0, 0, 0, 0, 255, 255, 128]);
}

#[test]
fn an_entitys_tile_is_fitted_to_its_box() {
    let folder = with_tiles("rgb ycm kwk");
    let shows = |mode: &str, [w, h]: [u32; 2], size: [u32; 2]| {
        let tile = json!({ "tilesetUid": 2, "x": 0, "y": 0, "w": w, "h": h });
        let things = entities(tile, size, [4, 4], [1.0, 1.0]);
        let mut project = project(level("One", [4, 4], json!([things])));
        project["defs"]["entities"][0]["tileRenderMode"] = mode.into();
        project["defs"]["entities"][0]["nineSliceBorders"] = json!([1, 1, 1, 1]);
        folder.shows("a.ldtk", project.to_string())
    };
    assert_eq!(shows("Stretch", [2, 1], [4, 3]), ".... rrgg rrgg rrgg");
    assert_eq!(shows("FitInside", [2, 1], [4, 3]), ".... .... rrgg rrgg");
    assert_eq!(shows("Cover", [2, 2], [4, 2]), ".... .... yycc yycc");
    assert_eq!(shows("Repeat", [2, 2], [3, 3]), ".... .rgr .ycy .rgr");
    assert_eq!(shows("FullSizeCropped", [3, 2], [2, 3]), ".... .... ..gb ..cm");
    assert_eq!(shows("FullSizeUncropped", [3, 2], [1, 1]), ".... .... .rgb .ycm");
    assert_eq!(shows("NineSlice", [3, 3], [4, 4]), "rggb yccm yccm kwwk");
}

#[test]
fn the_editors_own_icons_are_skipped_with_a_note() {
    let things = entities(json!({ "tilesetUid": 3 }), [1, 1], [0, 0], [0.0; 2]);
    let scene =
        Folder::new().load("a.ldtk", project(level("One", [1, 1], json!([things]))).to_string());
    assert!(ids(&scene).is_empty());
    assert!(scene.warnings()[0].message().contains("built-in icons"));
}

#[test]
fn a_level_in_its_own_file_has_a_background_unless_layers_are_picked() {
    let folder = with_tiles("rgb");
    let walls = layer("Walls", "IntGrid", "intGridCsv", json!([0, 5]));
    let mut own = level("One", [5, 1], json!([walls]));
    (own["__bgColor"], own["bgRelPath"]) = ("#FFFF00".into(), "tiles.png".into());
    own["__bgPos"] = json!({ "topLeftPx": [0, 0], "scale": [2, 1], "cropRect": [1, 0, 2, 1] });
    let listed =
        json!({ "identifier": "One", "layerInstances": null, "externalRelPath": "a/One.ldtkl" });
    folder.write("a/One.ldtkl", own.to_string()).write("a.ldtk", project(listed).to_string());
    let shows = |options: LoadOptions| letters(&render(&folder.load_with("a.ldtk", &options), 0));
    assert_eq!(shows(LoadOptions::default()), "gcbby");
    assert_eq!(shows(LoadOptions::default().show_layer("Walls")), ".c...");
    (own["bgPos"], own["bgPivotX"]) = ("Repeat".into(), 1.into());
    folder.write("a/One.ldtkl", own.to_string());
    assert_eq!(shows(LoadOptions::default()), "gcrgb");
}

#[test]
fn levels_have_unique_names_across_worlds() {
    let mut project = project(Value::Null);
    let world = |name, width| json!({ "identifier": name, "levels": [level("Start", [width, 1], json!([]))] });
    (project["levels"], project["worlds"]) =
        (json!([]), json!([world("Day", 1), world("Night", 2)]));
    let folder = Folder::new();
    let first = folder.load("a.ldtk", project.to_string());
    assert!(first.warnings()[0].message().ends_with(r#"one of "Start", "Start#9""#));
    let width = |name| folder.load_with("a.ldtk", &LoadOptions::default().level(name)).size()[0];
    assert_eq!(["Start", "Start#9", "Night/Start"].map(width), [1, 2, 2]);
    let each = Scene::load_each(&folder.path("a.ldtk"), &LoadOptions::default()).unwrap();
    assert_eq!(each.map(|scene| scene.unwrap().size()[0]).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn in_a_scene_a_layer_follows_the_camera_and_may_shrink() {
    let shows = |scaling: bool, x: u32| {
        let mut walls = layer("Walls", "IntGrid", "intGridCsv", json!([5, 0]));
        walls["__gridSize"] = 4.into();
        let mut project = project(level("One", [8, 4], json!([walls])));
        project["defs"]["layers"][0]["parallaxFactorX"] = 0.5.into();
        project["defs"]["layers"][0]["parallaxScaling"] = scaling.into();
        let scene = json!({
            "map": { "file": "a.ldtk", "level": "One" }, "view": { "size": [8, 1] },
            "camera": { "position": [x, 0] },
        });
        Folder::new().write("a.ldtk", project.to_string()).shows("a.json", scene.to_string())
    };
    assert_eq!([4, 2].map(|x| shows(false, x)), ["cccckkkk", "kcccckkk"]);
    assert_eq!([4, 2].map(|x| shows(true, x)), ["kkcckkkk", "kkkcckkk"]);
}

#[test]
fn a_flip_mirrors_a_tile_of_another_size_within_its_cell() {
    let folder = with_tiles("rg rg");
    let shows = |grid: u32, pivot: f64, flips: u32| {
        let mut tiles = layer(
            "T",
            "Tiles",
            "gridTiles",
            json!([{ "px": [grid, 0], "src": [0, 0], "f": flips }]),
        );
        tiles["__gridSize"] = grid.into();
        let mut project = project(level("One", [3 * grid, 1], json!([tiles])));
        project["defs"]["layers"][0]["tilePivotX"] = pivot.into();
        folder.shows("a.ldtk", project.to_string())
    };
    assert_eq!([0, 1].map(|flips| shows(1, 0.0, flips)), [".rg", "gr."]);
    assert_eq!([0, 1].map(|flips| shows(3, 0.0, flips)), ["...rg....", "....gr..."]);
    assert_eq!([0, 1].map(|flips| shows(3, 1.0, flips)), ["....rg...", "...gr...."]);
}

#[test]
fn in_a_scene_tiles_and_values_end_at_the_levels_edges_and_entities_do_not() {
    let folder = with_tiles("rg by");
    let shows = |layer: Value| {
        let scene = r#"{ "map": { "file": "a.ldtk" }, "view": { "size": [6, 4] }, "camera": { "position": [2, 1] } }"#;
        folder.write("a.ldtk", project(level("One", [3, 2], json!([layer]))).to_string());
        folder.shows("a.json", scene)
    };
    let tile = |x: i32, y: i32, flips: u32| json!({ "px": [x, y], "src": [0, 0], "f": flips });
    let mut tiles =
        layer("T", "Tiles", "gridTiles", json!([tile(0, -1, 0), tile(3, 1, 3), tile(4, 0, 0)]));
    (tiles["__gridSize"], tiles["__pxTotalOffsetX"]) = (2.into(), (-1).into());
    assert_eq!(shows(tiles), "kkkkkk kykkkk kkkykk kkkkkk");

    let mut walls = layer("Walls", "IntGrid", "intGridCsv", json!([5, 5]));
    (walls["__gridSize"], walls["__pxTotalOffsetY"]) = (2.into(), (-1).into());
    assert_eq!(shows(walls), "kkkkkk kccckk kkkkkk kkkkkk");
    let art = json!({ "tilesetUid": 2, "x": 0, "y": 0, "w": 2, "h": 2 });
    assert_eq!(shows(entities(art, [2, 2], [2, 1], [0.0; 2])), "kkkkkk kkkkkk kkkrgk kkkbyk");
}

#[test]
fn a_stale_tile_outside_the_level_is_a_warning() {
    let tiles = |x: u32| {
        let tiles = json!([{ "px": [0, 0], "src": [0, 0] }, { "px": [x, 0], "src": [8, 0] }]);
        project(level("One", [2, 1], json!([layer("T", "AutoLayer", "autoLayerTiles", tiles)])))
            .to_string()
    };
    let folder = with_tiles("rg by");
    let scene = folder.load("a.ldtk", tiles(2));
    assert_eq!(letters(&render(&scene, 0)), "rg");
    assert!(scene.warnings()[0].message().starts_with("cell 2,0: the tile is out of range"));
    assert!(folder.refusal("a.ldtk", tiles(1)).contains("the tile is out of range"));
}

/// One entity that fills its level, with these fields in its definition.
fn one_entity(tile: [u32; 2], size: [u32; 2], pivot: f64, definition: Value) -> String {
    let art = json!({ "tilesetUid": 2, "srcRect": [0, 0, tile[0], tile[1]] });
    let position = size.map(|side| (f64::from(side) * pivot) as u32);
    let mut project =
        project(level("One", size, json!([entities(art, size, position, [pivot; 2])])));
    project["defs"]["entities"][0] = definition;
    project["defs"]["entities"][0]["uid"] = 4.into();
    project.to_string()
}

#[test]
fn cover_keeps_one_scale_and_cuts_through_texels() {
    let folder = with_tiles("rgb ycm");
    let shows = |mode: &str, size, pivot| {
        let rows = folder
            .shows("a.ldtk", one_entity([3, 2], size, pivot, json!({ "tileRenderMode": mode })));
        rows.split(' ').next().unwrap().to_owned()
    };
    assert_eq!(shows("Cover", [6, 8], 0.0), "rrrrgg");
    assert_eq!(shows("Cover", [6, 8], 0.5), "rggggb");
    assert_eq!(shows("Cover", [6, 8], 1.0), "ggbbbb");
    assert_eq!(shows("Cover", [2, 8], 0.5), "gg");
    assert_eq!(shows("Crop", [6, 8], 0.0), "rrrrgg");
}

#[test]
fn before_1_0_an_entitys_tile_takes_its_opacity_from_its_fill() {
    let folder = with_tiles("r");
    let alpha = |definition| {
        render(&folder.load("a.ldtk", one_entity([1, 1], [1, 1], 0.0, definition)), 0).as_rgba()[3]
    };
    assert_eq!(alpha(json!({ "renderMode": "Tile", "fillOpacity": 0.2 })), 51);
    assert_eq!(alpha(json!({ "renderMode": "Tile", "fillOpacity": 0.2, "hollow": true })), 64);
    assert_eq!(alpha(json!({ "renderMode": "Rectangle", "fillOpacity": 0.2 })), 255);
    assert_eq!(
        alpha(
            json!({ "renderMode": "Tile", "fillOpacity": 0.2, "tileOpacity": 1, "hollow": true })
        ),
        255
    );
}

#[test]
fn a_project_before_0_9_is_called_by_its_version() {
    let folder = with_tiles("rgw. by..");
    let of = |version: &str| sample().replace("1.5.3", version);
    assert!(folder.refusal("a.ldtk", of("0.4.1-beta")).contains("from LDtk 0.4.1-beta,"));
    let refusal = folder.refusal("a.ldtk", of("0.7.2").replace("intGridCsv", "intGrid"));
    assert!(refusal.contains("from LDtk 0.7.2,") && refusal.lines().count() == 1, "{refusal}");
    assert!(folder.load("a.ldtk", of("0.8.1")).warnings()[0].message().contains("LDtk 0.8.1"));
    assert!(folder.load("a.ldtk", of("0.9.0")).warnings().is_empty());
}
