//! Compiling one stage: its declarations, its `main`, and the outputs that the next stage needs.

use std::rc::Rc;
use std::sync::LazyLock;

use glsl_lang::ast::{ExternalDeclarationData, TranslationUnit};

use super::context::{Context, FLAG, Storage, Symbol};
use super::linker::{Export, Linker};
use super::parse::parse;
use super::types::{Type, Value};
use crate::error::{Error, Result, check_limit};
use crate::interface::{GeometryLayout, Stage};
use crate::limits::{MAX_EMITTED_VERTICES, MAX_SOURCE_BYTES};
use crate::module::{Address, Module, Operand, Space, Statement};
use crate::op::Op;
use crate::slots::geometry;

/// The declarations of the built-in variables, for each stage.
static PRELUDES: LazyLock<[TranslationUnit; 3]> = LazyLock::new(|| {
    ["VERTEX", "GEOMETRY", "FRAGMENT"].map(|stage| {
        let source = format!("#define {stage}\n{}", include_str!("prelude.glsl"));
        parse(&source).expect("the prelude is valid")
    })
});

pub(crate) struct Compiled {
    pub(crate) module: Module,
    /// What it needs of the stage before it.
    pub(crate) imports: Vec<Export>,
    pub(crate) layout: GeometryLayout,
}

/// Compiles the shaders of a stage into a module that gives `exports`.
pub(crate) fn compile(
    stage: Stage,
    sources: &[String],
    exports: &[Export],
    linker: &mut Linker,
) -> std::result::Result<Compiled, Error> {
    let bytes = sources.iter().map(String::len).sum();
    check_limit(bytes, MAX_SOURCE_BYTES, "bytes").map_err(|why| Error::new(stage, why))?;
    let at = |line: u32, message| Error { stage, line: Some(line).filter(|&it| it > 0), message };
    let units = sources.iter().map(|source| parse(source).map_err(|(line, why)| at(line, why)));
    let units = units.collect::<std::result::Result<Vec<_>, _>>()?;

    linker.is_in_fragment = stage == Stage::Fragment;
    let input_vertices = geometry::MAX_CORNERS;
    let mut context = Context {
        stage,
        code: Default::default(),
        linker,
        globals: Default::default(),
        locals: Vec::new(),
        functions: Default::default(),
        shader: 0,
        declared: Default::default(),
        jumps: Default::default(),
        exports,
        imports: Vec::new(),
        outputs: Default::default(),
        colors: Vec::new(),
        layout: GeometryLayout { input_vertices, output_vertices: 3, max_vertices: 0 },
        emitted: Address::at(0),
        rows_are_major: false,
        line: 0,
        depth: 0,
    };
    let outputs = context.lower(&units).map_err(|why| at(context.line, why))?;
    let Context { code, imports, layout, .. } = context;
    let (body, temporaries, variables) = (code.body, code.temporaries, code.variables);
    Ok(Compiled {
        module: Module { stage, body, temporaries, variables, outputs },
        imports,
        layout,
    })
}

impl<'a> Context<'a> {
    /// Lowers the whole stage, and gives its outputs.
    fn lower(&mut self, units: &'a [TranslationUnit]) -> Result<Vec<Operand>> {
        self.code.allocate(FLAG + 1)?;
        self.declare_all(&PRELUDES[self.stage as usize])?;
        let depth = self.globals.get("gl_FragDepth").cloned();
        self.globals.extend(depth.map(|depth| ("gl_FragDepthEXT".into(), depth)));
        for unit in units {
            self.shader += 1;
            self.declare_all(unit)?;
        }
        self.line = 0;
        let mut emitted_words = 0;
        if self.stage == Stage::Geometry {
            self.size_inputs()?;
            check_limit(self.layout.max_vertices as usize, MAX_EMITTED_VERTICES, "vertices")?;
            emitted_words = 1 + self.layout.max_vertices * self.vertex_words();
            self.emitted = self.code.allocate_zeros(emitted_words)?;
        }
        let main = self.functions.get("main").and_then(|all| all.first().cloned());
        self.inline(&*main.ok_or("it has no main function")?, Vec::new())?;
        Ok(match self.stage {
            Stage::Vertex => self.exported(),
            Stage::Geometry => self.load_words(Some((self.emitted, emitted_words)), emitted_words),
            Stage::Fragment => {
                let mut words = self.load_words(Some((Address::at(FLAG), 1)), 1);
                words.extend(self.load_words(self.outputs.get("gl_FragDepth").copied(), 1));
                for color in self.colors.clone() {
                    words.extend(self.load_words(Some(color), color.1.clamp(3, 4)));
                    words.extend((color.1 < 4).then_some(Operand::float(1.0)));
                }
                words
            }
        })
    }

