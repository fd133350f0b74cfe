//! The built-in functions of whole vectors and matrices.

use super::builder::Builder;
use super::types::{Type, Value};
use crate::interface::Scalar;
use crate::module::Operand;
use crate::op::Op;

const ZERO: Operand = Operand::ZERO;
const ONE: Operand = Operand::float(1.0);

impl Builder {
    /// `a·b − c·d`.
    fn cross(&mut self, [a, b, c, d]: [Operand; 4]) -> Operand {
        let (first, second) = (self.multiply(a, b), self.multiply(c, d));
        self.subtract(first, second)
    }

    fn length(&mut self, words: &[Operand]) -> Operand {
        let square = self.inner(words, words);
        self.unary(Op::Sqrt, square)
    }

    /// A function of whole vectors.
    pub(super) fn on_vectors(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        let vectors = Vec::from_iter(values.iter().map(|value| &value.words[..]));
        let count = vectors[0].len();
        let are_alike = |first: usize| vectors.iter().take(first).all(|it| it.len() == count);
        let each =
            |function: &mut dyn FnMut(usize) -> Operand| Vec::from_iter((0..count).map(function));
        let words = match (name, &vectors[..]) {
            _ if count > 4 || !are_alike(if name == "refract" { 2 } else { 3 }) => return None,
            ("any", [v]) => {
                return Some(Value::scalar(Scalar::Bool, self.reduce(Op::Or, v.to_vec())));
            }
            ("all", [v]) => {
                return Some(Value::scalar(Scalar::Bool, self.reduce(Op::And, v.to_vec())));
            }
            ("length", [v]) => vec![self.length(v)],
            ("dot", [a, b]) => vec![self.inner(a, b)],
            ("distance", [a, b]) => {
                let way = each(&mut |i| self.subtract(a[i], b[i]));
                vec![self.length(&way)]
            }
            ("normalize", [v]) => {
                let length = self.length(v);
                each(&mut |i| self.binary(Op::Divide, v[i], length))
            }
            ("cross", [a, b]) if count == 3 => each(&mut |i| {
                let (j, k) = ((i + 1) % 3, (i + 2) % 3);
                self.cross([a[j], b[k], b[j], a[k]])
            }),
            ("faceforward", [normal, incident, reference]) => {
                let along = self.inner(reference, incident);
                let faces = self.binary(Op::Less, along, ZERO);
                each(&mut |i| {
                    let turned = self.negate(Scalar::Float, normal[i]);
                    self.select(faces, normal[i], turned)
                })
            }
            ("reflect", [incident, normal]) => {
                let along = self.inner(normal, incident);
                let twice = self.multiply(Operand::float(2.0), along);
                each(&mut |i| self.cross([ONE, incident[i], twice, normal[i]]))
            }
            ("refract", [incident, normal, [eta]]) => {
                let along = self.inner(normal, incident);
                let (across, square) =
                    (self.cross([ONE, ONE, along, along]), self.multiply(*eta, *eta));
                let k = self.cross([ONE, ONE, square, across]);
                let (is_reflected, root) =
                    (self.binary(Op::Less, k, ZERO), self.unary(Op::Sqrt, k));
                let bend = self.inner(&[*eta, ONE], &[along, root]);
                each(&mut |i| {
                    let bent = self.cross([*eta, incident[i], bend, normal[i]]);
                    self.select(is_reflected, ZERO, bent)
                })
            }
            (_, [[low, high]]) if name.starts_with("pack") => {
                let [low, high] = [self.pack(name, *low)?, self.pack(name, *high)?];
                let high = self.binary(Op::ShiftLeft, high, Operand::Constant(16));
                return Some(Value::scalar(Scalar::Uint, self.binary(Op::Or, low, high)));
            }
            (_, [[word]]) if name.starts_with("unpack") => {
                let low = self.binary(Op::ShiftLeft, *word, Operand::Constant(16));
                vec![self.unpack(name, low)?, self.unpack(name, *word)?]
            }
            _ => return None,
        };
        Some(Value::vector(Scalar::Float, words))
    }

