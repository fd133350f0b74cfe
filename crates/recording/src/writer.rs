//! Writing a run of lines, with each program and array defined once, and with only what has changed
//! from one mesh to the next.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use laige_raster::{Array, Pipeline, Step, Vertices};
use serde::Serialize;

use crate::line::{Line, MeshLine};
use crate::mesh_reader::first_mesh;
use crate::mesh_text::{
    ArrayText, BindingText, KeyText, MeshText, ProgramText, Shaders, Words, fields_unlike,
};

/// An array of at most so many words is written where it is used.
const MAX_INLINE_WORDS: usize = 48;

#[derive(Default)]
pub struct Writer {
    /// Each program's number and its last mesh, by the program's hash.
    programs: HashMap<u64, (u32, MeshLine)>,
    pipeline: Arc<Pipeline>,
    /// What each number holds, and the numbers by the hash of that.
    arrays: Vec<Array>,
    numbers: HashMap<u64, u32>,
    /// The number for each use: a program, one of its attributes, and how many arrays that has had
    /// before in the tick. So one tick's lines are much like the last one's, and compress well.
    slots: HashMap<(u32, usize, u32), u32>,
    uses: HashMap<(u32, usize), u32>,
}

impl Writer {
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes a line with its end, after the lines that define what it needs.
    pub fn write(&mut self, line: &Line, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.text(line).as_bytes())
    }

    /// The same, as text.
    pub fn text(&mut self, line: &Line) -> String {
        match line {
            Line::Mesh(mesh) => return self.mesh(mesh),
            Line::Present => self.uses.clear(),
            _ => {}
        }
        format!("{line}\n")
    }

    pub(crate) fn mesh(&mut self, line: &MeshLine) -> String {
        let (mut out, call, program) = (String::new(), &line.call, &line.call.program);
        let next = self.programs.len() as u32;
        let (number, last) = self.programs.remove(&program.hash).unwrap_or_else(|| {
            let sources = program.sources.clone();
            let [vertex, fragment] = [sources.vertex, sources.fragment].map(Shaders::Several);
            let geometry =
                (!sources.geometry.is_empty()).then_some(Shaders::Several(sources.geometry));
            push(&mut out, &ProgramText { program: next, vertex, geometry, fragment });
            (next, first_mesh(program.clone()))
        });
        if call.pipeline != self.pipeline {
            self.pipeline = call.pipeline.clone();
            push(
                &mut out,
                &serde_json::json!({ "pipeline": fields_unlike(&*self.pipeline, &Pipeline::default()) }),
            );
        }
        let mut text = MeshText {
            mesh: number,
            topology: call.topology,
            base_vertex: if program.reads_vertex_id { call.base_vertex } else { 0 },
            instances: Some(call.instances).filter(|&count| count != 1),
            depth: line.depth.as_ref().map(KeyText::from),
            stencil: line.stencil.as_ref().map(KeyText::from),
            id: line.id.as_deref().map(String::from),
            ..MeshText::default()
        };
        // A later array may take the number of an earlier one, unless that is known to be in use.
        let mut taken = Vec::new();
        match &call.vertices {
            Vertices::Count(count) => text.count = Some(*count),
            Vertices::Indexed(array) => {
                text.indices = Some(self.array(array, (number, usize::MAX), &mut taken, &mut out))
            }
        }
        for (index, (new, old)) in call.attributes.iter().zip(&last.call.attributes).enumerate() {
            if new != old {
                let divisor = if let Step::Instance(divisor) = new.step {
                    Some(divisor.max(1))
                } else {
                    None
                };
                let array = self.array(&new.array, (number, index), &mut taken, &mut out);
                let attribute =
                    ArrayText { divisor, constant: new.step == Step::Constant, ..array };
                text.attributes.insert(program.attributes[index].name.clone(), attribute);
            }
        }
        for uniform in program.uniforms.iter().filter(|_| call.uniforms != last.call.uniforms) {
            let [new, old] = [call, &last.call].map(|call| &call.uniforms[uniform.words()]);
            if let Some(end) = (0..new.len()).rfind(|&index| new[index] != old[index]) {
                let length = (end + 1).next_multiple_of((uniform.rows * uniform.columns) as usize);
                text.uniforms
                    .insert(uniform.name.clone(), Words::of(&new[..length], uniform.scalar));
            }
        }
        for (sampler, (new, old)) in
            program.samplers.iter().zip(line.textures.iter().zip(&last.textures))
        {
            if new != old {
                let mut binding = BindingText { sampler: new.sampler, ..BindingText::default() };
                match &new.levels[..] {
                    [level] if level.len() == 1 => binding.texture = Some((&level[0]).into()),
                    all => {
                        binding.levels =
                            all.iter().map(|it| it.iter().map(KeyText::from).collect()).collect()
                    }
                }
                text.textures.insert(sampler.name.clone(), binding);
            }
        }
        push(&mut out, &text);
        self.programs.insert(program.hash, (number, line.clone()));
        out
    }

    /// Refers to an array, which is first defined if need be.
    fn array(
        &mut self,
        array: &Array,
        used_as: (u32, usize),
        taken: &mut Vec<u32>,
        out: &mut String,
    ) -> ArrayText {
        let (components, words) = (Some(array.components() as u8), array.words());
        let whole = || ArrayText {
            components,
            values: Some(Words::hex(words.iter().copied())),
            ..ArrayText::default()
        };
        if words.len() <= MAX_INLINE_WORDS {
            return whole();
        }
        let uses = self.uses.entry(used_as).or_default();
        *uses += 1;
        let number = match self.numbers.get(&array.hash()) {
            Some(&number) => number,
            None => {
                let next = self.arrays.len() as u32;
                let slot = self.slots.entry((used_as.0, used_as.1, *uses)).or_insert(next);
                if taken.contains(slot) {
                    *slot = next;
                }
                let (number, mut text) = (*slot, None);
                if let Some(old) = self.arrays.get_mut(number as usize) {
                    self.numbers.remove(&old.hash());
                    text = differences(&std::mem::replace(old, array.clone()), array);
                } else {
                    self.arrays.push(array.clone());
                }
                self.numbers.insert(array.hash(), number);
                push(out, &ArrayText { array: Some(number), ..text.unwrap_or_else(whole) });
                number
            }
        };
        taken.push(number);
        ArrayText { array: Some(number), ..ArrayText::default() }
    }
}

/// An array as the differences from an older one, if most of those repeat, as when sprites scroll.
fn differences(old: &Array, new: &Array) -> Option<ArrayText> {
    let step = new.components();
    (old.components() == step && old.words().len() == new.words().len()).then_some(())?;
    let words = Vec::from_iter(
        new.words().iter().zip(old.words()).map(|(new, old)| new.wrapping_sub(*old)),
    );
    let is_repeat = |&at: &usize| {
        words[at] == 0
            || (1..=4).any(|back| at >= back * step && words[at - back * step] == words[at])
    };
    let repeats = (0..words.len()).filter(is_repeat).count();
    (5 * repeats >= 4 * words.len()).then(|| ArrayText {
        add: true,
        values: Some(Words::hex(words.into_iter())),
        ..ArrayText::default()
    })
}

fn push(out: &mut String, line: &impl Serialize) {
    *out += &serde_json::to_string(line).expect("every key is text");
    out.push('\n');
}
