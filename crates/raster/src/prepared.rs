//! A job that is ready to be drawn: its triangles, and the code that shades each.

use std::sync::Arc;

use laige_core::geometry::PixelRect;
use laige_shader::slots::fragment;
use laige_shader::{Code, Error, Source, Stage, Tinted};

use crate::encoding::Encoding;
use crate::job::Job;
use crate::runner::Runner;
use crate::setup::Setup;
use crate::triangle::{INPUTS, Plane, Triangle};
use crate::vertex::shade;

/// The most versions of its fragment code that one draw gets.
const MAX_SHADINGS: usize = 40;

/// The places of the fragment code's outputs, after the four of the colour.
pub(crate) const IS_DISCARDED: usize = 4;
pub(crate) const FRAG_DEPTH: usize = 5;
pub(crate) const SECOND_COLOR: usize = 6;

pub(crate) struct Prepared<'a> {
    pub(crate) job: &'a Job<'a>,
    pub(crate) runner: Runner<'a>,
    pub(crate) triangles: Vec<Triangle>,
    pub(crate) planes: Vec<Plane>,
    pub(crate) shadings: Vec<Shading>,
    /// The slots of the inputs that each triangle has planes for.
    pub(crate) slots: Vec<u32>,
}

/// Fragment code, with the plane of each of its inputs.
pub(crate) struct Shading {
    pub(crate) code: Arc<Code>,
    pub(crate) planes: Vec<usize>,
    /// What it comes to, if that can be drawn with no machine. Its inputs are planes, not slots.
    pub(crate) tinted: Option<Tinted>,
}

/// The outputs of the fragment stage that a job needs. One that it does not need is asked for by a
/// slot that no module has, which gives 0.
pub(crate) fn fragment_outputs(job: &Job<'_>, has_color: bool) -> Vec<u32> {
    let pipeline = &job.call.pipeline;
    let color = |output: Option<u8>| {
        (0..4).map(move |channel| {
            output.map_or(u32::MAX, |it| fragment::COLORS + 4 * u32::from(it) + channel)
        })
    };
    let is_colored =
        (has_color && pipeline.color_mask != [false; 4]) || pipeline.alpha_test.is_some();
    let second =
        pipeline.blend.filter(|it| is_colored && it.has_second_color()).map(|it| it.second_output);
    let depth = if job.has_depth { fragment::DEPTH } else { u32::MAX };
    let first = color(is_colored.then_some(pipeline.output));
    first.chain([fragment::IS_DISCARDED, depth]).chain(color(second)).collect()
}

impl<'a> Prepared<'a> {
    /// For these pixels of a target of this height.
    pub(crate) fn new(
        job: &'a Job<'a>,
        runner: Runner<'a>,
        has_color: bool,
        clip: PixelRect,
        height: u32,
    ) -> Result<Self, Error> {
        let (call, outputs) = (job.call, fragment_outputs(job, has_color));
        let general = runner.code(Stage::Fragment, &outputs, &[])?;
        let slots = Vec::from_iter(general.inputs());
        let mut setup = Setup::new(&call.program, &call.pipeline, &slots, clip, height);
        setup.keeps_all = job.triangles.is_some();
        setup.add(&shade(call, &runner, &setup.varyings)?);
        let Setup { mut triangles, planes, .. } = setup;
        if let Some(range) = job.triangles.clone() {
            triangles.truncate(range.end);
            triangles.drain(..range.start.min(triangles.len()));
        }
        let mut prepared = Self { job, runner, triangles, planes, shadings: Vec::new(), slots };
        prepared.shadings.push(prepared.shading(general.clone()));
        if !general.selectors.is_empty() {
            prepared.specialise_triangles(&general.selectors, &outputs)?;
        }
        Ok(prepared)
    }

    /// Gives triangles code of their own where an input that chooses a branch is the same all over
    /// them, as the number of a texture is in a batch of sprites.
    fn specialise_triangles(&mut self, selectors: &[u32], outputs: &[u32]) -> Result<(), Error> {
        let (mut keys, mut key) = (vec![Vec::new()], Vec::new());
        for index in 0..self.triangles.len() {
            let planes = &self.planes[self.triangles[index].planes..];
            key.clear();
            key.extend(selectors.iter().filter_map(|&slot| match planes[self.plane_of(slot)] {
                Plane::Constant(word) if slot != laige_shader::slots::IS_LIVE => Some((slot, word)),
                _ => None,
            }));
            self.triangles[index].shading = match keys.iter().position(|known| *known == key) {
                Some(known) => known,
                None if keys.len() == MAX_SHADINGS => 0,
                None => {
                    self.shadings.push(self.shading(self.runner.code(
                        Stage::Fragment,
                        outputs,
                        &key,
                    )?));
                    keys.push(key.clone());
                    keys.len() - 1
                }
            };
        }
        Ok(())
    }

    /// An input that the general code does not read changes no output, so any plane will do for it.
    fn plane_of(&self, slot: u32) -> usize {
        self.slots.iter().position(|&known| known == slot).map_or(0, |index| INPUTS + index)
    }

    fn shading(&self, code: Arc<Code>) -> Shading {
        let (call, plane) = (self.job.call, |slot: u32| self.plane_of(slot) as u32);
        let pipeline = &call.pipeline;
        let is_plain = pipeline.encoding == Encoding::Bytes
            && pipeline.alpha_test.is_none()
            && !pipeline.blend.is_some_and(|blend| blend.has_second_color())
            && !(self.job.has_depth && call.program.writes_depth)
            && code.source(IS_DISCARDED) == Some(Source::Constant(0));
        let is_simple = |sampler: u32| {
            let texture = self.runner.samplers.textures.get(sampler as usize);
            texture.is_some_and(|it| it.is_packed() && !it.needs_lod())
        };
        let tinted =
            code.tinted.filter(|it| is_plain && it.texture.is_none_or(|it| is_simple(it.0)));
        let tinted = tinted.map(|Tinted { texture, color }| Tinted {
            texture: texture.map(|(sampler, coordinates)| (sampler, coordinates.map(plane))),
            color: color.map(|source| match source {
                Source::Input(slot) => Source::Input(plane(slot)),
                constant => constant,
            }),
        });
        Shading { planes: code.inputs().map(|slot| self.plane_of(slot)).collect(), code, tinted }
    }
}