    /// A float as the low 16 bits of a word.
    fn pack(&mut self, name: &str, x: Operand) -> Option<Operand> {
        let (least, scale) = match name {
            "packHalf2x16" => return Some(self.unary(Op::FloatToHalf, x)),
            "packUnorm2x16" => (0.0, 65_535.0),
            "packSnorm2x16" => (-1.0, 32_767.0),
            _ => return None,
        };
        let held = self.clamp(x, least, 1.0);
        let scaled = self.multiply(held, Operand::float(scale));
        let rounded = self.unary(Op::Round, scaled);
        let whole = self.unary(Op::FloatToInt, rounded);
        Some(self.binary(Op::And, whole, Operand::Constant(0xffff)))
    }

    /// The float in the high 16 bits of a word.
    fn unpack(&mut self, name: &str, word: Operand) -> Option<Operand> {
        let shift = if name == "unpackSnorm2x16" { Op::ShiftRightInt } else { Op::ShiftRightUint };
        let bits = self.binary(shift, word, Operand::Constant(16));
        let scale = match name {
            "unpackHalf2x16" => return Some(self.unary(Op::HalfToFloat, bits)),
            "unpackUnorm2x16" => 65_535.0,
            "unpackSnorm2x16" => 32_767.0,
            _ => return None,
        };
        let whole = self.unary(Op::IntToFloat, bits);
        let scaled = self.binary(Op::Divide, whole, Operand::float(scale));
        Some(self.binary(Op::Max, scaled, Operand::float(-1.0)))
    }

    /// A function that takes or gives a whole matrix.
    pub(super) fn on_matrices(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        let (words, (_, rows, columns)) = (&values[0].words, values[0].ty.numeric().ok()?);
        let matrix = |rows: u32, columns: u32, cell: &mut dyn FnMut(usize, usize) -> Operand| {
            let cells =
                (0..rows * columns).map(|at| cell((at % rows) as usize, (at / rows) as usize));
            let ty = Type::Numeric { scalar: Scalar::Float, rows, columns };
            (rows > 1 && columns > 1).then(|| Value { ty, words: cells.collect() })
        };
        let side = rows as usize;
        match (name, values) {
            ("transpose", [_]) => {
                matrix(columns, rows, &mut |row, column| words[row * side + column])
            }
            ("outerProduct", [_, across]) if columns == 1 && across.words.len() <= 4 => {
                let cell = &mut |row: usize, column: usize| {
                    self.multiply(words[row], across.words[column])
                };
                matrix(rows, across.words.len() as u32, cell)
            }
            ("determinant", [_]) if rows == columns => {
                Some(Value::scalar(Scalar::Float, self.determinant(words, side)))
            }
            ("inverse", [_]) if rows == columns => {
                let determinant = self.determinant(words, side);
                matrix(rows, rows, &mut |row, column| {
                    let cofactor = self.cofactor(words, side, [column, row]);
                    self.binary(Op::Divide, cofactor, determinant)
                })
            }
            _ => None,
        }
    }

    /// Expands along the first column.
    fn determinant(&mut self, words: &[Operand], side: usize) -> Operand {
        if side == 1 {
            return words[0];
        }
        let cofactors = Vec::from_iter((0..side).map(|row| self.cofactor(words, side, [row, 0])));
        self.inner(words, &cofactors)
    }

    fn cofactor(&mut self, words: &[Operand], side: usize, [row, column]: [usize; 2]) -> Operand {
        let kept = (0..side * side).filter(|at| at % side != row && at / side != column);
        let minor = self.determinant(&Vec::from_iter(kept.map(|at| words[at])), side - 1);
        if (row + column) % 2 == 0 { minor } else { self.negate(Scalar::Float, minor) }
    }
}
