//! Finding the subject that a call belongs to.

use crate::call::Call;
use crate::host::Memory;
use crate::machine::Machine;
use crate::refusal::{Refusal, Result};

impl Machine {
    /// Follows a stream of calls, as [`Call::read`] reads them.
    pub fn run(&mut self, mut stream: &[u8], memory: &mut dyn Memory) -> Result {
        while !stream.is_empty() {
            let call = Call::read(&mut stream).ok_or(Refusal::new("a call is cut short"))?;
            self.call(&call, memory)?;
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

    /// Each subject tells whether the call was one of its own. The busiest are asked first.
    pub(super) fn execute(&mut self, call: &Call<'_>, memory: &mut dyn Memory) -> Result {
        let context = &mut self.context;
        let (mode, unit) = (context.settings.matrix_mode, context.settings.texture.active);
        let is_known = context.matrices.follow(call, mode, unit)
            || self.immediate_call(call)?
            || self.program_call(call)?
            || self.vertex_call(call)?
            || self.buffer_call(call)?
            || self.setting_call(call)?
            || self.texture_call(call)?
            || self.transfer_call(call, memory)?
            || self.framebuffer_call(call)?
            || self.clear_call(call)?
            || self.list_call(call, memory)?
            || self.window_call(call)?;
        if is_known { Ok(()) } else { Err(Refusal::calls(&call.name)) }
    }
}
