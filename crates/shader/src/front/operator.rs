//! The operators, on scalars, vectors and matrices.

use glsl_lang::ast::{BinaryOpData as Binary, UnaryOpData};

use super::builder::Builder;
use super::context::Context;
use super::types::{Type, Value, widest};
use crate::error::Result;
use crate::interface::Scalar;
use crate::module::Operand;
use crate::op::Op;

pub(super) const SIGN_BIT: u32 = 1 << 31;

impl Builder {
    pub(super) fn negate(&mut self, scalar: Scalar, word: Operand) -> Operand {
        match scalar {
            Scalar::Float => self.binary(Op::Xor, word, Operand::Constant(SIGN_BIT)),
            _ => self.binary(Op::SubtractInt, Operand::ZERO, word),
        }
    }

    /// Applies an operator to two words.
    pub(super) fn operate(
        &mut self,
        op: &Binary,
        scalar: Scalar,
        a: Operand,
        b: Operand,
    ) -> Operand {
        let by_scalar = |float, int, uint| match scalar {
            Scalar::Float => float,
            Scalar::Int => int,
            _ => uint,
        };
        let op = match op {
            Binary::Add => by_scalar(Op::Add, Op::AddInt, Op::AddInt),
            Binary::Sub => by_scalar(Op::Subtract, Op::SubtractInt, Op::SubtractInt),
            Binary::Mult => by_scalar(Op::Multiply, Op::MultiplyInt, Op::MultiplyInt),
            Binary::Div => by_scalar(Op::Divide, Op::DivideInt, Op::DivideUint),
            Binary::Mod => by_scalar(Op::RemainderInt, Op::RemainderInt, Op::RemainderUint),
            Binary::And | Binary::BitAnd => Op::And,
            Binary::Or | Binary::BitOr => Op::Or,
            Binary::Xor | Binary::BitXor => Op::Xor,
            Binary::LShift => Op::ShiftLeft,
            Binary::RShift => by_scalar(Op::ShiftRightInt, Op::ShiftRightInt, Op::ShiftRightUint),
            Binary::Equal => by_scalar(Op::Equal, Op::EqualBits, Op::EqualBits),
            Binary::Lt => by_scalar(Op::Less, Op::LessInt, Op::LessUint),
            Binary::Lte if scalar == Scalar::Float => Op::LessOrEqual,
            Binary::Gt => return self.operate(&Binary::Lt, scalar, b, a),
            Binary::Gte => return self.operate(&Binary::Lte, scalar, b, a),
            Binary::Lte | Binary::NonEqual => {
                let opposite = if *op == Binary::Lte { Binary::Gt } else { Binary::Equal };
                let fails = self.operate(&opposite, scalar, a, b);
                return self.not(fails);
            }
        };
        self.binary(op, a, b)
    }
}

impl Context<'_> {
    pub(super) fn unary(&mut self, op: &UnaryOpData, mut value: Value) -> Result<Value> {
        let (scalar, ..) = value.ty.numeric()?;
        for word in &mut value.words {
            *word = match (op, scalar) {
                (UnaryOpData::Not, Scalar::Bool) => self.code.not(*word),
                (UnaryOpData::Not, _)
                | (_, Scalar::Bool)
                | (UnaryOpData::Complement, Scalar::Float) => {
                    return Err(format!("the operator does not take {}", value.ty));
                }
                (UnaryOpData::Complement, _) => self.code.not(*word),
                (UnaryOpData::Minus, _) => self.code.negate(scalar, *word),
                _ => *word,
            };
        }
        Ok(value)
    }

    pub(super) fn binary(&mut self, op: &Binary, left: Value, right: Value) -> Result<Value> {
        if let Binary::Equal | Binary::NonEqual = op {
            let equal = self.are_equal(left, right)?;
            let word = if *op == Binary::Equal { equal } else { self.code.not(equal) };
            return Ok(Value::scalar(Scalar::Bool, word));
        }
        let (a, b) = (left.ty.numeric()?, right.ty.numeric()?);
        let mismatch = format!("the operator does not take {} and {}", left.ty, right.ty);
        let Some(mut scalar) = widest(a.0, b.0) else { return Err(mismatch) };
        let fits = match op {
            Binary::Xor => scalar == Scalar::Bool,
            Binary::Add | Binary::Sub | Binary::Mult | Binary::Div => scalar != Scalar::Bool,
            Binary::Lt | Binary::Gt | Binary::Lte | Binary::Gte => scalar != Scalar::Bool,
            _ => matches!(scalar, Scalar::Int | Scalar::Uint),
        };
        if let Binary::LShift | Binary::RShift = op {
            scalar = a.0;
        }
        let (left, right) = (self.cast(left, scalar)?, self.cast(right, scalar)?);
        let has_scalar = left.words.len() == 1 || right.words.len() == 1;
        if *op == Binary::Mult && !has_scalar && a.2.max(b.2) > 1 {
            return self.multiply_matrices(&left, &right, [a.1, a.2], [b.1, b.2]).ok_or(mismatch);
        }
        if !fits || (!has_scalar && left.ty != right.ty) {
            return Err(mismatch);
        }
        let (_, rows, columns) = if left.words.len() == 1 { b } else { a };
        let word = |index| self.code.operate(op, scalar, left.word(index), right.word(index));
        let words = (0..(rows * columns) as usize).map(word).collect();
        let compares = matches!(op, Binary::Lt | Binary::Gt | Binary::Lte | Binary::Gte);
        let scalar = if compares { Scalar::Bool } else { scalar };
        Ok(Value { ty: Type::Numeric { scalar, rows, columns }, words })
    }

    fn are_equal(&mut self, left: Value, right: Value) -> Result<Operand> {
        let ty = if left.ty.converts_to(&right.ty) { &right.ty } else { &left.ty }.clone();
        let (left, right) = (self.convert(left, &ty)?, self.convert(right, &ty)?);
        let pairs = left.words.into_iter().zip(right.words).zip(ty.scalars());
        let each = pairs.map(|((a, b), scalar)| self.code.operate(&Binary::Equal, scalar, a, b));
        let each = Vec::from_iter(each);
        Ok(self.code.reduce(Op::And, each))
    }

    /// The product of linear algebra, if the shapes fit. Each is its rows and its columns.
    fn multiply_matrices(
        &mut self,
        a: &Value,
        b: &Value,
        left: [u32; 2],
        right: [u32; 2],
    ) -> Option<Value> {
        // A vector on the left is a row.
        let [rows, inner] = if left[1] == 1 { [1, left[0]] } else { left };
        let columns = (inner == right[0]).then_some(right[1])?;
        let word = |index: u32| {
            let (row, column) = (index % rows, index / rows);
            let pair = |k: u32| {
                (a.words[(k * rows + row) as usize], b.words[(column * inner + k) as usize])
            };
            self.code.dot((0..inner).map(pair))
        };
        let words = (0..rows * columns).map(word).collect();
        let [rows, columns] = if rows == 1 { [columns, 1] } else { [rows, columns] };
        Some(Value { ty: Type::Numeric { scalar: Scalar::Float, rows, columns }, words })
    }
}
