//! What a program takes and gives. Only what its code reads is listed.

use std::ops::Range;

/// The GLSL of each stage. A stage may be several shaders, which are linked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sources {
    pub vertex: Vec<String>,
    /// Empty if there is no such stage.
    pub geometry: Vec<String>,
    pub fragment: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    Geometry,
    Fragment,
}

/// What a word holds. A `Bool` uniform is true unless its word is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

/// An input of the vertex stage that takes one location: a scalar, a vector, or a matrix's column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// The variable's name. Its locations after the first are `NAME[1]`, `NAME[2]` and so on.
    pub name: String,
    /// The name to ask a driver for, and how many locations past that one this is.
    pub variable: String,
    pub location_offset: u32,
    pub scalar: Scalar,
}

/// A uniform scalar, vector or matrix, or an array of those.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uniform {
    /// As OpenGL spells it, but with no last `[0]`: `tint`, `lights[2].color`, `Block.member`.
    pub name: String,
    pub scalar: Scalar,
    pub rows: u32,
    /// 1 unless it is a matrix.
    pub columns: u32,
    /// 1 unless it is an array.
    pub count: u32,
    /// Its first word among the program's. Elements and columns follow with no gap.
    pub offset: u32,
    pub block: Option<BlockMember>,
    /// Whether the fragment stage reads it.
    pub is_in_fragment: bool,
}

/// Where a uniform lies in its block's buffer, by the rules of `std140`. All are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockMember {
    /// An index into the program's blocks.
    pub block: u32,
    pub offset: u32,
    pub element_stride: u32,
    pub is_row_major: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SamplerUniform {
    /// As OpenGL spells it. Each element of an array is listed, as `NAME[0]`, `NAME[1]` and so on.
    pub name: String,
    pub kind: SamplerKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerKind {
    pub dimension: Dimension,
    pub is_array: bool,
    pub is_shadow: bool,
    pub scalar: Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    One,
    Two,
    Three,
    Cube,
    Rectangle,
    /// Its texels run through the rows of one image.
    Buffer,
    /// It is read as if it had one sample.
    Multisample,
}

/// A colour that the fragment stage gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColorOutput {
    /// `gl_FragColor`, `gl_FragData`, or the name of an `out` variable.
    pub variable: String,
    /// Its index, if that variable is an array.
    pub element: u32,
    /// The variable's `layout(location)` and `layout(index)`.
    pub location: Option<u32>,
    pub index: Option<u32>,
}

/// One word that is interpolated for the fragment stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Varying {
    pub interpolation: Interpolation,
    /// For a part of `gl_Color` or `gl_SecondaryColor`: the varying that back faces take, if lit on
    /// two sides.
    pub back: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Smooth,
    NoPerspective,
    Flat,
    /// Smooth, unless the pipeline has flat colours.
    Color,
}

/// What a geometry shader takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeometryLayout {
    /// The vertices of a primitive that it takes: 1, 2, 3, or with adjacency 4 or 6.
    pub input_vertices: u32,
    /// The vertices of a primitive in the strips that it gives: 1, 2 or 3.
    pub output_vertices: u32,
    pub max_vertices: u32,
}

impl Uniform {
    /// Its words among the program's.
    pub fn words(&self) -> Range<usize> {
        let start = self.offset as usize;
        start..start + (self.rows * self.columns * self.count) as usize
    }

    /// Copies it from the bytes of its block into the program's words. What lies past the end of
    /// the bytes is 0.
    pub fn read_from_block(&self, bytes: &[u8], words: &mut [u32]) {
        let Some(member) = self.block else { return };
        let [down, across] = if member.is_row_major { [16, 4] } else { [4, 16] };
        let mut words = words[self.words()].iter_mut();
        for element in 0..self.count {
            for column in 0..self.columns {
                let first = member.offset + element * member.element_stride + column * across;
                for (row, word) in (0..self.rows).zip(&mut words) {
                    let found = bytes.get((first + row * down) as usize..);
                    let found = found.and_then(<[u8]>::first_chunk);
                    *word = found.map_or(0, |bytes| u32::from_le_bytes(*bytes));
                }
            }
        }
    }
}
