//! Reading a dump, ours or another engine's, into values: two spellings of one value are equal.
//!
//! Unknown fields are ignored. A known field that is absent takes its default if it has one, and
//! otherwise equals only another absent one.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DVec2, I64Vec2};
use laige_core::color::Color;
use laige_core::error::Result;
use laige_core::io::json::record::{check_version, missing};
use laige_core::io::json::scalars::{read_word, real, scalar, whole, words};
use laige_core::io::json::{Document, Kind, Node};
use laige_core::io::text_file::TextFile;
use laige_engine::fixed::world;
use laige_engine::{Blend, DepthKey};
use laige_frame::id::QuadId;
use laige_frame::view::Space;

use crate::snapshot::state::{CameraState, FAR, GroupCount, QuadState, Snapshot, SnapshotQuad};

/// The fields that a comparison can leave out.
pub const FIELDS: [&str; 19] = [
    "camera",
    "draw_calls",
    "groups",
    "key",
    "position",
    "height",
    "sheet",
    "frame",
    "uv",
    "placement",
    "size",
    "corner",
    "space",
    "rotation",
    "flip",
    "tint",
    "blend",
    "material",
    "screen",
];

whole!(Tick(u32), 0, u32::MAX);
whole!(Integer(i64), -(1_i64 << 53), 1_i64 << 53);
real!(Number, -1e300, 1e300, "finite");
#[derive(Clone, Copy)]
struct BlendWord(Blend);
words!(BlendWord {
    "alpha" => Self(Blend::Alpha),
    "additive" => Self(Blend::Additive),
    "plus" => Self(Blend::Plus),
    "multiply" => Self(Blend::Multiply),
    "screen" => Self(Blend::Screen),
    "overlay" => Self(Blend::Overlay),
    "darken" => Self(Blend::Darken),
    "lighten" => Self(Blend::Lighten),
    "color-dodge" => Self(Blend::ColorDodge),
    "color-burn" => Self(Blend::ColorBurn),
    "hard-light" => Self(Blend::HardLight),
    "soft-light" => Self(Blend::SoftLight),
    "difference" => Self(Blend::Difference),
    "exclusion" => Self(Blend::Exclusion)
});
struct Key(DepthKey);
scalar!(
    Key,
    String,
    "a key such as \"0x80200010\"",
    read_key,
    serde_json::json!({ "type": "string" })
);

/// The frames of a dump, without the fields in `ignored`.
pub fn read(source: TextFile, ignored: &[String]) -> Result<Vec<Snapshot>> {
    let document = Document::parse(source)?;
    check_version(document.root())?;
    let frames = list(document.root(), "frames")
        .filter_map(|node| frame(Fields { node, ignored }))
        .collect();
    document.verdict()?;
    Ok(frames)
}

/// An object, as if it lacked the ignored fields.
#[derive(Clone, Copy)]
struct Fields<'a> {
    node: Node<'a>,
    ignored: &'a [String],
}

impl<'a> Fields<'a> {
    fn get(self, name: &str) -> Option<Node<'a>> {
        self.node.get(name).filter(|_| !self.ignored.iter().any(|ignored| ignored == name))
    }
}

fn required<'a>(object: Node<'a>, name: &str) -> Option<Node<'a>> {
    let found = object.get(name);
    if found.is_none() {
        missing(object, name);
    }
    found
}

fn list<'a>(object: Node<'a>, name: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let node = required(object, name).and_then(|node| match node.kind() {
        Kind::List => Some(node),
        _ => node.refuse("expected a list"),
    });
    node.into_iter().flat_map(Node::items)
}

fn integer(node: Node<'_>) -> Option<i64> {
    node.decode::<Integer>().map(|integer| integer.0)
}

fn snapped(pair: DVec2) -> I64Vec2 {
    world(pair).clamp(-FAR, FAR)
}

fn pair(node: Node<'_>) -> Option<I64Vec2> {
    node.decode::<[Number; 2]>().map(|pair| snapped(pair.map(f64::from).into()))
}

fn blend(fields: &Fields<'_>) -> Blend {
    fields.get("blend").and_then(Node::decode).map_or(Blend::Alpha, |BlendWord(blend)| blend)
}

