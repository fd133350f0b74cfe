//! Binding buffers and filling them. What a game writes through a mapping comes as `glBufferSubData`.

use crate::call::Call;
use crate::gl;
use crate::machine::Machine;
use crate::objects::{Buffer, Object, unbind};
use crate::refusal::{Refusal, Result};

impl Machine {
    pub(super) fn buffer_call(&mut self, call: &Call<'_>) -> Result<bool> {
        let (context, target) = (&mut self.context, call.uint(0));
        match &*call.name {
            "glBindBuffer" => {
                let buffer = self.shared.buffers.named(call.uint(1));
                match target {
                    gl::ELEMENT_ARRAY_BUFFER => {
                        context.vertex_array().borrow_mut().elements = buffer
                    }
                    _ => _ = context.client.buffers.insert(target, buffer),
                }
            }
            "glBindBufferBase" | "glBindBufferRange" => {
                let buffer = self.shared.buffers.named(call.uint(2));
                context.client.buffers.insert(target, buffer.clone());
                let size = if call.numbers.len() > 4 { call.address(4) } else { u64::MAX };
                if target == gl::UNIFORM_BUFFER {
                    context.block_buffers.insert(call.uint(1), (buffer, call.address(3), size));
                }
            }
            "glBufferStorage" if call.uint(2) & gl::MAP_PERSISTENT_BIT != 0 => {
                return Err(Refusal::uses("buffers that stay mapped (glBufferStorage)"));
            }
            "glBufferData" | "glBufferStorage" => {
                if let Some(buffer) = context.buffer(target) {
                    buffer.replace(Buffer::new(call.address(1), &call.bytes)?);
                }
            }
            "glBufferSubData" => {
                if let Some(buffer) = context.buffer(target) {
                    buffer.borrow_mut().write(call.address(1), &call.bytes);
                }
            }
            "glCopyBufferSubData" => {
                if let [Some(from), Some(to)] = call.uints(0).map(|it| context.buffer(it)) {
                    let bytes = from.borrow().range(call.address(2), call.address(4)).to_vec();
                    to.borrow_mut().write(call.address(3), &bytes);
                }
            }
            "glDeleteBuffers" => {
                for name in call.names() {
                    self.shared.buffers.delete(name).inspect(|buffer| self.unbind_buffer(buffer));
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn unbind_buffer(&mut self, buffer: &Object<Buffer>) {
        let array = self.context.vertex_array();
        let array = &mut *array.borrow_mut();
        let pointers = array.pointers.iter_mut().map(|pointer| &mut pointer.buffer);
        let blocks = self.context.block_buffers.values_mut().map(|(buffer, ..)| buffer);
        let bindings = self.context.client.buffers.values_mut().chain([&mut array.elements]);
        bindings.chain(pointers).chain(blocks).for_each(|binding| unbind(binding, buffer));
    }
}
