//! The sprite, tile and parallax model of the laige engine, with no file and no GPU.
//!
//! Throughout, the first check that fails is the error, a refused call changes nothing, and nothing
//! allocates after set-up. A [`Scene`](crate::Scene) runs on the same code.
//!
//! ```
//! use laige_scene::engine::{Batcher, DeclareOptions, Tile, TileMap, TileMapConfig};
//!
//! let mut map = TileMap::new(TileMapConfig::new([2, 1]))?;
//! map.set_tile([0, 0], Some(Tile::new(7)))?;
//! map.set_tile([1, 0], Some(Tile::new(7).with_height(2)))?;
//!
//! let mut batcher = Batcher::new(16);
//! batcher.begin();
//! map.declare(&mut batcher, &DeclareOptions::default())?;
//! let keys: Vec<u32> = batcher.build().quads().map(|quad| quad.key.to_bits()).collect();
//! assert_eq!(keys, [0x8020_0000, 0x8020_0010]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use laige_engine::{
    Batch, BatchError, Batcher, Blend, DeclareOptions, DepthKey, Fixed, Group, KeyMath,
    ParallaxError, ParallaxLayer, ParallaxLayers, ParallaxSource, Quad, SheetLayout, Tile, TileMap,
    TileMapConfig, TileMapError, Uv, UvError, WorldPos,
};
