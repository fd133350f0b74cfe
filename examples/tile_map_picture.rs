//! An animated tile map under parallax, drawn to a PNG with no scene file.
//!
//! `cargo run --example tile_map_picture -- sea.png`

use laige_scene::engine::{
    Batcher, DeclareOptions, ParallaxLayer, ParallaxLayers, ParallaxSource, SheetLayout, Tile,
    TileMap, TileMapConfig, WorldPos,
};
use laige_scene::{BatchView, Image, Recording, Renderer};

const WAVES: u32 = 0;
const CLOUDS: u32 = 1;
const WAVE_SLOT: u32 = 1;
const SKY: u32 = 0;
const LAST_TICK: u32 = 30;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut recording = Recording::new([320, 180]);
    let atlases = [
        recording.texture("waves", &Image::open("scenes/art/island-waves.png")?),
        recording.texture("clouds", &Image::open("scenes/art/island-clouds.png")?),
    ];

    let mut sea = TileMap::new(TileMapConfig::new([24, 24]))?;
    sea.set_animation(WAVE_SLOT, 8, 6, SheetLayout::new([24, 12], 8, 1))?;
    sea.rebuild(&[Some(Tile::new(WAVES).with_animation(WAVE_SLOT)); 24 * 24])?;

    // The clouds pass faster than the sea, as things that are nearer do.
    let above = ParallaxLayer::FOREGROUND;
    let mut sky = TileMap::new(TileMapConfig::new([24, 24]).with_depth_layer(above))?;
    for (frame, cell) in [(0, [16, 12]), (1, [18, 20]), (0, [22, 15])] {
        let uv = SheetLayout::new([64, 24], 2, 1).frame_uv(frame, atlases[1].size())?;
        sky.set_tile(cell, Some(Tile::new(CLOUDS).with_frame(frame, uv)))?;
    }
    let mut layers = ParallaxLayers::new(1);
    layers.set(SKY, ParallaxLayer::new(ParallaxSource::TileMap, above).with_factor([-0.5; 2]))?;

    let (mut batcher, options) = (Batcher::new(1_024), DeclareOptions::default());
    for tick in 0..=LAST_TICK {
        let camera = WorldPos::new(11.0 + f64::from(tick) / 16.0, 11.0);
        batcher.begin();
        sea.declare(&mut batcher, &options)?;
        sky.declare_under(&mut batcher, &options, &layers, SKY, camera)?;
        sea.advance();

        recording.clear([0x2a, 0x7f, 0xb8, 255]);
        let view = BatchView::isometric([24.0, 12.0]).with_camera(camera).with_zoom(2.0);
        recording.batch(batcher.build(), &atlases, view);
        recording.present();
    }

    let path = std::env::args().nth(1).unwrap_or("sea.png".into());
    Renderer::cpu().render(&recording.to_scene()?.simulate(LAST_TICK)?)?.save_png(&path)?;
    println!("wrote {path}");
    Ok(())
}
