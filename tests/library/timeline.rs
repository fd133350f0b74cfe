//! Timeline 3, worked out from `docs/stored-formats.md` through the public API alone.

use std::path::Path;

use laige_project::{Check, Checker, Keep, Mode, Suite};
use laige_scene::{Image, Renderer, Scene};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::maps::Map;

/// The timeline that accepting by pixels writes for the one scene in `folder/scenes`.
fn accepted(folder: &Path) -> String {
    let suite = Suite::new(folder.join("scenes"), folder.join("goldens"));
    let case = suite.check(Check::Pixels).keep([Keep::Timeline]).cases().unwrap().remove(0);
    assert!(Checker::new(Mode::Accept, Renderer::cpu()).check(&case).passed());
    std::fs::read_to_string(case.goldens().join("timeline.txt")).unwrap()
}

fn picture_hash(picture: &Image, [x, y, width, height]: [u32; 4]) -> u64 {
    let places = (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y)));
    let bytes: Vec<u8> = places.flat_map(|(x, y)| picture.pixel(x, y).unwrap()).collect();
    xxh3_64_with_seed(&bytes, u64::from(width) + (u64::from(height) << 32))
}

#[test]
fn a_spans_pixels_are_hashed_as_the_docs_define() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scenes/sky.json");
    laige_core::io::output::write_file(&path, |out| {
        Ok(out.write_all(
            br##"{ "ticks": 1500, "view": { "size": [3, 2], "background": "#10203080" } }"##,
        )?)
    })
    .unwrap();
    let picture =
        Renderer::cpu().render(&Scene::load(&path).unwrap().simulate(0).unwrap()).unwrap();
    let tick = picture_hash(&picture, [0, 0, 3, 2]).to_le_bytes();
    let span = xxh3_64_with_seed(&tick, xxh3_64(&tick));
    let timeline = accepted(folder.path());
    assert!(timeline.contains("\nticks 1500 step 2\n"), "{timeline}");
    assert!(timeline.contains(&format!(" {span:016x} camera=")), "{timeline}");
}

#[test]
fn a_maps_hashes_are_as_the_docs_define() {
    let folder = tempfile::tempdir().unwrap();
    let mut map = Map::new([3, 1], 8).with_layer("Ground", Some(0));
    map.animations = [(1, vec![(1, 100), (2, 50)])].into();
    map.paint(0, [2, 0, 1, 1], Some(1));
    map.save(&folder.path().join("scenes/map.tmx"));
    let scene = Scene::load(folder.path().join("scenes/map.tmx")).unwrap();

    let art = |tile: usize| {
        let texels = map.tiles[tile].as_flattened();
        xxh3_64(&[&[1][..], &8_u32.to_le_bytes(), &8_u32.to_le_bytes(), texels].concat())
    };
    let of_numbers = |numbers: &[u64]| {
        xxh3_64(&Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())))
    };
    let frames = of_numbers(&[art(1), art(2)]);
    let played = of_numbers(&[frames, 60_f64.to_bits(), 100, 50]);
    let (mut quads, mut layer) = (0, 0);
    for (quad, (art, tile)) in
        scene.simulate(0).unwrap().quads().zip([(art(0), 0), (art(0), 0), (played, 1)])
    {
        let bytes = |key: u32, art: u64| {
            let paint = xxh3_64(&[&art.to_le_bytes()[..], &[255; 4], &[0; 6]].concat());
            let corners = quad
                .screen()
                .as_flattened()
                .iter()
                .flat_map(|&at| (at as i32).to_le_bytes())
                .collect();
            [corners, key.to_le_bytes().to_vec(), paint.to_le_bytes().to_vec()].concat()
        };
        quads = xxh3_64_with_seed(&bytes(quad.key().to_bits(), art), quads);
        layer = xxh3_64_with_seed(&bytes(0, xxh3_64_with_seed(b"art", tile)), layer);
    }

    // Only the second block moves. Each of its pixels has a stack of one animated texel.
    let frames_of_texel = xxh3_64_with_seed(&map.tiles[2][0], xxh3_64(&map.tiles[1][0]));
    let clock = of_numbers(&[0, 60_f64.to_bits(), 100, 50]);
    let texel = xxh3_64_with_seed(&clock.to_le_bytes(), frames_of_texel);
    let stack = xxh3_64(&[&texel.to_le_bytes()[..], &[0; 6]].concat());
    let stacks = of_numbers(&[stack; 64]);
    let block = [&16_u32.to_le_bytes()[..], &0_u32.to_le_bytes(), &stacks.to_le_bytes()].concat();
    let picture = Renderer::cpu().render(&scene.simulate(0).unwrap()).unwrap();
    let pixels = xxh3_64_with_seed(&block, picture_hash(&picture, [0, 0, 24, 8]));

    let [still, first, second, layer] =
        [art(0), art(1), art(2), layer].map(|hash| hash & 0xff_ffff);
    let expected = format!(
        "laige-scene timeline 3\n\
         owner \"scene ../../scenes/map.tmx\"\n\
         map ticks=65536 tick_rate=60 part=256\n\
         view size=24x8 background=#00000000 projection=orthogonal tile=8x8 draw_order=depth\n\
         layer \"Ground\" 0\n\
         sheet \"art\" 32x16\n\
         art \"art\" 0={still:06x} 1={first:06x} 2={second:06x}\n\
         animation \"art\" 100,50 1={frames:016x}\n\
         \n\
         part 0,0 {quads:016x} {pixels:016x} 0={layer:06x}\n\
         end\n"
    );
    assert_eq!(accepted(folder.path()), expected);
}

