//! Listing a screen's placed quads in the order in which they reach it.
//!
//! Many games draw everything into a render target, and that onto the screen. A list of the
//! screen's own draws would then say nothing, so this one looks through targets: each draw of a
//! target is preceded by the draws that went into it, moved to where they land on the screen.

use std::sync::Arc;

use glam::{DAffine2, DVec2, I64Vec2};
use laige_core::geometry::{Corners, PIXEL, PixelRect};
use laige_engine::Blend;

use super::mesh::{Attachment, MeshDraw};
use super::sprites::{MeshPart, Sprite, sprites};
use super::surface::{Content, Draw, DrawKind, Pass, PlacedQuad, Surface};

/// The most draws within targets that are listed. It bounds the list when one target is drawn many
/// times.
const MAX_NESTED: usize = 1 << 16;

/// A placed quad, and how it reaches the screen.
#[derive(Clone, Debug)]
pub struct ListedDraw {
    /// As it was made, in the pixels of its own target.
    pub draw: PlacedQuad,
    /// Where it lands on the screen.
    pub corners: Corners,
    /// The pixels of the screen that it may touch.
    pub pixels: Option<PixelRect>,
    /// The name of the target that it was drawn into, unless that is the screen.
    pub target: Option<Arc<str>>,
    /// How many of the entries just before it were drawn into its source.
    pub nested: usize,
    /// Whether what is opaque in its target is opaque on the screen.
    pub stays_opaque: bool,
    /// What it stands for, if it is a part of a mesh.
    pub part: Option<Box<MeshPart>>,
}

/// The quads of a screen's pass, each after those that were drawn into its source. Unless the pass
/// begins with a clear, the first stands for all that earlier ticks left. That has no pixels if it is covered.
pub(crate) fn look_through(screen: &Pass) -> Vec<ListedDraw> {
    let mut lister = Lister { list: Vec::with_capacity(screen.draws.len()), room: MAX_NESTED };
    let window = PixelRect::of_size(screen.base.size);
    let whole = Mapping { transform: None, window, name: None, stays_opaque: true };
    if screen.clear_color().is_none() {
        let (name, base) = ("earlier ticks".into(), screen.base.clone());
        lister.add(&PlacedQuad::copy(DrawKind::Earlier, name, base, [0; 2]), || None, &whole);
    }
    let earlier = lister.list.len();
    lister.add_pass(screen, &whole);
    if let ([earlier], own) = lister.list.split_at_mut(earlier)
        && is_covered(own, window)
    {
        earlier.pixels = None;
    }
    lister.list
}

/// The transform from a target's pixels to the screen's.
struct Mapping {
    /// In subpixels. The screen itself has none.
    transform: Option<DAffine2>,
    /// The pixels of the screen that the target may touch.
    window: PixelRect,
    name: Option<Arc<str>>,
    stays_opaque: bool,
}

impl Mapping {
    fn corners(&self, corners: Corners) -> Corners {
        let Some(transform) = self.transform else { return corners };
        let far = I64Vec2::splat(1 << 60);
        let snap = |point: DVec2| point.round().as_i64vec2().clamp(-far, far);
        Corners {
            origin: snap(transform.transform_point2(corners.origin.as_dvec2())),
            a: snap(transform.transform_vector2(corners.a.as_dvec2())),
            b: snap(transform.transform_vector2(corners.b.as_dvec2())),
        }
    }

    /// The pixels of the screen that show some of these of the target's.
    fn pixels(&self, pixels: PixelRect) -> Option<PixelRect> {
        let [min, max] = self.corners(pixels.corners()).bounds();
        self.window.within(min >> 8_i64, (max + (PIXEL - 1)) >> 8_i64)
    }
}

struct Lister {
    list: Vec<ListedDraw>,
    room: usize,
}

impl Lister {
    fn add_pass(&mut self, pass: &Pass, mapping: &Mapping) {
        let is_mirrored = mapping.transform.is_some_and(|it| it.matrix2.y_axis.y < 0.0);
        let mirror = is_mirrored.then(|| i64::from(pass.base.size[1]) * PIXEL);
        let mut loaded = [None, None];
        for draw in &pass.draws {
            match draw {
                Draw::Quad(quad) if quad.kind != DrawKind::Update => {
                    self.add(quad, || None, mapping)
                }
                Draw::Mesh(mesh) if mesh.output.is_none() => {
                    if let Some(stencil) = mesh.attachments[1].loaded() {
                        self.add_masks(stencil, loaded[1].as_ref(), mirror, mapping);
                    }
                    for (loaded, attachment) in loaded.iter_mut().zip(&mesh.attachments) {
                        *loaded = attachment.loaded().cloned().or(loaded.take());
                    }
                    self.add_mesh(mesh, &loaded, mirror, mapping);
                }
                _ => {}
            }
        }
    }

