//! The scene format as it is written. These comments are the descriptions in its JSON Schema.

use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::io::json::decode::{Either, List, OneOrPair, Table};
use laige_core::io::json::record::record;
use laige_engine::animation::PlayMode;
use laige_engine::{Blend, KeyMath};
use laige_frame::view::{DrawOrder, Projection, Space};
use laige_model::layer::Sort;
use laige_model::path::Ease;

use super::values::*;

pub(super) type Point = [Coordinate; 2];
/// A frame's number, or the name that its sheet's data gives it.
pub(super) type FrameId<'a> = Either<FrameNumber, &'a str>;
/// A frame number, a legend name, or nothing.
pub(super) type Cell<'a> = Either<CellNumber, Either<&'a str, ()>>;
/// A string with one cell a character, or a list of cells.
pub(super) type Row<'a> = Either<&'a str, List<'a, Cell<'a>>>;

record! {
    /// A 2D or isometric scene for laige-scene.
    struct Scene {
        /// The format's version: 1.
        version: Version,
        /// The scene runs from tick 0 to this tick. Default: 0.
        ticks: Tick,
        /// Ticks a second. It only converts to and from milliseconds. Default: 60.
        tick_rate: TickRate,
        /// The ticks that are kept as goldens. Default: the first and the last.
        captures: List<'a, Tick>,
        /// The arithmetic of depth keys. Default: "fixed".
        key_math: Word<KeyMath>,
        /// Which kinds of golden the scene keeps.
        golden: Golden<'a>,
        /// The picture's size, background and projection.
        view: View<'a>,
        /// What the view looks at.
        camera: Camera<'a>,
        /// A Tiled map or an LDtk level, whose layers come before the scene's own.
        map: Map<'a>,
        /// Sprite sheets, by name.
        sheets: Table<'a, Sheet<'a>>,
        /// Animations, by name.
        animations: Table<'a, Animation<'a>>,
        /// Layers, in declaration order.
        layers: List<'a, Layer<'a>>,
    }

    /// An editor's map. It brings its projection, tile size, background, sheets and layers.
    struct Map {
        /// A Tiled map or an LDtk project: a path from the scene's folder.
        file (required): &'a str,
        /// The level of an LDtk project. Default: its first.
        level: &'a str,
        /// Globs for the layers to leave out, by name, path or group.
        hide: List<'a, &'a str>,
    }

    /// Which kinds of golden a scene keeps. All default to true.
    struct Golden {
        /// The picture at each capture.
        pixels: bool,
        /// The visible quads at each capture.
        quads: bool,
        /// Hashes of every tick.
        timeline: bool,
    }

    /// The picture's size, background and projection.
    struct View {
        /// Pixels. Default: 640 by 360.
        size: [ViewSide; 2],
        /// It may be transparent. Default: "#000000".
        background: Color,
        /// "orthogonal" is for top-down and side views; y points down. Default: "isometric".
        projection: Word<Projection>,
        /// Pixels across one cell at zoom 1. Default: 64 by 32 if isometric, else 16.
        tile: OneOrPair<TileSide>,
        /// "groups" draws one atlas, material and blend after another. Default: "depth".
        draw_order: Word<DrawOrder>,
    }

    /// The camera. Its position lands on the view's centre.
    struct Camera {
        /// Cells. Default: the origin.
        position: Point,
        /// Default: 1.
        zoom: Zoom,
        /// Keys, with rising ticks.
        path: List<'a, CameraKey<'a>>,
        /// What happens after the last key. Default: "once".
        path_mode: Word<PlayMode>,
        /// The id of a sprite or of a copy, such as "actors/hero", instead of a position.
        follow: &'a str,
        /// The part of the way to its target that the camera goes each tick. Default: 1.
        follow_rate: FollowRate,
        /// x0, y0, x1, y1: the part of the ground that the view stays within. "map" is all of the
        /// scene's map.
        bounds: Either<[Coordinate; 4], MapBounds>,
    }

    /// A key of the camera's path.
    struct CameraKey {
        /// When the camera gets here.
        tick (required): Tick,
        /// Cells.
        position: Point,
        /// Instead of a position: the id of the sprite that the camera follows from this key on.
        /// With null it lets go, and pans from where it is to the next key's position or sprite.
        follow: Either<&'a str, ()>,
        /// The zoom.
        zoom: Zoom,
        /// The way to the next key; a pair is for x and y. Default: "linear".
        ease: OneOrPair<Word<Ease>>,
    }

