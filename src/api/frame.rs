//! The public handle on one tick.

use super::quad::Quad;
use super::scene::Scene;
use laige_core::error::Result;
use laige_core::geometry::PIXEL;
use laige_engine::WorldPos;
use laige_frame::source::Cursor;
use laige_render::inspect::{self, quads_at};

/// The camera and the sorted quads of one tick of a [`Scene`].
///
/// It also holds a thread's buffers: [`seek`](Self::seek) allocates only for a frame that is larger
/// than any before it.
///
/// ```
/// let text = r#"{
///     "sheets": { "hero": { "frame": [16, 24] } },
///     "layers": [{ "name": "actors", "sprites": [{ "name": "hero", "sheet": "hero",
///         "path": [{ "tick": 0, "position": [0, 0] }, { "tick": 8, "position": [2, 0] }] }] }]
/// }"#;
/// let scene = laige_scene::Scene::from_json(text, "walk.json")?;
/// let mut frame = scene.simulate(0)?;
/// frame.seek(2)?;
/// let hero = frame.quads().next().unwrap();
/// assert_eq!(format!("{} at {}", hero.id(), hero.position().x), "actors/hero at 0.5");
/// # Ok::<(), laige_scene::Error>(())
/// ```
#[derive(Debug)]
pub struct Frame<'s> {
    scene: &'s Scene,
    cursor: Box<dyn Cursor>,
}

/// A quad that covers a pixel. Colours are RGBA, not premultiplied.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// The quad.
    pub quad: Quad<'a>,
    /// The texel that it shows there, counted from its frame's top left.
    pub texel: [u32; 2],
    /// That texel's colour, before any tint.
    pub source: [u8; 4],
    /// The pixel's colour once the quad is drawn.
    pub color: [u8; 4],
}

impl Scene {
    /// The state after `tick` ticks. To go on to other ticks, [`Frame::seek`] reuses its buffers.
    pub fn simulate(&self, tick: u32) -> Result<Frame<'_>> {
        self.frame_at(self.source().full_cursor(), tick)
    }

    /// The same, for when only the picture or the visible quads are wanted. At every tick, this
    /// frame holds each visible quad and may leave out any other. So it costs about as much in a
    /// large world as in a small one.
    pub fn simulate_visible(&self, tick: u32) -> Result<Frame<'_>> {
        self.frame_at(self.source().cursor(), tick)
    }

    fn frame_at(&self, cursor: Box<dyn Cursor>, tick: u32) -> Result<Frame<'_>> {
        let mut frame = Frame { scene: self, cursor };
        frame.seek(tick)?;
        Ok(frame)
    }
}

impl<'s> Frame<'s> {
    /// Becomes the state after `tick` ticks, whatever it was before. It fails if that tick is past
    /// a limit of the format, and then stays as it was.
    pub fn seek(&mut self, tick: u32) -> Result<()> {
        self.cursor.seek(tick).map(drop)
    }

    /// The scene that it is a tick of.
    pub fn scene(&self) -> &'s Scene {
        self.scene
    }

    /// Its tick.
    pub fn tick(&self) -> u32 {
        self.inner().tick
    }

    /// The point that lands on the view's centre.
    pub fn camera(&self) -> WorldPos {
        self.inner().viewport.camera
    }

    /// The zoom, snapped to 1/256.
    pub fn zoom(&self) -> f64 {
        self.inner().viewport.zoom as f64 / PIXEL as f64
    }

    /// Its quads in draw order: all that are declared, unless it is from
    /// [`simulate_visible`](Scene::simulate_visible).
    pub fn quads(&self) -> impl ExactSizeIterator<Item = Quad<'_>> + DoubleEndedIterator + Clone {
        self.inner().quads().map(Quad)
    }

    /// Checks the limits on what is visible: the length of each quad's edges, and their area
    /// together. Rendering and dumping do this by themselves.
    pub fn check(&self) -> Result<()> {
        self.inner().check()
    }

    /// The colour of a pixel that no quad covers: RGBA, not premultiplied.
    pub fn background(&self) -> [u8; 4] {
        self.inner().view.background.premultiplied().straight().0
    }

    /// The quads that cover a pixel of the view, back to front, even those that are clear there.
    pub fn inspect(&self, pixel: [u32; 2]) -> Result<Vec<Hit<'_>>> {
        let hits = quads_at(self.inner(), pixel)?.into_iter();
        let public = |inspect::Hit { quad, texel, source, color }| Hit {
            quad: Quad(quad),
            texel,
            source: source.0,
            color: color.0,
        };
        Ok(hits.map(public).collect())
    }

    fn inner(&self) -> &laige_frame::Frame {
        self.cursor.frame()
    }
}

impl AsRef<laige_frame::Frame> for Frame<'_> {
    fn as_ref(&self) -> &laige_frame::Frame {
        self.inner()
    }
}
