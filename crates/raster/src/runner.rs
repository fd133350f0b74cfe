//! Specialising the stages of one call, with a cache of the code, and running them.

use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::Level;
use foldhash::HashMap;
use laige_shader::{Bindings, Code, Error, Machine, Scalar, Stage, Uniform, specialise};
use smallvec::SmallVec;

use crate::call::Call;
use crate::sample::Images;
use crate::wide::Samplers;
use crate::words::hash_words;

/// The cache of code is emptied when it has this many entries.
const MAX_CACHED: usize = 2_048;

/// Code by a hash of all that it was made from.
#[derive(Default)]
pub(crate) struct CodeCache(Mutex<HashMap<u64, Arc<Code>>>);

/// Makes and runs the code of one call.
pub(crate) struct Runner<'a> {
    pub(crate) call: &'a Call,
    pub(crate) samplers: Samplers<'a>,
    cache: &'a CodeCache,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(
        call: &'a Call,
        textures: &'a [Images],
        level: Level,
        cache: &'a CodeCache,
    ) -> Self {
        Self { call, samplers: Samplers { level, textures }, cache }
    }

    /// The code of a stage that gives these outputs, where some inputs are known.
    pub(crate) fn code(
        &self,
        stage: Stage,
        outputs: &[u32],
        inputs: &[(u32, u32)],
    ) -> Result<Arc<Code>, Error> {
        self.specialised(stage, outputs, inputs, |_| false)
    }

    /// Loads the code of a vertex or a geometry stage.
    ///
    /// Many engines give each sprite a matrix of its own, and specialising on that would take far
    /// longer than its few vertices do. So single floats, vectors and matrices are left open, unless
    /// a loop then cannot be unrolled.
    pub(crate) fn load(
        &self,
        stage: Stage,
        outputs: &[u32],
        machine: &mut Machine,
    ) -> Result<Arc<Code>, Error> {
        let is_open = |uniform: &Uniform| uniform.scalar == Scalar::Float && uniform.count == 1;
        let code = match self.specialised(stage, outputs, &[], is_open) {
            Ok(code) if !code.has_loop => code,
            _ => self.code(stage, outputs, &[])?,
        };
        machine.load(&code);
        machine.set_uniforms(&code, &self.call.uniforms);
        Ok(code)
    }

    fn specialised(
        &self,
        stage: Stage,
        outputs: &[u32],
        inputs: &[(u32, u32)],
        is_open: impl Fn(&Uniform) -> bool,
    ) -> Result<Arc<Code>, Error> {
        let (program, uniforms) = (&*self.call.program, &self.call.uniforms[..]);
        let textures = (0..program.samplers.len()).map(|index| self.samplers.textures.get(index));
        let needs_lod = textures.map(|it| it.is_some_and(Images::needs_lod));
        let read =
            program.uniforms.iter().filter(|it| it.is_in_fragment || stage != Stage::Fragment);
        let mut words = SmallVec::<[u32; 128]>::new();
        words.extend([stage as u32, outputs.len() as u32, inputs.len() as u32]);
        words.extend(inputs.iter().flat_map(|&(slot, word)| [slot, word]));
        words.extend_from_slice(outputs);
        words.extend(needs_lod.clone().map(u32::from));
        for uniform in read.clone().filter(|uniform| !is_open(uniform)) {
            words.extend_from_slice(uniforms.get(uniform.words()).unwrap_or_default());
        }
        let key = hash_words(&words, program.hash);
        let cache = || self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(code) = cache().get(&key) {
            return Ok(code.clone());
        }
        let module = match (stage, &program.geometry) {
            (Stage::Geometry, Some((module, _))) => module,
            (Stage::Fragment, _) => &program.fragment,
            _ => &program.vertex,
        };
        let (mut open, needs_lod) =
            (vec![false; program.initial_uniforms.len()], Vec::from_iter(needs_lod));
        read.filter(|uniform| is_open(uniform))
            .for_each(|uniform| open[uniform.words()].fill(true));
        let bindings = Bindings { uniforms, open: &open, needs_lod: &needs_lod, inputs };
        let code = Arc::new(specialise(module, bindings, outputs)?);
        let mut cache = cache();
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        cache.insert(key, code.clone());
        Ok(code)
    }

    pub(crate) fn run(&self, machine: &mut Machine, code: &Code) -> Result<(), Error> {
        machine.run(self.samplers.level, code, &self.samplers)
    }
}
