//! A draw call: a program, its uniforms, and the vertices that it is given.

use std::sync::Arc;

use laige_shader::Program;
use serde::{Deserialize, Serialize};

use crate::pipeline::Pipeline;
use crate::words::hash_words;

/// All of one draw but the images that it reads and writes. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Call {
    pub program: Arc<Program>,
    /// The words of the program's uniforms, each at its `offset`.
    pub uniforms: Arc<[u32]>,
    /// One for each of the program's attributes.
    pub attributes: Arc<[Attribute]>,
    pub topology: Topology,
    pub vertices: Vertices,
    /// What is added to an index to give `gl_VertexID`. It does not change which element is read.
    pub base_vertex: u32,
    pub instances: u32,
    pub pipeline: Arc<Pipeline>,
}

/// The vertices of a call, in order.
#[derive(Clone, Debug, PartialEq)]
pub enum Vertices {
    /// The first so many.
    Count(u32),
    /// Those with these indices, of which [`RESTART`] ends a strip, a fan or a loop.
    Indexed(Array),
}

/// The index that ends one run of vertices and starts another.
pub const RESTART: u32 = u32::MAX;

/// The values of one attribute. A component that it lacks is that of (0, 0, 0, 1), and so is every
/// component of an element past its end.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub array: Array,
    pub step: Step,
}

/// Which element of its array an attribute takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Vertex,
    /// The next one after so many instances, which is at least 1.
    Instance(u32),
    /// Always the first.
    Constant,
}

/// Elements of one to four words. A word is a float's bits or an integer, as its reader expects.
#[derive(Clone, Debug)]
pub struct Array {
    components: u8,
    words: Arc<[u32]>,
    hash: u64,
}

/// How vertices are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    #[default]
    Triangles,
    TriangleStrip,
    TriangleFan,
    Quads,
    QuadStrip,
    Polygon,
    LinesAdjacency,
    LineStripAdjacency,
    TrianglesAdjacency,
    TriangleStripAdjacency,
}

impl Call {
    /// One instance of so many vertices, with the uniforms as the program starts them, and every
    /// attribute (0, 0, 0, 1).
    pub fn new(program: Arc<Program>, topology: Topology, count: u32, pipeline: Pipeline) -> Self {
        Self {
            uniforms: program.initial_uniforms.clone(),
            attributes: vec![Attribute::default(); program.attributes.len()].into(),
            program,
            topology,
            vertices: Vertices::Count(count),
            base_vertex: 0,
            instances: 1,
            pipeline: Arc::new(pipeline),
        }
    }

    /// Sets the attribute of this name, if the program reads it.
    pub fn set_attribute(&mut self, name: &str, array: Array, step: Step) {
        if let Some(index) = self.program.attributes.iter().position(|it| it.name == name) {
            Arc::make_mut(&mut self.attributes)[index] = Attribute { array, step };
        }
    }

    /// The same from floats. An attribute that has just these keeps its array.
    pub fn set_floats(&mut self, name: &str, components: u8, floats: &[f32], step: Step) {
        let Some(index) = self.program.attributes.iter().position(|it| it.name == name) else {
            return;
        };
        let Attribute { array, step: old_step } = &self.attributes[index];
        if (array.components, array.words(), *old_step)
            != (components, bytemuck::cast_slice(floats), step)
        {
            let array = Array::of_floats(components, floats);
            Arc::make_mut(&mut self.attributes)[index] = Attribute { array, step };
        }
    }

    /// Sets the first words of the uniform of this name, if the program reads it.
    pub fn set_uniform(&mut self, name: &str, words: impl IntoIterator<Item = u32>) {
        if let Some(uniform) = self.program.uniforms.iter().find(|it| it.name == name) {
            let own = &mut Arc::make_mut(&mut self.uniforms)[uniform.words()];
            own.iter_mut().zip(words).for_each(|(old, new)| *old = new);
        }
    }

    /// The vertices of one instance.
    pub fn count(&self) -> usize {
        match &self.vertices {
            Vertices::Count(count) => *count as usize,
            Vertices::Indexed(indices) => indices.words().len(),
        }
    }

    /// A hash of all that it holds. It runs no shader.
    pub fn hash(&self) -> u64 {
        let mut hash = hash_words(&self.uniforms, self.program.hash);
        for Attribute { array, step } in self.attributes.iter() {
            let step = match *step {
                Step::Vertex => [0, 0],
                Step::Instance(divisor) => [1, divisor],
                Step::Constant => [2, 0],
            };
            hash = hash_words(&step, hash.rotate_left(1) ^ array.hash);
        }
        if let Vertices::Indexed(indices) = &self.vertices {
            hash = hash_words(&[], hash.rotate_left(1) ^ indices.hash);
        }
        let base_vertex = if self.program.reads_vertex_id { self.base_vertex } else { 0 };
        let words = [self.topology as u32, self.count() as u32, base_vertex, self.instances];
        self.pipeline.hash(hash_words(&words, hash))
    }
}

impl Default for Attribute {
    fn default() -> Self {
        Self { array: Array::new(4, Arc::<[u32]>::default()), step: Step::Constant }
    }
}

impl Array {
    /// `components` is held to the range from 1 to 4.
    pub fn new(components: u8, words: impl Into<Arc<[u32]>>) -> Self {
        let (components, words) = (components.clamp(1, 4), words.into());
        Self { components, hash: hash_words(&words, components.into()), words }
    }

    pub fn of_floats(components: u8, floats: &[f32]) -> Self {
        Self::new(components, bytemuck::cast_slice(floats))
    }

    pub fn components(&self) -> usize {
        self.components.into()
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }
}

impl PartialEq for Array {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}
