//! The shadow of a figure, as another figure.

use std::rc::Rc;

use glam::{DAffine2, DVec2, IVec2};
use laige_core::color::Color;
use laige_core::limits;
use laige_frame::path_mask::{self, MAX_BLUR};
use laige_vector::{Path, Pen};

use crate::Result;
use crate::composite::Mode;
use crate::figure::{Figure, Ink, Shape, rectangle};
use crate::painter::{Clip, Painter, Target};
use crate::source::{Snapshot, Source};
use crate::stage::{self, LAYER};

#[derive(Clone, Copy)]
pub(crate) struct Shadow {
    pub(crate) color: Color,
    /// In the canvas's pixels, whatever the transform.
    pub(crate) offset: DVec2,
    pub(crate) blur: f64,
}

impl Shadow {
    pub(crate) const NONE: Self = Self { color: Color([0; 4]), offset: DVec2::ZERO, blur: 0.0 };

    pub(crate) fn shows(&self) -> bool {
        self.color.0[3] > 0 && (self.blur > 0.0 || self.offset != DVec2::ZERO)
    }

    /// The side of the box that stands for a Gaussian whose deviation is half the blur.
    fn side(&self) -> u32 {
        let side = self.blur / 2.0 * 0.75 * std::f64::consts::TAU.sqrt() + 0.5;
        (side as u32).min(MAX_BLUR)
    }

    pub(crate) fn of(
        &self,
        figure: &Figure,
        clip: &Clip,
        painter: &mut Painter,
    ) -> Result<Option<Figure>> {
        let tint = self.color.times(Color([255, 255, 255, figure.tint.0[3]]));
        let mut moved = figure.clone().translated(self.offset);
        if let (Shape::Quad(transform), Ink::White) = (&moved.shape, &moved.ink) {
            let mut path = Path::default();
            Pen { path: &mut path, transform: *transform }.rect(DVec2::ZERO, DVec2::ONE);
            moved.shape = Shape::path(path.flatten(DAffine2::IDENTITY), false);
        }
        if let (Shape::Path { blur, .. }, Ink::White) = (&mut moved.shape, &moved.ink) {
            *blur = self.side();
            return Ok(Some(Figure { tint, ..moved }));
        }
        let shadow = self.drawn(Figure { tint: Color::WHITE, ..moved }, clip, painter)?;
        Ok(shadow.map(|shadow| Figure { tint, ..shadow }))
    }

    /// The alpha of an image or a gradient is known only by drawing it.
    fn drawn(&self, figure: Figure, clip: &Clip, painter: &mut Painter) -> Result<Option<Figure>> {
        let (Some([min, max]), margin) = (figure.shape.bounds(), 3 * (self.side() / 2) as i32)
        else {
            return Ok(None);
        };
        let corner =
            min.floor().as_ivec2().max(clip.window[0]).saturating_sub(IVec2::splat(margin));
        let end = max.ceil().as_ivec2().min(clip.window[1]).saturating_add(IVec2::splat(margin));
        if end.cmple(corner).any() {
            return Ok(None);
        }
        let size = (end - corner).as_uvec2().to_array().map(|side| side.min(limits::SIDE));
        let name = figure.label().unwrap_or("path".into());
        painter.stage.define_target(&LAYER, size)?;
        let layer = Target { key: Some(LAYER), size, is_opaque: false };
        painter.draw(
            &layer,
            &Clip::of_size(size),
            Mode::OVER,
            &figure.translated(-corner.as_dvec2()),
        )?;
        let mut levels =
            Vec::from_iter(painter.stage.read(&LAYER, [0; 2], size)?.iter().map(|it| it[3]));
        path_mask::blur(&mut levels, size[0] as usize, self.side());
        let texels =
            stage::surface(size, &Vec::from_iter(levels.iter().flat_map(|&level| [level; 4])))?;
        let key = painter.stage.recent(&format!("{name}'s shadow").into(), texels)?;
        let mask = Snapshot::plain(key, size);
        let quad = rectangle(corner.as_dvec2(), size.map(f64::from).into());
        Ok(Some(Figure::of_source(Source::Canvas(Rc::new(mask)), quad)))
    }
}
