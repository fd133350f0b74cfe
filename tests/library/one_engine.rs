//! The public engine and scenes are one model: the same tile maps, animations and parallax, built
//! both ways at random, give the same quads in the same order.

use fastrand::Rng;
use laige_scene::Scene;
use laige_scene::engine::{
    Batcher, Blend, DeclareOptions, KeyMath, ParallaxLayer, ParallaxLayers, ParallaxSource,
    SheetLayout, Tile, TileMap, TileMapConfig, Uv, WorldPos,
};
use serde_json::{Map, Value, json};

const LAYERS: u32 = 3;
const SLOTS: u32 = 2;
const TICKS: u32 = 24;

/// One tile layer as the engine has it. Its atlas and its parallax layer both have its number.
struct EngineLayer {
    map: TileMap,
    options: DeclareOptions,
}

/// The parts of a scene, as they are gathered.
#[derive(Default)]
struct SceneParts {
    sheets: Map<String, Value>,
    animations: Map<String, Value>,
    layers: Vec<Value>,
}

fn pair(random: &mut Rng, reach: f64) -> [f64; 2] {
    [(); 2].map(|()| (2.0 * random.f64() - 1.0) * reach)
}

/// Adds one random layer to the scene and to the table, and gives its map.
fn add_layer(
    random: &mut Rng,
    number: u32,
    key_math: KeyMath,
    scene: &mut SceneParts,
    table: &mut ParallaxLayers,
) -> EngineLayer {
    let name = format!("layer{number}");
    let layout = SheetLayout::new([random.u32(1..40), random.u32(1..40)], random.u32(2..6), 3)
        .with_spacing(random.u32(..3))
        .with_border(random.u32(..3));
    let SheetLayout { frame, columns, rows, spacing, border, .. } = layout;
    let sheet = json!({ "frame": frame, "columns": columns, "rows": rows, "spacing": spacing, "border": border });
    scene.sheets.insert(name.clone(), sheet);

    // Far from the origin, float keys round differently from fixed ones.
    let reach = if random.bool() { 5 } else { 15_000 };
    let origin = [(); 2].map(|()| random.i32(-reach..reach));
    let (size, depth) = ([random.u32(1..7), random.u32(1..7)], random.i32(-1..=0));
    let config = TileMapConfig::new(size).with_origin(origin).with_depth_layer(depth);
    let mut map = TileMap::new(config.with_key_math(key_math)).unwrap();
    for slot in 1..=SLOTS {
        let (count, ticks) = (random.u32(1..=6), random.u32(1..5));
        map.set_animation(slot, count, ticks, layout).unwrap();
        let animation = json!({ "sheet": name, "frame_count": count, "frame_ticks": ticks });
        scene.animations.insert(format!("{name}-{slot}"), animation);
    }

    let (mut tiles, mut cells, mut heights) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..size[0] * size[1] {
        let (height, slot, frame) = (random.i32(-3..4), random.u32(1..=SLOTS), random.u64(..6));
        let tile = Tile::new(number).with_height(height);
        let uv = layout.frame_uv(frame, layout.tight_size().unwrap()).unwrap();
        let (tile, cell) = match random.u8(..4) {
            0 => (None, Value::Null),
            1 => (Some(tile.with_animation(slot)), json!(slot.to_string())),
            _ => (Some(tile.with_frame(frame, uv)), json!(frame)),
        };
        tiles.push(tile);
        cells.push(cell);
        heights.push(height);
    }
    map.rebuild(&tiles).unwrap();

    let [factor, center, offset] = [1.5, 20.0, 5.0].map(|reach| pair(random, reach));
    let parallax = ParallaxLayer::new(ParallaxSource::TileMap, depth);
    table
        .set(number, parallax.with_factor(factor).with_center(center).with_offset(offset))
        .unwrap();

    let (material, blend) = (random.u32(..3), [Blend::Alpha, Blend::Additive][random.usize(..2)]);
    let playing = |slot: u32| (slot.to_string(), json!({ "animation": format!("{name}-{slot}") }));
    scene.layers.push(json!({
        "name": name, "depth": depth, "material": material, "blend": blend.to_string(),
        "parallax": { "factor": factor, "center": center, "offset": offset },
        "tiles": {
            "sheet": name, "origin": origin, "legend": Map::from_iter((1..=SLOTS).map(playing)),
            "rows": Vec::from_iter(cells.chunks(size[0] as usize)),
            "heights": Vec::from_iter(heights.chunks(size[0] as usize)),
        },
    }));
    EngineLayer { map, options: DeclareOptions::new(Uv::FULL, material, blend) }
}

#[test]
fn the_engine_and_a_scene_give_the_same_quads_and_keys() {
    let mut compared = 0;
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let (key_math, word) =
            [(KeyMath::Fixed, "fixed"), (KeyMath::Float, "float")][random.usize(..2)];
        let (mut parts, mut table) = (SceneParts::default(), ParallaxLayers::new(LAYERS));
        let mut layers = Vec::from_iter(
            (0..LAYERS).map(|number| add_layer(random, number, key_math, &mut parts, &mut table)),
        );
        let cameras = Vec::from_iter((0..TICKS).map(|_| pair(random, 30.0)));
        let key = |(tick, position)| json!({ "tick": tick, "position": position });
        let text = json!({
            "key_math": word, "sheets": parts.sheets, "animations": parts.animations,
            "camera": { "path": Vec::from_iter(cameras.iter().enumerate().map(key)) },
            "layers": parts.layers,
        });
        let scene = Scene::from_json(&text.to_string(), "random.json").unwrap();

        let mut batcher = Batcher::new(LAYERS * 36);
        for (tick, [x, y]) in (0..).zip(cameras) {
            batcher.begin();
            for (EngineLayer { map, options }, number) in layers.iter_mut().zip(0..) {
                let camera = WorldPos::new(x, y);
                map.declare_under(&mut batcher, options, &table, number, camera).unwrap();
                map.advance();
            }
            let of_engine = Vec::from_iter(batcher.build().quads().map(|quad| {
                let group = (format!("layer{}", quad.group.atlas), quad.group.material);
                (quad.key, quad.position, quad.frame, quad.uv, group, quad.group.blend)
            }));
            let frame = scene.simulate(tick).unwrap();
            let of_scene = Vec::from_iter(frame.quads().map(|quad| {
                let group = (quad.atlas().to_owned(), quad.material());
                (quad.key(), quad.position(), quad.frame(), quad.uv(), group, quad.blend())
            }));
            assert_eq!(of_engine, of_scene, "seed {seed}, tick {tick}");
            compared += of_scene.len();
        }
    }
    assert!(compared > 100_000, "{compared}");
}
