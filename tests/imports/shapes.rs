//! Editors' marks, drawn as outlines.

use laige_scene::{LoadOptions, Scene};
use serde_json::json;

use crate::folder::{Folder, ids, letters, render};

fn shapes() -> LoadOptions {
    LoadOptions::default().shapes(true)
}

/// A map of 7×7 pixels.
fn map(layer: &str, objects: &str) -> String {
    format!(
        r#"<map width="7" height="7" tilewidth="1" tileheight="1">
        <objectgroup name="o" {layer}>{objects}</objectgroup></map>"#
    )
}

#[track_caller]
fn shown(name: &str, text: impl AsRef<[u8]>, options: &LoadOptions) -> String {
    letters(&render(&Folder::new().write(name, text).load_with(name, options), 0))
}

#[track_caller]
fn outline(object: &str) -> String {
    shown("a.tmx", map("", object), &shapes())
}

const BOX: &str = "....... .mmmm.. .m..m.. .mmmm.. ....... ....... .......";
const WALL: &str = r#"<object id="9" x="1" y="1" width="4" height="3"/>"#;

#[test]
fn each_of_tileds_shapes_has_its_outline() {
    assert_eq!(outline(WALL), BOX);
    assert_eq!(outline(r#"<object x="1" y="1" width="4" height="3"><text>a</text></object>"#), BOX);
    assert_eq!(outline(r#"<object x="5" y="1" width="3" height="4" rotation="90"/>"#), BOX);
    assert_eq!(outline(r#"<object x="1" y="1"><polygon points="0,0 3,0 3,2 0,2"/></object>"#), BOX);
    assert_eq!(
        outline(r#"<object x="1" y="1"><polyline points="0,0 3,0 0,3"/></object>"#),
        "....... .mmmm.. ...m... ..m.... .m..... ....... ......."
    );
    let cross = "...m... ...m... ...m... mmmmmmm ...m... ...m... ...m...";
    assert_eq!(outline(r#"<object x="3" y="3"><point/></object>"#), cross);
    assert_eq!(outline(r#"<object x="3" y="3"/>"#), cross);
    assert_eq!(
        outline(r#"<object width="7" height="7"><ellipse/></object>"#),
        "..mmm.. .m...m. m.....m m.....m m.....m .m...m. ..mmm.."
    );
    assert_eq!(
        outline(r#"<object width="7" height="5"><capsule/></object>"#),
        ".mmmmm. m.....m m.....m m.....m .mmmmm. ....... ......."
    );
}

#[test]
fn json_and_templates_give_the_same_shapes() {
    let points = [[0, 0], [3, 0], [3, 2], [0, 2]].map(|[x, y]| json!({ "x": x, "y": y }));
    let layer = json!({ "type": "objectgroup", "name": "o", "objects": [
        { "id": 9, "template": "wall.tj", "x": 1, "y": 1 },
    ] });
    let map =
        json!({ "width": 7, "height": 7, "tilewidth": 1, "tileheight": 1, "layers": [layer] });
    let folder = Folder::new();
    folder.write("wall.tj", json!({ "object": { "polygon": points } }).to_string());
    let scene = folder.write("a.tmj", map.to_string()).load_with("a.tmj", &shapes());
    assert_eq!(letters(&render(&scene, 0)), BOX);
    assert_eq!(ids(&scene), ["o/9", "o/9#2", "o/9#3", "o/9#4"]);
}

#[test]
fn a_shape_lies_on_an_isometric_maps_ground() {
    let map = r#"<map orientation="isometric" width="2" height="2" tilewidth="4" tileheight="4">
        <objectgroup><object><polyline points="0,0 6,0 6,6"/></object></objectgroup></map>"#;
    assert_eq!(
        shown("a.tmx", map, &shapes()),
        "....m... .....m.. ......m. .......m ......m. .....m.. ....m... ........"
    );
}

#[test]
fn shapes_are_drawn_only_when_asked_for_and_visible() {
    let is_drawn =
        |layer, object: &str, options| shown("a.tmx", map(layer, object), &options) == BOX;
    assert!(!is_drawn("", WALL, LoadOptions::default()));
    assert!(!is_drawn("", WALL, shapes().hide_layer("o")));
    assert!(!is_drawn("", &WALL.replace("id=", r#"visible="0" id="#), shapes()));
    assert!(!is_drawn(r#"visible="0""#, WALL, shapes()));
    assert!(is_drawn(r#"visible="0""#, WALL, shapes().show_layer("o")));
}

#[test]
fn an_ldtk_entity_without_a_tile_is_its_box() {
    let entity = json!({ "iid": "e", "defUid": 2, "px": [3, 4], "__pivot": [0.5, 1], "height": 3 });
    let layer = json!({
        "__identifier": "L", "__type": "Entities", "layerDefUid": 1, "entityInstances": [entity],
    });
    let project = json!({
        "defs": { "layers": [{ "uid": 1 }], "entities": [{ "uid": 2, "width": 4 }] },
        "levels": [{ "identifier": "A", "pxWid": 7, "pxHei": 7, "layerInstances": [layer] }],
    });
    assert_eq!(shown("a.ldtk", project.to_string(), &shapes()), BOX);
    assert!(!shown("a.ldtk", project.to_string(), &LoadOptions::default()).contains('m'));
}

#[test]
fn a_long_line_is_cut_and_a_wrong_one_is_refused() {
    let line = |points: &str| format!(r#"<object id="9"><polyline points="{points}"/></object>"#);
    assert!(outline(&line("0,0 90000,90000")).starts_with("m...... .m..... "));
    let refusal = |points: &str| {
        let folder = Folder::new();
        let path = folder.write("a.tmx", map("", &line(points))).path("a.tmx");
        assert!(Scene::load(&path).is_ok());
        Scene::load_with(&path, &shapes()).unwrap_err().problems()[0].message().to_owned()
    };
    assert_eq!(
        refusal("0,0 1;2"),
        r#"layer "o": object 9: expected a point such as 1.5,2, found "1;2""#
    );
    assert!(refusal(&"0,0 1e9,1e9 ".repeat(3)).contains("limit of 1,048,576 lines"));
}
