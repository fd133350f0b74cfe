//! One context's state, and the objects that a group of contexts shares.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;
use laige_raster::{Array, Binding, Topology};
use smallvec::SmallVec;

use crate::call::Call;
use crate::gl;
use crate::image::Image;
use crate::matrices::Matrices;
use crate::objects::{
    Buffer, Framebuffer, Layout, Object, Program, Sampling, Shader, Slot, Table, Texture,
    VertexArray,
};
use crate::pixels::PixelStore;
use crate::settings::Settings;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Api {
    #[default]
    Compatibility,
    Core,
    Es,
}

#[derive(Default)]
pub(crate) struct Context {
    pub(crate) api: Api,
    /// The id of its group, whose objects it shares.
    pub(crate) group: u64,
    /// Its viewport and scissor start at the size of its first window.
    pub(crate) has_had_window: bool,
    pub(crate) settings: Settings,
    pub(crate) saved_settings: Vec<SavedSettings>,
    pub(crate) client: Client,
    pub(crate) saved_clients: Vec<(u32, Client, VertexArray)>,
    pub(crate) matrices: Matrices,
    pub(crate) vertex_arrays: Table<VertexArray>,
    /// The buffer, the offset and the size at each binding point of uniform blocks.
    pub(crate) block_buffers: BTreeMap<u32, (Option<Object<Buffer>>, u64, u64)>,
    /// The textures with the name 0, by their targets.
    default_textures: Table<Texture>,
    pub(crate) samplers: BTreeMap<usize, Object<Sampling>>,
    pub(crate) program: Option<Object<Program>>,
    /// The one with the name 0 holds the window's draw and read buffers.
    pub(crate) framebuffers: Table<Framebuffer>,
    pub(crate) draw_framebuffer: u32,
    pub(crate) read_framebuffer: u32,
    pub(crate) renderbuffer: u32,
    pub(crate) restart_index: u32,
    /// There is one between `glBegin` and `glEnd`.
    pub(crate) primitive: Option<Primitive>,
    /// There is one between `glNewList` and `glEndList`.
    pub(crate) open_list: Option<OpenList>,
}

pub(crate) struct SavedSettings {
    pub(crate) mask: u32,
    pub(crate) settings: Settings,
    /// The sampling of the textures that were bound, under `TEXTURE_BIT`.
    pub(crate) samplings: Vec<(Object<Texture>, Sampling)>,
}

/// The state that `glPushClientAttrib` saves.
#[derive(Clone, Default)]
pub(crate) struct Client {
    pub(crate) pack: PixelStore,
    pub(crate) unpack: PixelStore,
    pub(crate) vertex_array: u32,
    pub(crate) active_texture: usize,
    /// By their targets. The element array's is in the vertex array.
    pub(crate) buffers: BTreeMap<u32, Option<Object<Buffer>>>,
}

#[derive(Default)]
pub(crate) struct Shared {
    pub(crate) buffers: Table<Buffer>,
    pub(crate) textures: Table<Texture>,
    pub(crate) renderbuffers: Table<Texture>,
    pub(crate) samplers: Table<Sampling>,
    pub(crate) shaders: Table<Shader>,
    pub(crate) programs: Table<Program>,
    pub(crate) lists: HashMap<u32, Rc<[Command]>>,
}

/// The vertices since `glBegin`.
pub(crate) struct Primitive {
    pub(crate) topology: Topology,
    pub(crate) count: u32,
    /// The values of each attribute that has been set since then.
    pub(crate) streams: BTreeMap<Slot, Vec<[f64; 4]>>,
}

pub(crate) struct OpenList {
    pub(crate) name: u32,
    pub(crate) also_runs: bool,
    pub(crate) commands: Vec<Command>,
}

/// One step of a display list.
pub(crate) enum Command {
    Call(Call<'static>),
    /// A list keeps the vertices as they were when it was compiled.
    Draw(Box<Geometry>),
}

/// The vertices of one draw.
pub(crate) struct Geometry {
    pub(crate) topology: Topology,
    /// In the order of their slots.
    pub(crate) streams: SmallVec<[(Slot, Stream); 4]>,
    /// The first vertex that is used, and how many there are from it to the last.
    pub(crate) first: u32,
    pub(crate) count: u32,
    /// They count from the first vertex that is used.
    pub(crate) indices: Option<Array>,
    pub(crate) instances: u32,
}

impl Geometry {
    pub(crate) fn stream(&self, slot: Slot) -> Option<&Stream> {
        self.streams.iter().find(|(other, _)| *other == slot).map(|(_, stream)| stream)
    }
}

/// The array of one attribute.
pub(crate) struct Stream {
    pub(crate) buffer: Buffer,
    /// Where element 0 is. Only a part of a client array is at hand, so it may be negative.
    pub(crate) offset: i64,
    pub(crate) layout: Layout,
    pub(crate) divisor: u32,
}

impl Context {
    pub(crate) fn vertex_array(&mut self) -> Object<VertexArray> {
        self.vertex_arrays.get(self.client.vertex_array)
    }

    pub(crate) fn buffer(&mut self, target: u32) -> Option<Object<Buffer>> {
        match target {
            gl::ELEMENT_ARRAY_BUFFER => self.vertex_array().borrow().elements.clone(),
            _ => self.client.buffers.get(&target).cloned().flatten(),
        }
    }

    /// The texture that is bound to a target of a unit.
    pub(crate) fn texture(&mut self, unit: usize, target: u32) -> Object<Texture> {
        let bound = self.settings.texture.bound.get(&(unit, target)).cloned();
        let texture = bound.unwrap_or_else(|| self.default_textures.get(target));
        texture.borrow_mut().set_target(target);
        texture
    }

    /// What a shader reads from a target of a unit, unless that texture is incomplete.
    pub(crate) fn binding(
        &mut self,
        unit: usize,
        target: u32,
        is_shadow: bool,
    ) -> Option<Binding<Rc<Image>>> {
        let texture = self.texture(unit, target);
        let texture = texture.borrow();
        let sampling = self.samplers.get(&unit).map_or(texture.sampling, |it| *it.borrow());
        texture.binding(sampling, is_shadow)
    }

    /// The texture that a call means by a target, and the face if that is one of a cube.
    pub(crate) fn active_texture(&mut self, target: u32) -> (Object<Texture>, u32) {
        let face = cube_face(target);
        let target = if face.is_some() { gl::TEXTURE_CUBE_MAP } else { target };
        (self.texture(self.settings.texture.active, target), face.unwrap_or(0))
    }

    /// Whether colours are encoded on their way into an sRGB image.
    pub(crate) fn converts_srgb(&self) -> bool {
        self.api == Api::Es || self.settings.is_on(gl::FRAMEBUFFER_SRGB)
    }
}

pub(crate) fn cube_face(target: u32) -> Option<u32> {
    target.checked_sub(gl::TEXTURE_CUBE_MAP_POSITIVE_X).filter(|&face| face < 6)
}
