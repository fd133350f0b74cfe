//! Declarations of types, variables, blocks and functions.

use std::rc::Rc;

use glsl_lang::ast::{self, SmolStr};

use super::context::{
    Context, Function, Global, Parameter, Place, Qualifiers, Storage, Symbol, Term,
};
use super::globals::member_name;
use super::linker::{BlockPlace, place_in_block};
use super::types::{IMPLICIT_LENGTH, Type, Value};
use crate::error::Result;
use crate::interface::{Interpolation, Stage};
use crate::module::Address;

impl<'a> Context<'a> {
    pub(super) fn declaration(&mut self, declaration: &ast::Declaration) -> Result<()> {
        self.reach(declaration);
        match &declaration.content {
            ast::DeclarationData::InitDeclaratorList(list) => {
                let head = &list.head;
                let qualifiers = self.qualifiers(head.ty.qualifier.as_ref())?;
                let base = self.base_type(&head.ty.ty)?;
                let first =
                    head.name.iter().map(|it| (it, &head.array_specifier, &head.initializer));
                let rest = list
                    .tail
                    .iter()
                    .map(|it| (&it.ident.ident, &it.ident.array_spec, &it.initializer));
                for (name, array, initializer) in first.chain(rest) {
                    let initial =
                        initializer.as_ref().map(|it| self.initializer(it)).transpose()?;
                    let length = match initial.as_ref().map(|value| &value.ty) {
                        Some(Type::Array(_, length)) => *length,
                        _ => self.implicit_length(qualifiers),
                    };
                    let ty =
                        self.arrayed(base.clone(), head.ty.ty.array_specifier.as_ref(), length)?;
                    let ty = self.arrayed(ty, array.as_ref(), length)?;
                    self.variable(name.0.clone(), ty, qualifiers, initial)?;
                }
            }
            ast::DeclarationData::Block(block) => self.interface_block(block)?,
            ast::DeclarationData::TypeOnly(qualifier) => {
                let is_row_major = self.qualifiers(Some(qualifier))?.is_row_major;
                self.rows_are_major = is_row_major.unwrap_or(self.rows_are_major);
            }
            // A function is looked up when a call of it is inlined, by which time all are defined.
            ast::DeclarationData::FunctionPrototype(it) => {
                _ = self.declared.insert((self.shader, it.name.0.clone()))
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn initializer(&mut self, initializer: &ast::Initializer) -> Result<Value> {
        match &initializer.content {
            ast::InitializerData::Simple(expression) => self.value(expression),
            ast::InitializerData::List(_) => Err("an initialiser in braces needs GLSL 4.20".into()),
        }
    }

    fn implicit_length(&self, qualifiers: Qualifiers) -> u32 {
        match (self.stage, qualifiers.storage) {
            (Stage::Geometry, Storage::In) => self.layout.input_vertices,
            _ => IMPLICIT_LENGTH,
        }
    }

    pub(super) fn variable(
        &mut self,
        name: SmolStr,
        ty: Type,
        qualifiers: Qualifiers,
        initial: Option<Value>,
    ) -> Result<()> {
        let initial = initial.map(|value| self.convert(value, &ty)).transpose()?;
        let is_constant = |value: &Value| value.words.iter().all(|word| word.constant().is_some());
        let term = match (qualifiers.storage, initial) {
            (Storage::Const, Some(value)) if is_constant(&value) => Term::Value(value),
            (Storage::Uniform | Storage::In | Storage::Out, initial) if self.locals.is_empty() => {
                if let Some(value) = initial {
                    self.linker.add_initializer(&name, &value)?;
                }
                let global = new_global(name.to_string(), ty, qualifiers);
                return self.global(name, global);
            }
            (_, initial) => {
                // Several shaders of a stage may declare one variable, and one may initialise it.
                let place = match self.globals.get(&name).filter(|_| self.locals.is_empty()) {
                    Some(Symbol::Term(Term::Place(known))) if known.ty == ty => match initial {
                        Some(_) => known.clone(),
                        None => return Ok(()),
                    },
                    _ => Place::variable(ty.clone(), self.code.allocate(ty.words())?),
                };
                self.store(&place, initial.unwrap_or_else(|| Value::zero(ty)))?;
                Term::Place(place)
            }
        };
        self.bind(name, Symbol::Term(term));
        Ok(())
    }

    /// Declares a uniform, an input or an output, perhaps for the second time.
    fn global(&mut self, name: SmolStr, mut global: Global) -> Result<()> {
        if let Some(Symbol::Global(known)) = self.globals.get(&name) {
            let is_unsized = matches!(global.ty, Type::Array(_, IMPLICIT_LENGTH));
            if name.starts_with("gl_") && name != "gl_in" || is_unsized || known.ty == global.ty {
                // It is the same variable, which may gain qualifiers .
                let storage = known.qualifiers.storage;
                let qualifiers = Qualifiers { storage, ..global.qualifiers };

                global = Global { qualifiers, ..Global::clone(known) };
                self.globals.insert(name, Symbol::Global(Rc::new(global)));
                return Ok(());
            }
        }
        if global.qualifiers.storage == Storage::Out {
            global.address = self.code.allocate_zeros(global.ty.words())?;
            let mut next = global.address;
            for part in global.parts(&global.ty) {
                self.outputs.insert(part.name, (next, part.words));
                next = next.plus(part.words);
            }
        }
        self.globals.insert(name, Symbol::Global(Rc::new(global)));
        Ok(())
    }

    fn interface_block(&mut self, block: &ast::Block) -> Result<()> {
        if !self.locals.is_empty() {
            return Err("a block is declared within a function".into());
        }
        let (outer, name) = (self.qualifiers(Some(&block.qualifier))?, &block.name.0);
        let (fields, mut members) = self.fields(&block.fields)?;
        for member in &mut members {
            let is_row_major = member.is_row_major.or(outer.is_row_major);
            member.is_row_major = is_row_major.or(Some(self.rows_are_major));
            member.storage = outer.storage;
        }
        let whole = Type::structure(name.clone(), fields.clone())?;
        if let Some(instance) = &block.identifier {
            let ty =
                self.arrayed(whole, instance.array_spec.as_ref(), self.implicit_length(outer))?;
            let global =
                Global { members: Some(members), ..new_global(name.to_string(), ty, outer) };
            return self.global(instance.ident.0.clone(), global);
        }
        let mut end = 0;
        for ((field, ty), member) in fields.into_iter().zip(members) {
            let mut global = new_global(member_name(name, &field), ty, member);
            if outer.storage == Storage::Uniform {
                let is_row_major = member.is_row_major == Some(true);
                let offset = place_in_block(&mut end, &global.ty, is_row_major);
                global.block = Some(BlockPlace { block: name.to_string(), offset, is_row_major });
                global.name = field.to_string();
            }
            self.global(field, global)?;
        }
        Ok(())
    }

    pub(super) fn function(&mut self, definition: &'a ast::FunctionDefinition) -> Result<()> {
        self.reach(definition);
        let (prototype, mut parameters) = (&definition.prototype, Vec::new());
        for parameter in &prototype.parameters {
            let (qualifier, ty, name) = match &parameter.content {
                ast::FunctionParameterDeclarationData::Named(qualifier, it) => {
                    (qualifier, &it.ty, Some(&it.ident))
                }
                ast::FunctionParameterDeclarationData::Unnamed(qualifier, ty) => {
                    (qualifier, ty, None)
                }
            };
            let ty = self.full_type(ty, IMPLICIT_LENGTH)?;
            let ty =
                self.arrayed(ty, name.and_then(|it| it.array_spec.as_ref()), IMPLICIT_LENGTH)?;
            if ty != Type::Void {
                let storage = self.qualifiers(qualifier.as_ref())?.storage;
                parameters.push(Parameter { name: name.map(|it| it.ident.0.clone()), ty, storage });
            }
        }
        let result = self.full_type(&prototype.ty.ty, IMPLICIT_LENGTH)?;
        self.declared.insert((self.shader, prototype.name.0.clone()));
        let function =
            Function { shader: self.shader, parameters, result, body: &definition.statement };
        self.functions.entry(prototype.name.0.clone()).or_default().push(Rc::new(function));
        Ok(())
    }

    /// The type that is written. An array with no length takes this one.
    pub(super) fn full_type(&mut self, written: &ast::TypeSpecifier, length: u32) -> Result<Type> {
        let base = self.base_type(written)?;
        self.arrayed(base, written.array_specifier.as_ref(), length)
    }

    /// The type that is written, without its brackets. A struct is declared on the way.
    fn base_type(&mut self, written: &ast::TypeSpecifier) -> Result<Type> {
        match &written.ty.content {
            ast::TypeSpecifierNonArrayData::TypeName(name) => match self.find(&name.0) {
                Some(Symbol::Type(ty)) => Ok(ty.clone()),
                _ => Type::named(&name.0).ok_or_else(|| format!("unknown type {}", name.0)),
            },
            ast::TypeSpecifierNonArrayData::Struct(structure) => {
                let name = structure.name.as_ref().map_or("a struct".into(), |name| name.0.clone());
                let (fields, _) = self.deeper(|it| it.fields(&structure.fields))?;
                let ty = Type::structure(name.clone(), fields)?;
                self.bind(name, Symbol::Type(ty.clone()));
                Ok(ty)
            }
            _ => Ok(Type::Void),
        }
    }

    fn arrayed(
        &mut self,
        mut ty: Type,
        array: Option<&ast::ArraySpecifier>,
        length: u32,
    ) -> Result<Type> {
        for dimension in array.iter().flat_map(|array| array.dimensions.iter().rev()) {
            ty = match &dimension.content {
                ast::ArraySpecifierDimensionData::Unsized => Type::array(ty, length)?,
                ast::ArraySpecifierDimensionData::ExplicitlySized(size) => {
                    Type::array(ty, self.constant(size)?)?
                }
            };
        }
        Ok(ty)
    }

    #[expect(clippy::type_complexity, reason = "two plain lists")]
    fn fields(
        &mut self,
        written: &[ast::StructFieldSpecifier],
    ) -> Result<(Vec<(SmolStr, Type)>, Vec<Qualifiers>)> {
        let (mut fields, mut members) = (Vec::new(), Vec::new());
        for field in written {
            let qualifiers = self.qualifiers(field.qualifier.as_ref())?;
            let ty = self.full_type(&field.ty, IMPLICIT_LENGTH)?;
            for name in &field.identifiers {
                // Only `gl_ClipDistance` may be a field with no length.
                let ty = self.arrayed(ty.clone(), name.array_spec.as_ref(), 8)?;
                fields.push((name.ident.0.clone(), ty));
                members.push(qualifiers);
            }
        }
        Ok((fields, members))
    }

    fn qualifiers(&mut self, written: Option<&ast::TypeQualifier>) -> Result<Qualifiers> {
        use ast::{InterpolationQualifierData as Mode, StorageQualifierData as Word};
        let (mut qualifiers, mut layout) = (Qualifiers::default(), Vec::new());
        for qualifier in written.iter().flat_map(|it| &it.qualifiers) {
            match &qualifier.content {
                ast::TypeQualifierSpecData::Storage(word) => {
                    qualifiers.storage = match (&word.content, qualifiers.storage) {
                        (Word::Const, Storage::Plain) => Storage::Const,
                        (Word::Const, other) => other,
                        (Word::Uniform, _) => Storage::Uniform,
                        (Word::Varying, _) if self.stage == Stage::Fragment => Storage::In,
                        (Word::Varying | Word::Out, _) => Storage::Out,
                        (Word::InOut, _) => Storage::InOut,
                        _ => Storage::In,
                    };
                }
                ast::TypeQualifierSpecData::Interpolation(mode) => {
                    qualifiers.interpolation = Some(match mode.content {
                        Mode::Smooth => Interpolation::Smooth,
                        Mode::Flat => Interpolation::Flat,
                        Mode::NoPerspective => Interpolation::NoPerspective,
                    });
                }
                ast::TypeQualifierSpecData::Layout(list) => layout.extend(&list.ids),
                _ => {}
            }
        }
        for item in layout {
            if let ast::LayoutQualifierSpecData::Identifier(name, value) = &item.content {
                let value = value.as_ref().map(|value| self.constant(value)).transpose()?;
                self.layout_qualifier(&name.0.to_ascii_lowercase(), value, &mut qualifiers)?;
            }
        }
        Ok(qualifiers)
    }

    fn layout_qualifier(
        &mut self,
        name: &str,
        value: Option<u32>,
        to: &mut Qualifiers,
    ) -> Result<()> {
        match name {
            "location" => to.location = value,
            "index" => to.index = value,
            "row_major" | "column_major" => to.is_row_major = Some(name == "row_major"),
            "origin_upper_left" => to.origin_is_upper_left = true,
            "pixel_center_integer" => to.centre_is_integer = true,
            "points" if to.storage == Storage::Out => self.layout.output_vertices = 1,
            "line_strip" => self.layout.output_vertices = 2,
            "triangle_strip" => self.layout.output_vertices = 3,
            "max_vertices" => self.layout.max_vertices = value.unwrap_or(0),
            "points" => self.layout.input_vertices = 1,
            "lines" => self.layout.input_vertices = 2,
            "triangles" => self.layout.input_vertices = 3,
            "lines_adjacency" => self.layout.input_vertices = 4,
            "triangles_adjacency" => self.layout.input_vertices = 6,
            // A driver tells the recorder what a binding has set.
            "std140" | "shared" | "packed" | "binding" => {}
            _ => return Err(format!("layout({name}) is not in GLSL 3.30")),
        }
        Ok(())
    }
}

fn new_global(name: String, ty: Type, qualifiers: Qualifiers) -> Global {
    let address = Address::at(0);
    Global { name, ty, qualifiers, members: None, block: None, address }
}
