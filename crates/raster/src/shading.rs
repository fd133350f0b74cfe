//! Choosing the code that shades each triangle of a job.

use std::sync::Arc;

use laige_shader::slots::{IS_LIVE, fragment};
use laige_shader::{Code, Error, Machine, PlainSample, Source, Stage};

use crate::encoding::Encoding;
use crate::job::Job;
use crate::runner::Runner;
pub(crate) use crate::tint::IS_DISCARDED;
use crate::tint::{self, Tint};
use crate::triangle::{INPUTS, Plane, Triangle};

/// The most versions of its fragment code that one draw gets, and the most tints that are tried.
const MAX_SHADINGS: usize = 40;

/// The places of the fragment code's later outputs.
pub(crate) const FRAG_DEPTH: usize = 5;
pub(crate) const SECOND_COLOR: usize = 6;

/// Fragment code, with the plane of each of its inputs.
#[derive(Clone)]
pub(crate) struct Shading {
    pub(crate) code: Arc<Code>,
    pub(crate) planes: Vec<usize>,
    /// What it comes to, if that can be drawn with no machine.
    pub(crate) tint: Option<Tint>,
}

/// The outputs of the fragment stage that a job needs. One that it does not need is asked for by a
/// slot that no module has, which gives 0.
pub(crate) fn fragment_outputs(job: &Job<'_>, has_color: bool) -> [u32; 10] {
    let pipeline = &job.call.pipeline;
    let color = |output: Option<u8>| {
        [0, 1, 2, 3].map(|channel| {
            output.map_or(u32::MAX, |it| fragment::COLORS + 4 * u32::from(it) + channel)
        })
    };
    let is_colored =
        (has_color && pipeline.color_mask != [false; 4]) || pipeline.alpha_test.is_some();
    let second =
        pipeline.blend.filter(|it| is_colored && it.has_second_color()).map(|it| it.second_output);
    let depth = if job.has_depth { fragment::DEPTH } else { u32::MAX };
    let ([r, g, b, a], [r2, g2, b2, a2]) =
        (color(is_colored.then_some(pipeline.output)), color(second));
    [r, g, b, a, fragment::IS_DISCARDED, depth, r2, g2, b2, a2]
}

pub(crate) struct Chooser<'a> {
    pub(crate) job: &'a Job<'a>,
    pub(crate) runner: &'a Runner<'a>,
    /// The outputs that were asked for, and the code that gives them for any triangle.
    pub(crate) outputs: &'a [u32],
    pub(crate) general: &'a Arc<Code>,
    pub(crate) planes: &'a [Plane],
}

