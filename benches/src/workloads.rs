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

/// A Tiled map of 128×128 tiles of 32 pixels, each picked at random.
pub fn tiled_map() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let cells: Vec<String> = (0..128 * 128).map(|_| random.u8(1..=8).to_string()).collect();
    format!(
        r#"<map version="1.8" orientation="orthogonal" width="128" height="128" tilewidth="32" tileheight="32">
 <tileset firstgid="1" name="tiles" tilewidth="32" tileheight="32" tilecount="8" columns="8">
  <image source="{}" width="256" height="32"/>
 </tileset>
 <layer name="ground" width="128" height="128"><data encoding="csv">{}</data></layer>
</map>"#,
        repository("workloads/art/large-tiles.png").display(),
        cells.join(",")
    )
}
