//! One quad for a [`Recording`](crate::Recording).

use glam::DVec2;

use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::Corners;
use laige_core::texture::TexelRect;
use laige_engine::Blend;
use laige_recording::line::{Key, QuadLine, snapped};

/// A texture of the [`Recording`](crate::Recording) that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureId {
    pub(super) number: u64,
    pub(super) size: [u32; 2],
}

impl TextureId {
    /// The texture's width and height.
    pub fn size(self) -> [u32; 2] {
        self.size
    }

    pub(super) fn key(self) -> Key {
        Key::Number(self.number.into())
    }
}

/// A textured or a filled quad. Places are in pixels, and are snapped to 1/256 of one.
///
/// ```
/// use laige_scene::{Draw, Recording, engine::Blend};
///
/// let mut recording = Recording::new([320, 180]);
/// let hero = recording.blank_texture("hero", [64, 24]);
/// recording.draw(Draw::texture(hero, [40.0, 136.0, 16.0, 24.0]).src([16, 0, 16, 24]).flip_x(true));
/// recording.draw(Draw::fill([90, 90, 160, 255], [0.0, 0.0, 320.0, 180.0]).blend(Blend::Modulate));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Draw {
    pub(super) line: QuadLine,
    /// Whether its place has no infinite number and no NaN.
    pub(super) is_finite: bool,
}

impl Draw {
    /// All of a texture, stretched over the rectangle `[x, y, width, height]`.
    pub fn texture(texture: TextureId, dst: [f64; 4]) -> Self {
        let mut draw = Self::fill([255; 4], dst);
        draw.line.texture = Some(texture.key());
        draw
    }

    /// The rectangle `[x, y, width, height]` in one RGBA colour, which is not premultiplied.
    pub fn fill(color: [u8; 4], [x, y, width, height]: [f64; 4]) -> Self {
        let line = QuadLine {
            texture: None,
            src: None,
            corners: Corners::default(),
            flip: Flip::default(),
            tint: Color(color),
            blend: Blend::Alpha,
            is_premultiplied: false,
            id: None,
        };
        Self { line, is_finite: true }.place([x, y], [width, 0.0], [0.0, height])
    }

    /// Puts it on any parallelogram instead: its top left corner, its top edge and its left edge.
    pub fn place(mut self, origin: [f64; 2], top: [f64; 2], left: [f64; 2]) -> Self {
        let vectors = [origin, top, left].map(DVec2::from);
        self.is_finite = vectors.iter().all(|vector| vector.is_finite());
        self.line.corners = snapped(vectors);
        self
    }

    /// Shows only the texels `[x, y, width, height]`.
    pub fn src(mut self, [x, y, width, height]: [u32; 4]) -> Self {
        self.line.src = Some(TexelRect { x, y, width, height });
        self
    }

    /// Mirrors it from left to right.
    pub fn flip_x(mut self, flip: bool) -> Self {
        self.line.flip.x = flip;
        self
    }

    /// Mirrors it from top to bottom.
    pub fn flip_y(mut self, flip: bool) -> Self {
        self.line.flip.y = flip;
        self
    }

    /// Swaps its rows and columns, before any mirroring.
    pub fn transpose(mut self, transpose: bool) -> Self {
        self.line.flip.transpose = transpose;
        self
    }

    /// Multiplies its texels, or a fill's colour, by an RGBA colour that is not premultiplied.
    pub fn tint(mut self, color: [u8; 4]) -> Self {
        self.line.tint = self.line.tint.times(Color(color));
        self
    }

    /// Sets how it meets what lies below it. The default is alpha blending.
    pub fn blend(mut self, blend: Blend) -> Self {
        self.line.blend = blend;
        self
    }

    /// Says that its texture's colours are multiplied by their alpha already, as a target's are.
    pub fn premultiplied(mut self, premultiplied: bool) -> Self {
        self.line.is_premultiplied = premultiplied;
        self
    }

    /// Names it in explanations, which then follow it wherever it moves.
    pub fn id(mut self, id: &str) -> Self {
        self.line.id = Some(id.into());
        self
    }
}
