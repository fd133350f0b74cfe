//! Conversions and constructors.

use super::context::Context;
use super::types::{Type, Value};
use crate::error::Result;
use crate::interface::Scalar;
use crate::module::Operand;
use crate::op::Op;

impl Context<'_> {
    /// Converts a value as GLSL does without being asked.
    pub(super) fn convert(&mut self, value: Value, ty: &Type) -> Result<Value> {
        if value.ty == *ty {
            return Ok(value);
        }
        if !value.ty.converts_to(ty) {
            return Err(format!("expected {ty}, found {}", value.ty));
        }
        self.cast(value, ty.numeric()?.0)
    }

    /// Converts each component of a number, a vector or a matrix.
    pub(super) fn cast(&mut self, mut value: Value, scalar: Scalar) -> Result<Value> {
        let (from, rows, columns) = value.ty.numeric()?;
        let code = &mut self.code;
        for word in &mut value.words {
            *word = match (from, scalar) {
                _ if from == scalar => *word,
                (Scalar::Float, Scalar::Int) => code.unary(Op::FloatToInt, *word),
                (Scalar::Float, Scalar::Uint) => code.unary(Op::FloatToUint, *word),
                (Scalar::Int, Scalar::Float) => code.unary(Op::IntToFloat, *word),
                (Scalar::Uint, Scalar::Float) => code.unary(Op::UintToFloat, *word),
                (Scalar::Bool, Scalar::Float) => code.binary(Op::And, *word, Operand::float(1.0)),
                (Scalar::Bool, _) => code.binary(Op::And, *word, Operand::Constant(1)),
                (Scalar::Float, _) => {
                    let is_zero = code.binary(Op::Equal, *word, Operand::ZERO);
                    code.not(is_zero)
                }
                (_, Scalar::Bool) => code.binary(Op::LessUint, Operand::ZERO, *word),
                _ => *word,
            };
        }
        Ok(Value { ty: Type::Numeric { scalar, rows, columns }, ..value })
    }

    pub(super) fn construct(&mut self, ty: Type, arguments: Vec<Value>) -> Result<Value> {
        let parts = match &ty {
            Type::Array(element, length) => vec![&**element; *length as usize],
            Type::Struct(structure) => structure.fields.iter().map(|(_, ty)| ty).collect(),
            _ => return self.construct_numeric(ty, arguments),
        };
        if parts.len() != arguments.len() {
            return Err(format!("{ty} takes {} values, not {}", parts.len(), arguments.len()));
        }
        let mut words = Vec::new();
        for (part, argument) in parts.into_iter().zip(arguments) {
            words.extend(self.convert(argument, part)?.words);
        }
        Ok(Value { ty, words })
    }

    fn construct_numeric(&mut self, ty: Type, arguments: Vec<Value>) -> Result<Value> {
        let (scalar, rows, columns) = ty.numeric()?;
        let arguments = arguments.into_iter().map(|argument| self.cast(argument, scalar));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let cells = (0..columns).flat_map(|column| (0..rows).map(move |row| (row, column)));
        let diagonal = |(row, column), word| if row == column { word } else { Operand::ZERO };
        let words: Vec<Operand> = match &arguments[..] {
            [Value { words, .. }] if words.len() == 1 && columns == 1 => {
                words.repeat(rows as usize)
            }
            [Value { words, .. }] if words.len() == 1 => {
                cells.map(|it| diagonal(it, words[0])).collect()
            }
            [Value { ty: Type::Numeric { rows: height, columns: width @ 2.., .. }, words }]
                if columns > 1 =>
            {
                let cell = |(row, column): (u32, u32)| match row < *height && column < *width {
                    true => words[(column * height + row) as usize],
                    false => diagonal((row, column), Operand::float(1.0)),
                };
                cells.map(cell).collect()
            }
            all => all.iter().flat_map(|it| &it.words).copied().take(ty.words() as usize).collect(),
        };
        if words.len() < ty.words() as usize {
            return Err(format!("{ty} is given too few components"));
        }
        Ok(Value { ty, words })
    }
}
