//! A declared quad: the style that it shares with others, and the view of it that callers get.

use std::fmt;

use super::Scene;
use super::geometry::{Corners, Outline, Shape, Turn};
use super::layer::Copies;
use super::look::Flip;
use super::sheet::Region;
use super::view::Lens;
use crate::color::Color;
use crate::engine::cells::cell_of;
use crate::engine::quad_list::{Grouped, Instance};
use crate::engine::{Blend, DepthKey, Group, Uv, WorldPos};

/// What declared a quad, and so what its instance's `item` means.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    /// The item is a cell.
    Tile,
    /// The layer's sprite with this index. The item is the number of a scattered copy.
    Sprite(u32),
    /// The item is an ordinal among these copies.
    Image(Copies),
}

/// All that the tiles of one kind, or the copies of one sprite or image, share in a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub(crate) outline: Outline,
    pub(crate) source: Source,
    pub(crate) layer: u32,
    pub(crate) sheet: u32,
    pub(crate) frame: u64,
    pub(crate) region: Region,
    pub(crate) flip: Flip,
    /// The quad's own times its layer's.
    pub(crate) tint: Color,
    pub(crate) group: Group,
    pub(crate) shape: Shape,
    pub(crate) turn: Turn,
}

impl Grouped for Style {
    fn group(&self) -> Group {
        self.group
    }
}

impl Style {
    /// The shape of one of its quads. Each copy of an image has a corner of its own.
    pub(crate) fn shape_of(&self, item: u32) -> Shape {
        match (self.source, self.shape) {
            (Source::Image(copies), Shape::Upright { size, corner }) => {
                Shape::Upright { size, corner: corner + copies.copy(item) * size }
            }
            _ => self.shape,
        }
    }

    #[inline(always)]
    pub(crate) fn corners(&self, instance: &Instance, lens: &Lens) -> Corners {
        if let Source::Image(_) = self.source {
            return self.corners_of_copy(instance, lens);
        }
        self.outline.place(lens, instance.position, instance.height)
    }

    #[inline(never)]
    fn corners_of_copy(&self, instance: &Instance, lens: &Lens) -> Corners {
        let outline = Outline::new(self.shape_of(instance.item), self.turn, lens.zoom);
        outline.place(lens, instance.position, instance.height)
    }
}

/// One quad of a [`Frame`](crate::Frame).
#[derive(Clone, Copy)]
pub struct Quad<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) lens: &'a Lens,
    pub(crate) instance: &'a Instance,
    pub(crate) style: &'a Style,
}

impl<'a> Quad<'a> {
    /// Its id, such as `ground/3,4` or `actors/hero`: the same at every tick, and unique in a frame.
    pub fn id(&self) -> impl fmt::Display + use<'a> {
        Id(*self)
    }

    /// Its layer's name.
    pub fn layer(&self) -> &'a str {
        &self.scene.layers[self.style.layer as usize].name
    }

    /// Its depth key.
    pub fn key(&self) -> DepthKey {
        self.instance.key
    }

    /// Its position, after parallax.
    pub fn position(&self) -> WorldPos {
        self.instance.position
    }

    /// Its height, in steps.
    pub fn height(&self) -> i32 {
        self.instance.height
    }

    /// Its sheet's name.
    pub fn sheet(&self) -> &'a str {
        &self.scene.sheets[self.style.sheet as usize].name
    }

    /// The frame of the sheet that it shows.
    pub fn frame(&self) -> u64 {
        self.style.frame
    }

    /// That frame's place in the sheet.
    pub fn uv(&self) -> Uv {
        self.style.region.uv
    }

    /// That frame's x, y, width and height, in texels.
    pub fn texels(&self) -> [u32; 4] {
        self.style.region.rect.to_array()
    }

    /// The name of its sheet's atlas.
    pub fn atlas(&self) -> &'a str {
        &self.scene.atlases[self.style.group.atlas as usize]
    }

    /// Its layer's material.
    pub fn material(&self) -> u32 {
        self.style.group.material
    }

    /// Its layer's blend mode.
    pub fn blend(&self) -> Blend {
        self.style.group.blend
    }

    /// Its own tint times its layer's: RGBA, not premultiplied.
    pub fn tint(&self) -> [u8; 4] {
        self.style.tint.0
    }

    /// Its top left corner, its top edge and its left edge on the screen, in 1/256 pixels.
    pub fn screen(&self) -> [[i64; 2]; 3] {
        let Corners { origin, a, b } = self.corners();
        [origin, a, b].map(Into::into)
    }

    /// Whether its bounding box overlaps the view.
    pub fn is_visible(&self) -> bool {
        self.corners().clipped(self.lens.extent).is_some()
    }

    #[inline(always)]
    pub(crate) fn corners(&self) -> Corners {
        self.style.corners(self.instance, self.lens)
    }
}

impl fmt::Debug for Quad<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Quad({} {})", self.id(), self.key())
    }
}

struct Id<'a>(Quad<'a>);

impl fmt::Display for Id<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Quad { scene, instance, style, .. } = self.0;
        let layer = &scene.layers[style.layer as usize];
        write!(f, "{}/", layer.name)?;
        match style.source {
            Source::Tile => {
                let [x, y] = cell_of(instance.item);
                write!(f, "{x},{y}")
            }
            Source::Sprite(index) => match &layer.sprites()[index as usize] {
                sprite if sprite.scatter.is_some() => {
                    write!(f, "{}.{}", sprite.name, instance.item)
                }
                sprite => f.write_str(&sprite.name),
            },
            Source::Image(copies) => {
                let copy = copies.copy(instance.item);
                write!(f, "{},{}", copy.x, copy.y)
            }
        }
    }
}
