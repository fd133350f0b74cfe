//! The frame: one tick's quads in draw order, with their textures and names.
//!
//! This is the middle of the library. A [`Source`](source::Source) fills frames through the
//! [`builder`]. Renderers, dumps, timelines and the comparer read them, and never see the scene
//! behind one. A recorded tick comes with its passes, which only renderers and `compare/draws` read.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

pub mod builder;
pub mod fields;
pub mod hints;
pub mod id;
pub mod names;
pub mod parts;
pub mod quad;
pub mod recorded;
pub mod shape;
pub mod source;
pub mod style;
pub mod surface;
pub mod view;

use std::sync::Arc;

use laige_core::color::Color;
use laige_core::error::{Error, Result};
use laige_core::texture::Textures;
use laige_engine::quad_list::{Instance, QuadList};
use names::Names;
use recorded::RecordedTick;
use style::Style;
use view::{View, Viewport};

/// One tick. The public [`Frame`](crate::Frame) wraps it.
///
/// A quad's corners on the screen are worked out when they are asked for, from its position, its
/// style and the viewport. So a quad stays 24 bytes, and sorting moves little memory.
#[derive(Debug)]
pub struct PlainFrame {
    pub tick: u32,
    pub view: View,
    pub viewport: Viewport,
    pub names: Arc<Names>,
    /// Each frame has its own list, so a source's textures may change from tick to tick.
    pub textures: Textures,
    /// A recording's tick is drawn from this. Its quads then only list the draws, one for one, and
    /// have no textures.
    pub recorded: Option<RecordedTick>,
    list: QuadList<Style>,
}

/// A frame with no pixels and no quads.
impl Default for PlainFrame {
    fn default() -> Self {
        let view = View::of_screen([0; 2], Color::BLACK);
        let (names, textures) = Default::default();
        let viewport = Viewport::of_screen(&view);
        Self { tick: 0, view, viewport, names, textures, recorded: None, list: QuadList::new() }
    }
}

impl PlainFrame {
    /// Fails unless every sheet has an image.
    pub fn require_images(&self) -> Result<()> {
        let Some(sheet) = self.names.sheets.iter().find(|sheet| !sheet.has_image) else {
            return Ok(());
        };
        let message = format!(
            "sheet {:?} has no \"image\", so the scene simulates but cannot be rendered",
            sheet.name
        );
        Err(Error::in_file(&self.names.path, message))
    }

    /// The quads as they were declared.
    pub fn instances(&self) -> &[Instance] {
        &self.list.instances
    }

    /// The indices of the instances, in draw order.
    pub fn order(&self) -> &[u32] {
        self.list.order()
    }

    pub fn styles(&self) -> &[Style] {
        &self.list.styles
    }
}
