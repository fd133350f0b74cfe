//! The limits of the scene format. They may rise in a later release, and never fall.

/// Bytes in a scene, map or any other text file.
pub const FILE_BYTES: u64 = 256 << 20;
/// Levels of nested lists, objects or elements.
pub const NESTING: usize = 64;
/// Pixels along a side of the view or of an image.
pub const SIDE: u32 = 16_384;
/// Pixels along a side of a map that is given in place of a scene.
pub const MAP_SIDE: u32 = 65_536;
/// Bytes of all of a scene's images, decoded.
pub const IMAGE_BYTES: u64 = 4 << 30;
/// Bytes of one picture.
pub const PICTURE_BYTES: u64 = 4 << 30;
/// Texels along a side of a sheet: the last whole number up to which f32 is exact.
pub const SHEET_SIDE: u32 = 1 << 24;
/// The magnitude of a position, in cells, and of a scale, offset, anchor or parallax value.
pub const COORDINATE: i32 = 32_767;
/// The magnitude of a height, in steps.
pub const HEIGHT: i32 = 2_047;
/// Quads in one frame, empty cells included.
pub const QUADS: u64 = 1 << 24;
/// The area of the visible quads' boxes in one frame, clipped to the view.
pub const FRAME_PIXELS: u64 = 1 << 34;
/// The last tick, and the magnitude of a phase.
pub const TICK: u32 = 100_000_000;
/// Pixels along each component of a visible quad's edge.
pub(crate) const EDGE: i64 = 32_768;
/// The same, when both edges lie along the screen's axes.
pub(crate) const ALIGNED_EDGE: i64 = 1_048_576;
/// Pixels across a cell.
pub const TILE_SIDE: u32 = 4_096;
/// Ticks a second.
pub const TICK_RATES: std::ops::RangeInclusive<f64> = 0.001..=1e6;
/// Ticks in the run of a map that is given in place of a scene.
pub const MAP_LOOP_TICKS: u32 = 600;
/// Tile ids in all of a Tiled map's collections of images, gaps included.
pub const COLLECTION_IDS: u64 = 1 << 22;
/// Maps in a Tiled world.
pub const WORLD_MAPS: usize = 16_384;
/// Patterns in a Tiled world, and the bytes of each one's regular expression.
pub const WORLD_PATTERNS: usize = 256;
pub const PATTERN_BYTES: usize = 1_024;
/// Tiled maps that are each an image within the one before.
pub const NESTED_MAPS: usize = 8;
/// Quads that an LDtk level's repeated and nine-sliced pictures are cut into.
pub const PIECES: u64 = 1 << 20;
/// Pixels in the cels of all of an Aseprite file's frames.
pub const FLATTENED_PIXELS: u64 = 1 << 32;
/// Frames in a run that a tile plays.
pub const TILE_RUN_FRAMES: u32 = 64;
/// Frames in any other animation of a JSON scene.
pub const ANIMATION_FRAMES: u32 = 4_096;
/// Animation slots in a tile map.
pub const TILE_ANIMATIONS: u32 = 256;
/// Bytes in one line of a recording: enough for the largest texture, in base64.
pub const RECORDED_LINE_BYTES: usize = 1_400 << 20;
/// Textures that a recording holds at once.
pub const LIVE_TEXTURES: usize = 1 << 20;
