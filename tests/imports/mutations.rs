//! Any change to a good file gives a picture or an error, and never a panic.
//!
//! `LAIGE_MUTATIONS=N` tries N changes to each file.

use fastrand::Rng;
use laige_scene::{Renderer, Scene};

use crate::atlases::{PACKED, sprite};
use crate::folder::{Folder, packed};
use crate::tiled::with_tiles;
use crate::{aseprite, ldtk, libgdx, starling};

const NUMBERS: [&str; 12] = [
    "0",
    "1",
    "-1",
    "0.5",
    "1e-300",
    "4096",
    "32767",
    "-32768",
    "1e9",
    "-1e9",
    "2147483647",
    "4294967295",
];

/// Replaces a number in a text with one from an edge, or else damages a byte.
fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..bytes.len());
    let start = (at..bytes.len()).find(|&index| bytes[index].is_ascii_digit());
    match (start, rng.u8(..8)) {
        (Some(start), 1..) if bytes.is_ascii() => {
            let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            bytes.splice(start..start + length, NUMBERS[rng.usize(..NUMBERS.len())].bytes());
        }
        (_, 0..4) => bytes[at] = rng.u8(..),
        _ => bytes[at] = [0, 1, 2, 128, 255][rng.usize(..5)],
    }
}

/// Changes the file `name`, and loads each of `scenes`. Some changes must load, and some must not.
fn survives(folder: &Folder, name: &str, good: impl AsRef<[u8]>, scenes: &[&str]) {
    let count = std::env::var("LAIGE_MUTATIONS").map_or(400, |count| count.parse().unwrap());
    let (mut renderer, mut outcomes) = (Renderer::cpu(), [0; 2]);
    for seed in 0..count {
        let (mut rng, mut bytes) = (Rng::with_seed(seed), good.as_ref().to_vec());
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut rng));
        folder.write(name, bytes);
        for scene in scenes {
            let drawn = Scene::load(folder.path(scene)).and_then(|scene| {
                let frame = scene.simulate(scene.ticks())?;
                let is_small = scene.size().iter().product::<u32>() < 1 << 16;
                if is_small { renderer.render(&frame).map(drop) } else { frame.check() }
            });
            outcomes[usize::from(drawn.is_ok())] += 1;
        }
    }
    assert!(!outcomes.contains(&0), "{name}: {outcomes:?}");
}

fn scene_of(map: &str) -> String {
    format!(
        r#"{{ "map": {{ "file": "{map}" }}, "view": {{ "size": [16, 16] }}, "ticks": 100000000,
             "camera": {{ "position": [9, -3], "zoom": 200 }} }}"#
    )
}

#[test]
fn tiled_maps() {
    let folder = with_tiles("rgby cmwk");
    folder.write("a.json", scene_of("a.tmx"));
    let data = packed(&[1, 2, 0xe000_0001, 0], "zstd");
    for orientation in ["oblique", "isometric", "hexagonal"] {
        let map = format!(
            r#"<map orientation="{orientation}" width="2" height="2" tilewidth="4" tileheight="2"
  infinite="1" skewx="1" skewy="1" hexsidelength="1" parallaxoriginx="2">
<tileset firstgid="1" tilewidth="2" tileheight="2" margin="0" spacing="0"><tileoffset x="1" y="1"/>
  <image source="tiles.png"/><tile id="0"><animation><frame tileid="1" duration="5"/></animation></tile>
</tileset>
<tileset firstgid="9"><tile id="1" x="1" y="0" width="2" height="1"><image source="tiles.png"/></tile></tileset>
<group offsetx="1" parallaxx="2" opacity="1"><layer x="0" offsety="2" parallaxx="2">
  <data encoding="base64" compression="zstd"><chunk x="0" y="0" width="2" height="2">{data}</chunk></data>
</layer><imagelayer repeatx="1" offsetx="3" parallaxy="2"><image source="tiles.png"/></imagelayer></group>
<objectgroup><object id="1" gid="10" x="1" y="2" width="3" height="4" rotation="90"/></objectgroup></map>"#
        );
        survives(&folder, "a.tmx", map, &["a.tmx", "a.json"]);
    }
}

#[test]
fn ldtk_projects() {
    let folder = with_tiles("rgby cmwk");
    folder.write("a.json", scene_of("a.ldtk"));
    let fitted = r#""tileRenderMode": "NineSlice", "nineSliceBorders": [1, 0, 0, 1], "uid": 4"#;
    let project = ldtk::sample().replace(r#""uid": 4"#, fitted);
    survives(&folder, "a.ldtk", project, &["a.ldtk", "a.json"]);
}

#[test]
fn atlases_and_aseprite_files() {
    let folder = Folder::new();
    folder.draw("page.png", "rrr ggg bbb");
    folder.write("a.json", sprite(r#""data": "atlas.json""#, [8, 8], r#""animation": "s:idle""#));
    survives(&folder, "atlas.json", PACKED, &["a.json"]);
    for (name, atlas) in [("a.atlas", libgdx::OLD), ("a.xml", starling::TURNED)] {
        folder.write("a.json", sprite(&format!(r#""data": "{name}""#), [8, 8], r#""frame": 0"#));
        survives(&folder, name, atlas, &["a.json"]);
    }
    folder.write("a.json", sprite(r#""image": "a.ase""#, [8, 8], r#""frame": 0"#));
    for file in [aseprite::animated(), aseprite::tiled_sprite()] {
        survives(&folder, "a.ase", file, &["a.json"]);
    }
}
