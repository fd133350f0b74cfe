//! The public ways to draw, dump and film a [`Frame`]. Each hands the plain frame on.

use std::io::Write;

use super::frame::Frame;
use super::scene::Scene;
use crate::base::error::Result;
use crate::picture::Image;
use crate::picture::movie::{Movie, MovieFormat};
use crate::render::Renderer;
use crate::render::overlay::Overlay;
use crate::snapshot::dump::DumpWriter;

impl Renderer {
    /// Draws a frame.
    pub fn render(&mut self, frame: &Frame<'_>) -> Result<Image> {
        self.picture_of(frame.plain())
    }

    /// Draws a frame over whatever `image` was, in its memory.
    pub fn render_into(&mut self, frame: &Frame<'_>, image: &mut Image) -> Result<()> {
        self.draw(frame.plain(), image)
    }
}

impl Overlay {
    /// Draws it over the frame's own picture.
    ///
    /// The legend goes below, so pixels keep their places. The size is the same at every tick.
    pub fn draw(self, frame: &Frame<'_>, picture: &Image) -> Result<Image> {
        self.draw_over(frame.plain(), picture)
    }
}

impl<W: Write> DumpWriter<W> {
    /// Adds a frame.
    pub fn write(&mut self, frame: &Frame<'_>) -> Result<()> {
        self.add(frame.plain())
    }
}

impl<W: Write> Movie<W> {
    /// An animation of exactly `frames` pictures, all of one size.
    pub fn new(out: W, format: MovieFormat, scene: &Scene, frames: u32) -> Self {
        let is_opaque = scene.source().run().view.background.0[3] == 255;
        Self::start(out, format, scene.tick_rate(), is_opaque, frames)
    }
}
