//! Reading and writing variables, and picking their elements, fields and components.
//!
//! An index past either end of an array, a vector or a matrix picks the element at that end.

use super::context::{Context, Place, Term};
use super::types::{IMPLICIT_LENGTH, Type, Value};
use crate::error::Result;
use crate::interface::Scalar;
use crate::module::{Address, Operand, Space};
use crate::op::Op;

impl Term {
    pub(super) fn ty(&self) -> &Type {
        match self {
            Self::Value(value) => &value.ty,
            Self::Place(place) => &place.ty,
        }
    }

    /// Its part of this type, from this word on.
    fn part(self, ty: Type, first: u32) -> Self {
        match self {
            Self::Value(value) => {
                let words = value.words[first as usize..][..ty.words() as usize].to_vec();
                Self::Value(Value { ty, words })
            }
            Self::Place(place) => {
                let address = place.address_of(first);
                Self::Place(Place { ty, address, swizzle: None, ..place })
            }
        }
    }

    /// `term.name`: a struct's field, or components of a vector.
    pub(super) fn field(self, name: &str) -> Result<Self> {
        let missing = format!("{} has no field {name}", self.ty());
        if let Type::Struct(structure) = self.ty().clone() {
            let (_, ty, first) = structure.layout().find(|it| it.0 == name).ok_or(missing)?;
            return Ok(self.part(ty.clone(), first));
        }
        let (scalar, rows, columns) = self.ty().numeric()?;
        let component = |letter: char| {
            let index = ["xyzw", "rgba", "stpq"].iter().find_map(|set| set.find(letter))? as u32;
            (index < rows && columns == 1 && name.len() <= 4).then_some(index)
        };
        let picked = name.chars().map(component).collect::<Option<Vec<_>>>().ok_or(missing)?;
        let ty = Type::vector(scalar, picked.len() as u32);
        let picked = picked.into_iter();
        Ok(match self {
            Self::Value(value) => Self::Value(Value {
                ty,
                words: picked.map(|it| value.words[it as usize]).collect(),
            }),
            Self::Place(place) => {
                let swizzle = Some(picked.map(|index| place.word(index)).collect());
                Self::Place(Place { ty, swizzle, ..place })
            }
        })
    }
}

impl Place {
    /// How far one of its words lies from its address.
    fn word(&self, index: u32) -> u32 {
        self.swizzle.as_ref().map_or(index, |swizzle| swizzle[index as usize])
    }

    fn address_of(&self, index: u32) -> Address {
        self.address.plus(self.word(index))
    }
}

impl Context<'_> {
    pub(super) fn load(&mut self, term: Term) -> Result<Value> {
        self.code.spend(term.ty().words() as usize / 4)?;
        let place = match term {
            Term::Value(value) => return Ok(value),
            Term::Place(place) => place,
        };
        let load = |(scalar, index)| {
            let word = self.code.load(place.space, place.address_of(index));
            match (place.space, scalar) {
                (Space::Uniform, Scalar::Bool) => {
                    self.code.binary(Op::LessUint, Operand::ZERO, word)
                }
                _ => word,
            }
        };
        let words = place.ty.scalars().into_iter().zip(0..).map(load).collect();
        Ok(Value { ty: place.ty, words })
    }

    /// Converts a value to a place's type, and stores it there. It gives what was stored.
    pub(super) fn store(&mut self, place: &Place, value: Value) -> Result<Value> {
        if place.space != Space::Variable {
            return Err("a uniform cannot be set".into());
        }
        let value = self.convert(value, &place.ty)?;
        for (&word, index) in value.words.iter().zip(0..) {
            self.code.store(place.address_of(index), word);
        }
        self.code.spend(0).map(|()| value)
    }

    /// New variables that hold a value, until the scope ends.
    pub(super) fn spill(&mut self, value: Value) -> Result<Place> {
        let place = Place::variable(value.ty.clone(), self.code.allocate(value.ty.words())?);
        self.store(&place, value)?;
        Ok(place)
    }

    /// `term[index]`.
    pub(super) fn element(&mut self, term: Term, index: &Value) -> Result<Term> {
        let (ty, count) = term.ty().element()?;
        let index = match index.ty.numeric()? {
            (Scalar::Int, 1, 1) => self.code.binary(Op::MaxInt, index.words[0], Operand::ZERO),
            (Scalar::Uint, 1, 1) => index.words[0],
            _ => return Err(format!("an index is {}, not an integer", index.ty)),
        };
        if count == IMPLICIT_LENGTH && index.constant().is_some_and(|index| index >= count) {
            return Err(format!(
                "an index is past {count} elements, the most with no length declared"
            ));
        }
        let index = self.code.binary(Op::MinUint, index, Operand::Constant(count - 1));
        let stride = ty.words();
        if let Some(index) = index.constant() {
            return Ok(term.part(ty, index * stride));
        }
        let place = match term {
            Term::Value(value) => self.spill(value)?,
            Term::Place(place) => place,
        };
        let mut offset = self.code.binary(Op::MultiplyInt, index, Operand::Constant(stride));
        let mut span = (count - 1) * stride;
        if let Some(swizzle) = &place.swizzle {
            for (&component, position) in swizzle.iter().zip(0..) {
                let is_picked = self.code.binary(Op::EqualBits, index, Operand::Constant(position));
                offset = self.code.select(is_picked, Operand::Constant(component), offset);
            }
            span = swizzle.iter().copied().max().unwrap_or(0);
        }
        let outer = place.address;
        let address = Address {
            base: outer.base,
            offset: self.code.binary(Op::AddInt, outer.offset, offset),
            step: if outer.span == 0 { stride } else { gcd(outer.step, stride) },
            span: outer.span + span,
        };
        Ok(Term::Place(Place { ty, space: place.space, address, swizzle: None }))
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
