//! What is known while one stage is lowered: its scopes, its functions, and where it has got to.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use glsl_lang::ast::{self, SmolStr};

use super::builder::Builder;
use super::linker::{BlockPlace, Export, Linker};
use super::types::{Type, Value};
use crate::error::Result;
use crate::interface::{GeometryLayout, Interpolation, Stage};
use crate::module::{Address, Space, Statement};

/// What an expression or a name stands for.
#[derive(Clone, Debug)]
pub(super) enum Term {
    Value(Value),
    Place(Place),
}

/// A part of a variable or of a uniform.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) ty: Type,
    pub(super) space: Space,
    pub(super) address: Address,
    /// The components of a vector that it picks.
    pub(super) swizzle: Option<Vec<u32>>,
}

#[derive(Clone)]
pub(super) enum Symbol {
    Term(Term),
    Type(Type),
    /// A uniform, input or output. It joins the program's interface when it is first used.
    Global(Rc<Global>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Storage {
    #[default]
    Plain,
    Const,
    Uniform,
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Qualifiers {
    pub(super) storage: Storage,
    pub(super) interpolation: Option<Interpolation>,
    pub(super) location: Option<u32>,
    pub(super) index: Option<u32>,
    pub(super) is_row_major: Option<bool>,
    pub(super) origin_is_upper_left: bool,
    pub(super) centre_is_integer: bool,
}

#[derive(Clone)]
pub(super) struct Global {
    /// What other stages and the driver call it.
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) qualifiers: Qualifiers,
    /// For a named block, whose type is a struct or an array of those: each field's qualifiers.
    pub(super) members: Option<Vec<Qualifiers>>,
    /// For a member of a uniform block with no name of its own.
    pub(super) block: Option<BlockPlace>,

    /// An output's variables.
    pub(super) address: Address,
}

pub(super) struct Function<'a> {
    pub(super) shader: usize,
    pub(super) parameters: Vec<Parameter>,
    pub(super) result: Type,
    pub(super) body: &'a ast::CompoundStatement,
}

pub(super) struct Parameter {
    pub(super) name: Option<SmolStr>,
    pub(super) ty: Type,
    pub(super) storage: Storage,
}

/// The labels that `break`, `continue` and `return` leave, and where a result goes.
#[derive(Clone, Default)]
pub(super) struct Jumps {
    pub(super) on_break: Option<u32>,
    pub(super) on_continue: Option<u32>,
    pub(super) on_return: Option<(u32, Place)>,
}

pub(super) type Scope = HashMap<SmolStr, Symbol>;

pub(super) struct Context<'a> {
    pub(super) stage: Stage,
    pub(super) code: Builder,
    pub(super) linker: &'a mut Linker,
    pub(super) globals: Scope,
    /// The scopes of the function that is being inlined, innermost last.
    pub(super) locals: Vec<Scope>,
    pub(super) functions: HashMap<SmolStr, Vec<Rc<Function<'a>>>>,
    /// The shader that is being read, counted from the prelude, and the functions that each declares.
    /// One shader's own `abs` does not hide the built-in one from another.
    pub(super) shader: usize,
    pub(super) declared: HashSet<(usize, SmolStr)>,
    pub(super) jumps: Jumps,
    /// What the next stage needs, and what this one needs of the stage before it.
    pub(super) exports: &'a [Export],
    pub(super) imports: Vec<Export>,
    /// The first variable and the words of each output, by the name that the next stage uses.
    pub(super) outputs: HashMap<String, (Address, u32)>,
    /// The same for each of the linker's colour outputs.
    pub(super) colors: Vec<(Address, u32)>,
    pub(super) layout: GeometryLayout,
    /// A geometry shader's variables for the vertices that it has emitted.
    pub(super) emitted: Address,
    pub(super) rows_are_major: bool,
    /// The line that is being lowered, and the depth of the recursion that lowers it.
    pub(super) line: u32,
    pub(super) depth: usize,
}

/// The first variable is true once a fragment is discarded, or a geometry shader has ended a strip.
pub(super) const FLAG: u32 = 0;

impl Place {
    pub(super) fn variable(ty: Type, address: Address) -> Self {
        Self { ty, space: Space::Variable, address, swizzle: None }
    }
}

impl Context<'_> {
    pub(super) fn find(&self, name: &str) -> Option<&Symbol> {
        self.locals.iter().rev().chain([&self.globals]).find_map(|scope| scope.get(name))
    }

    pub(super) fn bind(&mut self, name: SmolStr, symbol: Symbol) {
        self.locals.last_mut().unwrap_or(&mut self.globals).insert(name, symbol);
    }

    pub(super) fn reach<T: ast::NodeContent>(&mut self, node: &ast::Node<T>) {
        if let Some(span) = node.span {
            self.line = span.start().offset.into();
        }
    }

    /// Runs `lower` in a scope of its own, whose variables are then freed.
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let stack = self.code.stack;
        self.locals.push(Scope::default());
        let result = lower(self)?;
        self.locals.pop();
        self.code.stack = stack;
        Ok(result)
    }

    /// Gives the statements that `lower` adds, as a body of their own.
    pub(super) fn body<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Statement>, T)> {
        self.code.open()?;
        let result = lower(self)?;
        Ok((self.code.close(), result))
    }

    /// Adds a block of what `lower` adds. That is given the block's label.
    pub(super) fn block(&mut self, lower: impl FnOnce(&mut Self, u32) -> Result<()>) -> Result<()> {
        let (label, jumps) = (self.code.new_label(), self.jumps.clone());
        let (body, ()) = self.body(|it| lower(it, label))?;
        self.jumps = jumps;
        self.code.push(Statement::Block { label, body });
        Ok(())
    }
}
