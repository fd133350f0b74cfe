//! The vertex and geometry stages.

use laige_shader::slots::{IS_LIVE, geometry, vertex};
use laige_shader::{Code, Error, GeometryLayout, LANES, Machine, Module, Scalar, Stage};

use crate::call::{Call, RESTART, Step, Topology, Vertices};
use crate::runner::Runner;
use crate::topology::{Primitive, assemble};

/// The most vertices of one call, with all its instances, and the most that its geometry stage emits.
pub const MAX_VERTICES: u64 = 1 << 22;

/// The most words that those may hold.
const MAX_WORDS: usize = 1 << 27;

/// Primitives in clip space.
#[derive(Default)]
pub(crate) struct Shaded {
    /// The words of each vertex: its position, its point size, and the varyings that were asked for.
    pub(crate) words: Vec<u32>,
    pub(crate) stride: usize,
    pub(crate) primitives: Vec<Primitive>,
}

impl Shaded {
    pub(crate) fn vertex(&self, index: u32) -> &[u32] {
        &self.words[index as usize * self.stride..][..self.stride]
    }

    /// Adds a vertex from one lane of a machine's outputs, from `first` on.
    fn push(
        &mut self,
        machine: &Machine,
        code: &Code,
        first: usize,
        lane: usize,
    ) -> Result<u32, String> {
        let index = self.words.len() / self.stride;
        if index as u64 >= MAX_VERTICES || self.words.len() >= MAX_WORDS {
            return Err(format!(
                "a draw is past the limit of {MAX_VERTICES} vertices, or {MAX_WORDS} words of them"
            ));
        }
        self.words
            .extend((first..first + self.stride).map(|output| machine.output(code, output)[lane]));
        Ok(index as u32)
    }
}

/// Runs the stages before the fragment stage, for these of the program's varyings.
pub(crate) fn shade(call: &Call, runner: &Runner<'_>, varyings: &[u32]) -> Result<Shaded, Error> {
    let varyings = varyings.iter().map(|varying| vertex::VARYINGS + varying);
    let outputs = Vec::from_iter((0..vertex::VARYINGS).chain(varyings));
    let Some((module, layout)) = &call.program.geometry else {
        return shade_vertices(call, runner, &outputs);
    };
    let all = Vec::from_iter(0..call.program.vertex.output_count().max(1));
    shade_primitives(
        call,
        runner,
        &shade_vertices(call, runner, &all)?,
        (module, *layout),
        &outputs,
    )
}

fn shade_vertices(call: &Call, runner: &Runner<'_>, outputs: &[u32]) -> Result<Shaded, Error> {
    let refusal = |why| Error::new(Stage::Vertex, why);
    if call.count() as u64 * u64::from(call.instances) > MAX_VERTICES {
        return Err(refusal(format!("a draw is past the limit of {MAX_VERTICES} vertices")));
    }
    // Each vertex that is used is shaded once. `order` refers to those by their places.
    let (elements, order) = match &call.vertices {
        Vertices::Count(count) => (Vec::from_iter(0..*count), Vec::from_iter(0..*count)),
        Vertices::Indexed(indices) => {
            let mut elements =
                Vec::from_iter(indices.words().iter().copied().filter(|&it| it != RESTART));
            elements.sort_unstable();
            elements.dedup();
            let is_dense = elements.last().is_some_and(|&last| last as usize + 1 == elements.len());
            let place = |&index: &u32| match is_dense || index == RESTART {
                true => index,
                false => elements.partition_point(|&element| element < index) as u32,
            };
            let order = indices.words().iter().map(place).collect();
            (elements, order)
        }
    };
    let mut shaded = Shaded { stride: outputs.len(), ..Shaded::default() };
    if elements.is_empty() {
        return Ok(shaded);
    }
    let (code, mut machine) = (runner.code(Stage::Vertex, outputs, &[])?, Machine::default());
    machine.load(&code);
    let total = elements.len() * call.instances as usize;
    for start in (0..total).step_by(LANES) {
        let lanes = (start..total.min(start + LANES))
            .map(|it| (elements[it % elements.len()], (it / elements.len()) as u32));
        let lanes = Vec::from_iter(lanes);
        for (index, slot) in code.inputs().enumerate() {
            let input = machine.input(&code, index);
            input.fill(0);
            for (word, &(element, instance)) in input.iter_mut().zip(&lanes) {
                *word = vertex_input(call, slot, element, instance);
            }
        }
        runner.run(&mut machine, &code)?;
        for lane in 0..lanes.len() {
            shaded.push(&machine, &code, 0, lane).map_err(refusal)?;
        }
    }
    let mut run = Vec::new();
    for instance in 0..call.instances {
        let (first, mut id) = (instance * elements.len() as u32, 0);
        for places in order.split(|&place| place == RESTART) {
            run.clear();
            run.extend(places.iter().map(|place| first + place));
            assemble(
                call.topology,
                &run,
                call.pipeline.first_provokes,
                &mut id,
                &mut shaded.primitives,
            );
        }
    }
    Ok(shaded)
}

