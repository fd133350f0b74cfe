//! Specialising the stages of one call, with a cache of the code, and running them.

use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::Level;
use foldhash::HashMap;
use laige_shader::{Bindings, Code, Error, Machine, Stage, specialise};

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
        let (program, uniforms) = (&*self.call.program, &self.call.uniforms[..]);
        let textures = (0..program.samplers.len()).map(|index| self.samplers.textures.get(index));
        let needs_lod = Vec::from_iter(textures.map(|it| it.is_some_and(Images::needs_lod)));
        let mut words = vec![stage as u32, outputs.len() as u32, inputs.len() as u32];
        words.extend(
            inputs.iter().flat_map(|&(slot, word)| [slot, word]).chain(outputs.iter().copied()),
        );
        words.extend(needs_lod.iter().map(|&it| u32::from(it)));
        for uniform in
            program.uniforms.iter().filter(|it| it.is_in_fragment || stage != Stage::Fragment)
        {
            words.extend(uniforms.get(uniform.words()).unwrap_or_default());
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
        let code = Arc::new(specialise(
            module,
            Bindings { uniforms, needs_lod: &needs_lod, inputs },
            outputs,
        )?);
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