fn read_key(node: Node<'_>) -> Option<Key> {
    let text = node.as_str()?.to_ascii_lowercase();
    let bits = text.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok());
    bits.map(DepthKey::from_bits)
        .map(Key)
        .or_else(|| node.refuse("expected a key such as \"0x80200010\""))
}

fn frame(fields: Fields<'_>) -> Option<Snapshot> {
    let camera = |node| {
        let zoom = required(node, "zoom")?.decode::<Number>()?.0;
        Some(CameraState {
            position: pair(required(node, "position")?)?,
            zoom: snapped(DVec2::splat(zoom)).x,
        })
    };
    let group = |node| {
        let fields = Fields { node, ..fields };
        Some(GroupCount {
            atlas: required(node, "atlas")?.decode::<&str>()?.into(),
            material: fields.get("material").and_then(integer).unwrap_or_default(),
            blend: blend(&fields),
            quads: integer(required(node, "quads")?)?,
        })
    };
    let mut names = SharedNames::default();
    Some(Snapshot {
        tick: required(fields.node, "tick")?.decode::<Tick>()?.0,
        camera: fields.get("camera").and_then(camera),
        draw_calls: fields.get("draw_calls").and_then(integer),
        groups: fields
            .get("groups")
            .map(|_| list(fields.node, "groups").filter_map(group).collect()),
        quads: list(fields.node, "quads")
            .zip(0..)
            .filter_map(|(node, place)| quad(Fields { node, ..fields }, place, &mut names))
            .collect(),
    })
}

/// The names of layers and sheets, each of which many quads share.
#[derive(Default)]
struct SharedNames(HashSet<Arc<str>>);

impl SharedNames {
    fn get(&mut self, name: &str) -> Arc<str> {
        if let Some(known) = self.0.get(name) {
            return known.clone();
        }
        let name = Arc::<str>::from(name);
        self.0.insert(name.clone());
        name
    }
}

fn quad(fields: Fields<'_>, place: u32, names: &mut SharedNames) -> Option<SnapshotQuad> {
    let key = |node: Node<'_>| match node.kind() {
        Kind::Number => node.decode::<Tick>().map(|bits| DepthKey::from_bits(bits.0)),
        _ => node.decode::<Key>().map(|key| key.0),
    };
    // Adding 0 turns −0 into 0.
    let uv = |node: Node<'_>| {
        Some(node.decode::<[Number; 4]>()?.map(|edge| (edge.0 as f32 + 0.0).to_bits()))
    };
    let is_flat = |node| read_word(node, &["upright", "flat"]).map(|word| word == 1);
    let screen = |node| {
        let [o, a, b] = ["o", "a", "b"].map(|name| pair(required(node, name)?));
        let [x, y, width, height] =
            required(node, "texels")?.decode::<[Integer; 4]>()?.map(|texels| texels.0);
        Some(Box::new([o?, a?, b?, I64Vec2::new(x, y), I64Vec2::new(width, height)]))
    };
    let state = QuadState {
        key: fields.get("key").and_then(key),
        space: if fields.get("space").and_then(Node::as_str) == Some("screen") {
            Space::Screen
        } else {
            Space::World
        },
        position: fields.get("position").and_then(pair),
        height: fields.get("height").and_then(integer),
        sheet: fields.get("sheet").and_then(Node::decode::<&str>).map(|name| names.get(name)),
        frame: fields.get("frame").and_then(integer),
        uv: fields.get("uv").and_then(uv),
        is_flat: fields
            .get("placement")
            .filter(|node| node.decode::<&str>().is_some())
            .and_then(is_flat),
        size: fields.get("size").and_then(pair),
        corner: fields.get("corner").and_then(pair),
        rotation: fields
            .get("rotation")
            .and_then(Node::decode::<Number>)
            .map_or(0.0, |degrees| degrees.0 + 0.0)
            .to_bits(),
        flip: fields.get("flip").and_then(Node::decode).unwrap_or_default(),
        tint: fields.get("tint").and_then(Node::decode).unwrap_or(Color::WHITE),
        blend: blend(&fields),
        material: fields.get("material").and_then(integer).unwrap_or_default(),
        screen: fields.get("screen").and_then(screen),
    };
    let id = QuadId::parse(required(fields.node, "id")?.decode()?, |layer| names.get(layer));
    Some(SnapshotQuad { id, state, place, label: None })
}
