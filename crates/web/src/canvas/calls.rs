//! What each call does to a 2D canvas.

use glam::{DAffine2, DVec2, IVec2};
use laige_gl::{Call, Refusal};
use laige_vector::{Path, Pen, Polygons};

use super::context::{Canvas, Tools};
use super::{images, text};
use crate::Result;
use crate::assets::{pixels_of, size_at};
use crate::figure::{Shape, rectangle};
use crate::images::premultiply;
use crate::painter::Clip;
use crate::source::Source;
use crate::stage::Stage;

/// A page that saves its state on each tick, and never restores it, gets here in the end.
const MAX_SAVED: u64 = 1 << 20;

/// Each is one more texture for every draw.
const MAX_CLIP_MASKS: u64 = 14;

impl Canvas {
    /// Follows a call, and gives its answer if it has one. `source` is what `drawImage` draws.
    pub(crate) fn call(
        &mut self,
        call: &Call<'_>,
        source: Option<Source>,
        tools: &mut Tools<'_>,
    ) -> Result<Option<Vec<u8>>> {
        let transform = self.state.transform;
        if self.paths.call(call, transform)? || self.state.set(call, tools.assets)? {
            return Ok(None);
        }
        let [corner, size] =
            [0, 2].map(|index| DVec2::new(call.number(index), call.number(index + 1)));
        let rect = || {
            let mut path = Path::default();
            Pen { path: &mut path, transform: DAffine2::IDENTITY }.rect(corner, size);
            path
        };
        let (state, is_even_odd) = (&self.state, &*call.bytes == b"evenodd");
        let filled = |polygons| state.figure(Shape::path(polygons, is_even_odd), &state.fill_brush);
        let stroked = |path: &Path| {
            state.figure(
                Shape::path(state.stroke.outline(path, transform), false),
                &state.stroke_brush,
            )
        };
        let figure = match &*call.name {
            "drawImage" => source.and_then(|source| images::figure(source, call.rest(1), state)),
            "fill" => filled(self.paths.with_path(transform, Path::flatten)),
            "fillRect" => filled(rect().flatten(transform)),
            "stroke" => self.paths.with_path(transform, |path, to_pixels| {
                stroked(&path.transformed(transform.inverse() * to_pixels))
            }),
            "strokeRect" => stroked(&rect()),
            "fillText" | "strokeText" => text::figure(call, state, tools.assets),
            "measureText" => {
                return Ok(Some(text::measure(&call.text(), &state.text, tools.assets)));
            }
            name => {
                match name {
                    "save" => {
                        Refusal::unless_within(self.saved.len() as u64, MAX_SAVED, "saved states")?;
                        self.saved.push(state.clone());
                    }
                    "restore" => self.saved.pop().into_iter().for_each(|saved| self.state = saved),
                    "reset" => self.resize(self.size, &mut tools.painter.stage),
                    "clip" => {
                        let polygons = self.paths.with_path(transform, Path::flatten);
                        narrow(&mut self.state.clip, &polygons, is_even_odd)?;
                    }
                    "clearRect" => {
                        self.clear_rect(transform * rectangle(corner, size), tools.painter)?
                    }
                    "putImageData" => self.put_image_data(call, &mut tools.painter.stage)?,
                    _ => return Err(Refusal::uses(format_args!("the 2D canvas's {name}"))),
                }
                return Ok(None);
            }
        };
        self.draw(figure, tools).map(|()| None)
    }

    /// The numbers are the data's size, its corner on the canvas, and the part of it to take.
    fn put_image_data(&mut self, call: &Call<'_>, stage: &mut Stage) -> Result {
        let size = size_at(call, 0)?;
        let [extent, corner, from, length] =
            [0, 2, 4, 6].map(|at| DVec2::new(call.number(at), call.number(at + 1)).trunc());
        let part = [from.min(from + length).max(DVec2::ZERO), from.max(from + length).min(extent)];
        let Some(rect) = Clip::of_size(self.size).within(part.map(|it| it + corner)) else {
            return Ok(());
        };
        let first = (DVec2::new(rect.x.into(), rect.y.into()) - corner).as_usizevec2();
        let given = pixels_of(call, size)?;
        let rows = given.chunks(size[0] as usize).skip(first.y).take(rect.height as usize);
        let mut pixels =
            Vec::from_iter(rows.map(|row| &row[first.x..][..rect.width as usize])).concat();
        premultiply(&mut pixels);
        self.put(rect, &mut pixels, stage)
    }
}

/// Leaves only what lies within some polygons.
fn narrow(clip: &mut Clip, polygons: &Polygons, is_even_odd: bool) -> Result {
    let mut window = polygons.whole_pixels();
    if window.is_none()
        && let Some(mask) = polygons.mask(clip.window, is_even_odd, 0)
    {
        window =
            Some([mask.corner, mask.corner + IVec2::from(mask.surface.size.map(u32::cast_signed))]);
        // A page may clip to one path on each tick, and never restore its state.
        if !clip
            .masks
            .iter()
            .any(|it| it.corner == mask.corner && it.surface.hash == mask.surface.hash)
        {
            clip.masks.push(mask);
        }
    }
    let [min, max] = window.unwrap_or_default();
    clip.window = [clip.window[0].max(min), clip.window[1].min(max)];
    Refusal::unless_within(clip.masks.len() as u64, MAX_CLIP_MASKS, "paths in a clip").map(drop)
}