#[test]
fn planes_overhangs_and_facts_are_as_the_docs_define() {
    let folder = tempfile::tempdir().unwrap();
    let mut map = Map::new([1, 1], 8).with_layer("Sky", Some(0)).with_layer("Ground", Some(1));
    map.layers[0].parallax = 0.5;
    map.more = r#"<objectgroup name="Props"><object id="1" gid="3" x="16" y="8"/>
        <object id="2" width="4" height="2"><text>Hi</text></object></objectgroup>"#
        .into();
    map.save(&folder.path().join("scenes/map.tmx"));
    let scene = Scene::load(folder.path().join("scenes/map.tmx")).unwrap();
    let frame = scene.simulate(0).unwrap();

    let bytes = |tile: usize, plane: u32, key: u32| {
        let size = 8_u32.to_le_bytes();
        let art = xxh3_64(&[&[1][..], &size, &size, map.tiles[tile].as_flattened()].concat());
        let paint = xxh3_64(&[&art.to_le_bytes()[..], &[255; 4], &[0; 6]].concat());
        let paint = xxh3_64_with_seed(&plane.to_le_bytes(), paint);
        let corners = frame.quads().nth(tile).unwrap().screen();
        let corners = corners.as_flattened().iter().flat_map(|&at| (at as i32).to_le_bytes());
        Vec::from_iter(corners.chain(key.to_le_bytes()).chain(paint.to_le_bytes()))
    };
    let quads = frame.quads().enumerate().fold(0, |hash, (tile, quad)| {
        xxh3_64_with_seed(&bytes(tile, tile.min(1) as u32, quad.key().to_bits()), hash)
    });
    // The ground is opaque, and does not hide the sky, which moves.
    let stack = [1_u32, 0].into_iter().fold(0, |hash, plane| {
        let colour = map.tiles[plane as usize][0];
        xxh3_64_with_seed(&[&colour[..], &[0; 4], &plane.to_le_bytes(), &[0; 2]].concat(), hash)
    });
    let stacks = xxh3_64(&stack.to_le_bytes().repeat(64));
    let picture = picture_hash(&Renderer::cpu().render(&frame).unwrap(), [0, 0, 8, 8]);
    let pixels = xxh3_64_with_seed(&[[0; 8], stacks.to_le_bytes()].concat(), picture);
    let pixels = xxh3_64_with_seed(&xxh3_64(&bytes(2, 1, 0)).to_le_bytes(), pixels);

    let timeline = accepted(folder.path());
    for line in [
        "layer \"Sky\" 0 plane=0 parallax=0.5,1 origin=0,0\nlayer \"Ground\" 1 plane=1\n",
        "\n\nfact \"Props/2\" \"text\" \"\\\"Hi\\\" in 4×2 at (0, 0)\"\n",
        &format!("\n\npart 0,0 {quads:016x} {pixels:016x} 0="),
    ] {
        assert!(timeline.contains(line), "no {line} in {timeline}");
    }
}
