//! One draw, from its vertices to its lines.

use std::hash::Hasher;
use std::rc::Rc;
use std::sync::Arc;

use laige_raster::{Call, Pipeline, Vertices};
use xxhash_rust::xxh3::Xxh3;

use super::program::Textures;
use crate::canvas::Planes;
use crate::context::Geometry;
use crate::gl;
use crate::image::{Image, Taint};
use crate::machine::Machine;
use crate::objects::{Executable, Slot, Targets, Wiring};
use crate::refusal::Result;

impl Machine {
    pub(crate) fn draw(&mut self, geometry: &Geometry) -> Result {
        let mut targets = self.draw_targets();
        let settings = &self.context.settings;
        targets.depth = targets.depth.filter(|_| settings.is_on(gl::DEPTH_TEST));
        targets.stencil = targets.stencil.filter(|_| settings.is_on(gl::STENCIL_TEST));
        let program = self.context.program.clone().unwrap_or_default();
        let executable = &program.borrow().executable;
        let has_position =
            [Slot::POSITION, Slot(0)].iter().any(|it| geometry.stream(*it).is_some());
        if settings.is_on(gl::RASTERIZER_DISCARD)
            || targets.images().next().is_none()
            || (executable.sources.vertex.is_empty() && !has_position)
        {
            return Ok(());
        }
        self.guard_antialiasing(geometry.topology, &targets)?;
        match self.prepare(geometry, executable, &targets) {
            Ok((call, pipeline, textures, wiring)) => {
                self.write(call, &pipeline, &textures, &wiring, &targets)
            }
            Err(what) => {
                let taint = Taint::new(what, self.hash_of_inputs(geometry, executable));
                targets.images().for_each(|image| image.add_taint(taint.clone()));
                Ok(())
            }
        }
    }

    /// The call has the last draw's pipeline as a placeholder. `write_into` replaces it with the one that is
    /// returned here, as each colour buffer needs it.
    fn prepare(
        &mut self,
        geometry: &Geometry,
        executable: &Executable,
        targets: &Targets,
    ) -> Result<(Call, Pipeline, Textures, Rc<Wiring>), Arc<str>> {
        let pipeline = self.pipeline(geometry.topology, executable, targets)?;
        let wiring = executable.wiring(self.link(executable, geometry)?);
        let textures = self.textures(&wiring, executable)?;
        let call = Call {
            uniforms: self.uniforms(&wiring, executable)?,
            attributes: self.attributes(&wiring, geometry),
            topology: geometry.topology,
            vertices: geometry
                .indices
                .clone()
                .map_or(Vertices::Count(geometry.count), Vertices::Indexed),
            base_vertex: if wiring.program.reads_vertex_id { geometry.first } else { 0 },
            instances: geometry.instances,
            program: wiring.program.clone(),
            pipeline: self.last_pipeline.clone(),
        };
        Ok((call, pipeline, textures, wiring))
    }

    /// Writes a mesh for each colour buffer. Only the last changes the depth and the stencil.
    fn write(
        &mut self,
        call: Call,
        shared: &Pipeline,
        textures: &Textures,
        wiring: &Wiring,
        targets: &Targets,
    ) -> Result {
        let (depth, stencil) = (targets.depth.as_ref(), targets.stencil.as_ref());
        // A buffer is written only once it is known whether another follows.
        let mut waiting = None;
        for (location, image) in (0..).zip(&targets.colors) {
            let (Some(image), Some(output)) = (image, wiring.find_output(location, 0)) else {
                continue;
            };
            let (encoding, color_mask) = self.output_to(image);
            let mut pipeline =
                Pipeline { output: output as u8, encoding, color_mask, ..shared.clone() };
            if let Some(blend) = &mut pipeline.blend {
                blend.second_output = wiring.find_output(location, 1).unwrap_or(0) as u8;
            }
            self.canvas.last_drawn = Some(image.clone());
            if let Some((earlier, mut pipeline)) = waiting.replace((image, pipeline)) {
                pipeline.depth_write = false;
                pipeline.stencil.iter_mut().for_each(|face| face.write_mask = 0);
                self.write_into(earlier, call.clone(), pipeline, textures, targets)?;
            }
        }
        match (waiting, depth.or(stencil)) {
            (Some((image, pipeline)), _) => {
                self.write_into(image, call, pipeline, textures, targets)
            }
            (None, Some(image)) => {
                let pipeline = Pipeline { color_mask: [false; 4], ..shared.clone() };
                self.write_into(image, call, pipeline, textures, targets)
            }
            (None, None) => Ok(()),
        }
    }

    fn write_into(
        &mut self,
        target: &Rc<Image>,
        mut call: Call,
        pipeline: Pipeline,
        textures: &Textures,
        targets: &Targets,
    ) -> Result {
        let Some(scissor) = self.scissored(target) else { return Ok(()) };
        let (depth, stencil) = (targets.depth.as_ref(), targets.stencil.as_ref());
        let planes = Planes { target, depth, stencil, scissor: Some(scissor) };
        if *self.last_pipeline != pipeline {
            self.last_pipeline = pipeline.into();
        }
        if !Arc::ptr_eq(&call.pipeline, &self.last_pipeline) {
            call.pipeline = self.last_pipeline.clone();
        }
        self.canvas.mesh(&planes, call, textures)
    }

    /// A hash of what a draw that cannot be reproduced was given, so that a change to it is caught.
    fn hash_of_inputs(&mut self, geometry: &Geometry, executable: &Executable) -> u64 {
        let mut hasher = Xxh3::new();
        executable.hash(&mut hasher);
        hasher.write_u64(geometry.indices.as_ref().map_or(0, |indices| indices.hash()));
        for (_, stream) in &geometry.streams {
            hasher.write_u64(self.array(stream, geometry, false).hash());
        }
        let (settings, matrices) = (&self.context.settings, &self.context.matrices);
        settings.current.as_flattened().iter().for_each(|it| hasher.write_u64(it.to_bits()));
        settings.enabled.iter().for_each(|&(capability, _)| hasher.write_u32(capability));
        [settings.viewport, settings.scissor].concat().iter().for_each(|&it| hasher.write_i32(it));
        let matrix = matrices.built_in("gl_ModelViewProjectionMatrix").unwrap_or_default();
        matrix.iter().for_each(|value| hasher.write_u32(value.to_bits()));
        for texture in settings.texture.bound.values() {
            texture.borrow().images.values().for_each(|it| hasher.write_u64(it.uploads.get()));
        }
        for (buffer, offset, size) in self.context.block_buffers.values() {
            buffer.iter().for_each(|buffer| hasher.write(buffer.borrow().range(*offset, *size)));
        }
        hasher.finish()
    }
}