    fn add_mesh(
        &mut self,
        mesh: &MeshDraw,
        loaded: &[Option<Arc<Surface>>; 2],
        mirror: Option<i64>,
        mapping: &Mapping,
    ) {
        for Sprite { quad, shape, coordinates } in sprites(&mesh.mesh, mirror.is_some()) {
            self.room = self.room.saturating_sub(usize::from(mapping.name.is_some()));
            let part = || {
                let (draw, shape, loaded) = (mesh.clone(), shape.clone(), loaded.clone());
                Some(Box::new(MeshPart { draw, shape, loaded, coordinates, mirror }))
            };
            self.add(&quad, part, mapping);
        }
    }

    /// Adds the meshes that drew only into a stencil buffer since it was `listed`, or else cleared.
    fn add_masks(
        &mut self,
        stencil: &Arc<Surface>,
        listed: Option<&Arc<Surface>>,
        mirror: Option<i64>,
        mapping: &Mapping,
    ) {
        let is_listed = listed.is_some_and(|listed| listed.hash == stencil.hash);
        let Some(pass) = stencil.pass().filter(|_| !is_listed && self.room > 0) else { return };
        self.add_masks(&pass.base, listed, mirror, mapping);
        for MeshDraw { mesh, .. } in pass.draws.iter().filter_map(Draw::as_mesh) {
            if mesh.call.pipeline.color_mask == [false; 4] {
                let attachments = [Attachment::None, Attachment::None];
                let mask = MeshDraw { mesh: mesh.clone(), output: None, attachments };
                self.add_mesh(&mask, &[None, None], mirror, mapping);
            }
        }
    }

    fn add(
        &mut self,
        draw: &PlacedQuad,
        part: impl FnOnce() -> Option<Box<MeshPart>>,
        mapping: &Mapping,
    ) {
        let corners = mapping.corners(draw.corners);
        let pixels = draw.pixels().and_then(|pixels| mapping.pixels(pixels));
        if pixels.is_none() && mapping.name.is_some() {
            return;
        }
        let before = self.list.len();
        if let (DrawKind::Texture, Some(window), Some(_)) = (draw.kind, pixels, draw.source.pass())
        {
            let covers =
                (draw.blend.is_over() || draw.blend == Blend::Replace) && draw.tint.0[3] == 255;
            let stays_opaque = mapping.stays_opaque && covers;
            let transform = Some(texels_to_screen(draw, corners));
            self.add_target(
                &draw.source,
                &Mapping { transform, window, name: Some(draw.name.clone()), stays_opaque },
            );
        }
        let (target, nested) = (mapping.name.clone(), self.list.len() - before);
        self.list.push(ListedDraw {
            draw: draw.clone(),
            corners,
            pixels,
            target,
            nested,
            stays_opaque: mapping.stays_opaque,
            part: part(),
        });
    }

    /// Adds what was drawn into a target since it was last cleared or covered.
    fn add_target(&mut self, mut target: &Surface, mapping: &Mapping) {
        let (start, mut later) = (self.list.len(), Vec::new());
        while let Some(pass) = target.pass().filter(|pass| pass.draws.len() <= self.room) {
            later.push(self.list.split_off(start));
            self.room -= pass.draws.len();
            self.add_pass(pass, mapping);
            if is_covered(&self.list[start..], mapping.window) {
                break;
            }
            target = &pass.base;
        }
        self.list.extend(later.into_iter().rev().flatten());
    }
}

/// Whether one of a pass's own draws hides all that was in a window before it. The two targets of a
/// blur are never cleared, and each step would otherwise list all the earlier ones again.
fn is_covered(mut listed: &[ListedDraw], window: PixelRect) -> bool {
    while let [rest @ .., last] = listed {
        if last.pixels == Some(window) && last.corners.is_aligned() && is_opaque(last) {
            return true;
        }
        listed = &rest[..rest.len() - last.nested];
    }
    false
}

/// Whether a draw replaces pixels, or shows a target that was cleared to an opaque colour.
fn is_opaque(ListedDraw { draw, part, .. }: &ListedDraw) -> bool {
    let is_masked =
        part.as_ref().is_some_and(|part| part.shape.outline != 0 || part.draw.is_masked());
    let shows_opaque = draw.blend.is_over()
        && draw.tint.0[3] == 255
        && matches!(draw.source.bottom().content, Content::Color(color) if color.0[3] == 255);
    !is_masked && (draw.blend == Blend::Replace || (draw.kind == DrawKind::Texture && shows_opaque))
}

/// The transform from the subpixels of a draw's source to the screen, given the draw's corners
/// there.
fn texels_to_screen(draw: &PlacedQuad, corners: Corners) -> DAffine2 {
    let [mut origin, mut a, mut b] = [corners.origin, corners.a, corners.b].map(|v| v.as_dvec2());
    if draw.flip.x {
        (origin, a) = (origin + a, -a);
    }
    if draw.flip.y {
        (origin, b) = (origin + b, -b);
    }
    let (along_x, along_y) = if draw.flip.transpose { (b, a) } else { (a, b) };
    let [x, y, width, height] = draw.src.to_array().map(|texels| f64::from(texels) * PIXEL as f64);
    let (along_x, along_y) = (along_x / width, along_y / height);
    DAffine2::from_cols(along_x, along_y, origin - along_x * x - along_y * y)
}
