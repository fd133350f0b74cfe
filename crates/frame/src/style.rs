//! What the quads of one kind share in a frame, so that each quad takes only 24 bytes.

use glam::I64Vec2;
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::{Corners, Rotation};
use laige_core::texture::TexelRect;
use laige_engine::quad_list::{Grouped, Instance};
use laige_engine::{Blend, Group, Uv};

use super::shape::{Outline, Shape};
use super::view::Viewport;

/// One frame of a sheet.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// An index into the frame's textures, unless the sheet has no image.
    pub texture: Option<u32>,
    /// The frame's texels there, upright and untrimmed.
    pub rect: TexelRect,
    pub uv: Uv,
}

/// The copies of a repeated image that a frame declares, row by row.
#[derive(Clone, Copy, Debug)]
pub struct Copies {
    pub first: I64Vec2,
    pub columns: u32,
}

impl Copies {
    /// The column and row of the copy with this ordinal.
    pub fn copy(&self, item: u32) -> I64Vec2 {
        self.first + I64Vec2::new((item % self.columns).into(), (item / self.columns).into())
    }
}

/// What declared a quad, and so what its instance's `item` means.
#[derive(Clone, Copy, Debug)]
pub enum Owner {
    /// A tile layer. The item is a cell.
    Tiles,
    /// A tile layer that repeats without end. The item is a cell, counted from this one.
    RepeatedTiles(I64Vec2),
    /// The layer's sprite with this index. The item is the number of a scattered copy.
    Sprite(u32),
    /// An image that may repeat. The item is an ordinal among these copies.
    Image(Copies),
    /// Nothing that has a name, so the quad has no id.
    Unnamed,
}

/// All that the tiles of one kind, or the copies of one sprite or image, share in a frame.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub outline: Outline,
    pub owner: Owner,
    pub layer: u32,
    pub sheet: u32,
    pub frame: u64,
    /// The animation that chose the frame, by its index among the source's.
    pub animation: Option<u32>,
    pub region: Region,
    pub flip: Flip,
    /// The quad's own times its layer's.
    pub tint: Color,
    pub group: Group,
    pub shape: Shape,
    pub rotation: Rotation,
}

impl Grouped for Style {
    fn group(&self) -> Group {
        self.group
    }
}

impl Style {
    /// The style of one unnamed quad with these corners, in a viewport that is
    /// [`Viewport::of_screen`].
    pub fn on_screen(
        corners: Corners,
        region: Region,
        flip: Flip,
        tint: Color,
        blend: Blend,
    ) -> Self {
        let Corners { origin, a, b } = corners;
        Self {
            outline: Outline::Screen([origin, origin + a, origin + b]),
            owner: Owner::Unnamed,
            layer: 0,
            sheet: 0,
            frame: 0,
            animation: None,
            region,
            flip,
            tint,
            group: Group::new(0, 0, blend),
            shape: Shape::Upright { size: I64Vec2::new(a.x, b.y), corner: origin },
            rotation: Rotation::NONE,
        }
    }

    /// The shape of one of its quads. Each copy of an image has a corner of its own.
    pub fn shape_of(&self, item: u32) -> Shape {
        match (self.owner, self.shape) {
            (Owner::Image(copies), Shape::Upright { size, corner }) => {
                Shape::Upright { size, corner: corner + copies.copy(item) * size }
            }
            _ => self.shape,
        }
    }

    #[inline(always)]
    pub fn corners(&self, instance: &Instance, viewport: &Viewport) -> Corners {
        if let Owner::Image(_) = self.owner {
            return self.corners_of_copy(instance, viewport);
        }
        self.outline.place(viewport, instance.position, instance.height)
    }

    #[inline(never)]
    fn corners_of_copy(&self, instance: &Instance, viewport: &Viewport) -> Corners {
        let (space, shape) = (self.outline.space(), self.shape_of(instance.item));
        let outline = Outline::in_space(space, shape, self.rotation, viewport.zoom);
        outline.place(viewport, instance.position, instance.height)
    }
}
