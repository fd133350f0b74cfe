//! Where each word lies among a stage's inputs and outputs, and among the arguments of a lookup.

/// An input of every stage: all ones in the lanes that are in use. Others never enter a loop.
pub const IS_LIVE: u32 = 0;

pub mod vertex {
    pub const VERTEX_ID: u32 = 1;
    pub const INSTANCE_ID: u32 = 2;
    /// Each of the program's attributes takes four inputs, from here on.
    pub const ATTRIBUTES: u32 = 3;

    /// The outputs of the last stage before the fragment stage.
    pub const POSITION: u32 = 0;
    pub const POINT_SIZE: u32 = 4;
    pub const VARYINGS: u32 = 5;
}

pub mod geometry {
    pub const PRIMITIVE_ID: u32 = 1;
    /// Each output of the vertex stage takes [`MAX_CORNERS`] inputs, from here on.
    pub const VERTICES: u32 = 2;
    pub const MAX_CORNERS: u32 = 6;

    /// The output that counts the vertices. For each vertex there follow a word that is true if it
    /// starts a strip, and the words that a vertex stage would give.
    pub const COUNT: u32 = 0;
}

pub mod fragment {
    /// Four words, and then the y that counts from the target's other edge.
    pub const FRAG_COORD: u32 = 1;
    pub const FLIPPED_Y: u32 = 5;
    pub const FRONT_FACING: u32 = 6;
    pub const POINT_COORD: u32 = 7;
    pub const PRIMITIVE_ID: u32 = 9;
    pub const VARYINGS: u32 = 10;

    pub const IS_DISCARDED: u32 = 0;
    pub const DEPTH: u32 = 1;
    /// Each of the program's outputs takes four, from here on.
    pub const COLORS: u32 = 2;
}

pub mod lookup {
    /// Three words. The third is the layer of an array.
    pub const COORDINATES: usize = 0;
    /// What a shadow sampler compares.
    pub const REFERENCE: usize = 3;
    /// The level, or the bias that is added to it.
    pub const LOD: usize = 4;
    /// Three integers.
    pub const OFFSET: usize = 5;
    /// The coordinates' derivatives along x, and then along y.
    pub const GRADIENTS: usize = 8;
    pub const COUNT: usize = 14;
}
