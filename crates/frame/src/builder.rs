//! Filling a frame. Every source does it this way, in the frame's own buffers.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::I64Vec2;

use super::PlainFrame;
use super::names::Names;
use super::shape::{Outline, Shape};
use super::style::{Owner, Region, Style};
use super::view::{View, Viewport};
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::{Corners, Rotation};
use laige_core::texture::Textures;
use laige_engine::quad_list::{Instance, QuadList};
use laige_engine::{Blend, Group};

/// All of a frame but its quads.
pub struct Setting<'a> {
    pub tick: u32,
    pub view: View,
    pub viewport: Viewport,
    pub names: &'a Arc<Names>,
    pub textures: &'a Textures,
}

/// A quad that is given by its corners on the screen.
#[derive(Clone, Copy, Debug)]
pub struct ScreenQuad {
    pub corners: Corners,
    pub region: Region,
    pub flip: Flip,
    pub tint: Color,
    pub blend: Blend,
}

/// A frame that is being filled.
pub struct FrameBuilder<'a> {
    /// A source that shares styles among quads, or sorts them, works on this directly.
    pub list: &'a mut QuadList<Style>,
}

impl PlainFrame {
    /// Empties the frame, and makes room for so many styles and quads. It allocates only for a
    /// frame that is larger than any before it.
    pub fn begin(&mut self, setting: Setting<'_>, styles: usize, quads: usize) -> FrameBuilder<'_> {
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
    pub fn draw(&mut self, quad: ScreenQuad) -> &mut Style {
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
