//! Reading a draw's vertices into one array for each attribute of its program.

use std::sync::Arc;

use laige_raster::{Array, Attribute, Step};
use laige_shader::Scalar;
use smallvec::SmallVec;

use crate::context::{Geometry, Stream};
use crate::machine::{ArrayKey, Machine};
use crate::number::word;
use crate::objects::{Slot, Wiring};

impl Machine {
    pub(super) fn attributes(&mut self, wiring: &Wiring, geometry: &Geometry) -> Arc<[Attribute]> {
        let mut attributes = SmallVec::<[_; 8]>::new();
        for (attribute, &slot) in wiring.program.attributes.iter().zip(&wiring.attributes) {
            let Some(slot) = slot else {
                attributes.push(Attribute::default());
                continue;
            };
            let stream = match slot {
                Slot(0) | Slot::POSITION => {
                    geometry.stream(Slot(0)).or(geometry.stream(Slot::POSITION))
                }
                _ => geometry.stream(slot),
            };
            let is_integer = attribute.scalar != Scalar::Float;
            attributes.push(match stream {
                Some(stream) => Attribute {
                    array: self.array(stream, geometry, is_integer),
                    step: if stream.divisor == 0 {
                        Step::Vertex
                    } else {
                        Step::Instance(stream.divisor)
                    },
                },
                None => {
                    let words =
                        self.context.settings.current[slot.0].map(|it| word(it, is_integer));
                    let last = self.last_attributes.get(attributes.len()).map(|it| &it.array);
                    let kept = last.filter(|it| it.components() == 4 && it.words() == words);
                    let array = kept.cloned().unwrap_or_else(|| Array::new(4, words));
                    Attribute { array, step: Step::Constant }
                }
            });
        }
        if *self.last_attributes != *attributes {
            self.last_attributes = attributes.into_iter().collect();
        }
        self.last_attributes.clone()
    }

    /// The elements that a draw uses. Those of a buffer that has not changed are read only once.
    pub(super) fn array(
        &mut self,
        stream: &Stream,
        geometry: &Geometry,
        is_integer: bool,
    ) -> Array {
        let (first, count, indices) = match stream.divisor {
            0 => (geometry.first, geometry.count, geometry.indices.as_ref()),
            divisor => (0, geometry.instances.div_ceil(divisor), None),
        };
        let (version, layout) = (stream.buffer.version, stream.layout);
        let offset = stream.offset.wrapping_add_unsigned(u64::from(first) * layout.stride);
        let read = || read(stream, offset, count, indices, is_integer);
        if version == 0 {
            return read();
        }
        let indices = indices.map(Array::hash);
        let key = ArrayKey { version, offset, layout, count, indices, is_integer };
        let [recent, earlier] = &mut self.arrays;
        recent.entry(key).or_insert_with_key(|key| earlier.remove(key).unwrap_or_else(read)).clone()
    }
}

/// Reads `count` elements from an offset on, or as many as the buffer holds. One that no index
/// names is zero, since the game may have left anything there.
fn read(
    stream: &Stream,
    offset: i64,
    count: u32,
    indices: Option<&Array>,
    is_integer: bool,
) -> Array {
    let layout = stream.layout;
    let mut is_used = vec![indices.is_none(); count as usize];
    for &index in indices.map_or(&[][..], Array::words) {
        is_used.get_mut(index as usize).into_iter().for_each(|flag| *flag = true);
    }
    let bytes = stream.buffer.range(offset.cast_unsigned(), u64::MAX);
    let elements = bytes.windows(layout.bytes() as usize).step_by(layout.stride as usize);
    let mut words = Vec::with_capacity(elements.len().min(count as usize) * layout.components);
    for (element, is_used) in elements.zip(is_used) {
        if !is_used {
            words.extend(&[0; 4][..layout.components]);
        } else if layout.is_floats() && !is_integer {
            words.extend(element.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        } else if layout.is_color_bytes() && !is_integer {
            words.extend(element.iter().map(|&byte| word(f64::from(byte) / 255.0, false)));
        } else {
            words.extend(
                (0..layout.components).map(|it| word(layout.component(element, it), is_integer)),
            );
        }
    }
    Array::new(layout.components as u8, words)
}
