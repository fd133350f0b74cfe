//! Shaders, programs and uniforms. Only a link that succeeded is passed on to us.

use std::rc::Rc;

use crate::call::{Call, Family};
use crate::context::Api;
use crate::gl;
use crate::machine::Machine;
use crate::number::word;
use crate::objects::Shader;
use crate::refusal::{Refusal, Result};

impl Machine {
    pub(super) fn program_call(&mut self, call: &Call<'_>) -> Result<bool> {
        if let Some(family) = call.family()
            && matches!(
                family.stem,
                "glUniform" | "glUniformMatrix" | "glProgramUniform" | "glProgramUniformMatrix"
            )
            && matches!(family.suffix, "f" | "i" | "ui")
        {
            self.set_uniform(call, &family);
            return Ok(true);
        }
        let [name, second, third] = call.uints(0);
        let (shaders, programs) = (&mut self.shared.shaders, &mut self.shared.programs);
        match &*call.name {
            "glUseProgram" => self.context.program = programs.named(name),
            // The name that the driver returned follows the argument.
            "glCreateShader" => {
                shaders.delete(second);
                shaders.get(second).replace(Shader { kind: name, ..Shader::default() });
            }
            "glCreateProgram" => _ = programs.delete(name),
            "glShaderSource" => shaders.get(name).borrow_mut().source = call.text(),
            "glCompileShader" => {
                let shader = shaders.get(name);
                let shader = &mut *shader.borrow_mut();
                // With no version, the language is that of the context.
                let is_es = self.context.api == Api::Es && !shader.source.contains("#version");
                shader.compiled =
                    [if is_es { "#version 100\n" } else { "" }, &shader.source].concat();
            }
            "glAttachShader" => programs.get(name).borrow_mut().shaders.push(shaders.get(second)),
            "glDetachShader" => {
                let shader = shaders.get(second);
                programs.get(name).borrow_mut().shaders.retain(|it| !Rc::ptr_eq(it, &shader));
            }
            "glBindFragDataLocation" | "glBindFragDataLocationIndexed" => {
                programs.get(name).borrow_mut().bound_outputs.insert(call.text(), [second, third]);
            }
            "glLinkProgram" => {
                let program = programs.get(name);
                for shader in &program.borrow().shaders {
                    match shader.borrow().kind {
                        gl::VERTEX_SHADER | gl::GEOMETRY_SHADER | gl::FRAGMENT_SHADER => {}
                        gl::COMPUTE_SHADER => return Err(Refusal::uses("compute shaders")),
                        _ => return Err(Refusal::uses("tessellation")),
                    }
                }
                program.borrow_mut().link();
            }
            "attributeLocation" => {
                programs.get(name).borrow_mut().executable.add_attribute(call.text(), second);
            }
            "uniformLocation" => {
                programs.get(name).borrow_mut().executable.add_uniform(&call.text(), second, third);
            }
            "blockIndex" => {
                programs.get(name).borrow_mut().executable.add_block(call.text(), second, third);
            }
            "glUniformBlockBinding" => {
                programs.get(name).borrow_mut().executable.bind_block(second, third);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn set_uniform(&mut self, call: &Call<'_>, family: &Family<'_>) {
        let (program, first) = match family.stem.starts_with("glProgram") {
            true => (self.shared.programs.named(call.uint(0)), 1),
            false => (self.context.program.clone(), 0),
        };
        let Some(program) = program else { return };
        let (is_matrix, [columns, rows]) = (family.stem.ends_with("Matrix"), family.size);
        let size = if is_matrix { columns * rows } else { columns };
        // A location comes first, then any count, and then whether a matrix is transposed.
        let values = call.rest(first + 1 + usize::from(family.is_vector) + usize::from(is_matrix));
        let (is_integer, is_transposed) =
            (family.suffix != "f", is_matrix && call.uint(first + 2) != 0);
        let executable = &mut program.borrow_mut().executable;
        for (words, values) in
            executable.elements_from(call.uint(first)).iter_mut().zip(values.chunks_exact(size))
        {
            let place = |index: usize| {
                if is_transposed { index % rows * columns + index / rows } else { index }
            };
            words.clear();
            words.extend((0..size).map(|index| word(values[place(index)], is_integer)));
        }
    }
}
