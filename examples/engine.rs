//! The engine core with no file and no GPU: animated water under a parallax layer, sorted into
//! draw calls.
//!
//! `cargo run --example engine`

use laige_scene::engine::{
    Batcher, DeclareOptions, ParallaxLayer, ParallaxLayers, ParallaxSource, SheetLayout, Tile,
    TileMap, TileMapConfig, WorldPos,
};

const TERRAIN: u32 = 0;
const CLOUDS: u32 = 1;
const WATER_SLOT: u32 = 1;
const SKY_LAYER: u32 = 0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Set-up: all that allocates is here.
    let mut ground = TileMap::new(TileMapConfig::new([2, 1]))?;
    ground.set_animation(WATER_SLOT, 4, 8, SheetLayout::new([16, 16], 4, 1))?;
    ground.rebuild(&[
        Some(Tile::new(TERRAIN).with_height(1)),
        Some(Tile::new(TERRAIN).with_animation(WATER_SLOT)),
    ])?;

    let mut sky =
        TileMap::new(TileMapConfig::new([1, 1]).with_depth_layer(ParallaxLayer::BACKGROUND))?;
    sky.set_tile([0, 0], Some(Tile::new(CLOUDS)))?;
    let mut layers = ParallaxLayers::new(1);
    layers.set(
        SKY_LAYER,
        ParallaxLayer::new(ParallaxSource::TileMap, ParallaxLayer::BACKGROUND)
            .with_factor([0.25; 2]),
    )?;

    let (mut batcher, options) = (Batcher::new(64), DeclareOptions::default());
    for tick in 0..=16 {
        let camera = WorldPos::new(f64::from(tick) / 4.0, 0.0);
        batcher.begin();
        sky.declare_under(&mut batcher, &options, &layers, SKY_LAYER, camera)?;
        ground.declare(&mut batcher, &options)?;
        let batch = batcher.build();

        if tick % 8 == 0 {
            println!("tick {tick}: {} draw calls", batch.groups().count());
            for quad in batch.quads() {
                let WorldPos { x, y } = quad.position;
                println!(
                    "  {} atlas {} frame {} at ({x}, {y})",
                    quad.key, quad.group.atlas, quad.frame
                );
            }
        }
        ground.advance();
    }
    Ok(())
}
