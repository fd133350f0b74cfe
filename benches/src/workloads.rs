//! The benchmark scenes, and the variants of them that some rows need.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

pub const NAMES: [&str; 4] = ["crowd", "platformer", "sheared", "reference-50k"];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn path(name: &str) -> PathBuf {
    repository(&format!("workloads/{name}.json"))
}

/// A workload with its images' whole paths, so that it can be saved anywhere.
pub fn read(name: &str) -> Result<Value> {
    let mut scene: Value = serde_json::from_slice(&fs::read(path(name))?)?;
    for sheet in scene["sheets"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
        let image = sheet["image"].as_str().unwrap_or_default();
        sheet["image"] = json!(repository("workloads").join(image));
    }
    Ok(scene)
}

/// reference-50k with ten times the tiles, and ten times the sprites on the same ground.
pub fn tenfold() -> Result<Value> {
    let mut scene = read("reference-50k")?;
    for layer in scene["layers"].as_array_mut().into_iter().flatten() {
        if let Some(size) = layer.pointer_mut("/tiles/size") {
            *size = json!([1024, 640]);
        }
        for sprite in layer.get_mut("sprites").and_then(Value::as_array_mut).into_iter().flatten() {
            let count = &mut sprite["scatter"]["count"];
            *count = json!(count.as_u64().map(|count| 10 * count));
        }
    }
    Ok(scene)
}

/// A square Tiled map of tiles that are picked at random, and are `tile` pixels a side.
pub fn tiled_map(side: u32, tile: u32, layers: u32) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let size = format!(r#"width="{side}" height="{side}""#);
    let tile = format!(r#"tilewidth="{tile}" tileheight="{tile}""#);
    let layer = |index| {
        let cells: Vec<String> = (0..side * side).map(|_| random.u8(1..=8).to_string()).collect();
        format!(
            r#"<layer name="{index}" {size}><data encoding="csv">{}</data></layer>"#,
            cells.join(",")
        )
    };
    format!(
        r#"<map version="1.8" orientation="orthogonal" {size} {tile}>
 <tileset firstgid="1" name="tiles" {tile}>
  <image source="{}" width="256" height="32"/>
 </tileset>
 {}
</map>"#,
        repository("workloads/art/large-tiles.png").display(),
        (0..layers).map(layer).collect::<String>()
    )
}
