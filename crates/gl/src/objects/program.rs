//! Shaders and programs, with the locations that the driver gave them and their uniforms' values.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use laige_shader::Sources;

use super::table::Object;
use super::vertex_array::Slot;
use crate::gl;

#[derive(Default)]
pub(crate) struct Shader {
    pub(crate) kind: u32,
    pub(crate) source: String,
    /// The source as it was when it was last compiled.
    pub(crate) compiled: String,
}

#[derive(Default)]
pub(crate) struct Program {
    pub(crate) shaders: Vec<Object<Shader>>,
    /// The locations and indices that the game has asked for, by the names of outputs.
    pub(crate) bound_outputs: HashMap<String, [u32; 2]>,
    pub(crate) executable: Executable,
}

/// What the last link made.
#[derive(Default)]
pub(crate) struct Executable {
    pub(crate) sources: Sources,
    /// Our own program, or why there is none. It is linked by the first draw that needs it.
    pub(crate) linked: OnceCell<Result<Arc<laige_shader::Program>, Arc<str>>>,
    outputs: HashMap<String, [u32; 2]>,
    attributes: HashMap<String, u32>,
    /// The name and the binding point of each block, by its index.
    blocks: BTreeMap<u32, (String, u32)>,
    /// The index of a uniform's values by its name, and with one of its elements by each location.
    uniforms: HashMap<Box<str>, usize>,
    locations: HashMap<u32, (usize, usize)>,
    values: Vec<Values>,
    /// That of the last draw, until a location or a binding point changes.
    wiring: RefCell<Option<Rc<Wiring>>>,
}

/// Where an executable has the inputs and outputs of one of our programs, each list in that program's
/// order. With it, a draw looks up no name. The driver gives no location to an input that has no effect.
pub(crate) struct Wiring {
    pub(crate) program: Arc<laige_shader::Program>,
    pub(crate) attributes: Vec<Option<Slot>>,
    /// The binding point of each block.
    pub(crate) blocks: Vec<Option<u32>>,
    /// The index of each uniform's values.
    pub(crate) uniforms: Vec<Option<usize>>,
    /// The same for each sampler, with its element.
    pub(crate) samplers: Vec<Option<(usize, usize)>>,
    /// The location and the index of each output. `gl_FragColor` is at every location.
    outputs: Vec<(Option<u32>, u32)>,
}

impl Wiring {
    /// Which of the program's outputs has this location and index.
    pub(crate) fn find_output(&self, location: u32, index: u32) -> Option<usize> {
        self.outputs.iter().position(|it| (it.0.unwrap_or(location), it.1) == (location, index))
    }
}

#[derive(Default, Hash)]
struct Values {
    /// The words of each element. One that the game has not set has none.
    elements: Vec<Vec<u32>>,
    /// The unit that each element of a sampler starts with.
    units: Vec<u32>,
}

/// Splits `name[3]` into the name and the index.
fn split_index(name: &str) -> (&str, usize) {
    let parts = name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
    let split = parts.and_then(|(name, index)| Some((name, index.parse::<u16>().ok()?.into())));
    split.unwrap_or((name, 0))
}

impl Program {
    pub(crate) fn link(&mut self) {
        let stage = |kind: u32| {
            let shaders = self.shaders.iter().map(|shader| shader.borrow());
            shaders.filter(|it| it.kind == kind).map(|it| it.compiled.clone()).collect()
        };
        let sources = Sources {
            vertex: stage(gl::VERTEX_SHADER),
            geometry: stage(gl::GEOMETRY_SHADER),
            fragment: stage(gl::FRAGMENT_SHADER),
        };
        let outputs = self.bound_outputs.clone();
        self.executable = Executable { sources, outputs, ..Executable::default() };
    }
}

