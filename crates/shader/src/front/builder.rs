//! Adding statements to a module. An operation on constants is done at once, which is how GLSL's
//! constant expressions get their values.

use std::collections::BTreeSet;

use crate::error::{Result, check_limit};
use crate::limits::{MAX_NESTING, MAX_OPERATIONS, MAX_WORDS};
use crate::module::{Address, Operand, Space, Statement};
use crate::op::Op;

#[derive(Default)]
pub(super) struct Builder {
    /// The body that is being filled, and those around it.
    pub(super) body: Vec<Statement>,
    outer: Vec<Vec<Statement>>,
    pub(super) temporaries: u32,
    /// The variables that are in use. They are a stack, so a scope frees its own by lowering this.
    pub(super) stack: u32,
    /// The most that ever were.
    pub(super) variables: u32,
    labels: u32,
    work: usize,
}

impl Builder {
    /// Counts work towards the limit, and fails if that is passed.
    pub(super) fn spend(&mut self, operations: usize) -> Result<()> {
        self.work += operations;
        check_limit(self.work, MAX_OPERATIONS, "operations")
    }

    pub(super) fn push(&mut self, statement: Statement) {
        self.work += 1;
        self.body.push(statement);
    }

    /// Adds the statement that sets so many new temporaries, and gives the first one's index.
    pub(super) fn define(&mut self, count: u32, statement: impl FnOnce(u32) -> Statement) -> u32 {
        let first = self.temporaries;
        self.temporaries += count;
        self.push(statement(first));
        first
    }

    fn compute(&mut self, op: Op, args: [Operand; 3]) -> Operand {
        match args.map(Operand::constant) {
            [Some(a), Some(b), Some(c)] => Operand::Constant(op.apply([a, b, c])),
            _ => Operand::Temporary(self.define(1, |to| Statement::Compute { to, op, args })),
        }
    }

    pub(super) fn unary(&mut self, op: Op, a: Operand) -> Operand {
        self.compute(op, [a, Operand::ZERO, Operand::ZERO])
    }

    pub(super) fn binary(&mut self, op: Op, a: Operand, b: Operand) -> Operand {
        self.compute(op, [a, b, Operand::ZERO])
    }

    pub(super) fn select(
        &mut self,
        condition: Operand,
        accept: Operand,
        reject: Operand,
    ) -> Operand {
        self.compute(Op::Select, [condition, accept, reject])
    }

    pub(super) fn not(&mut self, a: Operand) -> Operand {
        self.binary(Op::Xor, a, Operand::TRUE)
    }

    /// Joins words from left to right. With none, it gives 0.
    pub(super) fn reduce(&mut self, op: Op, words: impl IntoIterator<Item = Operand>) -> Operand {
        words.into_iter().reduce(|a, b| self.binary(op, a, b)).unwrap_or(Operand::ZERO)
    }

    /// Adds up the products of pairs of floats, from left to right.
    pub(super) fn dot(&mut self, pairs: impl Iterator<Item = (Operand, Operand)>) -> Operand {
        let products = Vec::from_iter(pairs.map(|(a, b)| self.binary(Op::Multiply, a, b)));
        self.reduce(Op::Add, products)
    }

    pub(super) fn clamp(&mut self, value: Operand, least: f32, most: f32) -> Operand {
        let raised = self.binary(Op::Max, value, Operand::float(least));
        self.binary(Op::Min, raised, Operand::float(most))
    }

    /// Takes so many variables from the stack. They may hold what an earlier scope left.
    pub(super) fn allocate(&mut self, words: u32) -> Result<Address> {
        let first = self.stack;
        check_limit(first as usize + words as usize, MAX_WORDS, "words of variables")?;
        self.stack += words;
        self.variables = self.variables.max(self.stack);
        Ok(Address::at(first))
    }

    /// Takes variables that have never been used, and so hold 0.
    pub(super) fn allocate_zeros(&mut self, words: u32) -> Result<Address> {
        self.stack = self.variables;
        self.allocate(words)
    }

    pub(super) fn load(&mut self, space: Space, from: Address) -> Operand {
        Operand::Temporary(self.define(1, |to| Statement::Load { to, space, from }))
    }

    pub(super) fn store(&mut self, to: Address, value: Operand) {
        self.work += (to.span / to.step) as usize;
        self.push(Statement::Store { to, value });
    }

    pub(super) fn new_label(&mut self) -> u32 {
        self.labels += 1;
        self.labels
    }

    /// Starts a body within the current one.
    pub(super) fn open(&mut self) -> Result<()> {
        self.outer.push(std::mem::take(&mut self.body));
        check_limit(self.outer.len(), MAX_NESTING, "branches, loops and calls within each other")
    }

    /// Ends the body that was opened last.
    pub(super) fn close(&mut self) -> Vec<Statement> {
        std::mem::replace(&mut self.body, self.outer.pop().unwrap_or_default())
    }

    pub(super) fn push_loop(&mut self, body: Vec<Statement>) {
        let mut assigned = BTreeSet::new();
        find_assigned(&body, &mut assigned);
        self.work += assigned.len();
        self.push(Statement::Loop { body, assigned: assigned.into_iter().collect() });
    }

    pub(super) fn exit_if(&mut self, condition: Operand, label: u32) {
        let (accept, reject) = (vec![Statement::Exit { label }], Vec::new());
        self.push(Statement::If { condition, accept, reject });
    }
}

fn find_assigned(body: &[Statement], found: &mut BTreeSet<u32>) {
    for statement in body {
        match statement {
            Statement::Store { to, .. } => {
                found.extend(to.offsets().map(|offset| to.base + offset))
            }
            Statement::If { accept, reject, .. } => {
                find_assigned(accept, found);
                find_assigned(reject, found);
            }
            Statement::Block { body, .. } => find_assigned(body, found),
            Statement::Loop { assigned, .. } => found.extend(assigned),
            _ => {}
        }
    }
}
