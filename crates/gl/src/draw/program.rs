//! A draw's program, and the uniforms and textures that it reads.

use std::rc::Rc;
use std::sync::Arc;

use laige_raster::{Binding, Encoding, Swizzle};
use laige_shader::{Dimension, Program, SamplerKind, Scalar, Sources};
use smallvec::SmallVec;

use super::fixed;
use crate::context::{Api, Geometry};
use crate::gl;
use crate::image::Image;
use crate::machine::Machine;
use crate::number::normalise;
use crate::objects::{Executable, Wiring};
use crate::refusal::Result;

pub(super) type Textures = SmallVec<[Binding<Rc<Image>>; 2]>;

impl Machine {
    /// The game's program, with the fixed functions for a stage that it lacks.
    pub(super) fn link(
        &mut self,
        executable: &Executable,
        geometry: &Geometry,
    ) -> Result<Arc<Program>, Arc<str>> {
        if let Some(linked) = executable.linked.get() {
            return linked.clone();
        }
        let mut sources = executable.sources.clone();
        let is_whole = !sources.vertex.is_empty() && !sources.fragment.is_empty();
        if !is_whole {
            let stages = fixed::Stages::of(&mut self.context, geometry);
            if sources.vertex.is_empty() {
                sources.vertex.push(
                    stages.vertex_shader(&self.context.settings, !sources.fragment.is_empty()),
                );
            }
            if sources.fragment.is_empty() {
                sources.fragment.push(stages.fragment_shader(&self.context.settings)?);
            }
        }
        let link = |sources: &Sources| match Program::link(sources.clone()) {
            Ok(program) => Ok(Arc::new(program)),
            Err(error) => Err(format!("a shader that cannot be run: {error}").into()),
        };
        let linked = self.programs.entry(sources).or_insert_with_key(link).clone();
        if is_whole { executable.linked.get_or_init(|| linked).clone() } else { linked }
    }

    pub(super) fn uniforms(
        &self,
        wiring: &Wiring,
        executable: &Executable,
    ) -> Result<Arc<[u32]>, Arc<str>> {
        let mut uniforms = wiring.program.initial_uniforms.clone();
        let words = Arc::make_mut(&mut uniforms);
        let buffer_at = |point: &Option<u32>| self.context.block_buffers.get(point.as_ref()?);
        let blocks = SmallVec::<[_; 4]>::from_iter(wiring.blocks.iter().map(buffer_at));
        for (uniform, &values) in wiring.program.uniforms.iter().zip(&wiring.uniforms) {
            if let Some(member) = uniform.block {
                if let Some((Some(buffer), offset, size)) = blocks[member.block as usize] {
                    uniform.read_from_block(buffer.borrow().range(*offset, *size), words);
                }
            } else if uniform.name.starts_with("gl_") {
                let floats = self.built_in(&uniform.name);
                let floats = floats.ok_or_else(|| format!("the uniform {}", uniform.name))?;
                words[uniform.words()].iter_mut().zip(floats).for_each(|(a, b)| *a = b.to_bits());
            } else if let Some(values) = values {
                let size = (uniform.rows * uniform.columns) as usize;
                executable.read_uniform(values, size, &mut words[uniform.words()]);
            }
        }
        Ok(uniforms)
    }

    fn built_in(&self, name: &str) -> Option<Vec<f32>> {
        let [near, far] = self.context.settings.depth_range;
        Some(match name {
            "gl_DepthRange.near" => vec![near],
            "gl_DepthRange.far" => vec![far],
            "gl_DepthRange.diff" => vec![far - near],
            "gl_TextureEnvColor" => self.context.settings.texture.colors.concat(),
            _ if name.contains("Plane") => {
                self.context.settings.texture.generators.built_in(name)?
            }
            _ => self.context.matrices.built_in(name)?,
        })
    }

    pub(super) fn textures(
        &mut self,
        wiring: &Wiring,
        executable: &Executable,
    ) -> Result<Textures, Arc<str>> {
        let mut textures = Textures::new();
        for (sampler, values) in wiring.program.samplers.iter().zip(&wiring.samplers) {
            let target =
                target(sampler.kind).ok_or("a buffer texture, or an array of 1D textures")?;
            let own = values.and_then(|it| executable.unit(it)).map(|unit| unit as usize);
            let unit = own.or_else(|| fixed::unit_of_sampler(&sampler.name));
            let binding =
                unit.and_then(|it| self.context.binding(it, target, sampler.kind.is_shadow));
            let is_integer = sampler.kind.scalar != Scalar::Float;
            let fits = |it: &Binding<_>| (it.sampler.encoding == Encoding::Integer) == is_integer;
            let mut binding = binding.filter(fits).unwrap_or_default();
            let own = &mut binding.sampler;
            if own.encoding == Encoding::Depth && self.context.api == Api::Compatibility {
                // There a depth texture is one of luminance.
                let is_color = |it| matches!(it, Swizzle::G | Swizzle::B);
                own.swizzle = own.swizzle.map(|it| if is_color(it) { Swizzle::R } else { it });
            }
            if !normalise(
                own.border.iter_mut().chain(&mut own.lod_range).chain([&mut own.lod_bias]),
            ) {
                return Err("a texture's parameter that is not a finite number".into());
            }
            textures.push(binding);
        }
        Ok(textures)
    }
}

fn target(kind: SamplerKind) -> Option<u32> {
    Some(match (kind.dimension, kind.is_array) {
        (Dimension::One, false) => gl::TEXTURE_1D,
        (Dimension::Two, false) => gl::TEXTURE_2D,
        (Dimension::Two, true) => gl::TEXTURE_2D_ARRAY,
        (Dimension::Three, _) => gl::TEXTURE_3D,
        (Dimension::Cube, false) => gl::TEXTURE_CUBE_MAP,
        (Dimension::Rectangle, _) => gl::TEXTURE_RECTANGLE,
        (Dimension::Multisample, false) => gl::TEXTURE_2D_MULTISAMPLE,
        (Dimension::Multisample, true) => gl::TEXTURE_2D_MULTISAMPLE_ARRAY,
        _ => return None,
    })
}
