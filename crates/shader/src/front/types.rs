//! GLSL's types. A value of any type is a row of words: columns, elements and fields follow each
//! other with no gap, and a sampler is one word.

use std::fmt;
use std::rc::Rc;

use glsl_lang::ast::SmolStr;

use crate::error::{Result, check_limit};
use crate::interface::{Dimension, SamplerKind, Scalar};
use crate::limits::{MAX_NESTING, MAX_WORDS};
use crate::module::Operand;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    Void,
    /// A scalar, a vector of so many rows, or a matrix.
    Numeric {
        scalar: Scalar,
        rows: u32,
        columns: u32,
    },
    Sampler(SamplerKind),
    Array(Rc<Type>, u32),
    Struct(Rc<Struct>),
}

#[derive(Debug, PartialEq)]
pub(super) struct Struct {
    pub(super) name: SmolStr,
    pub(super) fields: Vec<(SmolStr, Type)>,
    words: u32,
    depth: usize,
}

/// The result of an expression.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub(super) ty: Type,
    pub(super) words: Vec<Operand>,
}

/// The length of an array that is declared with none.
pub(super) const IMPLICIT_LENGTH: u32 = 32;

impl Type {
    pub(super) const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub(super) const FLOAT: Self = Self::vector(Scalar::Float, 1);
    pub(super) const INT: Self = Self::vector(Scalar::Int, 1);

    pub(super) const fn vector(scalar: Scalar, rows: u32) -> Self {
        Self::Numeric { scalar, rows, columns: 1 }
    }

    pub(super) fn array(element: Self, length: u32) -> Result<Self> {
        if length == 0 || element == Self::Void {
            return Err("an array has no elements".into());
        }
        check_limit(element.depth(), MAX_NESTING, "types within each other")?;
        check_limit(
            (element.words() as usize).saturating_mul(length as usize),
            MAX_WORDS,
            "words",
        )?;
        Ok(Self::Array(Rc::new(element), length))
    }

    pub(super) fn structure(name: SmolStr, fields: Vec<(SmolStr, Self)>) -> Result<Self> {
        if fields.is_empty() || fields.iter().any(|(_, ty)| *ty == Self::Void) {
            return Err(format!("{name} has no fields, or one that is void"));
        }
        let words = fields.iter().map(|(_, ty)| ty.words() as usize).sum();
        let depth = 1 + fields.iter().map(|(_, ty)| ty.depth()).max().unwrap_or(0);
        check_limit(words, MAX_WORDS, "words")?;
        check_limit(depth, MAX_NESTING, "types within each other")?;
        Ok(Self::Struct(Rc::new(Struct { name, fields, words: words as u32, depth })))
    }

    /// The built-in type of this name.
    pub(super) fn named(name: &str) -> Option<Self> {
        let size = |digit: u8| (b'2'..=b'4').contains(&digit).then(|| u32::from(digit - b'0'));
        let matrix = |columns, rows| {
            Some(Self::Numeric {
                scalar: Scalar::Float,
                rows: size(rows)?,
                columns: size(columns)?,
            })
        };
        let (scalar, rest) = match name.as_bytes() {
            b"float" => return Some(Self::FLOAT),
            b"int" => return Some(Self::INT),
            b"uint" => return Some(Self::vector(Scalar::Uint, 1)),
            b"bool" => return Some(Self::BOOL),
            &[b'm', b'a', b't', side] => return matrix(side, side),
            &[b'm', b'a', b't', columns, b'x', rows] => return matrix(columns, rows),
            [b'i', ..] => (Scalar::Int, &name[1..]),
            [b'u', ..] => (Scalar::Uint, &name[1..]),
            [b'b', ..] => (Scalar::Bool, &name[1..]),
            _ => (Scalar::Float, name),
        };
        if let &[b'v', b'e', b'c', rows] = rest.as_bytes() {
            return Some(Self::vector(scalar, size(rows)?));
        }
        let rest = rest.strip_prefix("sampler").filter(|_| scalar != Scalar::Bool)?;
        let (rest, is_shadow) = rest.strip_suffix("Shadow").map_or((rest, false), |it| (it, true));
        let (rest, is_array) = rest.strip_suffix("Array").map_or((rest, false), |it| (it, true));
        let dimension = match rest {
            "1D" => Dimension::One,
            "2D" => Dimension::Two,
            "2DMS" => Dimension::Multisample,
            _ if is_array => return None,
            "3D" => Dimension::Three,
            "Cube" => Dimension::Cube,
            "2DRect" => Dimension::Rectangle,
            "Buffer" => Dimension::Buffer,
            _ => return None,
        };
        Some(Self::Sampler(SamplerKind { dimension, is_array, is_shadow, scalar }))
    }

