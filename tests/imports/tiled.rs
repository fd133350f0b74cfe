//! How Tiled maps are placed, on maps of a few pixels.

use laige_scene::{Image, LoadOptions, Scene};

use crate::folder::{Folder, base64, color, drawing, dump, ids, letters, packed, render};
use crate::support::{picture, repository};

pub(crate) const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;
const HEX_120: u32 = 1 << 28;

/// A map of these cells, each of these pixels.
pub(crate) fn map([w, h]: [u32; 2], [tw, th]: [u32; 2], settings: &str, body: &str) -> String {
    format!(
        r#"<map width="{w}" height="{h}" tilewidth="{tw}" tileheight="{th}" {settings}>
{body}
</map>"#
    )
}

/// A tileset of `tiles.png`.
pub(crate) fn tileset([w, h]: [u32; 2], settings: &str, body: &str) -> String {
    format!(
        r#"<tileset firstgid="1" name="art" tilewidth="{w}" tileheight="{h}" {settings}><image source="tiles.png"/>{body}</tileset>
"#
    )
}

pub(crate) fn layer(name: &str, width: usize, settings: &str, ids: &[u32]) -> String {
    let height = ids.len() / width;
    let ids = ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    format!(
        r#"<layer name="{name}" width="{width}" height="{height}" {settings}><data encoding="csv">{ids}</data></layer>
"#
    )
}

/// A folder whose `tiles.png` is this drawing.
pub(crate) fn with_tiles(rows: &str) -> Folder {
    let folder = Folder::new();
    folder.draw("tiles.png", rows);
    folder
}

/// One row of one-pixel cells, over a tileset of one-pixel tiles.
pub(crate) fn strip(width: u32, layers: &str) -> String {
    map([width, 1], [1, 1], "", &(tileset([1, 1], "", "") + layers))
}

