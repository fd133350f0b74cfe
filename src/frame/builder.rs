//! Filling a frame. Every source does it this way, in the frame's own buffers.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::I64Vec2;

use super::PlainFrame;
use super::names::Names;
use super::shape::{Outline, Shape};
use super::style::{Owner, Region, Style};
use super::view::{View, Viewport};
use crate::base::color::Color;
use crate::base::flip::Flip;
use crate::base::geometry::{Corners, Rotation};
use crate::base::texture::Textures;
use crate::engine::quad_list::{Instance, QuadList};
use crate::engine::{Blend, Group};

/// All of a frame but its quads.
pub(crate) struct Setting<'a> {
    pub(crate) tick: u32,
    pub(crate) view: View,
    pub(crate) viewport: Viewport,
    pub(crate) names: &'a Arc<Names>,
    pub(crate) textures: &'a Textures,
}

/// A quad that is given by its corners on the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScreenQuad {
    pub(crate) corners: Corners,
    pub(crate) region: Region,
    pub(crate) flip: Flip,
    pub(crate) tint: Color,
    pub(crate) blend: Blend,
}

/// A frame that is being filled.
pub(crate) struct FrameBuilder<'a> {
    /// A source that shares styles among quads, or sorts them, works on this directly.
    pub(crate) list: &'a mut QuadList<Style>,
}

impl PlainFrame {
    /// Empties the frame, and makes room for so many styles and quads. It allocates only for a
    /// frame that is larger than any before it.
    pub(crate) fn begin(
        &mut self,
        setting: Setting<'_>,
        styles: usize,
        quads: usize,
    ) -> FrameBuilder<'_> {
        (self.tick, self.view, self.viewport) = (setting.tick, setting.view, setting.viewport);
        self.names = setting.names.clone();
        self.textures = setting.textures.clone();
        self.recorded = None;
        self.list.begin(styles, quads);
        FrameBuilder { list: &mut self.list }
    }
}

impl FrameBuilder<'_> {
    /// Adds a quad in front of those so far, in the first layer and on the first sheet unless its
    /// style is then changed. The frame's viewport must be [`Viewport::of_screen`].
    pub(crate) fn draw(&mut self, quad: ScreenQuad) -> &mut Style {
        let Corners { origin, a, b } = quad.corners;
        let style = self.list.add_style(Style {
            outline: Outline::Screen([origin, origin + a, origin + b]),
            owner: Owner::Unnamed,
            layer: 0,
            sheet: 0,
            frame: 0,
            animation: None,
            region: quad.region,
            flip: quad.flip,
            tint: quad.tint,
            group: Group::new(0, 0, quad.blend),
            shape: Shape::Upright { size: I64Vec2::new(a.x, b.y), corner: origin },
            rotation: Rotation::NONE,
        });
        self.list.instances.push(Instance { style, ..Instance::zeroed() });
        self.list.seal();
        &mut self.list.styles[style as usize]
    }
}