    pub(super) fn words(&self) -> u32 {
        match self {
            Self::Void => 0,
            Self::Numeric { rows, columns, .. } => rows * columns,
            Self::Sampler(_) => 1,
            Self::Array(element, length) => element.words() * length,
            Self::Struct(structure) => structure.words,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Array(element, _) => 1 + element.depth(),
            Self::Struct(structure) => structure.depth,
            _ => 0,
        }
    }

    /// The scalar, rows and columns of a numeric type.
    pub(super) fn numeric(&self) -> Result<(Scalar, u32, u32)> {
        match *self {
            Self::Numeric { scalar, rows, columns } => Ok((scalar, rows, columns)),
            _ => Err(format!("expected a number, a vector or a matrix, found {self}")),
        }
    }

    /// What each of its words holds.
    pub(super) fn scalars(&self) -> Vec<Scalar> {
        match self {
            Self::Void => Vec::new(),
            Self::Numeric { scalar, .. } => vec![*scalar; self.words() as usize],
            Self::Sampler(_) => vec![Scalar::Uint],
            Self::Array(element, length) => element.scalars().repeat(*length as usize),
            Self::Struct(it) => it.fields.iter().flat_map(|(_, ty)| ty.scalars()).collect(),
        }
    }

    /// The type and the count of what `[]` picks from it.
    pub(super) fn element(&self) -> Result<(Self, u32)> {
        match *self {
            Self::Array(ref element, length) => Ok((Self::clone(element), length)),
            Self::Numeric { scalar, rows, columns: columns @ 2.. } => {
                Ok((Self::vector(scalar, rows), columns))
            }
            Self::Numeric { scalar, rows: rows @ 2.., .. } => Ok((Self::vector(scalar, 1), rows)),
            _ => Err(format!("{self} has no elements")),
        }
    }

    /// Whether a value of it is taken where the other is wanted.
    pub(super) fn converts_to(&self, other: &Self) -> bool {
        match (self.numeric(), other.numeric()) {
            (Ok((from, rows, columns)), Ok((to, other_rows, other_columns))) => {
                (rows, columns) == (other_rows, other_columns) && widest(from, to) == Some(to)
            }
            _ => self == other,
        }
    }
}

/// The scalar that both convert to without being asked.
pub(super) fn widest(a: Scalar, b: Scalar) -> Option<Scalar> {
    match (a, b) {
        _ if a == b => Some(a),
        (Scalar::Bool, _) | (_, Scalar::Bool) => None,
        (Scalar::Float, _) | (_, Scalar::Float) => Some(Scalar::Float),
        _ => Some(Scalar::Uint),
    }
}

impl Struct {
    /// Each field's name, type and first word.
    pub(super) fn layout(&self) -> impl Iterator<Item = (&SmolStr, &Type, u32)> {
        self.fields.iter().scan(0, |next, (name, ty)| {
            Some((name, ty, std::mem::replace(next, *next + ty.words())))
        })
    }
}

impl Value {
    pub(super) const VOID: Self = Self { ty: Type::Void, words: Vec::new() };

    pub(super) fn vector(scalar: Scalar, words: Vec<Operand>) -> Self {
        Self { ty: Type::vector(scalar, words.len() as u32), words }
    }

    pub(super) fn scalar(scalar: Scalar, word: Operand) -> Self {
        Self::vector(scalar, vec![word])
    }

    pub(super) fn zero(ty: Type) -> Self {
        Self { words: vec![Operand::ZERO; ty.words() as usize], ty }
    }

    /// One of its words. A scalar stands for all of them.
    pub(super) fn word(&self, index: usize) -> Operand {
        self.words[if self.words.len() == 1 { 0 } else { index }]
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Void => f.write_str("void"),
            Self::Numeric { scalar, rows, columns } => {
                let (name, prefix) = match scalar {
                    Scalar::Float => ("float", ""),
                    Scalar::Int => ("int", "i"),
                    Scalar::Uint => ("uint", "u"),
                    Scalar::Bool => ("bool", "b"),
                };
                match (rows, columns) {
                    (1, _) => f.write_str(name),
                    (_, 1) => write!(f, "{prefix}vec{rows}"),
                    _ => write!(f, "mat{columns}x{rows}"),
                }
            }
            Self::Sampler(_) => f.write_str("a sampler"),
            Self::Array(ref element, length) => write!(f, "{element}[{length}]"),
            Self::Struct(ref structure) => f.write_str(&structure.name),
        }
    }
}
