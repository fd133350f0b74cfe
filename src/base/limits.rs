//! The limits of the scene format. They may rise in a later release, and never fall.

/// Bytes in a scene, map or any other text file.
pub(crate) const FILE_BYTES: u64 = 256 << 20;
/// Levels of nested lists, objects or elements.
pub(crate) const NESTING: usize = 64;
/// Pixels along a side of the view or of an image.
pub(crate) const SIDE: u32 = 16_384;
/// Pixels along a side of a map that is given in place of a scene.
pub(crate) const MAP_SIDE: u32 = 65_536;
/// Bytes of all of a scene's images, decoded.
pub(crate) const IMAGE_BYTES: u64 = 4 << 30;
/// Bytes of one picture.
pub(crate) const PICTURE_BYTES: u64 = 4 << 30;
/// Texels along a side of a sheet: the last whole number up to which f32 is exact.
pub(crate) const SHEET_SIDE: u32 = 1 << 24;
/// The magnitude of a position, in cells, and of a scale, offset, anchor or parallax value.
pub(crate) const COORDINATE: i32 = 32_767;
/// The magnitude of a height, in steps.
pub(crate) const HEIGHT: i32 = 2_047;
/// Quads in one frame, empty cells included.
pub(crate) const QUADS: u64 = 1 << 24;
/// The area of the visible quads' boxes in one frame, clipped to the view.
pub(crate) const FRAME_PIXELS: u64 = 1 << 34;
/// The last tick, and the magnitude of a phase.
pub(crate) const TICK: u32 = 100_000_000;
/// Pixels along each component of a visible quad's edge.
pub(crate) const EDGE: i64 = 32_768;
/// The same, when both edges lie along the screen's axes.
pub(crate) const ALIGNED_EDGE: i64 = 1_048_576;
/// Pixels across a cell.
pub(crate) const TILE_SIDE: u32 = 4_096;
/// Ticks a second.
pub(crate) const TICK_RATES: std::ops::RangeInclusive<f64> = 0.001..=1e6;
/// Ticks in the run of a map that is given in place of a scene.
pub(crate) const MAP_LOOP_TICKS: u32 = 600;
/// Tile ids in all of a Tiled map's collections of images, gaps included.
pub(crate) const COLLECTION_IDS: u64 = 1 << 22;
/// Maps in a Tiled world.
pub(crate) const WORLD_MAPS: usize = 16_384;
/// Patterns in a Tiled world, and the bytes of each one's regular expression.
pub(crate) const WORLD_PATTERNS: usize = 256;
pub(crate) const PATTERN_BYTES: usize = 1_024;
/// Tiled maps that are each an image within the one before.
pub(crate) const NESTED_MAPS: usize = 8;
/// Quads that an LDtk level's repeated and nine-sliced pictures are cut into.
pub(crate) const PIECES: u64 = 1 << 20;
/// Pixels in the cels of all of an Aseprite file's frames.
pub(crate) const FLATTENED_PIXELS: u64 = 1 << 32;
/// Frames in a run that a tile plays.
pub(crate) const TILE_RUN_FRAMES: u32 = 64;
/// Frames in any other animation of a JSON scene.
pub(crate) const ANIMATION_FRAMES: u32 = 4_096;
/// Animation slots in a tile map.
pub(crate) const TILE_ANIMATIONS: u32 = 256;
/// Bytes in one line of a recording: enough for the largest texture, in base64.
pub(crate) const RECORDED_LINE_BYTES: usize = 1_400 << 20;
/// Textures that a recording holds at once.
pub(crate) const LIVE_TEXTURES: usize = 1 << 20;