#[inline]
fn vertex_input(call: &Call, slot: u32, element: u32, instance: u32) -> u32 {
    let word = match slot {
        IS_LIVE => return !0,
        vertex::VERTEX_ID => return element.wrapping_add(call.base_vertex),
        vertex::INSTANCE_ID => return instance,
        _ => (slot - vertex::ATTRIBUTES) as usize,
    };
    let (index, component) = (word / 4, word % 4);
    let given = call.attributes.get(index).and_then(|attribute| {
        let element = match attribute.step {
            Step::Vertex => element,
            Step::Instance(divisor) => instance / divisor.max(1),
            Step::Constant => 0,
        };
        let components = attribute.array.components();
        attribute
            .array
            .words()
            .get(element as usize * components + component)
            .filter(|_| component < components)
    });
    match (given, component) {
        (Some(&word), _) => word,
        (None, 3) if call.program.attributes[index].scalar == Scalar::Float => 1_f32.to_bits(),
        (None, _) => u32::from(component == 3),
    }
}

fn shade_primitives(
    call: &Call,
    runner: &Runner<'_>,
    given: &Shaded,
    (module, layout): (&Module, GeometryLayout),
    outputs: &[u32],
) -> Result<Shaded, Error> {
    let refusal = |why| Error::new(Stage::Geometry, why);
    let words = (module.output_count() - 1) / layout.max_vertices.max(1);
    let of_vertex = |vertex: u32| {
        let first = geometry::COUNT + 1 + vertex * words;
        [first].into_iter().chain(outputs.iter().map(move |output| first + 1 + output))
    };
    let asked = [geometry::COUNT].into_iter().chain((0..layout.max_vertices).flat_map(of_vertex));
    let (code, mut machine) =
        (runner.code(Stage::Geometry, &Vec::from_iter(asked), &[])?, Machine::default());
    machine.load(&code);
    let topology = [Topology::Points, Topology::LineStrip, Topology::TriangleStrip]
        [layout.output_vertices as usize - 1];
    let mut shaded = Shaded { stride: outputs.len(), ..Shaded::default() };
    for primitives in given.primitives.chunks(LANES) {
        if u32::from(primitives[0].count) != layout.input_vertices {
            return Err(refusal("it is given another kind of primitive than it takes".into()));
        }
        for (index, slot) in code.inputs().enumerate() {
            let input = machine.input(&code, index);
            input.fill(0);
            for (word, primitive) in input.iter_mut().zip(primitives) {
                *word = match slot.checked_sub(geometry::VERTICES) {
                    None if slot == IS_LIVE => !0,
                    None => primitive.id,
                    Some(word) => {
                        let corner = primitive.corners[(word % geometry::MAX_CORNERS) as usize];
                        given.vertex(corner)[(word / geometry::MAX_CORNERS) as usize]
                    }
                };
            }
        }
        runner.run(&mut machine, &code)?;
        for (lane, primitive) in primitives.iter().enumerate() {
            let (mut strip, made) = (Vec::new(), shaded.primitives.len());
            let count = machine.output(&code, 0)[lane] as usize;
            for vertex in 0..=count {
                let first = 1 + vertex * (1 + outputs.len());
                if vertex == count || machine.output(&code, first)[lane] != 0 {
                    assemble(
                        topology,
                        &strip,
                        call.pipeline.first_provokes,
                        &mut 0,
                        &mut shaded.primitives,
                    );
                    strip.clear();
                }
                if vertex < count {
                    strip.push(shaded.push(&machine, &code, first + 1, lane).map_err(refusal)?);
                }
            }
            shaded.primitives[made..].iter_mut().for_each(|made| made.id = primitive.id);
        }
    }
    Ok(shaded)
}
