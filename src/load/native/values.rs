//! The single values of the scene format, each with its range or its words.

use glam::DVec2;
use serde_json::json;

use crate::base::color::Color;
use crate::base::flip::Flip;
use crate::base::limits::{ANIMATION_FRAMES, COORDINATE, HEIGHT, QUADS, SHEET_SIDE, SIDE, TICK};
use crate::engine::animation::PlayMode;
use crate::engine::key::LAYERS;
use crate::engine::{Blend, KeyMath};
use crate::frame::view::{DrawOrder, Projection, Space};
use crate::io::json::Node;
use crate::io::json::scalars::{one_of, read_word, real, scalar, whole, words};
use crate::scene::layer::Sort;
use crate::scene::path::Ease;

/// The last whole number that f64 tells from the next.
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
pub(crate) struct NamedDepth(pub(crate) i32);

#[derive(Clone, Copy)]
pub(crate) struct Repeat(pub(crate) [bool; 2]);

/// The word for the bounds of the scene's map.
#[derive(Clone, Copy)]
pub(crate) struct MapBounds;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Posture {
    Flat,
    Upright,
}

words!(KeyMath { "fixed" => Self::Fixed, "float" => Self::Float });
words!(Projection { "isometric" => Self::Isometric, "orthogonal" => Self::Orthogonal });
words!(DrawOrder { "depth" => Self::Depth, "groups" => Self::Groups });
words!(Space { "world" => Self::World, "screen" => Self::Screen });
words!(MapBounds { "map" => Self });
words!(PlayMode { "loop" => Self::Loop, "once" => Self::Once, "ping_pong" => Self::PingPong });
words!(Sort { "key" => Self::Key, "cell" => Self::Cell, "declared" => Self::Declared });
words!(Blend { "alpha" => Self::Alpha, "additive" => Self::Additive });
words!(Posture { "upright" => Self::Upright, "flat" => Self::Flat });
words!(Ease {
    "linear" => Self::Linear,
    "step" => Self::Step,
    "in" => Self::In,
    "out" => Self::Out,
    "in_out" => Self::InOut,
});
words!(NamedDepth {
    "background" => Self(-2),
    "midground" => Self(-1),
    "ground" => Self(0),
    "foreground" => Self(1),
});

const REPEATS: [&str; 4] = ["none", "x", "y", "both"];
scalar!(Repeat, String, one_of(&REPEATS), read_repeat, json!({ "enum": REPEATS }));

scalar!(
    Color,
    String,
    "a colour such as \"#80c0ff\"",
    read_color,
    json!({ "type": "string", "pattern": "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" })
);
scalar!(
    Flip,
    String,
    "any of the letters \"xyd\"",
    read_flip,
    json!({ "type": "string", "pattern": "^[xydXYD]{0,3}$" })
);

fn read_repeat(node: Node<'_>) -> Option<Repeat> {
    if node.as_str()?.eq_ignore_ascii_case("xy") {
        return node.refuse("to repeat along x and y, write \"both\"");
    }
    let axes = [[false, false], [true, false], [false, true], [true, true]];
    Some(Repeat(axes[read_word(node, &REPEATS)?]))
}

fn read_color(node: Node<'_>) -> Option<Color> {
    let written = node.as_str()?;
    Color::parse(written).or_else(|| {
        let hashed = format!("#{written}");
        let hint = Color::parse(&hashed).map(|_| format!("; did you mean {hashed:?}?"));
        let hint = hint.unwrap_or_default();
        node.refuse(format!("a colour is #rgb, #rrggbb or #rrggbbaa, not {written:?}{hint}"))
    })
}

fn read_flip(node: Node<'_>) -> Option<Flip> {
    let written = node.as_str()?;
    let [x, y, transpose] =
        [['x', 'X'], ['y', 'Y'], ['d', 'D']].map(|letter| written.contains(letter));
    if written.len() == [x, y, transpose].map(usize::from).iter().sum::<usize>() {
        Some(Flip { x, y, transpose })
    } else {
        node.refuse(format!(
            "a flip has each of the letters x, y and d at most once, unlike {written:?}"
        ))
    }
}
