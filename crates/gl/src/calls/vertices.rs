//! Vertex arrays, and the calls that draw from them.

use laige_raster::{Array, RESTART};
use smallvec::SmallVec;

use crate::call::Call;
use crate::context::{Geometry, Stream};
use crate::machine::Machine;
use crate::number::{Number, little_endian};
use crate::objects::{Buffer, Layout, Object, Pointer, Slot};
use crate::refusal::{Refusal, Result, known};
use crate::{enums, gl};

/// The most vertices of one draw, from the least index to the greatest, and over all its instances.
pub(super) const MAX_VERTICES: u64 = 1 << 24;

impl Machine {
    pub(super) fn vertex_call(&mut self, call: &Call<'_>) -> Result<bool> {
        let texture = Slot::texture(self.context.client.active_texture);
        let [a, b, c, d, e] = call.uints(0);
        let generic = Slot::generic(a);
        let (slot, layout) = match &*call.name {
            "glVertexAttribPointer" => (generic, Layout::new(b, c, d != 0, e)),
            "glVertexAttribIPointer" => (generic, Layout::new(b, c, false, d)),
            "glVertexPointer" => (Slot::POSITION, Layout::new(a, b, false, c)),
            "glTexCoordPointer" => (texture, Layout::new(a, b, false, c)),
            "glColorPointer" => (Slot::COLOR, Layout::new(a, b, true, c)),
            "glSecondaryColorPointer" => (Slot::SECONDARY_COLOR, Layout::new(a, b, true, c)),
            "glNormalPointer" => (Slot::NORMAL, Layout::new(3, a, true, b)),
            "glFogCoordPointer" => (Slot::FOG, Layout::new(1, a, false, b)),
            _ => return self.array_call(call, texture),
        };
        let (layout, offset) =
            (known(layout, call)?, call.numbers.last().map_or(0, |&it| it as u64));
        let buffer = self.context.buffer(gl::ARRAY_BUFFER);
        self.edit_pointer(slot, |it| (it.buffer, it.offset, it.layout) = (buffer, offset, layout));
        Ok(true)
    }

    fn edit_pointer(&mut self, slot: Slot, edit: impl FnOnce(&mut Pointer)) {
        edit(&mut self.context.vertex_array().borrow_mut().pointers[slot.0]);
    }

