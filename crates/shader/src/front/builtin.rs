//! The built-in functions, each written out in the operations that define it. Those here work on
//! each component alone.

use glsl_lang::ast::BinaryOpData as Binary;

use super::builder::Builder;
use super::call::Argument;
use super::context::{Context, FLAG};
use super::operator::SIGN_BIT;
use super::types::{Type, Value, widest};
use crate::error::Result;
use crate::interface::{Scalar, Stage};
use crate::module::{Address, Axis, Operand, Statement};
use crate::op::Op;

const ZERO: Operand = Operand::ZERO;
const ONE: Operand = Operand::float(1.0);

impl Context<'_> {
    pub(super) fn builtin(&mut self, name: &str, arguments: Vec<Argument>) -> Result<Value> {
        let (values, places): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
        let types = Vec::from_iter(values.iter().map(|value| value.ty.to_string())).join(", ");
        let result = match (name, &values[..], &places[..]) {
            ("EmitVertex", [], _) if self.stage == Stage::Geometry => Some(self.emit_vertex()?),
            ("EndPrimitive", [], _) if self.stage == Stage::Geometry => {
                self.code.store(Address::at(FLAG), Operand::TRUE);
                Some(Value::VOID)
            }
            ("modf", [value, _], [_, Some(place)]) => {
                let whole = self.builtin("trunc", vec![(value.clone(), None)])?;
                self.store(place, whole.clone())?;
                Some(self.binary(&Binary::Sub, value.clone(), whole)?)
            }
            (_, [Value { ty: Type::Sampler(kind), words }, rest @ ..], _) => {
                self.texture(name, *kind, words[0], rest)?
            }
            (_, [_, ..], _) if values.iter().all(|value| value.ty.numeric().is_ok()) => {
                self.numeric_builtin(name, values)?
            }
            _ => None,
        };
        result.ok_or_else(|| format!("there is no function {name}({types})"))
    }

    fn numeric_builtin(&mut self, name: &str, values: Vec<Value>) -> Result<Option<Value>> {
        let scalar_of = |value: &Value| value.ty.scalars()[0];
        let scalar = match name {
            "abs" | "sign" | "min" | "max" | "clamp" | "lessThan" | "lessThanEqual"
            | "greaterThan" | "greaterThanEqual" | "equal" | "notEqual" => {
                values.iter().map(scalar_of).try_fold(scalar_of(&values[0]), widest)
            }
            "any" | "all" | "not" => Some(Scalar::Bool),
            "intBitsToFloat" | "uintBitsToFloat" => Some(Scalar::Uint),
            _ if name.starts_with("unpack") => Some(Scalar::Uint),
            _ => Some(Scalar::Float),
        };
        let Some(scalar) = scalar else { return Ok(None) };
        let selects = name == "mix" && values.last().map(scalar_of) == Some(Scalar::Bool);
        let mut cast = Vec::new();
        for (index, value) in values.into_iter().enumerate() {
            cast.push(self.cast(value, if selects && index == 2 { Scalar::Bool } else { scalar })?);
        }
        let name = if selects { "mix by booleans" } else { name };
        let has_derivatives = self.stage == Stage::Fragment;
        let code = &mut self.code;
        Ok(code.on_matrices(name, &cast).or_else(|| code.on_vectors(name, &cast)).or_else(|| {
            let widest = cast.iter().max_by_key(|value| value.words.len())?;
            let (_, rows, columns) = widest.ty.numeric().ok()?;
            let count = widest.words.len();
            cast.iter().all(|value| [1, count].contains(&value.words.len())).then_some(())?;
            let each = (0..count).map(|index| {
                let words = Vec::from_iter(cast.iter().map(|value| value.word(index)));
                match code.on_any(name, scalar, &words) {
                    Some(result) => Some(result),
                    None => Some((Scalar::Float, code.on_floats(name, &words, has_derivatives)?)),
                }
            });
            let (scalars, words): (Vec<_>, Vec<_>) = each.collect::<Option<_>>()?;
            Some(Value { ty: Type::Numeric { scalar: scalars[0], rows, columns }, words })
        }))
    }
}

impl Builder {
    fn add(&mut self, a: Operand, b: Operand) -> Operand {
        self.binary(Op::Add, a, b)
    }

    pub(super) fn subtract(&mut self, a: Operand, b: Operand) -> Operand {
        self.binary(Op::Subtract, a, b)
    }

    pub(super) fn multiply(&mut self, a: Operand, b: Operand) -> Operand {
        self.binary(Op::Multiply, a, b)
    }

    fn magnitude(&mut self, x: Operand) -> Operand {
        self.binary(Op::And, x, Operand::Constant(!SIGN_BIT))
    }

    pub(super) fn inner(&mut self, a: &[Operand], b: &[Operand]) -> Operand {
        self.dot(a.iter().copied().zip(b.iter().copied()))
    }

    pub(super) fn derive(&mut self, axis: Axis, value: Operand) -> Operand {
        Operand::Temporary(self.define(1, |to| Statement::Derive { to, axis, value }))
    }

