//! One tick of a recording, with its draws listed as they reach the screen.
//!
//! Many games draw everything into a render target, and that onto the screen. A list of the
//! screen's own draws would then say nothing, so this one looks through targets: each draw of a
//! target is preceded by the draws that went into it, moved to where they land on the screen.

use std::sync::Arc;

use glam::{DAffine2, DVec2, I64Vec2};

use super::surface::{Content, Draw, DrawKind, Surface};
use laige_core::color::Color;
use laige_core::geometry::{Corners, PIXEL, PixelRect};
use laige_engine::Blend;

/// How many draws within targets are looked at. A target that is drawn a thousand times is not
/// listed a thousand times over.
const MOST_NESTED: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct RecordedTick {
    pub screen: Arc<Surface>,
    /// What the screen was last cleared to, or black if that was in an earlier tick.
    pub background: Color,
    /// In the order in which they reach the screen.
    pub draws: Vec<ListedDraw>,
}

#[derive(Clone, Debug)]
pub struct ListedDraw {
    /// As it was made, in the pixels of its own target.
    pub draw: Draw,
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
}

impl RecordedTick {
    /// The tick whose own draws are the top pass of `screen`.
    pub fn new(screen: Arc<Surface>) -> Self {
        let (base, own) = match screen.pass() {
            Some(pass) => (&pass.base, &pass.draws[..]),
            None => (&screen, &[][..]),
        };
        let mut lister = Lister { list: Vec::with_capacity(own.len()), room: MOST_NESTED };
        let whole = Mapping {
            transform: None,
            window: PixelRect::of_size(screen.size),
            name: None,
            stays_opaque: true,
        };
        let mut background = Color::BLACK;
        if let Content::Color(Color([r, g, b, _])) = base.content {
            background = Color([r, g, b, 255]);
        } else {
            let earlier =
                Draw::copy(DrawKind::Earlier, "earlier ticks".into(), base.clone(), [0; 2]);
            lister.add(&earlier, &whole);
        }
        own.iter().for_each(|draw| lister.add(draw, &whole));
        Self { screen, background, draws: lister.list }
    }
}

/// The way from a target's pixels to the screen's.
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
    fn add(&mut self, draw: &Draw, mapping: &Mapping) {
        let corners = mapping.corners(draw.corners);
        let pixels = draw.pixels().and_then(|pixels| mapping.pixels(pixels));
        if pixels.is_none() && mapping.name.is_some() {
            return;
        }
        let before = self.list.len();
        if let (DrawKind::Texture, Some(window), Some(_)) = (draw.kind, pixels, draw.source.pass())
        {
            let covers =
                matches!(draw.blend, Blend::Alpha | Blend::Replace) && draw.tint.0[3] == 255;
            let stays_opaque = mapping.stays_opaque && covers;
            let transform = Some(texels_to_screen(draw, corners));
            self.look_through(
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
        });
    }

    /// Adds what was drawn into a target since it was last cleared.
    fn look_through(&mut self, target: &Surface, mapping: &Mapping) {
        let Some(pass) = target.pass() else { return };
        let Some(room) = self.room.checked_sub(pass.draws.len()) else { return };
        self.room = room;
        self.look_through(&pass.base, mapping);
        for draw in pass.draws.iter().filter(|draw| draw.kind != DrawKind::Update) {
            self.add(draw, mapping);
        }
    }
}

/// Where a draw with these corners on the screen takes the subpixels of its source.
fn texels_to_screen(draw: &Draw, corners: Corners) -> DAffine2 {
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
