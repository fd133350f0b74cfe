//! A linked program: a module for each stage, and what they take and give.

use std::fmt;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::Error;
use crate::front::{self, Export, Linker};
use crate::interface::{
    Attribute, ColorOutput, GeometryLayout, SamplerUniform, Sources, Stage, Uniform, Varying,
};
use crate::module::Module;

/// The parser's tree is dropped by recursion, and may be as deep as a shader has tokens.
const STACK_BYTES: usize = 128 << 20;

pub struct Program {
    pub sources: Sources,
    /// A hash of the sources.
    pub hash: u64,
    pub attributes: Vec<Attribute>,
    pub uniforms: Vec<Uniform>,
    /// The words of its uniforms before any is set. Some that no uniform covers hold the indices of
    /// samplers, so new values are written over a copy of these.
    pub initial_uniforms: Arc<[u32]>,
    /// Its uniform blocks: `NAME`, or `NAME[1]` in an array.
    pub blocks: Vec<String>,
    pub samplers: Vec<SamplerUniform>,
    pub varyings: Vec<Varying>,
    /// The first of the eight varyings of `gl_ClipDistance`, if the program sets it.
    pub clip_distances: Option<u32>,
    pub outputs: Vec<ColorOutput>,
    pub reads_vertex_id: bool,
    pub writes_depth: bool,
    pub vertex: Module,
    pub geometry: Option<(Module, GeometryLayout)>,
    pub fragment: Module,
}

impl Program {
    /// Compiles and links the stages. A shader with no `#version` is GLSL 1.10.
    ///
    /// It takes what a driver has accepted, so it finds only the mistakes that are in its own way.
    pub fn link(sources: Sources) -> Result<Self, Error> {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = thread.spawn(|| Self::link_here(sources)).map_err(|why| {
            Error::new(Stage::Vertex, format!("cannot start to compile it: {why}"))
        })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Each stage says what it needs of the one before it, so the last is compiled first.
    fn link_here(sources: Sources) -> Result<Self, Error> {
        let mut linker = Linker::default();
        let fragment = front::compile(Stage::Fragment, &sources.fragment, &[], &mut linker)?;

        let mut exports = vec![Export::new("gl_Position", 4), Export::new("gl_PointSize", 1)];
        let mut varyings = Vec::new();
        let mut add = |export: Export, varyings: &mut Vec<Varying>| {
            let varying = Varying { interpolation: export.interpolation, back: None };
            varyings.extend(std::iter::repeat_n(varying, export.words as usize));
            exports.push(export);
            varyings.len() as u32
        };
        let mut colors = Vec::new();
        for import in fragment.imports {
            if let Some(rest) = import.name.strip_prefix("gl_Front") {
                let back = Export { name: format!("gl_Back{rest}"), ..import.clone() };
                colors.push((varyings.len(), back));
            }
            add(import, &mut varyings);
        }
        for (front, back) in colors {
            let first = add(back, &mut varyings) - 4;
            (0..4).for_each(|word| varyings[front + word as usize].back = Some(first + word));
        }
        let mut clip_distances = None;
        if sources.vertex.iter().chain(&sources.geometry).any(|it| it.contains("gl_ClipDistance")) {
            clip_distances = Some(add(Export::new("gl_ClipDistance", 8), &mut varyings) - 8);
        }

        let mut geometry = None;
        if !sources.geometry.is_empty() {
            let stage = front::compile(Stage::Geometry, &sources.geometry, &exports, &mut linker)?;
            geometry = Some((stage.module, stage.layout));
            exports = stage.imports;
        }
        let vertex = front::compile(Stage::Vertex, &sources.vertex, &exports, &mut linker)?;
        Ok(Self {
            hash: sources.hash(),
            sources,
            initial_uniforms: linker.initial_words().into(),
            attributes: linker.attributes,
            uniforms: linker.uniforms,

            blocks: linker.blocks,
            samplers: linker.samplers,
            varyings,
            clip_distances,
            outputs: linker.outputs,
            reads_vertex_id: linker.reads_vertex_id,
            writes_depth: linker.writes_depth,
            vertex: vertex.module,
            geometry,
            fragment: fragment.module,
        })
    }

    /// The stages whose code is not that of another program. Names and comments do not count.
    pub fn stages_unlike(&self, other: &Self) -> Vec<Stage> {
        let differ = [
            (Stage::Vertex, self.vertex != other.vertex),
            (Stage::Geometry, self.geometry != other.geometry),
            (Stage::Fragment, self.fragment != other.fragment || self.varyings != other.varyings),
        ];
        differ.into_iter().filter(|(_, differs)| *differs).map(|(stage, _)| stage).collect()
    }
}

impl Sources {
    pub fn of_stage(&self, stage: Stage) -> &[String] {
        match stage {
            Stage::Vertex => &self.vertex,
            Stage::Geometry => &self.geometry,
            Stage::Fragment => &self.fragment,
        }
    }

    pub fn hash(&self) -> u64 {
        let mut hash = 0;
        for shaders in [&self.vertex, &self.geometry, &self.fragment] {
            hash = xxh3_64_with_seed(&(shaders.len() as u64).to_le_bytes(), hash);
            shaders.iter().for_each(|text| hash = xxh3_64_with_seed(text.as_bytes(), hash));
        }
        hash
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Program({:016x})", self.hash)
    }
}
