//! The laige engine's own figures.

use laige_scene::engine::*;
use serde_json::Value;

use crate::support::repository;

fn vectors(section: &str, count: usize) -> Vec<Value> {
    let text = std::fs::read(repository("tests/conformance/engine-vectors.json")).unwrap();
    let vectors =
        serde_json::from_slice::<Value>(&text).unwrap()[section].as_array().unwrap().clone();
    assert_eq!(vectors.len(), count, "{section}");
    vectors
}

fn whole<T: TryFrom<i64, Error: std::fmt::Debug>>(value: &Value) -> T {
    value.as_i64().unwrap().try_into().unwrap()
}

fn float(value: &Value) -> f32 {
    value.as_f64().map_or_else(|| value.as_str().unwrap().parse().unwrap(), |number| number as f32)
}

fn pair(value: &Value) -> [f64; 2] {
    [0, 1].map(|axis| float(&value[axis]).into())
}

fn maths(vector: &Value) -> &'static [KeyMath] {
    match vector["backend"].as_str().unwrap() {
        "both" => &[KeyMath::Fixed, KeyMath::Float],
        "fp32" => &[KeyMath::Float],
        "fpx16_16" => &[KeyMath::Fixed],
        other => panic!("{other}"),
    }
}

fn key(of: &Value, math: KeyMath) -> DepthKey {
    let (x, y, height, layer) =
        (float(&of["x"]), float(&of["y"]), whole(&of["height"]), whole(&of["layer"]));
    match math {
        KeyMath::Float => DepthKey::float([x, y], height, layer),
        _ => DepthKey::fixed(WorldPos::new(x.into(), y.into()), height, layer),
    }
}

#[test]
fn frame_uvs() {
    for vector in vectors("frame_uv", 30) {
        let field = |name: &str| whole(&vector["layout"][name]);
        let layout = SheetLayout::new(
            [field("frame_width"), field("frame_height")],
            field("columns"),
            field("rows"),
        )
        .with_spacing(field("frame_spacing"))
        .with_border(field("sheet_border"));
        let atlas = [whole(&vector["atlas_width"]), whole(&vector["atlas_height"])];
        let bits =
            |uv: Uv| Value::from(uv.to_array().map(|edge| format!("0x{:08X}", edge.to_bits())));
        let expected = match vector["failed_check"].as_str() {
            None => Ok(vector["expected_uv_f32_bits"].clone()),
            Some("zero_extent") => Err(UvError::ZeroExtent),
            Some("atlas_size") => Err(UvError::AtlasSize),
            Some("frame_index") => Err(UvError::FrameIndex),
            Some("fit") => Err(UvError::DoesNotFit),
            Some(other) => panic!("{other}"),
        };
        assert_eq!(
            layout.frame_uv(whole(&vector["frame_index"]), atlas).map(bits),
            expected,
            "{vector}"
        );
    }
}

#[test]
fn depth_keys() {
    for vector in vectors("depth_key", 24).iter().chain(&vectors("depth_key_derived", 14)) {
        for &math in maths(vector) {
            assert_eq!(
                key(vector, math).to_string(),
                vector["expected_key_hex"],
                "{math:?} {vector}"
            );
        }
    }
}

#[test]
fn depth_key_order() {
    for vector in vectors("depth_key_order", 9) {
        for &math in maths(&vector) {
            let order = key(&vector["a"], math).cmp(&key(&vector["b"], math));
            assert_eq!(
                format!("{order:?}").to_lowercase(),
                vector["expected_key_a_vs_b"],
                "{vector}"
            );
        }
    }
}

#[test]
fn depth_keys_unpack() {
    for vector in vectors("depth_key_unpack", 5) {
        let key = DepthKey::from_bits(whole(&vector["key"]));
        assert_eq!(key.layer(), vector["expected_layer"], "{vector}");
        assert_eq!(key.depth(), vector["expected_quantized_depth"], "{vector}");
    }
}

#[test]
fn parallax_offsets() {
    for vector in vectors("parallax_offset", 10) {
        let layer = ParallaxLayer::new(ParallaxSource::Image, 0)
            .with_factor([float(&vector["factor"]).into(); 2])
            .with_center(pair(&vector["center"]))
            .with_offset(pair(&vector["offset"]));
        let [x, y] = pair(&vector["camera"]);
        for (actual, expected) in layer
            .world_offset(WorldPos::new(x, y))
            .iter()
            .zip(pair(&vector["expected_world_offset"]))
        {
            assert!((actual - expected).abs() <= vector["tolerance"].as_f64().unwrap(), "{vector}");
        }
    }
}

#[test]
fn tile_keys() {
    for vector in vectors("tile_keys", 18) {
        for &math in maths(&vector) {
            let config = TileMapConfig::new([8, 8])
                .with_depth_layer(whole(&vector["layer"]))
                .with_key_math(math);
            let (mut map, cell) = (
                TileMap::new(config).unwrap(),
                [whole(&vector["tile_x"]), whole(&vector["tile_y"])],
            );
            map.set_tile(cell, Some(Tile::new(1).with_height(whole(&vector["height"])))).unwrap();
            assert_eq!(map.key(cell).unwrap().to_string(), vector["expected_key_hex"], "{vector}");
        }
    }
}

#[test]
fn tile_batches() {
    for vector in vectors("tile_batches", 1) {
        for &math in maths(&vector) {
            let size = [whole(&vector["width_tiles"]), whole(&vector["height_tiles"])];
            let tile = |index: usize| {
                let tile = Tile::new(whole(&vector["texture_ids_row_major"][index]));
                Some(tile.with_height(whole(&vector["heights_row_major"][index])))
            };
            let mut map = TileMap::new(TileMapConfig::new(size).with_key_math(math)).unwrap();
            map.rebuild(&(0..16).map(tile).collect::<Vec<_>>()).unwrap();
            let mut batcher = Batcher::new(16);
            map.declare(&mut batcher, &DeclareOptions::default()).unwrap();
            let index = |quad: Quad| {
                quad.position.y.to_f64() as u32 * size[0] + quad.position.x.to_f64() as u32
            };
            let groups = batcher.build().groups().map(|(group, quads)| {
                serde_json::json!({ "atlas_id": group.atlas, "tile_indices": quads.map(index).collect::<Vec<_>>() })
            });
            assert_eq!(groups.collect::<Value>(), vector["expected_groups"]);
        }
    }
}
