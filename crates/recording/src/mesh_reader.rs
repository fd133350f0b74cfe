//! Reading meshes, and the programs, arrays and pipeline that earlier lines have defined for them.

use std::fmt::Display;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use laige_core::text::suggestion;
use laige_raster::{Array, Attribute, Binding, Call, Pipeline, Step, Topology, Vertices};
use laige_shader::{Program, Scalar, Sources};
use serde::Deserialize;

use crate::line::{Key, MeshLine};
use crate::mesh_text::{ArrayText, BindingText, MeshText, ProgramText, Shaders};

/// The most programs and arrays that a recording holds at once, and the most words in those arrays.
const MAX_PROGRAMS: usize = 1 << 12;
const MAX_ARRAYS: usize = 1 << 20;
const MAX_ARRAY_WORDS: usize = 1 << 29;

/// The most levels of a texture, and the most images in one level.
const MAX_LEVELS: usize = 32;
const MAX_LAYERS: usize = 1 << 12;

/// The kinds of line that are read here.
pub(crate) const KINDS: [&str; 4] = ["mesh", "program", "pipeline", "array"];

/// Programs by the hash of their sources, compiled once however often a recording is played.
#[derive(Debug, Default)]
pub(crate) struct Programs(Mutex<HashMap<u64, Arc<Program>>>);

#[derive(Default)]
pub(crate) struct MeshReader {
    /// Each program's last mesh, whose uniforms, attributes and textures the next one takes over.
    programs: HashMap<u32, MeshLine>,
    arrays: HashMap<u32, Array>,
    array_words: usize,
    pipeline: Arc<Pipeline>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PipelineText {
    pipeline: Pipeline,
}

/// What a program's first mesh takes over.
pub(crate) fn first_mesh(program: Arc<Program>) -> MeshLine {
    let textures = vec![Binding::default(); program.samplers.len()];
    let call = Call::new(program, Topology::Triangles, 0, Pipeline::default());
    MeshLine { call, textures, depth: None, stencil: None, id: None }
}

impl Programs {
    fn link(&self, sources: Sources) -> Result<Arc<Program>, String> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = known.get(&sources.hash()) {
            return Ok(program.clone());
        }
        let program = Arc::new(Program::link(sources).map_err(|why| why.to_string())?);
        if known.len() >= MAX_PROGRAMS {
            known.clear();
        }
        Ok(known.entry(program.hash).or_insert(program).clone())
    }
}

impl MeshReader {
    /// Reads a line of one of the [`KINDS`], and gives it if it is a mesh.
    pub(crate) fn read(
        &mut self,
        kind: &str,
        text: &str,
        programs: &Programs,
    ) -> Result<Option<MeshLine>, String> {
        match kind {
            "mesh" => return self.mesh(parse(text)?).map(Some),
            "pipeline" => self.pipeline = Arc::new(parse::<PipelineText>(text)?.pipeline),
            "program" => {
                let ProgramText { program, vertex, geometry, fragment } = parse(text)?;
                let geometry = geometry.map(Shaders::into_vec).unwrap_or_default();
                let sources =
                    Sources { vertex: vertex.into_vec(), geometry, fragment: fragment.into_vec() };
                self.programs.insert(program, first_mesh(programs.link(sources)?));
                within(self.programs.len(), MAX_PROGRAMS, "programs")?;
            }
            _ => self.define_array(&parse(text)?)?,
        }
        Ok(None)
    }

