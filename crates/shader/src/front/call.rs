//! Calls. A shader's own functions are inlined.

use std::rc::Rc;

use glsl_lang::ast::{self, ExprData, FunIdentifierData, TypeSpecifierNonArrayData};

use super::context::{Context, Function, Jumps, Place, Storage, Symbol, Term};
use super::types::{Type, Value};
use crate::error::Result;
use crate::interface::Scalar;
use crate::module::Operand;

/// An argument's value at the time of the call, and its variable if it is one.
pub(super) type Argument = (Value, Option<Place>);

impl<'a> Context<'a> {
    pub(super) fn call(
        &mut self,
        callee: &ast::FunIdentifier,
        written: &[ast::Expr],
    ) -> Result<Value> {
        let mut arguments = Vec::new();
        for argument in written {
            let term = self.term(argument)?;
            let place = if let Term::Place(place) = &term { Some(place.clone()) } else { None };
            arguments.push((self.load(term)?, place));
        }
        let name = match &callee.content {
            FunIdentifierData::TypeSpecifier(ty) => match &ty.ty.content {
                // The parser takes a name for a type wherever any scope has a struct of that name.
                TypeSpecifierNonArrayData::TypeName(name)
                    if self.functions.contains_key(&name.0)
                        && !matches!(self.find(&name.0), Some(Symbol::Type(_))) =>
                {
                    &name.0
                }
                _ => {
                    let ty = self.full_type(ty, arguments.len() as u32)?;
                    return self.construct(ty, arguments.into_iter().map(|it| it.0).collect());
                }
            },
            FunIdentifierData::Expr(expression) => match &expression.content {
                ExprData::Variable(name) => &name.0,
                ExprData::Dot(array, method) if method.0 == "length" => {
                    let (_, length) = self.term(array)?.ty().element()?;
                    return Ok(Value::scalar(Scalar::Int, Operand::Constant(length)));
                }
                _ => return Err("only a function can be called".into()),
            },
        };
        match self.overload(name, &arguments)? {
            Some(function) => self.inline(&function, arguments),
            None => self.builtin(name, arguments),
        }
    }

    /// The shader's function that takes these arguments with the fewest conversions.
    fn overload(&mut self, name: &str, arguments: &[Argument]) -> Result<Option<Rc<Function<'a>>>> {
        let conversions = |function: &Function<'_>| {
            let mut count = (function.parameters.len() == arguments.len()).then_some(0)?;
            for (parameter, (value, _)) in function.parameters.iter().zip(arguments) {
                let (from, to) = match parameter.storage {
                    Storage::Out => (&parameter.ty, &value.ty),
                    _ => (&value.ty, &parameter.ty),
                };
                // An int that may become a uint or a float becomes a float, as before GLSL 4.00.
                let is_unsigned = matches!(to, Type::Numeric { scalar: Scalar::Uint, .. });
                count += from
                    .converts_to(to)
                    .then(|| u32::from(from != to) << u32::from(is_unsigned))?;
            }
            Some(count)
        };
        let is_declared =
            [0, self.shader].iter().any(|&it| self.declared.contains(&(it, name.into())));
        let all = self.functions.get(name).filter(|_| is_declared).map_or(&[][..], Vec::as_slice);
        self.code.spend(all.len())?;
        let fitting = all.iter().filter_map(|function| Some((conversions(function)?, function)));
        Ok(fitting.min_by_key(|(count, _)| *count).map(|(_, function)| function.clone()))
    }

    pub(super) fn inline(
        &mut self,
        function: &Function<'a>,
        arguments: Vec<Argument>,
    ) -> Result<Value> {
        let (callers, line) = (std::mem::take(&mut self.locals), self.line);
        let shader = std::mem::replace(&mut self.shader, function.shader);
        let value = self.scoped(|it| {
            let result = it.spill(Value::zero(function.result.clone()))?;
            let mut copies = Vec::new();
            for (parameter, (value, place)) in function.parameters.iter().zip(arguments) {
                let value = match parameter.storage {
                    Storage::Out => Value::zero(parameter.ty.clone()),
                    _ => it.convert(value, &parameter.ty)?,
                };
                let own = it.spill(value)?;
                if let Storage::Out | Storage::InOut = parameter.storage {
                    copies.push((own.clone(), place.ok_or("an out parameter needs a variable")?));
                }
                if let Some(name) = &parameter.name {
                    it.bind(name.clone(), Symbol::Term(Term::Place(own)));
                }
            }
            it.block(|it, label| {
                it.jumps = Jumps { on_return: Some((label, result.clone())), ..Jumps::default() };
                it.statements(&function.body.statement_list)
            })?;
            for (own, callers) in copies {
                let value = it.load(Term::Place(own))?;
                it.store(&callers, value)?;
            }
            it.load(Term::Place(result))
        })?;
        (self.locals, self.line, self.shader) = (callers, line, shader);
        Ok(value)
    }
}