    /// One component of a function that takes or gives integers or booleans, perhaps beside floats.
    fn on_any(
        &mut self,
        name: &str,
        scalar: Scalar,
        words: &[Operand],
    ) -> Option<(Scalar, Operand)> {
        let [min, max] = match scalar {
            Scalar::Float => [Op::Min, Op::Max],
            Scalar::Int => [Op::MinInt, Op::MaxInt],
            _ => [Op::MinUint, Op::MaxUint],
        };
        let mut compare = |op, a, b| Some((Scalar::Bool, self.operate(&op, scalar, a, b)));
        let word = match (name, words) {
            ("lessThan", &[a, b]) => return compare(Binary::Lt, a, b),
            ("lessThanEqual", &[a, b]) => return compare(Binary::Lte, a, b),
            ("greaterThan", &[a, b]) => return compare(Binary::Gt, a, b),
            ("greaterThanEqual", &[a, b]) => return compare(Binary::Gte, a, b),
            ("equal", &[a, b]) => return compare(Binary::Equal, a, b),
            ("notEqual", &[a, b]) => return compare(Binary::NonEqual, a, b),
            ("isnan", &[x]) => return compare(Binary::NonEqual, x, x),
            ("isinf", &[x]) => {
                let size = self.magnitude(x);
                return Some((
                    Scalar::Bool,
                    self.binary(Op::Equal, size, Operand::float(f32::INFINITY)),
                ));
            }
            ("floatBitsToInt", &[x]) => return Some((Scalar::Int, self.unary(Op::FloatToBits, x))),
            ("floatBitsToUint", &[x]) => {
                return Some((Scalar::Uint, self.unary(Op::FloatToBits, x)));
            }
            ("intBitsToFloat" | "uintBitsToFloat", &[x]) => return Some((Scalar::Float, x)),
            ("not", &[x]) => self.not(x),
            ("min", &[a, b]) => self.binary(min, a, b),
            ("max", &[a, b]) => self.binary(max, a, b),
            ("clamp", &[x, least, most]) => {
                let raised = self.binary(max, x, least);
                self.binary(min, raised, most)
            }
            ("abs", &[x]) if scalar == Scalar::Float => self.magnitude(x),
            ("abs", &[x]) if scalar == Scalar::Int => {
                let negated = self.negate(scalar, x);
                self.binary(max, x, negated)
            }
            ("sign", &[x]) if scalar != Scalar::Bool => {
                let one = if scalar == Scalar::Float { ONE } else { Operand::Constant(1) };
                let (minus_one, is_below) =
                    (self.negate(scalar, one), self.operate(&Binary::Lt, scalar, x, ZERO));
                let (rest, is_above) = (
                    self.select(is_below, minus_one, ZERO),
                    self.operate(&Binary::Gt, scalar, x, ZERO),
                );
                self.select(is_above, one, rest)
            }
            _ => return None,
        };
        Some((scalar, word))
    }

    /// One component of a function of floats.
    fn on_floats(
        &mut self,
        name: &str,
        words: &[Operand],
        has_derivatives: bool,
    ) -> Option<Operand> {
        Some(match (name, words) {
            ("radians", &[x]) => self.multiply(x, Operand::float(std::f32::consts::PI / 180.0)),
            ("degrees", &[x]) => self.multiply(x, Operand::float(57.295_78)),
            ("atan", &[y]) => self.binary(Op::Atan, y, ONE),
            ("atan", &[y, x]) => self.binary(Op::Atan, y, x),
            ("pow", &[x, y]) => self.binary(Op::Pow, x, y),
            ("matrixCompMult", &[a, b]) => self.multiply(a, b),
            ("inversesqrt", &[x]) => {
                let root = self.unary(Op::Sqrt, x);
                self.binary(Op::Divide, ONE, root)
            }
            ("fract", &[x]) => {
                let whole = self.unary(Op::Floor, x);
                self.subtract(x, whole)
            }
            ("mod", &[x, y]) => {
                let ratio = self.binary(Op::Divide, x, y);
                let times = self.unary(Op::Floor, ratio);
                let whole = self.multiply(y, times);
                self.subtract(x, whole)
            }
            ("mix by booleans", &[x, y, a]) => self.select(a, y, x),
            ("mix", &[x, y, a]) => {
                let rest = self.subtract(ONE, a);
                self.inner(&[x, y], &[rest, a])
            }
            ("step", &[edge, x]) => {
                let is_below = self.binary(Op::Less, x, edge);
                self.select(is_below, ZERO, ONE)
            }
            ("smoothstep", &[from, to, x]) => {
                let (part, whole) = (self.subtract(x, from), self.subtract(to, from));
                let ratio = self.binary(Op::Divide, part, whole);
                let t = self.clamp(ratio, 0.0, 1.0);
                let (square, twice) = (self.multiply(t, t), self.multiply(Operand::float(2.0), t));
                let rest = self.subtract(Operand::float(3.0), twice);
                self.multiply(square, rest)
            }
            ("dFdx", &[x]) if has_derivatives => self.derive(Axis::X, x),
            ("dFdy", &[x]) if has_derivatives => self.derive(Axis::Y, x),
            ("fwidth", &[x]) if has_derivatives => {
                let [dx, dy] = [Axis::X, Axis::Y].map(|axis| self.derive(axis, x));
                let (dx, dy) = (self.magnitude(dx), self.magnitude(dy));
                self.add(dx, dy)
            }
            (_, &[x]) => self.unary(plain_function(name)?, x),
            _ => return None,
        })
    }
}

/// The functions of one float that are one operation.
fn plain_function(name: &str) -> Option<Op> {
    Some(match name {
        "sin" => Op::Sin,
        "cos" => Op::Cos,
        "tan" => Op::Tan,
        "asin" => Op::Asin,
        "acos" => Op::Acos,
        "sinh" => Op::Sinh,
        "cosh" => Op::Cosh,
        "tanh" => Op::Tanh,
        "asinh" => Op::Asinh,
        "acosh" => Op::Acosh,
        "atanh" => Op::Atanh,
        "exp" => Op::Exp,
        "exp2" => Op::Exp2,
        "log" => Op::Log,
        "log2" => Op::Log2,
        "sqrt" => Op::Sqrt,
        "floor" => Op::Floor,
        "ceil" => Op::Ceil,
        "trunc" => Op::Trunc,
        "round" | "roundEven" => Op::Round,
        _ => return None,
    })
}
