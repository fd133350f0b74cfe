//! Using a uniform, an input or an output, which adds it to the program's interface.

use super::context::{Context, Global, Place, Storage, Term};
use super::linker::{BlockPlace, Export, place_in_block};
use super::types::{Type, Value};
use crate::error::{Result, check_limit};
use crate::interface::{ColorOutput, Interpolation, Scalar, Stage};
use crate::limits::MAX_VARYINGS;
use crate::module::{Address, Operand, Space};
use crate::op::Op;
use crate::slots::{fragment, geometry, vertex};

impl Global {
    /// What passes between stages for one value of this type: its members if it is a block, and
    /// else all of it.
    pub(super) fn parts(&self, ty: &Type) -> Vec<Export> {
        let part = |name: String, ty: &Type, interpolation: Option<Interpolation>| {
            let is_float = ty.scalars().iter().all(|&scalar| scalar == Scalar::Float);
            let usual = if is_float { Interpolation::Smooth } else { Interpolation::Flat };
            Export { name, words: ty.words(), interpolation: interpolation.unwrap_or(usual) }
        };
        match (&self.members, ty) {
            (Some(members), Type::Struct(block)) => {
                let fields = block.fields.iter().zip(members);
                let parts = fields.map(|((field, ty), member)| {
                    part(member_name(&self.name, field), ty, member.interpolation)
                });
                parts.collect()
            }
            _ => vec![part(self.name.clone(), ty, self.qualifiers.interpolation)],
        }
    }
}

/// The name by which stages match a member of a block.
pub(super) fn member_name(block: &str, member: &str) -> String {
    if block == "gl_PerVertex" { member.into() } else { format!("{block}.{member}") }
}

