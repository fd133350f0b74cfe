//! Display lists.

use crate::call::Call;
use crate::context::{Command, Geometry, OpenList};
use crate::gl;
use crate::host::Memory;
use crate::machine::Machine;
use crate::number::Number;
use crate::refusal::{Refusal, Result, known};

/// OpenGL's own limit. A list that is called from deeper is not run.
const MAX_NESTING: u32 = 64;
const MAX_COMMANDS: u64 = 1 << 22;

/// Whether a call runs at once even while a list is being compiled. A draw from arrays does, to
/// read its vertices, and is added to the list after that.
fn is_never_listed(name: &str) -> bool {
    const PARTS: [&str; 16] = [
        "Buffer",
        "buffer",
        "Pointer",
        "Client",
        "Array",
        "Elements",
        "Delete",
        "Create",
        "Shader",
        "Link",
        "Location",
        "PixelStore",
        "ReadPixels",
        "glGet",
        "NewList",
        "EndList",
    ];
    let is_listed = ["glDrawBuffer", "glReadBuffer", "glClearBuffer", "glBlitFramebuffer"];
    !name.starts_with("gl")
        || (PARTS.iter().any(|part| name.contains(part))
            && !is_listed.iter().any(|start| name.starts_with(start)))
}

impl Machine {
    /// Adds a call to the list that is being compiled. It tells whether that is all there is to do.
    pub(super) fn add_to_list(&mut self, call: &Call<'_>) -> Result<bool> {
        let Some(list) = &mut self.context.open_list else { return Ok(false) };
        if is_never_listed(&call.name) {
            return Ok(false);
        }
        if call.name.starts_with("glTex") && call.name.contains("Image") {
            return Err(Refusal::uses(format_args!("{} in a display list", call.name)));
        }
        list.commands.push(Command::Call(call.to_owned()));
        Ok(!list.also_runs)
    }

    pub(super) fn draw_or_list(&mut self, geometry: Geometry) -> Result {
        if self.context.open_list.as_ref().is_none_or(|list| list.also_runs) {
            self.draw(&geometry)?;
        }
        if let Some(list) = &mut self.context.open_list {
            list.commands.push(Command::Draw(geometry.into()));
        }
        Ok(())
    }

    pub(super) fn list_call(&mut self, call: &Call<'_>, memory: &mut dyn Memory) -> Result<bool> {
        let [first, second] = call.uints(0);
        match &*call.name {
            "glNewList" => {
                let also_runs = second == gl::COMPILE_AND_EXECUTE;
                self.context.open_list =
                    Some(OpenList { name: first, also_runs, commands: vec![] });
            }
            "glEndList" => {
                if let Some(list) = self.context.open_list.take() {
                    self.shared.lists.insert(list.name, list.commands.into());
                }
            }
            "glDeleteLists" => {
                self.shared.lists.retain(|name, _| name.wrapping_sub(first) >= second);
            }
            "glListBase" => self.context.settings.list_base = first,
            "glCallList" => self.run_list(first, memory)?,
            "glCallLists" => {
                let number = known(Number::of(second), call)?;
                let base = self.context.settings.list_base;
                for offset in call.bytes.chunks_exact(number.bytes()).map(|it| number.read(it)) {
                    self.run_list(base.wrapping_add(offset as i64 as u32), memory)?;
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn run_list(&mut self, name: u32, memory: &mut dyn Memory) -> Result {
        let list = self.shared.lists.get(&name).filter(|_| self.list_depth < MAX_NESTING);
        let Some(list) = list.cloned() else { return Ok(()) };
        self.list_commands += list.len() as u64;
        let what = "commands of display lists in a tick";
        Refusal::unless_within(self.list_commands, MAX_COMMANDS, what)?;
        self.list_depth += 1;
        let result = list.iter().try_for_each(|command| match command {
            Command::Call(call) => self.execute(call, memory),
            Command::Draw(geometry) => self.draw(geometry),
        });
        self.list_depth -= 1;
        result
    }
}