    /// A sprite sheet. Its frames run row by row from the top left.
    struct Sheet {
        /// A path from the scene's folder. Without it, the scene simulates but does not render.
        /// An Aseprite file brings its frames, and its tags as animations named SHEET:TAG.
        image: &'a str,
        /// An atlas, which brings named frames and animations: Aseprite's or TexturePacker's JSON,
        /// a libGDX or Spine .atlas, or Starling or Sparrow XML.
        data: &'a str,
        /// Instead of "image": paths from the scene's folder, one for each frame, of any sizes.
        images: List<'a, &'a str>,
        /// Instead of "image": one solid frame of this colour, as large as "size".
        color: Color,
        /// Texels. Default: the image's size, or else the smallest that holds the frames.
        size: [Extent; 2],
        /// A frame's texels. Default: the whole sheet within its border.
        frame: OneOrPair<Extent>,
        /// Texels between frames. Default: 0.
        spacing: Texels,
        /// Texels around the sheet. Default: 0.
        border: Texels,
        /// Frames in a row. Default: as many as fit.
        columns: Extent,
        /// Rows of frames. Default: as many as fit.
        rows: Extent,
        /// Instead of a grid: each frame's x, y, width and height.
        rects: List<'a, [Texels; 4]>,
        /// The texture that it belongs to, for grouping. Default: the sheet's name.
        atlas: &'a str,
    }

    /// Frames of one sheet, in time.
    struct Animation {
        /// The sheet's name.
        sheet (required): &'a str,
        /// The first frame of a run. Default: 0.
        first: FrameId<'a>,
        /// The length of the run. Default: the rest of the sheet.
        frame_count: FrameCount,
        /// A list of frames, instead of a run.
        frames: List<'a, FrameId<'a>>,
        /// Ticks a frame, or a list with one entry a frame.
        frame_ticks (required): Either<Duration, List<'a, Duration>>,
        /// What happens after the last frame. Default: "loop".
        mode: Word<PlayMode>,
    }

    /// A layer. It has exactly one of "tiles", "sprites" and "image".
    struct Layer {
        /// The first part of its quads' ids.
        name (required): &'a str,
        /// Layers of one depth interleave. Default: one more than the layer before.
        depth: Either<Depth, NamedDepth>,
        /// The layer or group of the scene's map that it is drawn right after, instead of a depth.
        after: &'a str,
        /// "cell" is for stepped terrain, and "declared" for side views. Default: "key".
        sort: Word<Sort>,
        /// A disabled layer declares nothing. Default: true.
        enabled: bool,
        /// "screen" is for a HUD: positions are pixels from the view's top left, and the camera and
        /// its zoom do not apply. Default: "world".
        space: Word<Space>,
        /// How it moves with the camera.
        parallax: Parallax<'a>,
        /// Default: "alpha".
        blend: Word<Blend>,
        /// A group key, which changes no pixel by itself. Default: 0.
        material: Material,
        /// Multiplies each quad's own tint. Default: "#ffffff".
        tint: Color,
        /// A grid of tiles.
        tiles: Tiles<'a>,
        /// A list of sprites.
        sprites: List<'a, Sprite<'a>>,
        /// An image, which may repeat.
        image: Image<'a>,
    }

    /// The layer is moved by factor·(camera − center) + offset + velocity·tick.
    struct Parallax {
        /// 0 is fixed in the world, and 1 travels with the camera. Default: 0.
        factor: OneOrPair<Coordinate>,
        /// Instead of "factor", the number that Tiled and Godot use: factor = 1 − scroll.
        scroll: OneOrPair<Coordinate>,
        /// Cells. Default: the origin.
        center: Point,
        /// Cells. Default: none.
        offset: Point,
        /// Cells a tick. Default: none.
        velocity: Point,
    }

    /// A grid of tiles.
    struct Tiles {
        /// Each row is a string with one cell a character, or a list of frame numbers and legend
        /// names. null, -1, " " and "." are empty.
        rows (required): List<'a, Row<'a>>,
        /// The sheet of the cells that name no sheet and no animation.
        sheet: &'a str,
        /// What each name in "rows" stands for: a frame, or a look.
        legend: Table<'a, Either<FrameId<'a>, Tile<'a>>>,
        /// Rows of steps, laid over "rows" and added to each cell's own height.
        heights: List<'a, List<'a, Steps>>,
        /// The grid position of the first cell. Default: the origin.
        origin: [CellIndex; 2],
        /// Cells. The rows repeat to fill it. Default: the size of "rows".
        size: [CellCount; 2],
        /// The axes along which the grid goes on without end. Default: "none".
        repeat: Repeat,
        /// "flat" stretches a frame over its cell; "upright" draws it at its own size. Default:
        /// "upright" if isometric, else "flat".
        placement: Posture,
        /// Pixels at zoom 1, for upright tiles.
        offset: Point,
        /// Changes to single cells, from a tick on.
        edits: List<'a, Edit<'a>>,
    }

