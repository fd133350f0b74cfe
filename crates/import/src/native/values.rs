//! The single values of the scene format, each with its range or its words.

use glam::DVec2;
use laige_core::io::json::Node;
use laige_core::io::json::record::Field;
use laige_core::io::json::scalars::{one_of, read_word, real, scalar, whole, words};
use laige_core::limits::{ANIMATION_FRAMES, COORDINATE, HEIGHT, QUADS, SHEET_SIDE, SIDE, TICK};
use laige_engine::animation::PlayMode;
use laige_engine::key::LAYERS;
use laige_engine::{Blend, KeyMath};
use laige_frame::view::{DrawOrder, Projection, Space};
use laige_model::layer::Sort;
use laige_model::path::Ease;
use serde_json::json;

/// The largest whole number that f64 holds exactly, along with its neighbours.
const EXACT: i64 = (1 << 53) - 1;
const FAR: f64 = COORDINATE as f64;
const ABOVE_ZERO: f64 = f64::from_bits(1);

whole!(Version(u32), 1, 1);
whole!(Tick(u32), 0, TICK);
whole!(Duration(u32), 1, TICK);
whole!(Phase(i32), -(TICK as i64), TICK);
whole!(Phases(u32), 0, TICK);
whole!(ViewSide(u32), 1, SIDE);
whole!(
    /// Texels along a sheet or a frame, or a count of columns or rows.
    Extent(u32), 1, SHEET_SIDE
);
whole!(Texels(u32), 0, SHEET_SIDE);
whole!(FrameNumber(u64), 0, EXACT);
whole!(FrameCount(u32), 1, ANIMATION_FRAMES);
whole!(
    /// A frame number, or −1 for an empty cell.
    CellNumber(i64), -1, EXACT
);
whole!(CellIndex(i32), -COORDINATE, COORDINATE - 1);
whole!(CellCount(u32), 0, 2 * COORDINATE);
whole!(Steps(i32), -HEIGHT, HEIGHT);
whole!(Depth(i32), *LAYERS.start(), *LAYERS.end());
whole!(Material(u32), 0, u32::MAX);
whole!(Copies(u32), 0, QUADS);
whole!(Seed(u64), 0, EXACT);

real!(Coordinate, -FAR, FAR, "within ±32,767");
real!(Scale, ABOVE_ZERO, FAR, "above 0, up to 32,767");
real!(Zoom, 1.0 / 256.0, 256.0, "from 1/256 to 256");
real!(TileSide, 1.0, 4096.0, "from 1 to 4,096");
real!(FollowRate, ABOVE_ZERO, 1.0, "above 0, up to 1");
real!(Degrees, -1e9, 1e9, "within ±1,000,000,000");
real!(TickRate, 0.001, 1e6, "from 0.001 to 1,000,000");

pub(super) fn vector<T: Into<f64>>(pair: [T; 2]) -> DVec2 {
    pair.map(Into::into).into()
}

#[derive(Clone, Copy)]
pub(crate) struct NamedDepth(pub i32);

#[derive(Clone, Copy)]
pub(super) struct Repeat(pub(crate) [bool; 2]);

/// The word for the bounds of the scene's map.
#[derive(Clone, Copy)]
pub(crate) struct MapBounds;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Posture {
    Flat,
    Upright,
}

/// A value of another crate's enum, which the scene format writes as a word.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Word<T>(pub(crate) T);

pub(crate) fn word<T: Copy>(field: &Field<'_, Word<T>>) -> Option<T> {
    field.get().map(|word| word.0)
}

words!(Word<KeyMath> { "fixed" => Self(KeyMath::Fixed), "float" => Self(KeyMath::Float) });
words!(Word<Projection> { "isometric" => Self(Projection::Isometric), "orthogonal" => Self(Projection::Orthogonal) });
words!(Word<DrawOrder> { "depth" => Self(DrawOrder::Depth), "groups" => Self(DrawOrder::Groups) });
words!(Word<Space> { "world" => Self(Space::World), "screen" => Self(Space::Screen) });
words!(MapBounds { "map" => Self });
words!(Word<PlayMode> { "loop" => Self(PlayMode::Loop), "once" => Self(PlayMode::Once), "ping_pong" => Self(PlayMode::PingPong) });
words!(Word<Sort> { "key" => Self(Sort::Key), "cell" => Self(Sort::Cell), "declared" => Self(Sort::Declared) });
words!(Word<Blend> { "alpha" => Self(Blend::Alpha), "additive" => Self(Blend::Additive) });
words!(Posture { "upright" => Self::Upright, "flat" => Self::Flat });
words!(Word<Ease> {
    "linear" => Self(Ease::Linear),
    "step" => Self(Ease::Step),
    "in" => Self(Ease::In),
    "out" => Self(Ease::Out),
    "in_out" => Self(Ease::InOut),
});
words!(NamedDepth {
    "background" => Self(-2),
    "midground" => Self(-1),
    "ground" => Self(0),
    "foreground" => Self(1),
});

const REPEATS: [&str; 4] = ["none", "x", "y", "both"];
scalar!(Repeat, String, one_of(&REPEATS), read_repeat, json!({ "enum": REPEATS }));

fn read_repeat(node: Node<'_>) -> Option<Repeat> {
    if node.as_str()?.eq_ignore_ascii_case("xy") {
        return node.refuse("to repeat along x and y, write \"both\"");
    }
    let axes = [[false, false], [true, false], [false, true], [true, true]];
    Some(Repeat(axes[read_word(node, &REPEATS)?]))
}