    fn array_call(&mut self, call: &Call<'_>, texture: Slot) -> Result<bool> {
        let (first, enables) = (call.uint(0), call.name.starts_with("glEnable"));
        match &*call.name {
            "memory" => {
                self.client_memory.push((call.address(0), Buffer::temporary(call.bytes.to_vec())));
            }
            "glDrawArraysInstanced" | "glDrawElementsInstancedBaseVertex" => {
                let geometry = self.geometry(call);
                self.client_memory.clear();
                geometry?.map_or(Ok(()), |geometry| self.draw_or_list(geometry))?;
            }
            "glEnableVertexAttribArray" | "glDisableVertexAttribArray" => {
                self.edit_pointer(Slot::generic(first), |pointer| pointer.is_enabled = enables);
            }
            "glEnableClientState" | "glDisableClientState" => {
                let slot = match first {
                    gl::VERTEX_ARRAY => Slot::POSITION,
                    gl::COLOR_ARRAY => Slot::COLOR,
                    gl::SECONDARY_COLOR_ARRAY => Slot::SECONDARY_COLOR,
                    gl::NORMAL_ARRAY => Slot::NORMAL,
                    gl::FOG_COORD_ARRAY => Slot::FOG,
                    gl::TEXTURE_COORD_ARRAY => texture,
                    _ => return Ok(true),
                };
                self.edit_pointer(slot, |pointer| pointer.is_enabled = enables);
            }
            "glInterleavedArrays" => known(self.interleave(call, texture), call)?,
            "glVertexAttribDivisor" => {
                self.edit_pointer(Slot::generic(first), |pointer| pointer.divisor = call.uint(1));
            }
            "glClientActiveTexture" => {
                self.context.client.active_texture = first.wrapping_sub(gl::TEXTURE0) as usize;
            }
            "glPrimitiveRestartIndex" => self.context.restart_index = first,
            "glBindVertexArray" => self.context.client.vertex_array = first,
            "glDeleteVertexArrays" => {
                for name in call.names() {
                    self.context.vertex_arrays.delete(name);
                    if self.context.client.vertex_array == name {
                        self.context.client.vertex_array = 0;
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Follows `glInterleavedArrays`, which sets all the arrays of the fixed functions at once.
    fn interleave(&mut self, call: &Call<'_>, texture: Slot) -> Option<()> {
        /// The components of the texture coordinates, the colour, the normal and the position in each
        /// format from `V2F` on, and whether the colour is of bytes.
        #[rustfmt::skip]
        const FORMATS: [([u32; 4], bool); 14] = [
            ([0, 0, 0, 2], false), ([0, 0, 0, 3], false), ([0, 4, 0, 2], true), ([0, 4, 0, 3], true),
            ([0, 3, 0, 3], false), ([0, 0, 3, 3], false), ([0, 4, 3, 3], false), ([2, 0, 0, 3], false),
            ([4, 0, 0, 4], false), ([2, 4, 0, 3], true), ([2, 3, 0, 3], false), ([2, 0, 3, 3], false),
            ([2, 4, 3, 3], false), ([4, 4, 3, 4], false),
        ];
        let &(sizes, has_bytes) = FORMATS.get(call.uint(0).checked_sub(gl::V2F)? as usize)?;
        let packed = 4 * sizes.iter().sum::<u32>() - if has_bytes { 12 } else { 0 };
        let stride = if call.uint(1) == 0 { packed } else { call.uint(1) };
        let (buffer, mut offset) = (self.context.buffer(gl::ARRAY_BUFFER), call.address(2));
        let slots = [texture, Slot::COLOR, Slot::NORMAL, Slot::POSITION];
        for slot in slots.into_iter().chain([Slot::SECONDARY_COLOR, Slot::FOG]) {
            self.edit_pointer(slot, |pointer| pointer.is_enabled = false);
        }
        for (slot, size) in slots.into_iter().zip(sizes).filter(|&(_, size)| size > 0) {
            let kind = if has_bytes && slot == Slot::COLOR { gl::UNSIGNED_BYTE } else { gl::FLOAT };
            let (buffer, layout) = (buffer.clone(), Layout::new(size, kind, true, stride)?);
            self.edit_pointer(slot, |it| {
                *it = Pointer { is_enabled: true, buffer, offset, layout, divisor: 0 }
            });
            offset = offset.wrapping_add(layout.bytes());
        }
        Some(())
    }

    /// The vertices of a draw, unless it has none.
    fn geometry(&mut self, call: &Call<'_>) -> Result<Option<Geometry>> {
        let topology = known(enums::topology(call.uint(0)), call)?;
        let array = self.context.vertex_array();
        let array = array.borrow();
        let (first, count, indices, instances) = if call.name == "glDrawArraysInstanced" {
            (call.uint(1), call.uint(2), None, call.uint(3))
        } else {
            let mut indices = self.indices(call, array.elements.as_ref())?;
            let used = || indices.iter().copied().filter(|&index| index != RESTART);
            let (Some(least), Some(most)) = (used().min(), used().max()) else { return Ok(None) };
            indices.iter_mut().filter(|it| **it != RESTART).for_each(|index| *index -= least);
            let first = least.wrapping_add(call.uint(5));
            (first, most - least + 1, Some(Array::new(1, indices)), call.uint(4))
        };
        let total = u64::from(count) * u64::from(instances);
        if Refusal::unless_within(total, MAX_VERTICES, "vertices in a draw")? == 0 {
            return Ok(None);
        }
        let mut streams = SmallVec::new();
        for (slot, pointer) in array.pointers.iter().enumerate().filter(|(_, it)| it.is_enabled) {
            let Pointer { layout, divisor, .. } = *pointer;
            let skipped = if divisor == 0 { u64::from(first) * layout.stride } else { 0 };
            let (buffer, offset) = self.source(pointer.buffer.as_ref(), pointer.offset, skipped);
            streams.push((Slot(slot), Stream { buffer, offset, layout, divisor }));
        }
        Ok(Some(Geometry { topology, streams, first, count, indices, instances }))
    }

    /// The bytes that a pointer means, and its offset in them. The first that is read lies `skipped`
    /// bytes after the pointer.
    fn source(&self, buffer: Option<&Object<Buffer>>, pointer: u64, skipped: u64) -> (Buffer, i64) {
        if let Some(buffer) = buffer {
            return (buffer.borrow().clone(), pointer.cast_signed());
        }
        let wanted = pointer.wrapping_add(skipped);
        let held = self.client_memory.iter().filter(|(start, _)| *start == wanted);
        let longest = held.max_by_key(|(_, bytes)| bytes.range(0, u64::MAX).len());
        (longest.map(|(_, bytes)| bytes.clone()).unwrap_or_default(), skipped.wrapping_neg() as i64)
    }

    fn indices(&self, call: &Call<'_>, elements: Option<&Object<Buffer>>) -> Result<Vec<u32>> {
        let size = known(Number::of(call.uint(2)), call)?.bytes().min(4);
        let count = Refusal::unless_within(call.uint(1).into(), MAX_VERTICES, "indices in a draw")?;
        let settings = &self.context.settings;
        let restart = if settings.is_on(gl::PRIMITIVE_RESTART_FIXED_INDEX) {
            u32::MAX >> (32 - 8 * size)
        } else if settings.is_on(gl::PRIMITIVE_RESTART) {
            self.context.restart_index
        } else {
            RESTART
        };
        let (buffer, offset) = self.source(elements, call.address(3), 0);
        let indices = buffer.range(offset as u64, (count * size) as u64).chunks_exact(size);
        let indices = indices.map(|bytes| little_endian(bytes) as u32);
        Ok(indices.map(|index| if index == restart { RESTART } else { index }).collect())
    }
}
