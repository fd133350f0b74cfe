//! One stage of a program, as operations on single words.
//!
//! A word is a float's bits, an integer, or a boolean of all ones or all zeros. A *temporary* is set
//! by one statement, and read only by later ones of the same body or of bodies within it. A
//! *variable* starts at 0, and may be set again. No name of the source is left, so two shaders that
//! differ only in their names and comments give equal modules.

use crate::interface::{SamplerKind, Stage};
use crate::op::Op;
use crate::slots::lookup;

pub(crate) const TRUE: u32 = !0;

#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    pub(crate) stage: Stage,
    pub(crate) body: Vec<Statement>,
    pub(crate) temporaries: u32,
    pub(crate) variables: u32,
    /// What it gives once the body has run, in the order of [`crate::slots`].
    pub(crate) outputs: Vec<Operand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Constant(u32),
    Temporary(u32),
    Input(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Statement {
    Compute {
        to: u32,
        op: Op,
        args: [Operand; 3],
    },
    Load {
        to: u32,
        space: Space,
        from: Address,
    },
    /// Sets a variable.
    Store {
        to: Address,
        value: Operand,
    },
    /// The difference across the pixel's 2×2 square, or 0 if its neighbour is in another branch.
    Derive {
        to: u32,
        axis: Axis,
        value: Operand,
    },
    /// Sets four temporaries, from `to` on.
    Sample {
        to: u32,
        sampler: Operand,
        kind: SamplerKind,
        method: Method,
        args: Box<[Operand; lookup::COUNT]>,
    },
    If {
        condition: Operand,
        accept: Vec<Statement>,
        reject: Vec<Statement>,
    },
    /// A body that an `Exit` can leave. `break`, `continue` and `return` are all made of these.
    Block {
        label: u32,
        body: Vec<Statement>,
    },
    /// Repeats until an `Exit` leaves it. `assigned` lists the variables that it may set.
    Loop {
        body: Vec<Statement>,
        assigned: Vec<u32>,
    },
    Exit {
        label: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Variable,
    Uniform,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    X,
    Y,
}

/// The word at `base + offset`. The offset is a multiple of `step`, and at most `span`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Address {
    pub(crate) base: u32,
    pub(crate) offset: Operand,
    pub(crate) step: u32,
    pub(crate) span: u32,
}

/// A read of a texture, without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookup {
    /// An index into the program's samplers.
    pub sampler: u32,
    pub kind: SamplerKind,
    pub method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Filters at the level that the gradients and the bias give.
    Gradient,
    /// Filters at a given level.
    Level,
    /// Reads one texel. The coordinates and the level are integers.
    Fetch,
    /// Gives the width, height and layers of a level.
    Size,
}

impl Operand {
    pub(crate) const ZERO: Self = Self::Constant(0);
    pub(crate) const TRUE: Self = Self::Constant(TRUE);

    pub(crate) const fn float(value: f32) -> Self {
        Self::Constant(value.to_bits())
    }

    pub(crate) fn constant(self) -> Option<u32> {
        match self {
            Self::Constant(bits) => Some(bits),
            _ => None,
        }
    }
}

impl Address {
    pub(crate) fn at(base: u32) -> Self {
        Self { base, offset: Operand::ZERO, step: 1, span: 0 }
    }

    pub(crate) fn plus(self, words: u32) -> Self {
        Self { base: self.base + words, ..self }
    }

    /// Each value that the offset may have.
    pub(crate) fn offsets(self) -> impl Iterator<Item = u32> {
        (0..=self.span).step_by(self.step as usize)
    }
}

impl Module {
    pub fn output_count(&self) -> u32 {
        self.outputs.len() as u32
    }
}