#[test]
fn margin_and_spacing_are_independent_and_the_far_margin_is_optional() {
    let folder = with_tiles("kkkkkkk kkkkkkk kkrkgkb kkkkkkk kkykckm");
    let tiles = tileset([1, 1], r#"margin="2" spacing="1" columns="2""#, "");
    let text = map([6, 1], [1, 1], "", &(tiles + &layer("a", 6, "", &[1, 2, 3, 4, 5, 6])));
    assert_eq!(folder.shows("a.tmx", text), "rgbycm");
}

#[test]
fn a_tile_is_transposed_then_flipped_and_keeps_its_bottom_left() {
    let folder = with_tiles("rgb ycm");
    let shows = |flags: u32| {
        let body = tileset([3, 2], "", "") + &layer("a", 1, "", &[flags | 1]);
        folder.shows("a.tmx", map([1, 1], [3, 3], "", &body))
    };
    assert_eq!(shows(HEX_120), "... rgb ycm");
    assert_eq!(shows(FLIP_X), "... bgr mcy");
    assert_eq!(shows(FLIP_Y), "... ycm rgb");
    assert_eq!(shows(DIAGONAL), "ry. gc. bm.");
    assert_eq!(shows(DIAGONAL | FLIP_X), "yr. cg. mb.");
    assert_eq!(shows(DIAGONAL | FLIP_Y), "bm. gc. ry.");
}

#[test]
fn on_a_hexagonal_map_the_low_flags_turn_a_tile() {
    let body = tileset([2, 2], "", "") + &layer("a", 1, "", &[DIAGONAL | HEX_120 | 1]);
    let text = map([1, 1], [2, 2], r#"orientation="hexagonal""#, &body);
    assert_eq!(with_tiles("rg by").shows("a.tmx", text), "yb gr");
}

#[test]
fn isometric_objects_count_in_tile_heights_and_stand_on_their_bottom_centre() {
    let folder = with_tiles("rg");
    let shows = |layer: &str| {
        let body = tileset([2, 1], "", "") + layer;
        folder.shows("a.tmx", map([2, 1], [4, 2], r#"orientation="isometric""#, &body))
    };
    assert_eq!(shows(&layer("a", 2, "", &[0, 1])), "...... ...... ..rg..");
    let object = r#"<objectgroup><object gid="1" x="4" y="2"/></objectgroup>"#;
    assert_eq!(shows(object), "...... ...... ...rg.");
}

#[test]
fn an_oblique_map_skews_its_cells_and_objects_but_not_their_art() {
    let object = r#"<objectgroup><object gid="5" x="0" y="0"/></objectgroup>"#;
    let body = tileset([2, 1], "", "") + &layer("a", 2, "", &[1, 2, 3, 4]);
    let shows = |body: &str| {
        let text = map([2, 2], [2, 1], r#"orientation="oblique" skewx="1" skewy="-1""#, body);
        with_tiles("rrggbbyycc").shows("a.tmx", text)
    };
    assert_eq!(shows(&body), "...... ...gg. .rr.yy ..bb..");
    assert_eq!(shows(&(body + object)), "...... cc.gg. .rr.yy ..bb..");
}

#[test]
fn tiles_may_take_the_size_of_the_grid() {
    let shows = |settings| {
        let body = tileset([2, 1], settings, "") + &layer("a", 1, "", &[1]);
        with_tiles("rg").shows("a.tmx", map([1, 1], [4, 4], "", &body))
    };
    assert_eq!(shows(r#"tilerendersize="grid""#), "rrgg rrgg rrgg rrgg");
    assert_eq!(
        shows(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#),
        ".... rrgg rrgg ...."
    );
}

#[test]
fn ties_between_pixels_and_between_texels_fall_as_in_tiled() {
    let shows = |object: &str| {
        let objects = format!(r#"<objectgroup><object gid="1" y="1" {object}/></objectgroup>"#);
        with_tiles("rgby")
            .shows("a.tmx", map([6, 1], [1, 1], "", &(tileset([4, 1], "", "") + &objects)))
    };
    assert_eq!(shows(r#"x="0.5""#), ".rgby.");
    assert_eq!(shows(r#"x="0.499""#), "rgby..");
    assert_eq!(shows(r#"x="0.501""#), ".rgby.");
    assert_eq!(shows(r#"x="0" width="2" height="1""#), "rb....");
}

#[test]
fn an_infinite_isometric_map_is_shown_whole_wherever_it_lies() {
    for (x, y) in [(0, 0), (0, 31), (-40, 7), (50, 50)] {
        let chunk = format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">1</chunk>"#);
        let layers = format!(r#"<layer name="a"><data encoding="csv">{chunk}</data></layer>"#);
        let settings = r#"orientation="isometric" infinite="1""#;
        let text = map([3, 3], [4, 2], settings, &(tileset([4, 1], "", "") + &layers));
        assert!(with_tiles("rgby").shows("a.tmx", text).contains("rgby"), "{x},{y}");
    }
}

fn animated(animations: &[(u32, &[(u32, u32)])]) -> String {
    let tile = |(id, frames): &(u32, &[(u32, u32)])| {
        let frame =
            |(id, time): &(u32, u32)| format!(r#"<frame tileid="{id}" duration="{time}"/>"#);
        let frames: String = frames.iter().map(frame).collect();
        format!(r#"<tile id="{id}"><animation>{frames}</animation></tile>"#)
    };
    tileset([1, 1], "", &animations.iter().map(tile).collect::<String>())
}

#[test]
fn each_animation_follows_its_own_list_and_length() {
    let folder = with_tiles("rgby");
    let tiles = animated(&[
        (0, &[(3, 100), (1, 300), (2, 100)]),
        (1, &[(0, 200), (2, 100)]),
        (2, &[(0, 100), (1, 0), (2, 100)]),
        (3, &[(0, 9000), (1, 9000)]),
    ]);
    let layers = layer("a", 3, "", &[1, 2, 3]) + &layer("b", 3, r#"visible="0""#, &[4, 0, 0]);
    folder.write("a.tmx", map([3, 1], [1, 1], "", &(tiles + &layers)));
    let scene = folder.load_with("a.tmx", &LoadOptions::default().tick_rate(10.0));
    let film: Vec<String> = (0..7).map(|tick| letters(&render(&scene, tick))).collect();
    assert_eq!(film, ["yrr", "grg", "gbg", "grg", "brg", "ybg", "grg"]);
    assert_eq!((scene.ticks(), scene.default_tick(), scene.captures()), (5, 0, &[0][..]));
    assert_eq!(folder.load_with("a.tmx", &LoadOptions::default().show_layer("b")).ticks(), 600);
}

#[test]
fn the_limits_on_a_scenes_animations_never_refuse_a_map() {
    let folder = Folder::new();
    folder.image("tiles.png", &picture([300, 1], |_, _| color('r')));
    let frames: Vec<(u32, u32)> = (0..100).map(|id| (id, 10)).collect();
    let tiles = animated(&(0..300).map(|id| (id, &frames[..])).collect::<Vec<_>>());
    let body = tiles + &layer("a", 300, "", &(1..=300).collect::<Vec<_>>());
    assert_eq!(folder.load("a.tmx", map([300, 1], [1, 1], "", &body)).ticks(), 60);
}

#[test]
fn a_colour_key_clears_exact_matches_and_keeps_other_alpha() {
    let folder = Folder::new();
    let texels = [color('m'), [254, 0, 255, 255], [0, 255, 0, 128]];
    folder.image("tiles.png", &picture([3, 1], |x, _| texels[x as usize]));
    let text =
        strip(3, &layer("a", 3, "", &[1, 2, 3])).replace(".png\"", r#".png" trans="ff00ff""#);
    let image = render(&folder.load("a.tmx", text), 0);
    assert_eq!(image.as_rgba(), [[0; 4], texels[1], texels[2]].concat());
}

#[test]
fn png_gamma_changes_no_sample() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    encoder.write_header().unwrap().write_image_data(&[40, 100, 200]).unwrap();
    let folder = Folder::new();
    let scene = folder.write("tiles.png", bytes).load("a.tmx", strip(1, &layer("a", 1, "", &[1])));
    assert_eq!(render(&scene, 0).as_rgba(), [40, 100, 200, 255]);
}

#[test]
fn a_path_is_from_the_file_that_holds_it_and_a_template_has_its_own_ids() {
    let folder = Folder::new();
    folder.draw("art/é 1.png", "rg").draw("sets/more/other.png", "by");
    let set = |image| {
        format!(
            r#"<tileset name="s" tilewidth="1" tileheight="1"><image source="{image}"/></tileset>"#
        )
    };
    folder.write("sets/a.tsx", set(r"..\art\é 1.png"));
    folder.write("sets/more/b.tsj", r#"{ "tilewidth": 1, "tileheight": 1, "image": "other.png" }"#);
    folder.write(
        "sets/t.tj",
        r#"{ "tileset": { "firstgid": 1, "source": "more/b.tsj" }, "object": { "gid": 2, "width": 2 } }"#,
    );
    let body = r#"<tileset firstgid="1" source="..\sets\a.tsx"/><objectgroup>
        <object template="../sets/t.tj" x="0" y="1"/>
        <object template="../sets/t.tj" x="2" y="1" width="1" height="1" gid="2"/>
        <object template="../sets/t.tj" x="3" y="1" visible="0"/></objectgroup>"#;
    assert_eq!(folder.shows("maps/a.tmx", map([4, 1], [1, 1], "", body)), "yyg.");
}

#[test]
fn a_collection_may_embed_its_images_and_use_parts_of_them() {
    let mut png = Vec::new();
    drawing("rgb ycm").write_png(&mut png).unwrap();
    let image =
        format!(r#"<image format="png"><data encoding="base64">{}</data></image>"#, base64(&png));
    let tiles = format!(
        r#"<tileset firstgid="5"><tile id="7" x="1" y="1" width="2" height="1">{image}</tile></tileset>"#
    );
    let text = map([2, 1], [1, 1], "", &(tiles + &layer("a", 2, "", &[12, 0])));
    assert_eq!(Folder::new().shows("a.tmx", text), "cm");
}

#[test]
fn additive_layers_and_object_opacity_blend() {
    let layers = layer("a", 2, "", &[1, 0])
        + &layer("b", 2, r#"mode="add""#, &[2, 0])
        + &layer("empty", 2, r#"mode="multiply""#, &[0, 0])
        + r#"<objectgroup opacity="0.5"><object gid="1" x="1" y="1" opacity="0.5"/></objectgroup>"#;
    let image = render(&with_tiles("rg").load("a.tmx", strip(2, &layers)), 0);
    assert_eq!(image.as_rgba(), [255, 255, 0, 255, 255, 0, 0, 64]);
}

/// `qt.png` is what Qt 6.12's painter, which Tiled draws with, makes of the two tiles: a row for each
/// mode, at full opacity and at a half.
#[test]
fn blend_modes_are_those_of_tileds_painter() {
    let modes = "add multiply screen overlay darken lighten color-dodge color-burn hard-light \
                 soft-light difference exclusion";
    let open = |name: &str| Image::open(repository("tests/blend-modes").join(name)).unwrap();
    let (folder, expected) = (Folder::new(), open("qt.png"));
    folder.image("tiles.png", &open("tiles.png"));
    let premultiplied = |[r, g, b, a]: [u8; 4]| {
        [r, g, b, 255].map(|channel| (u32::from(channel) * u32::from(a) + 127) / 255)
    };
    for (mode, row) in modes.split(' ').zip(0..) {
        let layers = layer("below", 2, "", &[1, 1])
            + &layer("full", 2, &format!(r#"mode="{mode}""#), &[2, 0])
            + &layer("half", 2, &format!(r#"mode="{mode}" opacity="0.5""#), &[0, 2]);
        let text = map([2, 1], [16, 8], "", &(tileset([16, 8], "", "") + &layers));
        let scene = folder.load("a.tmx", text);
        let image = render(&scene, 0);
        for (x, y) in (0..8).flat_map(|y| (0..32).map(move |x| (x, y))) {
            let [ours, qts] = [image.pixel(x, y), expected.pixel(x, 8 * row + y)]
                .map(|pixel| premultiplied(pixel.unwrap()));
            let is_near = ours.iter().zip(qts).all(|(ours, qts)| ours.abs_diff(qts) <= 3);
            assert!(is_near, "{mode} at ({x}, {y}): {ours:?}, not {qts:?}");
        }
    }
}

#[test]
fn a_colour_is_any_that_qt_reads() {
    let folder = Folder::new();
    folder.image("tiles.png", &picture([1, 1], |_, _| [255; 4]));
    for (written, expected) in [
        ("red", [255, 0, 0, 255]),
        ("Light Blue", [173, 216, 230, 255]),
        ("transparent", [0; 4]),
        ("#f80", [255, 136, 0, 255]),
        ("#123456789", [18, 69, 120, 255]),
        ("#12ff80ff01fe", [19, 128, 2, 255]),
        ("#80ff0000", [255, 0, 0, 128]),
        ("rebeccapurple", [255; 4]),
        ("ff0000", [255; 4]),
    ] {
        let tinted = layer("a", 1, &format!(r#"tintcolor="{written}""#), &[1]);
        let image = render(&folder.load("a.tmx", strip(1, &tinted)), 0);
        assert_eq!(image.as_rgba(), expected, "{written}");
    }
}

#[test]
fn an_instance_with_a_side_of_0_keeps_its_templates_size() {
    let folder = with_tiles("r");
    folder.write(
        "t.tx",
        format!(
            r#"<template>{}<object gid="1" width="3" height="1"/></template>"#,
            tileset([1, 1], "", "")
        ),
    );
    let shows = |size: &str| {
        let object =
            format!(r#"<objectgroup><object template="t.tx" y="1" {size}/></objectgroup>"#);
        folder.shows("a.tmx", strip(4, &object))
    };
    for size in ["", r#"width="0" height="0""#, r#"width="2" height="0""#, r#"width="2""#] {
        assert_eq!(shows(size), "rrr.", "{size}");
    }
    assert_eq!(shows(r#"width="2" height="1""#), "rr..");
}

#[test]
fn ids_use_the_editors_paths_cells_and_object_ids() {
    let layers = format!(
        r#"<group name="a/b">{}{}</group>
           <objectgroup name="things"><object id="8" gid="1" y="5"/><object id="3" gid="1" y="1"/>
             <object id="4" width="9" height="9"/></objectgroup>"#,
        layer("c", 2, r#"id="4""#, &[0, 1]),
        layer("c", 2, r#"id="7""#, &[1, 0]),
    );
    let scene = with_tiles("r").load("a.tmx", strip(2, &layers));
    assert_eq!(ids(&scene), ["a/b/c/1,0", "a/b/c#7/0,0", "things/3", "things/8"]);
    let frame = scene.simulate(0).unwrap();
    let facts: Vec<_> = frame.quads().map(|quad| (quad.key().layer(), quad.sheet())).collect();
    assert_eq!(facts, [(0, "art"), (1, "art"), (2, "art"), (2, "art")]);
}

#[test]
fn layers_past_depth_511_share_it_and_keep_their_order() {
    let layers: String =
        (0..600).map(|n| layer("a", 1, "", &[if n < 599 { 1 } else { 2 }])).collect();
    assert_eq!(with_tiles("rg").shows("a.tmx", strip(1, &layers)), "g");
}

#[test]
fn layers_are_hidden_and_shown_by_name_path_or_group() {
    let folder = with_tiles("rgby");
    let inner = layer("walls", 4, "", &[0, 2, 0, 0]) + &layer("[x", 4, "", &[0, 0, 3, 0]);
    let secret = layer("secret", 4, r#"visible="0""#, &[0, 0, 0, 4]);
    let floor = layer("floor", 4, "", &[1, 0, 0, 0]);
    folder.write(
        "a.tmx",
        strip(4, &format!(r#"{floor}<group name="house">{inner}{secret}</group>"#)),
    );
    let shows = |options: LoadOptions| letters(&render(&folder.load_with("a.tmx", &options), 0));
    let all = LoadOptions::default;
    assert_eq!(shows(all()), "rgb.");
    assert_eq!(shows(all().hide_layer("wal*").hide_layer("[x")), "r...");
    assert_eq!(shows(all().hide_layer("house")), "r...");
    assert_eq!(shows(all().show_layer("house").hide_layer("house/walls")), "..b.");
    assert_eq!(shows(all().show_layer("secret").show_layer("floor")), "r..y");
    let misspelt = folder.load_with("a.tmx", &all().show_layer("flor"));
    assert_eq!(misspelt.warnings()[0].message(), r#"no layer matches "flor""#);
}

#[test]
fn every_encoding_and_way_of_saving_gives_the_same_quads() {
    let (folder, ids) = (with_tiles("rg"), [1, 0, FLIP_X | 2, 2]);
    let csv = map([2, 2], [1, 1], "", &(tileset([1, 1], "", "") + &layer("a", 2, "", &ids)));
    let with_data = |data: &str| csv.replace(r#"<data encoding="csv">1,0,2147483650,2"#, data);
    let json = |data: &str| {
        format!(
            r#"{{ "width": 2.0, "height": 2e0, "tilewidth": 1, "tileheight": 1, /* small */
  "orientation": "Orthogonal", "properties": [{{ "name": "new", "value": null }}],
  "tilesets": [{{ "firstgid": 1, "name": "art", "image": "tiles.png", "tilewidth": 1, "tileheight": 1 }}],
  "layers": [{{ "type": "tilelayer", "name": "a", "width": 2, "height": 2, {data}, }}] }}"#
        )
    };
    let mut texts = vec![
        with_data(r#"<data><tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="2"/>"#),
        with_data("<data encoding='CSV'>&#10;1, 0,<!-- x -->\n<![CDATA[2147483650,]]>2,\n"),
        format!("<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n{csv}"),
        csv.replace("</map>", "<properties><property>A\n=======\n</property></properties></map>"),
        json(r#""data": [1, 0, 2147483650, 2]"#),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(&ids, compression);
        texts.push(with_data(&format!(
            "<data encoding='base64' compression='{compression}'>\n {data}\n"
        )));
        texts.push(json(&format!(
            r#""encoding": "base64", "compression": "{compression}", "data": "{data}""#
        )));
    }
    let expected = dump(&folder.load("a.tmx", &csv));
    assert!(expected.contains(r#""id":"a/0,1""#));
    for text in texts {
        let utf16: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [text.clone().into(), text.replace('\n', "\r").into(), windows.into(), utf16] {
            let name = if text.starts_with('{') { "b.json" } else { "B.TMX" };
            assert_eq!(dump(&folder.load(name, bytes)), expected, "{text}");
        }
    }
}

#[test]
fn an_unsupported_feature_is_an_error_or_else_a_warning() {
    let folder = with_tiles("r");
    let refusal = folder.refusal("a.tmx", strip(1, &layer("fog", 1, r#"mode="hue""#, &[1])));
    let feature = r#"layer "fog": the blend mode "hue" is not supported"#;
    assert!(refusal.contains(feature) && refusal.contains("--allow-unsupported"), "{refusal}");
    let scene = folder.load_with("a.tmx", &LoadOptions::default().allow_unsupported(true));
    assert!(scene.warnings()[0].message().starts_with(feature));
    assert!(
        Scene::load_with(folder.path("a.tmx"), &LoadOptions::default().hide_layer("fog")).is_ok()
    );
}

#[test]
fn in_json_a_layers_data_may_start_at_another_cell() {
    let text = r#"{ "width": 2, "height": 2, "tilewidth": 1, "tileheight": 1,
        "tilesets": [{ "firstgid": 1, "tilewidth": 1, "tileheight": 1, "image": "tiles.png" }],
        "layers": [{ "type": "tilelayer", "startx": 1, "starty": 1, "width": 1, "height": 1, "data": [1] }] }"#;
    assert_eq!(with_tiles("r").shows("a.tmj", text), ".. .r");
}

#[test]
fn an_animation_may_be_kept_in_properties_with_delays_in_hundredths() {
    let property =
        |(name, value)| format!(r#"<property name="animation-{name}" value="{value}"/>"#);
    // The third frame has no delay, and so does not count.
    let properties = [("frame1", 2), ("delay1", 10), ("frame0", 1), ("delay0", 5), ("frame2", 0)];
    let tile = format!(
        r#"<tile id="0"><properties>{}</properties></tile>"#,
        properties.map(property).concat()
    );
    let text = map([1, 1], [1, 1], "", &(tileset([1, 1], "", &tile) + &layer("a", 1, "", &[1])));
    let scene = with_tiles("rgb").load("a.tmx", text);
    assert_eq!([0, 2, 3, 8, 9].map(|tick| letters(&render(&scene, tick))).concat(), "ggbbg");
}
