//! One tick's quads as values. A snapshot that is made from a frame equals the one that is read
//! from that frame's dump.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::I64Vec2;
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::PIXEL;
use laige_engine::{Blend, DepthKey, Group};
use laige_frame::Frame;
use laige_frame::id::QuadId;
use laige_frame::quad::Quad;
use laige_frame::shape::Shape;
use laige_frame::view::Space;

/// Far beyond any length that is drawn, in Q16.16, with room to add and subtract.
pub(super) const FAR: I64Vec2 = I64Vec2::splat(1 << 60);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub tick: u32,
    pub camera: Option<CameraState>,
    pub draw_calls: Option<i64>,
    pub groups: Option<Vec<GroupCount>>,
    /// In draw order.
    pub quads: Vec<SnapshotQuad>,
}

/// Both are Q16.16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CameraState {
    pub position: I64Vec2,
    pub zoom: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupCount {
    pub atlas: String,
    pub material: i64,
    pub blend: Blend,
    pub quads: i64,
}

/// Two are equal if their ids and states are. The rest only helps to explain.
#[derive(Clone, Debug, Eq)]
pub struct SnapshotQuad {
    pub id: QuadId,
    pub state: QuadState,
    /// Its place in the draw order of the frame or the dump that it came from.
    pub place: u32,
    /// What an editor calls it. A dump does not hold this.
    pub label: Option<Arc<str>>,
}

impl PartialEq for SnapshotQuad {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.state == other.state
    }
}

/// All that a dump says of a quad but its id. Another engine's may lack any optional field.
///
/// Lengths are Q16.16, whether they count cells or pixels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QuadState {
    pub key: Option<DepthKey>,
    pub space: Space,
    pub position: Option<I64Vec2>,
    pub height: Option<i64>,
    pub sheet: Option<Arc<str>>,
    pub frame: Option<i64>,
    /// The bits of each f32.
    pub uv: Option<[u32; 4]>,
    pub is_flat: Option<bool>,
    pub size: Option<I64Vec2>,
    pub corner: Option<I64Vec2>,
    /// The bits of the f64.
    pub(crate) rotation: u64,
    pub flip: Flip,
    pub tint: Color,
    pub blend: Blend,
    pub material: i64,
    /// O, A, B, and the texels' corner and size.
    pub screen: Option<Box<[I64Vec2; 5]>>,
}

impl QuadState {
    /// Whether it has each of the fields that have no default, and that do not go with a placement.
    pub(crate) fn optional_fields(&self) -> [(&'static str, bool); 9] {
        [
            ("key", self.key.is_some()),
            ("position", self.position.is_some()),
            ("height", self.height.is_some()),
            ("sheet", self.sheet.is_some()),
            ("frame", self.frame.is_some()),
            ("uv", self.uv.is_some()),
            ("placement", self.is_flat.is_some()),
            ("size", self.size.is_some()),
            ("screen", self.screen.is_some()),
        ]
    }
}

impl Snapshot {
    /// The visible quads of a frame, as a golden stores them.
    pub fn of_visible(frame: &Frame) -> Self {
        Self::of_some(frame, |_, quad| quad.is_visible())
    }

    /// The quads of a frame that `keep` picks, given each with its place in the draw order.
    pub(crate) fn of_some(frame: &Frame, keep: impl Fn(u32, &Quad<'_>) -> bool) -> Self {
        // The places come first, so that the far larger list of quads is allocated once.
        let kept = frame.quads().zip(0..).filter(|(quad, place)| keep(*place, quad));
        let places = Vec::from_iter(kept.map(|(_, place)| place));
        let kept = places.iter().map(|&place| (frame.quad_at(place), place));
        let (draw_calls, groups) = count_groups(kept.clone().map(|(quad, _)| quad.style.group));
        let group = |(Group { atlas, material, blend, .. }, count)| GroupCount {
            atlas: frame.names().atlases[atlas as usize].clone(),
            material: i64::from(material),
            blend,
            quads: count as i64,
        };
        let quad = |(quad, place): (Quad<'_>, u32)| SnapshotQuad {
            id: quad.id(),
            state: state_of(quad),
            place,
            label: quad.label().cloned(),
        };
        let position = frame.viewport.camera.wide();
        Self {
            tick: frame.tick,
            camera: Some(CameraState { position, zoom: frame.viewport.zoom * PIXEL }),
            draw_calls: Some(draw_calls as i64),
            groups: Some(groups.into_iter().map(group).collect()),
            quads: kept.map(quad).collect(),
        }
    }
}

/// The number of runs of one group among quads in draw order, and the quads in each group.
pub(super) fn count_groups(groups: impl Iterator<Item = Group>) -> (u64, BTreeMap<Group, u64>) {
    let (mut runs, mut counts, mut last) = (0, BTreeMap::new(), None);
    for group in groups {
        *counts.entry(group).or_default() += 1;
        runs += u64::from(last.replace(group) != Some(group));
    }
    (runs, counts)
}

fn state_of(quad: Quad<'_>) -> QuadState {
    let Quad { style, instance, .. } = quad;
    let in_pixels = |subpixels: I64Vec2| subpixels.clamp(-FAR / PIXEL, FAR / PIXEL) * PIXEL;
    let (is_flat, size, corner) = match style.shape_of(instance.item) {
        Shape::Flat { half } => (true, half * 2, None),
        Shape::Upright { size, corner } => (false, in_pixels(size), Some(in_pixels(corner))),
    };
    QuadState {
        key: Some(instance.key),
        space: style.outline.space(),
        position: Some(instance.position.wide()),
        height: Some(instance.height.into()),
        sheet: Some(quad.sheet().name.clone()),
        frame: Some(style.frame as i64),
        uv: Some(style.region.uv.to_array().map(f32::to_bits)),
        is_flat: Some(is_flat),
        size: Some(size),
        corner,
        rotation: style.rotation.degrees.to_bits(),
        flip: style.flip,
        tint: style.tint,
        blend: style.group.blend,
        material: style.group.material.into(),
        screen: None,
    }
}
