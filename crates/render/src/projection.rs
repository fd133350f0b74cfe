//! Putting instanced quads on the screen, in batches that threads work through side by side.
//!
//! The quads of one style differ only by where they stand. So all else is worked out once for the
//! style, and most quads then take one projected point and a few additions.

use glam::I64Vec2;
use laige_core::geometry::Corners;
use laige_engine::quad_list::Instance;
use laige_frame::instances::Instances;
use laige_frame::shape::Outline;
use laige_frame::style::{Owner, Style};
use laige_frame::view::Viewport;

use crate::quad::DrawQuad;

/// How the quads of one style lie about the point that they stand on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Footprint {
    /// Each has just these corners and this bounding box, which are within the format's limits.
    Fixed {
        corners: Corners,
        bounds: [I64Vec2; 2],
        area: u64,
    },
    /// Each lies within this box.
    Within([I64Vec2; 2]),
    Unknown,
}

impl Footprint {
    pub(crate) fn of(style: &Style, viewport: &Viewport) -> Self {
        let at_camera = style.outline.place(viewport, viewport.camera, 0);
        let corners = Corners { origin: at_camera.origin - viewport.center(), ..at_camera };
        let [min, max] = corners.bounds();
        match style.outline {
            _ if matches!(style.owner, Owner::Image(_)) => Self::Unknown,
            Outline::Screen(_) if corners.passed_limit().is_none() && corners.has_area() => {
                let area = (max - min).min(viewport.extent).element_product() as u64;
                Self::Fixed { corners, bounds: [min, max], area }
            }
            // Rounding moves each corner by up to two subpixels, and the fourth by their sum.
            Outline::Ground(_) => Self::Within([min - 8, max + 8]),
            Outline::Screen(_) | Outline::Pinned(_) => Self::Unknown,
        }
    }
}

/// Adds the visible quads among these places of the draw order. `first_paint` is that of style 0.
///
/// It gives at least their visible area, or `u64::MAX` if one has an edge past its limit.
pub(crate) fn project(
    draw: &Instances,
    viewport: &Viewport,
    footprints: &[Footprint],
    order: &[u32],
    first_paint: u32,
    quads: &mut Vec<DrawQuad>,
) -> u64 {
    let (viewport, mut total, mut buffer) = (*viewport, 0, Instances::buffer());
    for indices in order.chunks(Instances::CHUNK) {
        for instance in draw.gather(indices, &mut buffer) {
            let paint = first_paint + instance.style;
            let foot = || viewport.screen(instance.position.wide(), instance.height);
            match &footprints[instance.style as usize] {
                Footprint::Fixed { corners, bounds: [min, max], area } => {
                    let foot = foot();
                    let corners = Corners { origin: foot + corners.origin, ..*corners };
                    let bounds = [foot + min, foot + max];
                    if let Some(quad) = DrawQuad::within(corners, bounds, paint, viewport.extent) {
                        quads.push(quad);
                    } else if !overlaps(bounds, viewport.extent) {
                        continue;
                    }
                    total += area;
                }
                Footprint::Within([min, max])
                    if !overlaps([foot() + min, foot() + max], viewport.extent) => {}
                Footprint::Within(_) | Footprint::Unknown => {
                    match project_one(draw, &viewport, instance, paint, quads) {
                        Some(area) => total += area,
                        None => return u64::MAX,
                    }
                }
            }
        }
    }
    total
}

#[inline(always)]
fn overlaps([min, max]: [I64Vec2; 2], extent: I64Vec2) -> bool {
    max.x > 0 && max.y > 0 && min.x < extent.x && min.y < extent.y
}

/// Adds any quad, and gives its visible area, unless an edge is past its limit.
#[inline(never)]
fn project_one(
    draw: &Instances,
    viewport: &Viewport,
    instance: &Instance,
    paint: u32,
    quads: &mut Vec<DrawQuad>,
) -> Option<u64> {
    let corners = draw.list.styles[instance.style as usize].corners(instance, viewport);
    let Some([min, max]) = corners.clipped(viewport.extent) else { return Some(0) };
    if corners.passed_limit().is_some() {
        return None;
    }
    quads.extend(DrawQuad::new(corners, paint, viewport.extent));
    Some((max - min).element_product() as u64)
}
