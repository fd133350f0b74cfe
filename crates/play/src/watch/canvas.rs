//! A screen that follows a recording's lines, and is drawn on demand.

use std::sync::Arc;

use laige_core::error::{Error, Problem, Result};
use laige_core::picture::Image;
use laige_core::texture::Texture;
use laige_frame::surface::Surface;
use laige_recording::line::{Key, Line};
use laige_recording::state::{Refusal, State};
use laige_render::Renderer;

pub(super) struct Canvas {
    state: State,
    /// As the last tick left it.
    pub(super) screen: Arc<Surface>,
    /// The last picture that was drawn, and the hash of its screen.
    picture: Option<(u64, Image)>,
}

impl Canvas {
    pub(super) fn new(size: [u32; 2]) -> Self {
        let mut state = State::new(size, true);
        Self { screen: state.present(), state, picture: None }
    }

    pub(super) fn apply(&mut self, line: &Line) -> Result<()> {
        match self.state.apply(line) {
            Ok(_) => Ok(()),
            Err(Refusal(_, why)) => {
                Err(Problem::new(format!("the game cannot be drawn: {why}")).into())
            }
        }
    }

    pub(super) fn pixels(&mut self, key: &Key) -> Result<Arc<Texture>> {
        self.state.pixels(key)
    }

    pub(super) fn present(&mut self) {
        self.screen = self.state.present();
    }

    /// The last tick's picture, opaque.
    pub(super) fn picture(&mut self, renderer: &mut Renderer) -> Result<&Image> {
        let picture = match self.picture.take() {
            Some((hash, picture)) if hash == self.screen.hash => picture,
            old => {
                let texture = renderer.flatten(&self.screen)?;
                let mut picture = old.map(|(_, picture)| picture).unwrap_or_default();
                let pixels = picture.reshape(self.screen.size).map_err(Error::machine)?;
                for (pixel, texel) in pixels.iter_mut().zip(texture.texels()) {
                    *pixel = (texel | 0xff00_0000).to_le();
                }
                picture
            }
        };
        Ok(&self.picture.insert((self.screen.hash, picture)).1)
    }
}