impl Context<'_> {
    pub(super) fn use_global(&mut self, global: &Global) -> Result<Term> {
        let ty = global.ty.clone();
        self.code.spend(ty.words() as usize / 16)?;
        Ok(match global.qualifiers.storage {
            Storage::Uniform => {
                let address = Address::at(self.uniform(global)?);
                Term::Place(Place { ty, space: Space::Uniform, address, swizzle: None })
            }
            Storage::In => Term::Value(Value { ty, words: self.input(global)? }),
            _ => {
                if self.stage == Stage::Fragment {
                    self.fragment_output(global)?;
                }
                Term::Place(Place::variable(ty, global.address))
            }
        })
    }

    /// The first word of a uniform.
    fn uniform(&mut self, global: &Global) -> Result<u32> {
        let Global { name, ty, .. } = global;
        match self.linker.placed.get(name) {
            Some(&(first, words)) if words >= ty.words() => Ok(first),
            Some(_) => Err(format!("the uniform {name} has another type in another stage")),
            None => {
                let first = self.linker.words.len() as u32;
                self.linker.placed.insert(name.clone(), (first, ty.words()));
                self.add_uniform(global).map(|()| first)
            }
        }
    }

    fn add_uniform(&mut self, global: &Global) -> Result<()> {
        let (Some(members), name) = (&global.members, &global.name) else {
            return self.linker.add_uniform(&global.name, &global.ty, global.block.as_ref());
        };
        let (ty, names) = match &global.ty {
            Type::Array(ty, count) => {
                (&**ty, (0..*count).map(|it| format!("{name}[{it}]")).collect())
            }
            ty => (ty, vec![name.clone()]),
        };
        let Type::Struct(structure) = ty else { return Err("blocks are in nested arrays".into()) };
        for block in names {
            let mut end = 0;
            for ((field, ty), member) in structure.fields.iter().zip(members) {
                let is_row_major = member.is_row_major == Some(true);
                let offset = place_in_block(&mut end, ty, is_row_major);
                let place = BlockPlace { block: block.clone(), offset, is_row_major };
                self.linker.add_uniform(&format!("{block}.{field}"), ty, Some(&place))?;
            }
        }
        Ok(())
    }

    fn input(&mut self, global: &Global) -> Result<Vec<Operand>> {
        let from =
            |first: u32| Ok((first..first + global.ty.words()).map(Operand::Input).collect());
        match (self.stage, global.name.as_str()) {
            (Stage::Vertex, "gl_VertexID") => {
                self.linker.reads_vertex_id = true;
                from(vertex::VERTEX_ID)
            }
            (Stage::Vertex, "gl_InstanceID" | "gl_InstanceIDARB") => from(vertex::INSTANCE_ID),
            (Stage::Vertex, _) => self.attribute(global),
            (Stage::Geometry, "gl_PrimitiveIDIn") => from(geometry::PRIMITIVE_ID),
            (Stage::Geometry, _) => {
                let (element, count) = global.ty.element()?;
                let imported = self.import(global.parts(&element))?;
                let of_corner = |corner: u32| {
                    let first = geometry::VERTICES + corner.min(geometry::MAX_CORNERS - 1);
                    imported
                        .iter()
                        .map(move |word| Operand::Input(first + word * geometry::MAX_CORNERS))
                };
                Ok((0..count).flat_map(of_corner).collect())
            }
            (Stage::Fragment, "gl_FragCoord") => Ok(self.frag_coord(global)),
            (Stage::Fragment, "gl_FrontFacing") => from(fragment::FRONT_FACING),
            (Stage::Fragment, "gl_PointCoord") => from(fragment::POINT_COORD),
            (Stage::Fragment, "gl_PrimitiveID") => from(fragment::PRIMITIVE_ID),
            (Stage::Fragment, name) => {
                let mut parts = global.parts(&global.ty);
                if let "gl_Color" | "gl_SecondaryColor" = name {
                    parts[0].name = name.replace("gl_", "gl_Front");
                    parts[0].interpolation =
                        global.qualifiers.interpolation.unwrap_or(Interpolation::Color);
                }
                let imported = self.import(parts)?.into_iter();
                Ok(imported.map(|word| Operand::Input(fragment::VARYINGS + word)).collect())
            }
        }
    }

    fn frag_coord(&mut self, global: &Global) -> Vec<Operand> {
        let mut words = Vec::from_iter((fragment::FRAG_COORD..).take(4).map(Operand::Input));
        if global.qualifiers.origin_is_upper_left {
            words[1] = Operand::Input(fragment::FLIPPED_Y);
        }
        if global.qualifiers.centre_is_integer {
            words[..2].iter_mut().for_each(|word| *word = self.code.unary(Op::Floor, *word));
        }
        words
    }

    fn attribute(&mut self, global: &Global) -> Result<Vec<Operand>> {
        let leaf = if let Type::Array(element, _) = &global.ty { element } else { &global.ty };
        let (scalar, rows, _) = leaf.numeric()?;
        let mut words = Vec::new();
        for location in 0..global.ty.words() / rows {
            let first =
                vertex::ATTRIBUTES + 4 * self.linker.attribute(&global.name, location, scalar)?;
            words.extend((first..first + rows).map(Operand::Input));
        }
        Ok(words)
    }

    /// Asks the stage before for these parts, and gives each word's place among all that is asked.
    fn import(&mut self, parts: Vec<Export>) -> Result<Vec<u32>> {
        let mut words = Vec::new();
        for part in parts {
            let before = self.imports.iter().take_while(|known| known.name != part.name);
            let (index, first) =
                before.fold((0, 0), |(count, sum), it| (count + 1, sum + it.words));
            words.extend(first..first + part.words);
            check_limit((first + part.words) as usize, MAX_VARYINGS, "words of varyings")?;
            match self.imports.get(index) {
                None => self.imports.push(part),
                Some(known) if known.words == part.words => {}
                Some(_) => return Err(format!("the input {} has two types", part.name)),
            }
        }
        Ok(words)
    }

    fn fragment_output(&mut self, global: &Global) -> Result<()> {
        if global.name == "gl_FragDepth" {
            self.linker.writes_depth = true;
        } else if !self.linker.outputs.iter().any(|output| output.variable == global.name) {
            let (words, count) = match &global.ty {
                Type::Array(element, count) => (element.words(), *count),
                ty => (ty.words(), 1),
            };
            for element in 0..count {
                let (location, index) = (global.qualifiers.location, global.qualifiers.index);
                let variable = global.name.clone();
                self.linker.outputs.push(ColorOutput { variable, element, location, index });
                self.colors.push((global.address.plus(element * words), words));
            }
            check_limit(self.colors.len(), 64, "outputs")?;
        }
        Ok(())
    }
}