    fn define_array(&mut self, text: &ArrayText<'_>) -> Result<(), String> {
        let (Some(number), Some(values)) = (text.array, &text.values) else {
            return Err(r#"an array needs a number and "values""#.into());
        };
        let array = if text.add {
            let (old, differences) = (self.numbered(number)?, values.to_words(false)?);
            if old.words().len() != differences.len() {
                return Err("what is added to an array must be as long as it is".into());
            }
            let words = old.words().iter().zip(differences).map(|(old, by)| old.wrapping_add(by));
            Array::new(old.components() as u8, Arc::from_iter(words))
        } else {
            self.array(text, !text.integers)?
        };
        self.array_words += array.words().len();
        self.array_words -= self.arrays.insert(number, array).map_or(0, |old| old.words().len());
        within(self.arrays.len(), MAX_ARRAYS, "arrays")?;
        within(self.array_words, MAX_ARRAY_WORDS, "words in arrays")
    }

    fn numbered(&self, number: u32) -> Result<Array, String> {
        self.arrays.get(&number).cloned().ok_or_else(|| format!("there is no array {number}"))
    }

    fn array(&self, text: &ArrayText<'_>, is_float: bool) -> Result<Array, String> {
        match (&text.values, text.array, text.components.unwrap_or(1)) {
            (Some(values), _, components @ 1..=4) => {
                Ok(Array::new(components, values.to_words(is_float)?))
            }
            (Some(_), ..) => Err("an array has from 1 to 4 components".into()),
            (None, Some(number), _) => self.numbered(number),
            (None, None, _) => Err(r#"it needs "values", or the number of an "array""#.into()),
        }
    }

    fn mesh(&mut self, text: MeshText<'_>) -> Result<MeshLine, String> {
        let last = self
            .programs
            .get(&text.mesh)
            .ok_or_else(|| format!("there is no program {}", text.mesh))?;
        let (MeshLine { mut call, mut textures, .. }, program) =
            (last.clone(), &*last.call.program);
        call.vertices = match (text.count, &text.indices) {
            (Some(count), None) => Vertices::Count(count),
            (None, Some(indices)) => Vertices::Indexed(self.array(indices, false)?),
            _ => return Err(r#"a mesh has either a "count" or "indices""#.into()),
        };
        (call.topology, call.pipeline) = (text.topology, self.pipeline.clone());
        (call.base_vertex, call.instances) = (text.base_vertex, text.instances.unwrap_or(1));
        for (name, array) in &text.attributes {
            let index = find("attribute", name, program.attributes.iter().map(|it| &*it.name))?;
            let step = match (array.divisor, array.constant) {
                (None, false) => Step::Vertex,
                (None, true) => Step::Constant,
                (Some(divisor @ 1..), false) => Step::Instance(divisor),
                _ => return Err(format!("{name}: a divisor is at least 1, and is not constant")),
            };
            let array = self.array(array, program.attributes[index].scalar == Scalar::Float)?;
            Arc::make_mut(&mut call.attributes)[index] = Attribute { array, step };
        }
        for (name, values) in &text.uniforms {
            let uniform = &program.uniforms
                [find("uniform", name, program.uniforms.iter().map(|it| &*it.name))?];
            let words = values.to_words(uniform.scalar == Scalar::Float)?;
            let what = format_args!("numbers in the uniform {name}");
            within(words.len(), uniform.words().len(), what)?;
            Arc::make_mut(&mut call.uniforms)[uniform.words()][..words.len()]
                .copy_from_slice(&words);
        }
        for (name, BindingText { texture, mut levels, sampler }) in text.textures {
            let index = find("sampler", &name, program.samplers.iter().map(|it| &*it.name))?;
            if texture.is_some() && !levels.is_empty() {
                return Err(format!(r#"{name}: it has either a "texture" or "levels""#));
            }
            levels.extend(texture.map(|key| vec![key]));
            within(levels.len(), MAX_LEVELS, "levels")?;
            within(levels.iter().map(Vec::len).max().unwrap_or(0), MAX_LAYERS, "layers")?;
            let levels = levels.into_iter().map(|level| level.into_iter().map(Key::from).collect());
            textures[index] = Binding { levels: levels.collect(), sampler };
        }
        let [depth, stencil] = [text.depth, text.stencil].map(|key| key.map(Key::from));
        let line = MeshLine { call, textures, depth, stencil, id: text.id.map(Arc::from) };
        self.programs.insert(text.mesh, line.clone());
        Ok(line)
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    // The line's own number is added by the caller.
    serde_json::from_str(text)
        .map_err(|why| why.to_string().replace(" at line 1 column ", " at column "))
}

fn find<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    known.clone().position(|it| it == name).ok_or_else(|| {
        format!(
            "the program reads no {what} {name:?}{}",
            suggestion(name, known).unwrap_or_default()
        )
    })
}

fn within(count: usize, limit: usize, what: impl Display) -> Result<(), String> {
    if count > limit { Err(format!("it is past the limit of {limit} {what}")) } else { Ok(()) }
}