    /// What a name in a legend stands for.
    struct Tile {
        /// Default: the layer's sheet.
        sheet: &'a str,
        /// A still frame. Default: 0.
        frame: FrameId<'a>,
        /// An animation's name, instead of "frame".
        animation: &'a str,
        /// Ticks added to the animation's clock. Default: 0.
        phase: Phase,
        /// Any of the letters x, y and d (transpose).
        flip: Flip,
        /// Default: "#ffffff".
        tint: Color,
        /// Whole steps. Default: 0.
        height: Steps,
    }

    /// A change to one cell.
    struct Edit {
        /// The first tick that shows it.
        tick (required): Tick,
        /// The cell, counted as ids are.
        at (required): [CellIndex; 2],
        /// What replaces the cell.
        cell: Cell<'a>,
        /// What replaces its entry in "heights".
        height: Steps,
    }

    /// A sprite, or scattered copies of one.
    struct Sprite {
        /// The last part of its id. Default: its index in the list.
        name: &'a str,
        /// The sheet of a still frame.
        sheet: &'a str,
        /// A still frame. Default: 0.
        frame: FrameId<'a>,
        /// An animation's name, instead of "frame".
        animation: &'a str,
        /// Ticks added to the animation's clock. Default: 0.
        phase: Phase,
        /// Any of the letters x, y and d (transpose).
        flip: Flip,
        /// Default: "#ffffff".
        tint: Color,
        /// The point that it stands on, in cells. Default: the origin.
        position: Point,
        /// The id of a sprite or of a copy, such as "actors/hero", whose position is added to its own.
        parent: &'a str,
        /// Whole steps, or the name of the tile layer that it stands on. Default: 0.
        height: Either<Steps, &'a str>,
        /// "flat" lies on the ground, centred on its position. Default: "upright".
        placement: Posture,
        /// Upright: times the frame's size. Flat: cells. Default: 1.
        scale: OneOrPair<Scale>,
        /// The point of the frame that stands on the position, as fractions. Default: its bottom
        /// centre.
        anchor: Point,
        /// Pixels at zoom 1, for an upright sprite.
        offset: Point,
        /// Degrees, clockwise, about the position. Default: 0.
        rotation: Degrees,
        /// Keys, with rising ticks.
        path: List<'a, SpriteKey<'a>>,
        /// What happens after the last key. Default: "once".
        path_mode: Word<PlayMode>,
        /// The first tick at which it is declared. Default: 0.
        from: Tick,
        /// The first tick at which it is gone.
        until: Tick,
        /// Copies, spread over an area.
        scatter: Scatter<'a>,
    }

    /// A key of a sprite's path.
    struct SpriteKey {
        /// When the sprite gets here.
        tick (required): Tick,
        /// Cells.
        position: Point,
        /// Degrees, clockwise.
        rotation: Degrees,
        /// The tint. Each channel blends on its own.
        tint: Color,
        /// Upright: times the frame's size. Flat: cells.
        scale: OneOrPair<Scale>,
        /// Pixels at zoom 1, for an upright sprite.
        offset: Point,
        /// The height from this key on: whole steps, or the name of a tile layer.
        height: Either<Steps, &'a str>,
        /// The flip from this key on.
        flip: Flip,
        /// The animation that starts at this key.
        animation: &'a str,
        /// The frame of the sprite's sheet that shows from this key on.
        frame: FrameId<'a>,
        /// The way to the next key; a pair is for x and y. Default: "linear".
        ease: OneOrPair<Word<Ease>>,
    }

    /// Copies of a sprite, at seeded random places.
    struct Scatter {
        /// How many.
        count (required): Copies,
        /// Default: 0.
        seed: Seed,
        /// x0, y0, x1, y1: cells from the sprite's position.
        area (required): [Coordinate; 4],
        /// Each copy's animation is ahead by a seeded number of ticks below this. Default: none is.
        phase: Phases,
    }

    /// An upright image, which may repeat without end.
    struct Image {
        /// The sheet of a still frame.
        sheet: &'a str,
        /// A still frame. Default: 0.
        frame: FrameId<'a>,
        /// An animation's name, instead of "frame".
        animation: &'a str,
        /// Ticks added to the animation's clock. Default: 0.
        phase: Phase,
        /// Any of the letters x, y and d (transpose).
        flip: Flip,
        /// Default: "#ffffff".
        tint: Color,
        /// Cells. Default: the origin.
        position: Point,
        /// Times the frame's size. Default: 1.
        scale: OneOrPair<Scale>,
        /// The point of the frame that lies on the position, as fractions. Default: its top left.
        anchor: Point,
        /// Pixels at zoom 1.
        offset: Point,
        /// Default: "none".
        repeat: Repeat,
    }
}