impl Executable {
    pub(crate) fn add_uniform(&mut self, name: &str, location: u32, unit: u32) {
        let (name, element) = split_index(name);
        let index = *self.uniforms.entry(name.into()).or_insert_with(|| {
            self.values.push(Values::default());
            self.values.len() - 1
        });
        let values = &mut self.values[index];
        let count = values.elements.len().max(element + 1);
        values.elements.resize(count, Vec::new());
        values.units.resize(count, 0);
        values.units[element] = unit;
        self.locations.insert(location, (index, element));
        self.wiring.take();
    }

    pub(crate) fn add_attribute(&mut self, name: String, location: u32) {
        self.attributes.insert(name, location);
        self.wiring.take();
    }

    pub(crate) fn add_block(&mut self, name: String, index: u32, point: u32) {
        self.blocks.insert(index, (name, point));
        self.wiring.take();
    }

    pub(crate) fn bind_block(&mut self, index: u32, point: u32) {
        self.blocks.entry(index).and_modify(|block| block.1 = point);
        self.wiring.take();
    }

    pub(crate) fn wiring(&self, program: Arc<laige_shader::Program>) -> Rc<Wiring> {
        let mut last = self.wiring.borrow_mut();
        last.take_if(|last| !Arc::ptr_eq(&last.program, &program));
        last.get_or_insert_with(|| Rc::new(self.wire(program))).clone()
    }

    fn wire(&self, program: Arc<laige_shader::Program>) -> Wiring {
        let attributes = program.attributes.iter().map(|attribute| {
            let location = self.attributes.get(&attribute.variable);
            let generic =
                location.map(|it| Slot::generic(it.wrapping_add(attribute.location_offset)));
            Slot::of_built_in(&attribute.name).or(generic)
        });
        let blocks = program.blocks.iter().map(|name| {
            self.blocks.values().find(|(other, _)| other == name).map(|&(_, point)| point)
        });
        let uniforms = program.uniforms.iter().map(|it| self.uniforms.get(&*it.name).copied());
        let samplers = program.samplers.iter().map(|sampler| {
            let (name, element) = split_index(&sampler.name);
            Some((*self.uniforms.get(name)?, element))
        });
        let mut unplaced = 0..;
        let outputs = program.outputs.iter().map(|output| {
            let bound = self.outputs.get(&output.variable);
            let location = match output.location.or(bound.map(|&[location, _]| location)) {
                _ if output.variable == "gl_FragColor" => None,
                _ if output.variable == "gl_FragData" => Some(output.element),
                Some(location) => Some(location.saturating_add(output.element)),
                None => unplaced.next(),
            };
            (location, output.index.or(bound.map(|&[_, index]| index)).unwrap_or(0))
        });
        Wiring {
            attributes: attributes.collect(),
            blocks: blocks.collect(),
            uniforms: uniforms.collect(),
            samplers: samplers.collect(),
            outputs: outputs.collect(),
            program,
        }
    }

    /// The words of a uniform's elements, from the one at a location on.
    pub(crate) fn elements_from(&mut self, location: u32) -> &mut [Vec<u32>] {
        match self.locations.get(&location) {
            Some(&(index, first)) => &mut self.values[index].elements[first..],
            None => &mut [],
        }
    }

    /// Writes what the game has set of a uniform over its initial words.
    pub(crate) fn read_uniform(&self, index: usize, size: usize, out: &mut [u32]) {
        for (out, element) in out.chunks_mut(size.max(1)).zip(&self.values[index].elements) {
            out.iter_mut().zip(element).for_each(|(out, word)| *out = *word);
        }
    }

    /// The texture unit of a sampler.
    pub(crate) fn unit(&self, (index, element): (usize, usize)) -> Option<u32> {
        let values = &self.values[index];
        values.elements.get(element)?.first().or(values.units.get(element)).copied()
    }

    /// Adds its sources and its uniforms to a hash.
    pub(crate) fn hash(&self, hasher: &mut impl Hasher) {
        let uniforms = self.uniforms.iter().map(|(name, &index)| (name, &self.values[index]));
        (&self.sources, BTreeMap::from_iter(uniforms)).hash(hasher);
    }
}
