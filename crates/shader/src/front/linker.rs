//! What the stages of a program share, and the layout of uniforms.

use foldhash::HashMap;

use super::types::{Type, Value};
use crate::error::{Result, check_limit};
use crate::interface::{
    Attribute, BlockMember, ColorOutput, Interpolation, SamplerUniform, Scalar, Uniform,
};
use crate::limits::{MAX_ATTRIBUTES, MAX_SAMPLERS, MAX_WORDS};

#[derive(Default)]
pub(crate) struct Linker {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) uniforms: Vec<Uniform>,
    pub(super) words: Vec<u32>,
    pub(crate) blocks: Vec<String>,
    pub(crate) samplers: Vec<SamplerUniform>,
    pub(crate) outputs: Vec<ColorOutput>,
    pub(crate) reads_vertex_id: bool,
    pub(crate) writes_depth: bool,
    /// The first word and the words of each uniform variable.
    pub(super) placed: HashMap<String, (u32, u32)>,
    pub(super) is_in_fragment: bool,
    /// One stage may initialise a uniform that only another reads.
    initializers: HashMap<String, Vec<u32>>,
}

/// An output of one stage that the next one reads.
#[derive(Clone, Debug)]
pub(crate) struct Export {
    pub(crate) name: String,
    pub(crate) words: u32,
    pub(crate) interpolation: Interpolation,
}

/// Where a value lies in a uniform block.
#[derive(Clone, Debug)]
pub(super) struct BlockPlace {
    pub(super) block: String,
    pub(super) offset: u32,
    pub(super) is_row_major: bool,
}

impl Export {
    pub(crate) fn new(name: &str, words: u32) -> Self {
        Self { name: name.into(), words, interpolation: Interpolation::Smooth }
    }
}

impl Linker {
    pub(super) fn add_initializer(&mut self, name: &str, value: &Value) -> Result<()> {
        let words = value.words.iter().zip(value.ty.scalars()).map(|(word, scalar)| {
            word.constant().map(|word| if scalar == Scalar::Bool { word & 1 } else { word })
        });
        let words =
            words.collect::<Option<_>>().ok_or("a uniform's initialiser is not constant")?;
        self.initializers.insert(name.into(), words);
        Ok(())
    }

    /// The words of all the uniforms, before any is set.
    pub(crate) fn initial_words(&self) -> Vec<u32> {
        let mut words = self.words.clone();
        for (name, &(first, count)) in &self.placed {
            let own = words[first as usize..][..count as usize].iter_mut();
            own.zip(self.initializers.get(name).into_iter().flatten())
                .for_each(|(old, new)| *old = *new);
        }
        words
    }

    /// Gives words to a uniform, and lists each part of it that a driver would.
    pub(super) fn add_uniform(
        &mut self,
        name: &str,
        ty: &Type,
        place: Option<&BlockPlace>,
    ) -> Result<()> {
        check_limit(self.words.len() + ty.words() as usize, MAX_WORDS, "words of uniforms")?;
        let (leaf, count) = match ty {
            Type::Array(element, length) => (&**element, *length),
            _ => (ty, 1),
        };
        let is_row_major = place.is_some_and(|place| place.is_row_major);
        let element_stride = std140(leaf, is_row_major).0.next_multiple_of(16);
        let at = |offset| place.map(|it| BlockPlace { offset: it.offset + offset, ..it.clone() });
        match (ty, leaf) {
            (_, &Type::Numeric { scalar, rows, columns }) => {
                let block = place.map(|place| BlockMember {
                    block: index_of(&mut self.blocks, &place.block),
                    offset: place.offset,
                    element_stride,
                    is_row_major: is_row_major && columns > 1,
                });
                let (name, offset) = (name.into(), self.words.len() as u32);
                let is_in_fragment = self.is_in_fragment;
                let uniform =
                    Uniform { name, scalar, rows, columns, count, offset, block, is_in_fragment };
                self.words.resize(uniform.words().end, 0);
                self.uniforms.push(uniform);
            }
            (Type::Array(..), _) => {
                for index in 0..count {
                    let place = at(index * element_stride);
                    self.add_uniform(&format!("{name}[{index}]"), leaf, place.as_ref())?;
                }
            }
            (Type::Struct(structure), _) => {
                let mut end = 0;
                for (field, ty) in &structure.fields {
                    let place = at(place_in_block(&mut end, ty, is_row_major));
                    self.add_uniform(&format!("{name}.{field}"), ty, place.as_ref())?;
                }
            }
            (&Type::Sampler(kind), _) => {
                self.words.push(self.samplers.len() as u32);
                self.samplers.push(SamplerUniform { name: name.into(), kind });
                check_limit(self.samplers.len(), MAX_SAMPLERS, "samplers")?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The index of one location of an input of the vertex stage.
    pub(super) fn attribute(
        &mut self,
        variable: &str,
        location: u32,
        scalar: Scalar,
    ) -> Result<u32> {
        let name = if location == 0 { variable.into() } else { format!("{variable}[{location}]") };
        let attribute =
            Attribute { name, variable: variable.into(), location_offset: location, scalar };
        let index = index_of(&mut self.attributes, &attribute);
        check_limit(self.attributes.len(), MAX_ATTRIBUTES, "attributes")?;
        Ok(index)
    }
}

/// The index of an item in a list, to which it is added if need be.
fn index_of<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) -> u32 {
    let found = list.iter().position(|it| it == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    });
    found as u32
}

/// The offset of the next member of a block or a struct, whose members so far reach to `end`.
pub(super) fn place_in_block(end: &mut u32, ty: &Type, is_row_major: bool) -> u32 {
    let (size, alignment) = std140(ty, is_row_major);
    let offset = end.next_multiple_of(alignment);
    *end = offset + size;
    offset
}

/// A type's size and alignment in a block, in bytes.
fn std140(ty: &Type, is_row_major: bool) -> (u32, u32) {
    match *ty {
        Type::Numeric { rows, columns: 1, .. } => (4 * rows, 4 * rows.next_power_of_two()),
        Type::Numeric { rows, columns, .. } => (16 * if is_row_major { rows } else { columns }, 16),
        Type::Array(ref element, length) => {
            (std140(element, is_row_major).0.next_multiple_of(16) * length, 16)
        }
        Type::Struct(ref structure) => {
            let mut end = 0;
            structure
                .fields
                .iter()
                .for_each(|(_, ty)| _ = place_in_block(&mut end, ty, is_row_major));
            (end.next_multiple_of(16), 16)
        }
        Type::Void | Type::Sampler(_) => (4, 4),
    }
}
