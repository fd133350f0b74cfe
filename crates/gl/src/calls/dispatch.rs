//! Finding the subject that a call belongs to.

use crate::call::Call;
use crate::context::Context;
use crate::host::Memory;
use crate::machine::Machine;
use crate::refusal::{Refusal, Result};

/// Follows a call if it is one of a subject's, and tells whether it was.
type Subject = fn(&mut Machine, &Call<'_>, &mut dyn Memory) -> Result<bool>;

const SUBJECTS: [Subject; 12] = [
    |machine, call, _| {
        let Context { matrices, settings, .. } = &mut machine.context;
        Ok(matrices.follow(call, settings.matrix_mode, settings.texture.active))
    },
    |machine, call, _| machine.immediate_call(call),
    |machine, call, _| machine.program_call(call),
    |machine, call, _| machine.vertex_call(call),
    |machine, call, _| machine.buffer_call(call),
    |machine, call, _| machine.setting_call(call),
    |machine, call, _| machine.texture_call(call),
    Machine::transfer_call,
    |machine, call, _| machine.framebuffer_call(call),
    |machine, call, _| machine.clear_call(call),
    Machine::list_call,
    |machine, call, _| machine.window_call(call),
];

impl Machine {
    /// Follows a stream of calls, as [`Call::read`] reads them.
    pub fn run(&mut self, mut stream: &[u8], memory: &mut dyn Memory) -> Result {
        let mut numbers = Vec::new();
        while !stream.is_empty() {
            let call = Call::read(&mut stream, numbers);
            let call = call.ok_or_else(|| Refusal::new("a call is cut short"))?;
            self.call(&call, memory)?;
            numbers = call.numbers;
        }
        Ok(())
    }

    /// Follows one call.
    pub fn call(&mut self, call: &Call<'_>, memory: &mut dyn Memory) -> Result {
        if self.add_to_list(call)? {
            return Ok(());
        }
        self.execute(call, memory)
    }

    /// Asks each subject in turn, from the one that took the last call of this name.
    pub(super) fn execute(&mut self, call: &Call<'_>, memory: &mut dyn Memory) -> Result {
        let known = self.subjects.get(&*call.name).copied();
        for (index, follow) in SUBJECTS.iter().enumerate().skip(known.unwrap_or(0)) {
            if follow(self, call, memory)? {
                if known.is_none() {
                    self.subjects.insert((*call.name).into(), index);
                }
                return Ok(());
            }
        }
        Err(Refusal::calls(&call.name))
    }
}