impl Chooser<'_> {
    /// Gives each triangle the index of its shading among those that are returned.
    pub(crate) fn choose(
        &self,
        triangles: &mut [Triangle],
        machine: &mut Machine,
    ) -> Result<Vec<Shading>, Error> {
        let mut shadings = vec![self.shading(self.general.clone())];
        if !self.general.selectors.is_empty() {
            self.specialise(triangles, &mut shadings)?;
        }
        if self.can_tint() && shadings.iter().any(|shading| shading.tint.is_none()) {
            self.find_tints(triangles, &mut shadings, machine);
        }
        Ok(shadings)
    }

    /// Gives triangles code of their own where an input that chooses a branch is the same all over
    /// them, as the number of a texture is in a batch of sprites.
    fn specialise(
        &self,
        triangles: &mut [Triangle],
        shadings: &mut Vec<Shading>,
    ) -> Result<(), Error> {
        let (mut keys, mut key) = (vec![Vec::new()], Vec::new());
        for triangle in triangles {
            let selectors = self.general.selectors.iter().filter(|&&slot| slot != IS_LIVE);
            key.clear();
            key.extend(selectors.filter_map(|&slot| Some((slot, self.constant(triangle, slot)?))));
            triangle.shading = match keys.iter().position(|known| *known == key) {
                Some(known) => known,
                None if keys.len() == MAX_SHADINGS => 0,
                None => {
                    shadings.push(self.shading(self.runner.code(
                        Stage::Fragment,
                        self.outputs,
                        &key,
                    )?));
                    keys.push(key.clone());
                    keys.len() - 1
                }
            };
        }
        Ok(())
    }

    /// Gives triangles a tint where their code is proved to come to one.
    fn find_tints(
        &self,
        triangles: &mut [Triangle],
        shadings: &mut Vec<Shading>,
        machine: &mut Machine,
    ) {
        // A shading and the words of its inputs, with the shading that they lead to.
        let (mut tried, mut key) = (Vec::<(Vec<u32>, usize)>::new(), Vec::new());
        for triangle in triangles {
            let Shading { code, tint: None, .. } = &shadings[triangle.shading] else { continue };
            let Some(form) = &code.channelwise else { continue };
            key.clear();
            key.extend(form.inputs.iter().map_while(|&slot| self.constant(triangle, slot)));
            if key.len() < form.inputs.len() {
                continue;
            }
            key.push(triangle.shading as u32);
            if let Some(&(_, known)) = tried.iter().rfind(|(other, _)| *other == key) {
                triangle.shading = known;
                continue;
            }
            let texture = self.readable(form.texture, &[Encoding::Bytes]);
            let Some(texture) = texture.filter(|_| tried.len() < MAX_SHADINGS) else { continue };
            let inputs = code.inputs().map(|slot| self.constant(triangle, slot).unwrap_or(0));
            let (pipeline, level) = (&self.job.call.pipeline, self.runner.samplers.level);
            if let Some((color, min_alpha)) = tint::prove(code, inputs, pipeline, level, machine) {
                let tint = Some(Tint { texture: Some(texture), color, min_alpha });
                shadings.push(Shading { tint, ..shadings[triangle.shading].clone() });
                triangle.shading = shadings.len() - 1;
            }
            tried.push((key.clone(), triangle.shading));
        }
    }

    /// Whether the job's target and its tests allow for a tint.
    fn can_tint(&self) -> bool {
        let (program, pipeline) = (&self.job.call.program, &self.job.call.pipeline);
        matches!(pipeline.encoding, Encoding::Bytes | Encoding::Float)
            && !pipeline.blend.is_some_and(|blend| blend.has_second_color())
            && !(self.job.has_depth && program.writes_depth)
    }

    fn shading(&self, code: Arc<Code>) -> Shading {
        let planes = code.inputs().map(|slot| self.plane_of(slot)).collect();
        Shading { planes, tint: self.written_tint(&code), code }
    }

    /// The tint of code that has that very form.
    fn written_tint(&self, code: &Code) -> Option<Tint> {
        let (tinted, pipeline) = (code.tinted?, &self.job.call.pipeline);
        let keeps_all =
            pipeline.alpha_test.is_none() && code.source(IS_DISCARDED) == Some(Source::Constant(0));
        if !self.can_tint()
            || !keeps_all
            || (tinted.adds_zeros && pipeline.encoding != Encoding::Bytes)
        {
            return None;
        }
        let texture = match tinted.texture {
            Some(texture) => Some(self.readable(texture, &[Encoding::Bytes, Encoding::Float])?),
            None => None,
        };
        let color = tinted.color.map(|source| match source {
            Source::Input(slot) => Source::Input(self.plane_of(slot) as u32),
            constant => constant,
        });
        Some(Tint { texture, color, min_alpha: 0 })
    }

    /// A sample with planes as its coordinates, if it reads one level in one of these encodings.
    fn readable(&self, sample: PlainSample, encodings: &[Encoding]) -> Option<PlainSample> {
        let coordinates = sample.coordinates.map(|slot| self.plane_of(slot) as u32);
        let images = self.job.textures.get(sample.sampler as usize)?;
        (images.has_one_filter() && encodings.contains(&images.sampler.encoding))
            .then_some(PlainSample { coordinates, ..sample })
    }

    /// The word of an input, if that is the same all over a triangle.
    fn constant(&self, triangle: &Triangle, slot: u32) -> Option<u32> {
        match self.planes[triangle.planes + self.plane_of(slot)] {
            Plane::Constant(word) => Some(word),
            _ => None,
        }
    }

    /// An input that the general code does not read changes no output, so any plane will do for it.
    fn plane_of(&self, slot: u32) -> usize {
        self.general.inputs().position(|known| known == slot).map_or(0, |index| INPUTS + index)
    }
}
