//! The rows that show what does not grow with a game: shared art, unseen tiles, and other levels.

use anyhow::{Context, Result};
use laige_scene::Image;
use serde_json::{Value, json};

use crate::desk::{Desk, exits, run};
use crate::generated::tileset_image;
use crate::table::{Table, Target};
use crate::timing::race;
use crate::workloads::{self, repository};

pub fn shared_tileset(table: &mut Table) -> Result<()> {
    const SIDE: u32 = 4_096;
    let desk = Desk::new()?;
    let mut random = fastrand::Rng::with_seed(1);
    let picture = Image::from_rgba([SIDE; 2], &tileset_image(&mut random, SIDE, 32));
    picture.context("the tileset has the wrong size")?.save_png(desk.path("tiles.png"))?;
    for index in 0..40 {
        let cells: Vec<String> = (0..40 * 30)
            .map(|_| random.u32(1..=200))
            .map(|tile| (tile + 400 * index).to_string())
            .collect();
        let map = format!(
            r#"<map orientation="orthogonal" width="40" height="30" tilewidth="32" tileheight="32">
 <tileset firstgid="1" name="tiles" tilewidth="32" tileheight="32"><image source="../tiles.png"/></tileset>
 <layer name="ground" width="40" height="30"><data encoding="csv">{}</data></layer>
</map>"#,
            cells.join(",")
        );
        desk.write(&format!("maps/{index}.tmx"), map)?;
    }
    run(desk.ours("adopt"))?;
    let times = race(["verify", "verify maps/0.tmx"].map(|line| exits(0, desk.ours(line))))?;
    table.times(
        "`verify`, 40 maps that share a 4,096² tileset",
        "one of them",
        times,
        Target::AtMost(2.0),
    );
    Ok(())
}

/// The time to load is that of the same scene with no tick but its first, and is taken off.
pub fn large_world(table: &mut Table) -> Result<()> {
    // The larger world is then just within the limit of a timeline's quads.
    const TICKS: u32 = 4_000;
    let desk = Desk::new()?;
    let world = |side: u32, ticks: u32| {
        let middle = f64::from(side / 2);
        json!({
            "ticks": ticks,
            "golden": { "pixels": false, "quads": false },
            "view": { "size": [320, 180], "projection": "orthogonal" },
            "camera": { "path": [
                { "tick": 0, "position": [middle - 20.0, middle - 10.0] },
                { "tick": TICKS, "position": [middle + 20.0, middle + 10.0] },
            ] },
            "sheets": { "tiles": { "image": repository("workloads/art/small-tiles.png"), "frame": 16 } },
            "layers": [{ "name": "ground", "tiles": {
                "sheet": "tiles", "placement": "flat", "rows": [[0, 1, 2], [3, 4, 5]], "size": [side, side],
            } }],
        })
    };
    let scenes = [(1_000, TICKS), (1_000, 0), (100, TICKS), (100, 0)];
    let name = |(side, ticks): (u32, u32)| format!("scenes/{side}-{ticks}.json");
    for scene in scenes {
        desk.write(&name(scene), world(scene.0, scene.1))?;
    }
    run(desk.ours("accept"))?;
    let [large, large_load, small, small_load] =
        race(scenes.map(|scene| exits(0, desk.ours(&format!("verify {}", name(scene))))))?;
    table.times(
        "timeline, 320×180 view of a 1,000² world",
        "a 100² world",
        [large - large_load, small - small_load],
        Target::AtMost(3.0),
    );
    Ok(())
}

pub fn many_levels(table: &mut Table) -> Result<()> {
    let desks = [Desk::new()?, Desk::new()?];
    for (desk, levels) in desks.iter().zip([4_000, 400]) {
        desk.write("maps/world.ldtk", ldtk_project(levels))?;
        run(desk.ours("adopt"))?;
    }
    let times = race(desks.each_ref().map(|desk| exits(0, desk.ours("verify"))))?;
    table.times(
        "`verify`, LDtk project of 4,000 levels",
        "one of 400",
        times,
        Target::AtMost(12.0),
    );
    Ok(())
}

/// Each level has one layer of 8×8 tiles.
fn ldtk_project(levels: u32) -> Value {
    let mut random = fastrand::Rng::with_seed(1);
    let level = |index: u32| {
        let tile = |cell: u32| {
            let id = random.u32(..8);
            json!({ "px": [cell % 8 * 16, cell / 8 * 16], "src": [id * 16, 0], "f": 0, "t": id })
        };
        json!({
            "identifier": format!("Level_{index}"), "iid": format!("level-{index}"), "uid": 10 + index,
            "pxWid": 128, "pxHei": 128,
            "layerInstances": [{
                "__identifier": "Ground", "__type": "Tiles", "__gridSize": 16, "__cWid": 8, "__cHei": 8,
                "__tilesetDefUid": 1, "layerDefUid": 2, "gridTiles": Vec::from_iter((0..64).map(tile)),
            }],
        })
    };
    json!({
        "jsonVersion": "1.5.3",
        "defs": {
            "layers": [{ "uid": 2, "identifier": "Ground", "type": "Tiles", "gridSize": 16 }],
            "tilesets": [{
                "uid": 1, "identifier": "Tiles", "tileGridSize": 16, "pxWid": 128, "pxHei": 16,
                "relPath": workloads::repository("workloads/art/small-tiles.png"),
            }],
        },
        "levels": Vec::from_iter((0..levels).map(level)),
    })
}
