//! Lowering expressions. Operands are evaluated from left to right.

use glsl_lang::ast::{self, AssignmentOpData, BinaryOpData, ExprData, UnaryOpData};

use super::context::{Context, Place, Symbol, Term};
use super::types::{Type, Value};
use crate::error::{Result, check_limit};
use crate::interface::Scalar;
use crate::limits::MAX_EXPRESSION_DEPTH;
use crate::module::{Operand, Statement, TRUE};

impl Context<'_> {
    /// Runs `lower` one level deeper, within the limit.
    pub(super) fn deeper<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        check_limit(self.depth, MAX_EXPRESSION_DEPTH, "expressions within each other")?;
        self.code.spend(1)?;
        let result = lower(self)?;
        self.depth -= 1;
        Ok(result)
    }

    pub(super) fn value(&mut self, expression: &ast::Expr) -> Result<Value> {
        let term = self.term(expression)?;
        self.load(term)
    }

    pub(super) fn condition(&mut self, expression: &ast::Expr) -> Result<Operand> {
        let value = self.value(expression)?;
        Ok(self.convert(value, &Type::BOOL)?.words[0])
    }

    /// The value of an integer constant expression.
    pub(super) fn constant(&mut self, expression: &ast::Expr) -> Result<u32> {
        let value = self.value(expression)?;
        match (value.ty.numeric()?.0, &value.words[..]) {
            (Scalar::Int | Scalar::Uint, &[Operand::Constant(number)]) => Ok(number),
            _ => Err("expected a constant integer".into()),
        }
    }

    pub(super) fn place(&mut self, expression: &ast::Expr) -> Result<Place> {
        self.term(expression)?.into_place()
    }

    pub(super) fn term(&mut self, expression: &ast::Expr) -> Result<Term> {
        self.reach(expression);
        self.deeper(|it| match &expression.content {
            ExprData::Variable(name) => match it.find(&name.0).cloned() {
                Some(Symbol::Term(term)) => {
                    it.code.spend(term.ty().words() as usize / 64).map(|()| term)
                }
                Some(Symbol::Global(global)) => it.use_global(&global),
                _ => Err(format!("unknown variable {}", name.0)),
            },
            ExprData::Dot(base, field) => it.term(base)?.field(&field.0),
            ExprData::Bracket(base, index) => {
                let (base, index) = (it.term(base)?, it.value(index)?);
                it.element(base, &index)
            }
            other => it.compute(other).map(Term::Value),
        })
    }

    /// The value of an expression that cannot be assigned to.
    fn compute(&mut self, expression: &ExprData) -> Result<Value> {
        let literal = |scalar, bits| Ok(Value::scalar(scalar, Operand::Constant(bits)));
        match expression {
            ExprData::IntConst(value) => literal(Scalar::Int, value.cast_unsigned()),
            ExprData::UIntConst(value) => literal(Scalar::Uint, *value),
            ExprData::BoolConst(value) => literal(Scalar::Bool, if *value { TRUE } else { 0 }),
            ExprData::FloatConst(value) => literal(Scalar::Float, value.to_bits()),
            ExprData::Unary(op, operand) => match op.content {
                UnaryOpData::Inc => Ok(self.step(operand, &BinaryOpData::Add)?.1),
                UnaryOpData::Dec => Ok(self.step(operand, &BinaryOpData::Sub)?.1),
                ref op => {
                    let value = self.value(operand)?;
                    self.unary(op, value)
                }
            },
            ExprData::PostInc(operand) => Ok(self.step(operand, &BinaryOpData::Add)?.0),
            ExprData::PostDec(operand) => Ok(self.step(operand, &BinaryOpData::Sub)?.0),
            ExprData::Binary(op, left, right) => match op.content {
                BinaryOpData::And => {
                    self.choose(left, |it| it.value(right), |_| literal(Scalar::Bool, 0))
                }
                BinaryOpData::Or => {
                    self.choose(left, |_| literal(Scalar::Bool, TRUE), |it| it.value(right))
                }
                ref op => {
                    let (left, right) = (self.value(left)?, self.value(right)?);
                    self.binary(op, left, right)
                }
            },
            ExprData::Ternary(condition, accept, reject) => {
                self.choose(condition, |it| it.value(accept), |it| it.value(reject))
            }
            ExprData::Assignment(target, op, source) => {
                let (place, mut value) = (self.place(target)?, self.value(source)?);
                if let Some(op) = compound(op) {
                    let old = self.load(Term::Place(place.clone()))?;
                    value = self.binary(&op, old, value)?;
                }
                self.store(&place, value)
            }
            ExprData::FunCall(callee, arguments) => self.call(callee, arguments),
            ExprData::Comma(first, second) => self.term(first).and_then(|_| self.value(second)),
            _ => Err("doubles need GLSL 4.00".into()),
        }
    }

    /// `++` or `--`. It gives the old value and the new.
    fn step(&mut self, operand: &ast::Expr, op: &BinaryOpData) -> Result<(Value, Value)> {
        let place = self.place(operand)?;
        let old = self.load(Term::Place(place.clone()))?;
        let new = self.binary(op, old.clone(), Value::scalar(Scalar::Int, Operand::Constant(1)))?;
        Ok((old, self.store(&place, new)?))
    }

    /// One of two values, of which only the chosen one is evaluated.
    fn choose(
        &mut self,
        condition: &ast::Expr,
        accept: impl FnOnce(&mut Self) -> Result<Value>,
        reject: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let condition = self.condition(condition)?;
        let (accept, reject) = (self.body(accept)?, self.body(reject)?);
        let ty =
            if accept.1.ty.converts_to(&reject.1.ty) { &reject.1.ty } else { &accept.1.ty }.clone();
        if let Some(holds) = condition.constant() {
            let (body, value) = if holds != 0 { accept } else { reject };
            self.code.body.extend(body);
            return self.convert(value, &ty);
        }
        let result = Place::variable(ty.clone(), self.code.allocate(ty.words())?);
        let mut finish = |(body, value): (Vec<Statement>, Value)| {
            let store = |it: &mut Self| {
                it.code.body = body;
                it.store(&result, value)
            };
            self.body(store).map(|(body, _)| body)
        };
        let (accept, reject) = (finish(accept)?, finish(reject)?);
        self.code.push(Statement::If { condition, accept, reject });
        self.load(Term::Place(result))
    }
}

impl Term {
    pub(super) fn into_place(self) -> Result<Place> {
        match self {
            Self::Place(place) => Ok(place),
            Self::Value(_) => Err("only a variable can be set".into()),
        }
    }
}

/// The operator within an assignment such as `+=`.
fn compound(op: &AssignmentOpData) -> Option<BinaryOpData> {
    Some(match op {
        AssignmentOpData::Equal => return None,
        AssignmentOpData::Mult => BinaryOpData::Mult,
        AssignmentOpData::Div => BinaryOpData::Div,
        AssignmentOpData::Mod => BinaryOpData::Mod,
        AssignmentOpData::Add => BinaryOpData::Add,
        AssignmentOpData::Sub => BinaryOpData::Sub,
        AssignmentOpData::LShift => BinaryOpData::LShift,
        AssignmentOpData::RShift => BinaryOpData::RShift,
        AssignmentOpData::And => BinaryOpData::BitAnd,
        AssignmentOpData::Xor => BinaryOpData::BitXor,
        AssignmentOpData::Or => BinaryOpData::BitOr,
    })
}
