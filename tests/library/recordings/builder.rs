//! Making recordings from Rust.

use fastrand::Rng;
use laige_scene::engine::{
    Batcher, Blend, DeclareOptions, SheetLayout, Tile, TileMap, TileMapConfig, WorldPos,
};
use laige_scene::{BatchView, Draw, Image, Recording, Scene};
use serde_json::json;

use super::picture_at;
use crate::support::{assert_same_picture, picture, repository};

#[test]
fn every_call_survives_each_kind_of_file() {
    let mut recording = Recording::new([9, 9]).with_tick_rate(12.5).with_captures([1]);
    // Enough noise for several blocks, which no compressor can shorten by much.
    let bytes = Vec::from_iter(
        std::iter::repeat_with({
            let mut random = Rng::with_seed(1);
            move || random.u8(..)
        })
        .take(4 * 300 * 300),
    );
    let noise =
        recording.texture("a \"noisy\" name", &Image::from_rgba([300, 300], &bytes).unwrap());
    let target = recording.blank_texture("target", [2, 1]);
    recording.present();
    recording.screen([3, 1]);
    recording.target(Some(target));
    recording.draw(Draw::fill([200, 100, 0, 255], [0.0, 0.0, 2.0, 1.0]).tint([255, 0, 255, 255]));
    recording.update(target, [1, 0], &picture([1, 1], |_, _| [1, 2, 3, 4]));
    recording.target(None);
    recording.layer("front");
    recording.note("hello");
    recording.draw(
        Draw::texture(noise, [2.0, 0.0, 1.0, 1.0]).src([299, 299, 1, 1]).blend(Blend::Replace),
    );
    recording.clip(Some([0, 0, 2, 1]));
    recording.draw(
        Draw::texture(target, [0.0, 0.0, 2.0, 1.0]).flip_x(true).blend(Blend::Replace).id("t"),
    );
    recording.free(target);
    recording.present();

    let folder = tempfile::tempdir().unwrap();
    let [r, g, b, _] = *bytes.last_chunk().unwrap();
    for name in ["a.jsonl", "a.jsonl.gz", "a.jsonl.zst"] {
        recording.save(folder.path().join(name)).unwrap();
        let scene = Scene::load(folder.path().join(name)).unwrap();
        assert_eq!((scene.tick_rate(), scene.captures()), (12.5, &[1][..]));
        assert_eq!(picture_at(&scene, 1).as_rgba(), [1, 2, 3, 255, 200, 0, 0, 255, r, g, b, 255]);
        assert_eq!(scene.simulate(1).unwrap().quads().last().unwrap().id().to_string(), "front/t");
    }
}

#[test]
fn a_run_of_any_length_can_be_compressed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut recording) = (folder.path().join("a.jsonl.zst"), Recording::new([1, 1]));
    for ticks in 1..=16_000 {
        recording.present();
        // The larger ones end about where a block does.
        if ticks < 9 || (7_706..7_712).contains(&ticks) || ticks == 16_000 {
            recording.save(&path).unwrap();
            assert_eq!(Scene::load(&path).unwrap().ticks(), ticks - 1);
        }
    }
}

#[test]
fn a_mistake_is_the_error_of_whatever_uses_the_recording() {
    let error_of = |draw: fn(laige_scene::TextureId) -> Draw| {
        let mut recording = Recording::new([4, 4]);
        let texture = recording.blank_texture("hero", [2, 2]);
        recording.draw(draw(texture));
        recording.present();
        recording.to_scene().unwrap_err().to_string()
    };
    assert!(
        error_of(|hero| Draw::texture(hero, [0.0; 4]).src([0, 0, 3, 3]))
            .contains(r#"outside "hero""#)
    );
    assert!(
        error_of(|hero| Draw::texture(hero, [f64::NAN; 4])).contains("at tick 0, a draw's place")
    );
}

#[test]
fn a_batch_is_drawn_as_a_scene_draws_the_same_tiles() {
    let art = repository("scenes/art/island-land.png");
    let (layout, camera) = (SheetLayout::new([24, 48], 6, 4), [1.25, 0.5]);
    let (rows, heights) = ([[0, 1, 2], [3, 4, 5]], [[0, 2, 0], [1, 0, -1]]);
    let mut map = TileMap::new(TileMapConfig::new([3, 2])).unwrap();
    for (x, y) in (0..3).flat_map(|x| (0..2).map(move |y| (x, y))) {
        let uv = layout.frame_uv(rows[y][x], [144, 192]).unwrap();
        let tile = Tile::new(0).with_frame(rows[y][x], uv).with_height(heights[y][x]);
        map.set_tile([x as i32, y as i32], Some(tile)).unwrap();
    }
    let mut batcher = Batcher::new(6);
    map.declare(&mut batcher, &DeclareOptions::default()).unwrap();
    for (is_flat, placement) in [(false, "upright"), (true, "flat")] {
        let mut recording = Recording::new([120, 120]);
        let atlas = recording.texture("land", &Image::open(&art).unwrap());
        let view = BatchView::isometric([24.0, 12.0]).with_zoom(1.5).with_flat_tiles(is_flat);
        recording.batch(
            batcher.build(),
            &[atlas],
            view.with_camera(WorldPos::new(camera[0], camera[1])),
        );
        recording.present();
        let scene = json!({
            "view": { "size": [120, 120], "tile": [24, 12] },
            "camera": { "position": camera, "zoom": 1.5 },
            "sheets": { "land": { "image": art, "frame": [24, 48] } },
            "layers": [{ "name": "l", "tiles": { "sheet": "land", "rows": rows, "heights": heights, "placement": placement } }],
        });
        let expected = picture_at(&Scene::from_json(&scene.to_string(), "a.json").unwrap(), 0);
        assert!(expected.as_rgba().chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count() > 200);
        assert_same_picture(&picture_at(&recording.to_scene().unwrap(), 0), &expected, placement);
    }
}
