//! Contexts, windows, and the end of a frame.

use std::mem::replace;

use crate::call::Call;
use crate::context::{Api, Context};
use crate::machine::Machine;
use crate::objects::Window;
use crate::refusal::{Refusal, Result};

impl Machine {
    pub(super) fn window_call(&mut self, call: &Call<'_>) -> Result<bool> {
        match &*call.name {
            "createContext" => self.create_context(call.address(0), call.address(1)),
            "makeCurrent" => {
                self.switch_to(call.address(0));
                self.context.api = match call.uint(1) {
                    0 => Api::Compatibility,
                    1 => Api::Core,
                    _ => Api::Es,
                };
                self.window_id = call.address(2);
            }
            "window" => self.describe_window(call.uints(0))?,
            "swap" => {
                let window = self.windows.get(&self.window_id);
                let window = window.ok_or(Refusal::new("it swaps a window that is not current"))?;
                self.canvas.show(&window.color)?;
            }
            "endFrame" => {
                if let Some(frame) = self.canvas.last_drawn.clone() {
                    self.canvas.show(&frame)?;
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A driver may give a new context the id of one that was destroyed.
    fn create_context(&mut self, id: u64, shares_with: u64) {
        let current = self.context_id;
        self.switch_to(0);
        let groups = self.other_contexts.values().map(|context| context.group);
        let new_group = groups.chain(self.other_groups.keys().copied()).max().unwrap_or(0) + 1;
        let mut context = Context::default();
        context.group = self.other_contexts.get(&shares_with).map_or(new_group, |it| it.group);
        self.other_contexts.insert(id, context);
        self.switch_to(current);
    }

    fn switch_to(&mut self, id: u64) {
        if id == self.context_id {
            return;
        }
        let context = self.other_contexts.remove(&id).unwrap_or_default();
        if context.group != self.context.group {
            let shared = self.other_groups.remove(&context.group).unwrap_or_default();
            self.other_groups.insert(self.context.group, replace(&mut self.shared, shared));
        }
        let left = replace(&mut self.context, context);
        self.other_contexts.insert(replace(&mut self.context_id, id), left);
    }

    fn describe_window(&mut self, description: [u32; 7]) -> Result {
        let old = self.windows.get(&self.window_id);
        if old.is_none_or(|window| window.description != description) {
            self.windows.insert(self.window_id, Window::new(description)?);
        }
        if !replace(&mut self.context.has_had_window, true) {
            let whole = [0, 0, description[0] as i32, description[1] as i32];
            (self.context.settings.viewport, self.context.settings.scissor) = (whole, whole);
        }
        Ok(())
    }
}
