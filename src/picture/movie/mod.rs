//! Pictures that move. Frames are written as they come, each as the box in which it changed.

mod apng;
mod gif;

use std::fmt;
use std::io::Write;

use crate::base::error::{Problem, Result};
use crate::picture::Image;

/// A format for a [`Movie`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MovieFormat {
    /// Animated PNG, which is always exact.
    Apng,
    /// GIF. A frame is exact if it has at most 256 colours, and no pixel that is partly clear.
    /// Viewers play at most 50 frames a second, so at a higher tick rate some ticks are left out.
    Gif,
}

enum Encoder<W: Write> {
    Apng(apng::Apng<W>),
    Gif(gif::Gif<W>),
}

/// Streams pictures into an animation that loops for ever, at its scene's tick rate.
///
/// ```
/// use laige_scene::{Movie, MovieFormat, Renderer, Scene};
///
/// let scene = Scene::from_json(r#"{ "ticks": 1, "tick_rate": 10 }"#, "still.json")?;
/// let (mut renderer, mut gif) = (Renderer::cpu(), Vec::new());
/// let mut movie = Movie::new(&mut gif, MovieFormat::Gif, &scene, 2);
/// for tick in 0..=1 {
///     movie.write(&renderer.render(&scene.simulate(tick)?)?, 1)?;
/// }
/// movie.finish()?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), laige_scene::Error>(())
/// ```
pub struct Movie<W: Write> {
    encoder: Encoder<W>,
    tick_rate: f64,
    frames_left: u32,
    size: Option<[u32; 2]>,
}

impl<W: Write> Movie<W> {
    /// Unless `is_opaque`, a GIF keeps one of its colours for clear pixels.
    pub(crate) fn start(
        out: W,
        format: MovieFormat,
        tick_rate: f64,
        is_opaque: bool,
        frames: u32,
    ) -> Self {
        let encoder = match format {
            MovieFormat::Apng => Encoder::Apng(apng::Apng::new(out, frames)),
            MovieFormat::Gif => Encoder::Gif(gif::Gif::new(out, is_opaque)),
        };
        Self { encoder, tick_rate, frames_left: frames, size: None }
    }

    /// Adds a picture that shows for this many ticks.
    pub fn write(&mut self, picture: &Image, ticks: u32) -> Result<()> {
        if self.frames_left == 0
            || *self.size.get_or_insert(picture.size()) != picture.size()
            || picture.size().contains(&0)
        {
            return Err(Problem::new(
                "a movie takes as many pictures as it was made for, all of one size",
            )
            .into());
        }
        self.frames_left -= 1;
        let seconds = f64::from(ticks) / self.tick_rate;
        Ok(match &mut self.encoder {
            Encoder::Apng(apng) => apng.write(picture, seconds),
            Encoder::Gif(gif) => gif.write(picture, seconds),
        }?)
    }

    /// Whether every picture that was stored so far was stored exactly.
    pub fn is_exact(&self) -> bool {
        match &self.encoder {
            Encoder::Apng(_) => true,
            Encoder::Gif(gif) => gif.is_exact,
        }
    }

    /// Ends the file.
    pub fn finish(self) -> Result<()> {
        if self.frames_left > 0 || self.size.is_none() {
            return Err(
                Problem::new("the movie has fewer pictures than it was made for, or none").into()
            );
        }
        Ok(match self.encoder {
            Encoder::Apng(apng) => apng.finish(),
            Encoder::Gif(gif) => gif.finish(),
        }?)
    }
}

impl<W: Write> fmt::Debug for Movie<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Movie").field("frames_left", &self.frames_left).finish_non_exhaustive()
    }
}

/// A box of a picture, with at least one pixel.
#[derive(Clone, Copy)]
struct Patch {
    corner: [u32; 2],
    size: [u32; 2],
}

impl Patch {
    /// The box around all that differs from the picture before; all of it, if there is none.
    fn changed(before: Option<&Image>, picture: &Image) -> Self {
        let whole = Self { corner: [0; 2], size: picture.size() };
        let Some(before) = before else { return whole };
        let rows = whole
            .rows(before)
            .zip(whole.rows(picture))
            .zip(0..)
            .filter(|((old, new), _)| old != new);
        let boxes = rows.filter_map(|((old, new), y)| {
            let differs = || old.iter().zip(new).map(|(old, new)| old != new);
            Some([
                differs().position(|differs| differs)? as u32,
                y,
                differs().rposition(|differs| differs)? as u32,
                y,
            ])
        });
        let [x0, y0, x1, y1] = boxes
            .reduce(|all, row| [all[0].min(row[0]), all[1], all[2].max(row[2]), row[3]])
            .unwrap_or_default();
        Self { corner: [x0, y0], size: [x1 - x0 + 1, y1 - y0 + 1] }
    }

    fn rows(self, picture: &Image) -> impl Iterator<Item = &[[u8; 4]]> {
        let ([x, y], [width, height]) =
            (self.corner.map(|at| at as usize), self.size.map(|side| side as usize));
        let rows = picture.as_rgba().as_chunks().0.chunks(picture.size()[0] as usize);
        rows.skip(y).take(height).map(move |row| &row[x..x + width])
    }

    fn pixels(self, picture: &Image) -> Vec<[u8; 4]> {
        self.rows(picture).flatten().copied().collect()
    }
}