    fn declare_all(&mut self, unit: &'a TranslationUnit) -> Result<()> {
        unit.0.iter().try_for_each(|declaration| match &declaration.content {
            ExternalDeclarationData::Declaration(declaration) => self.declaration(declaration),
            ExternalDeclarationData::FunctionDefinition(function) => self.function(function),
            ExternalDeclarationData::Preprocessor(_) => Ok(()),
        })
    }

    /// Gives every input array the length of the input primitive, which may be declared after it.
    fn size_inputs(&mut self) -> Result<()> {
        for symbol in self.globals.values_mut() {
            if let Symbol::Global(global) = symbol
                && let (Storage::In, Type::Array(element, _)) =
                    (global.qualifiers.storage, &global.ty)
            {
                let ty = Type::array(Type::clone(element), self.layout.input_vertices)?;
                Rc::make_mut(global).ty = ty;
            }
        }
        Ok(())
    }

    /// The first `count` words of some variables, with 0 for those that it lacks.
    fn load_words(&mut self, variables: Option<(Address, u32)>, count: u32) -> Vec<Operand> {
        let load = |word| match variables {
            Some((first, words)) if word < words => {
                self.code.load(Space::Variable, first.plus(word))
            }
            _ => Operand::ZERO,
        };
        (0..count).map(load).collect()
    }

    /// The words that the next stage needs, as the outputs now stand.
    fn exported(&mut self) -> Vec<Operand> {
        let mut all = Vec::new();
        for Export { name, words, .. } in self.exports {
            let mut words = self.load_words(self.outputs.get(name).copied(), *words);
            if name.starts_with("gl_") && name.ends_with("Color") {
                words.iter_mut().for_each(|word| *word = self.code.clamp(*word, 0.0, 1.0));
            }
            all.append(&mut words);
        }
        all
    }

    /// The words that a geometry shader keeps for each vertex.
    fn vertex_words(&self) -> u32 {
        1 + self.exports.iter().map(|export| export.words).sum::<u32>()
    }

    /// `EmitVertex`. One past `max_vertices` is dropped.
    pub(super) fn emit_vertex(&mut self) -> Result<Value> {
        if self.emitted.base == 0 {
            return Err("a vertex is emitted outside a geometry shader's main".into());
        }
        let (step, most) = (self.vertex_words(), self.layout.max_vertices);
        let count = self.code.load(Space::Variable, self.emitted);
        let condition = self.code.binary(Op::LessUint, count, Operand::Constant(most));
        let (accept, ()) = self.body(|it| {
            let Some(last) = most.checked_sub(1) else { return Ok(()) };
            let index = it.code.binary(Op::MinUint, count, Operand::Constant(last));
            let offset = it.code.binary(Op::MultiplyInt, index, Operand::Constant(step));
            let first = Address { base: it.emitted.base + 1, offset, step, span: last * step };
            let starts_strip = it.code.load(Space::Variable, Address::at(FLAG));
            for (word, index) in [starts_strip].into_iter().chain(it.exported()).zip(0..) {
                it.code.store(first.plus(index), word);
            }
            let count = it.code.binary(Op::AddInt, count, Operand::Constant(1));
            it.code.store(it.emitted, count);
            it.code.store(Address::at(FLAG), Operand::ZERO);
            Ok(())
        })?;
        self.code.push(Statement::If { condition, accept, reject: Vec::new() });
        Ok(Value::VOID)
    }
}
