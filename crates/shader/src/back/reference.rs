//! What a module means, written as plainly as it can be. The machine is tested against it.

use super::endless_loop;
use crate::error::Error;
use crate::limits::MAX_STEPS;
use crate::module::{Address, Axis, Lookup, Module, Operand, Space, Statement};
use crate::slots::lookup;

/// A word for each pixel of a 2×2 square, row by row. The four run in step, for their derivatives.
type Square = [u32; 4];

/// A bit for each of them.
type Mask = u8;

struct Interpreter<'a> {
    uniforms: &'a [u32],
    input: &'a dyn Fn(usize, u32) -> u32,
    sample: &'a dyn Fn(Lookup, [u32; lookup::COUNT]) -> [u32; 4],
    temporaries: Vec<Square>,
    variables: Vec<Square>,
    /// The pixels that have left for the end of a block, with its label.
    exits: Vec<(u32, Mask)>,
    steps: usize,
}

/// Runs a module for four pixels or vertices, and gives the outputs of each. `input` is given the
/// pixel and the slot.
pub fn interpret(
    module: &Module,
    uniforms: &[u32],
    input: &dyn Fn(usize, u32) -> u32,
    sample: &dyn Fn(Lookup, [u32; lookup::COUNT]) -> [u32; 4],
) -> Result<[Vec<u32>; 4], Error> {
    let [temporaries, variables] =
        [module.temporaries, module.variables].map(|count| vec![[0; 4]; count as usize]);
    let mut it = Interpreter {
        uniforms,
        input,
        sample,
        temporaries,
        variables,
        exits: Vec::new(),
        steps: 0,
    };
    it.body(&module.body, 0b1111).ok_or_else(|| endless_loop(module.stage))?;
    Ok([0, 1, 2, 3].map(|pixel| module.outputs.iter().map(|&word| it.word(word, pixel)).collect()))
}

impl Interpreter<'_> {
    fn word(&self, operand: Operand, pixel: usize) -> u32 {
        match operand {
            Operand::Constant(word) => word,
            Operand::Temporary(index) => self.temporaries[index as usize][pixel],
            Operand::Input(slot) => (self.input)(pixel, slot),
        }
    }

    fn index(&self, address: Address, pixel: usize) -> usize {
        (address.base + self.word(address.offset, pixel)) as usize
    }

    /// Gives the pixels that reach the body's end, or `None` if a loop does not end.
    fn body(&mut self, body: &[Statement], mut mask: Mask) -> Option<Mask> {
        self.steps += 1;
        for statement in body {
            if mask == 0 {
                break;
            }
            self.steps += 1;
            let pixels = (0..4).filter(move |pixel| mask >> pixel & 1 != 0);
            match statement {
                Statement::If { condition, accept, reject } => {
                    let holds = pixels.filter(|&pixel| self.word(*condition, pixel) != 0);
                    let holds = holds.fold(0, |bits, pixel| bits | 1 << pixel);
                    mask = self.body(accept, holds)? | self.body(reject, mask & !holds)?;
                }
                Statement::Block { label, body } => {
                    mask = self.body(body, mask)?;
                    self.exits
                        .extract_if(.., |exit| exit.0 == *label)
                        .for_each(|exit| mask |= exit.1);
                }
                Statement::Loop { body, .. } => {
                    while mask != 0 {
                        mask = self.body(body, mask).filter(|_| self.steps <= 4 * MAX_STEPS)?;
                    }
                }
                Statement::Exit { label } => self.exits.push((*label, std::mem::take(&mut mask))),
                _ => pixels.for_each(|pixel| self.straight(statement, pixel, mask)),
            }
        }
        Some(mask)
    }

    fn straight(&mut self, statement: &Statement, pixel: usize, mask: Mask) {
        let (to, word) = match *statement {
            Statement::Compute { to, op, args } => {
                (to, op.apply(args.map(|it| self.word(it, pixel))))
            }
            Statement::Load { to, space: Space::Variable, from } => {
                (to, self.variables[self.index(from, pixel)][pixel])
            }
            Statement::Load { to, space: Space::Uniform, from } => {
                (to, self.uniforms.get(self.index(from, pixel)).copied().unwrap_or(0))
            }
            Statement::Derive { to, axis, value } => {
                let step = if axis == Axis::X { 1 } else { 2 };
                let pair = [pixel & !step, pixel | step];
                let [first, second] = pair.map(|pixel| f32::from_bits(self.word(value, pixel)));
                let are_here = pair.iter().all(|pixel| mask >> pixel & 1 != 0);
                (to, if are_here { (second - first).to_bits() } else { 0 })
            }
            Statement::Store { to, value } => {
                let index = self.index(to, pixel);
                self.variables[index][pixel] = self.word(value, pixel);
                return;
            }
            Statement::Sample { to, sampler, kind, method, ref args } => {
                let lookup = Lookup { sampler: self.word(sampler, pixel), kind, method };
                let texel = (self.sample)(lookup, args.map(|arg| self.word(arg, pixel)));
                (to as usize..)
                    .zip(texel)
                    .for_each(|(to, word)| self.temporaries[to][pixel] = word);
                return;
            }
            _ => unreachable!("control flow is run by `body`"),
        };
        self.temporaries[to as usize][pixel] = word;
    }
}
