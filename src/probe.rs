//! A built-in scene by which a user can vouch for an adapter that we never saw.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, Result};
use crate::render::{Adapter, Renderer};
use crate::scene::Scene;
use crate::scene::sheet::SheetFrames;
use crate::texture::Texture;

/// Every path through the shader: 1:1, scaled, sheared, hair-thin and enormous quads, with flips,
/// tints and both blends, on a translucent background. Later ticks add tints, then the division.
const SCENE: &str = r##"{
  "ticks": 2,
  "view": { "size": [253, 141], "background": "#20408060" },
  "camera": { "path": [{ "tick": 0, "zoom": 1 }, { "tick": 1, "zoom": 1.37, "position": [0.3, 0.1] }] },
  "sheets": { "noise": { "size": [64, 64], "frame": [15, 20], "spacing": 1 } },
  "layers": [
    { "name": "ground", "tiles": { "sheet": "noise", "placement": "flat", "rows": [[0, 1, -1], [2, 3, 4]],
                                   "origin": [-3, -3], "size": [6, 6] } },
    { "name": "vast", "sprites": [
      { "sheet": "noise", "from": 2, "scale": [1500, 0.2], "rotation": 17, "anchor": [0.5, 0.5] },
      { "sheet": "noise", "from": 2, "scale": 900, "rotation": 200.5, "anchor": [0.47, 0.5], "tint": "#ffffff50" }] },
    { "name": "crowd", "sprites": [
      { "sheet": "noise", "frame": 5, "scatter": { "count": 40, "seed": 1, "area": [-3, -3, 3, 3] } },
      { "sheet": "noise", "frame": 6, "flip": "xd", "scale": [2.5, 0.6], "from": 1, "tint": "#f0a050c0",
        "scatter": { "count": 20, "seed": 2, "area": [-3, -3, 3, 3] } }] },
    { "name": "sparks", "blend": "additive", "sprites": [
      { "sheet": "noise", "frame": 7, "flip": "y", "rotation": 33,
        "scatter": { "count": 30, "seed": 3, "area": [-3, -3, 3, 3] } }] }
  ]
}"##;

impl Adapter {
    /// Draws a built-in scene that takes every path through the shader, and tells whether the
    /// adapter gives the built-in renderer's bytes.
    pub fn probe(&self) -> Result<bool> {
        let (scene, mut renderer) = (scene()?, self.renderer()?);
        for tick in 0..=scene.ticks() {
            let frame = scene.simulate(tick)?;
            if renderer.render(&frame)? != Renderer::cpu().render(&frame)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn scene() -> Result<Scene> {
    let noise = Texture::from_straight([64, 64], |texels| {
        for (texel, index) in texels.iter_mut().zip(0_u32..) {
            let [r, g, b, a, kind, ..] = xxh3_64(&index.to_le_bytes()).to_le_bytes();
            *texel = [r, g, b, [0, a, 255, 255][usize::from(kind % 4)]];
        }
        Ok(())
    });
    let mut scene = Scene::from_json(SCENE, "probe")?;
    scene.textures = vec![Arc::new(noise.map_err(Error::machine)?)];
    for sheet in &mut scene.sheets {
        if let SheetFrames::Grid { texture, .. } = &mut sheet.frames {
            (*texture, sheet.has_image) = (Some(0), true);
        }
    }
    Ok(scene)
}
