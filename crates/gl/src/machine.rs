//! All that is known of a game's OpenGL.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use laige_raster::{Array, Attribute, Pipeline};
use laige_shader::{Program, Sources};

use crate::canvas::{Canvas, Drawn};
use crate::context::{Context, Shared};
use crate::host::Names;
use crate::objects::{Buffer, Layout, Targets, Window};
use crate::refusal::Result;

/// Follows the calls of one process, in the order in which they were made.
pub struct Machine {
    /// The current context, its group's objects, and the ids of it and its window.
    pub(crate) context: Context,
    pub(crate) shared: Shared,
    pub(crate) context_id: u64,
    pub(crate) window_id: u64,
    pub(crate) other_contexts: HashMap<u64, Context>,
    pub(crate) other_groups: HashMap<u64, Shared>,
    pub(crate) windows: HashMap<u64, Window>,
    pub(crate) canvas: Canvas,
    /// The subject that each function belongs to, once it has been called.
    pub(crate) subjects: HashMap<Box<str>, usize>,
    /// Those of the last mesh. The next one shares each that it has too.
    pub(crate) last_pipeline: Arc<Pipeline>,
    pub(crate) last_attributes: Arc<[Attribute]>,
    /// The parts of the game's memory that the next draw reads, with their addresses.
    pub(crate) client_memory: Vec<(u64, Buffer)>,
    /// Each program that has been linked, or why it cannot be.
    pub(crate) programs: HashMap<Sources, Result<Arc<Program>, Arc<str>>>,
    /// The arrays that this tick has read from buffers, and those that the last one did.
    pub(crate) arrays: [HashMap<ArrayKey, Array>; 2],
    /// The ways of antialiasing that have been asked for.
    pub(crate) antialiasing: BTreeSet<String>,
    /// The commands of display lists that this tick has run, and how deeply lists are nested now.
    pub(crate) list_commands: u64,
    pub(crate) list_depth: u32,
}

/// All that decides the words of an attribute's array.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct ArrayKey {
    pub(crate) version: u64,
    pub(crate) offset: i64,
    pub(crate) layout: Layout,
    pub(crate) count: u32,
    pub(crate) indices: Option<u64>,
    pub(crate) is_integer: bool,
}

impl Machine {
    /// A machine that can give the game any pixels that it reads back. For that it draws a target that
    /// has not been cleared for many ticks, so as not to keep all their draws.
    pub fn new(names: Box<dyn Names>) -> Self {
        Self::with_canvas(Canvas::new(names, true))
    }

    /// A machine that forgets such a target's pixels, and so draws only what is read back. Reading
    /// those gives a refusal that [needs history](crate::Refusal::needs_history).
    pub fn without_history(names: Box<dyn Names>) -> Self {
        Self::with_canvas(Canvas::new(names, false))
    }

    fn with_canvas(canvas: Canvas) -> Self {
        Self {
            context: Context::default(),
            shared: Shared::default(),
            context_id: 0,
            window_id: 0,
            other_contexts: HashMap::default(),
            other_groups: HashMap::default(),
            windows: HashMap::default(),
            canvas,
            subjects: HashMap::default(),
            last_pipeline: Arc::default(),
            last_attributes: Arc::default(),
            client_memory: Vec::new(),
            programs: HashMap::default(),
            arrays: Default::default(),
            antialiasing: BTreeSet::new(),
            list_commands: 0,
            list_depth: 0,
        }
    }

    pub fn end_tick(&mut self) -> Result<Drawn> {
        self.arrays.swap(0, 1);
        self.arrays[0].clear();
        self.list_commands = 0;
        self.canvas.finish()
    }

    /// The images that a draw changes.
    pub(crate) fn draw_targets(&mut self) -> Targets {
        self.targets(self.context.draw_framebuffer, false)
    }

    /// The images that a read or a copy takes its pixels from.
    pub(crate) fn read_targets(&mut self) -> Targets {
        self.targets(self.context.read_framebuffer, true)
    }

    fn targets(&mut self, name: u32, is_read: bool) -> Targets {
        let framebuffer = self.context.framebuffers.get(name);
        let framebuffer = framebuffer.borrow();
        let buffers = if is_read { &[framebuffer.read_buffer] } else { &*framebuffer.draw_buffers };
        framebuffer.targets(buffers, self.windows.get(&self.window_id).filter(|_| name == 0))
    }
}
