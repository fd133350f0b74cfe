//! Textures that hold arrays of words.

use std::sync::Arc;

use super::context::Context;
use super::plan::{Numbering, TABLE_SIDE};
use crate::base::texture::Texture;

/// An array laid out in the rows of a texture.
pub(super) struct Table {
    texture: wgpu::Texture,
    pub(super) view: wgpu::TextureView,
}

impl Table {
    fn new(context: &Context, format: wgpu::TextureFormat, width: usize, rows: usize) -> Self {
        let texture = context.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: width as u32,
                height: rows.max(1) as u32,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Self { view: texture.create_view(&Default::default()), texture }
    }

    pub(super) fn empty(context: &Context, format: wgpu::TextureFormat) -> Self {
        Self::new(context, format, TABLE_SIDE, 1)
    }

    /// Replaces the array with `items`, which it pads to whole rows.
    pub(super) fn upload<T: bytemuck::Pod>(&mut self, context: &Context, items: &mut Vec<T>) {
        let width = self.texture.width() as usize;
        let rows = items.len().div_ceil(width);
        if rows > self.texture.height() as usize {
            *self = Self::new(context, self.texture.format(), width, rows);
        }
        items.resize(rows * width, T::zeroed());
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some((width * size_of::<T>()) as u32),
            rows_per_image: None,
        };
        let size =
            wgpu::Extent3d { width: width as u32, height: rows as u32, depth_or_array_layers: 1 };
        context.queue.write_texture(
            self.texture.as_image_copy(),
            bytemuck::cast_slice(items),
            layout,
            size,
        );
    }
}

/// A scene's texels on the device, uploaded a page at a time as passes ask for them.
pub(super) struct Pages {
    pub(super) side: usize,
    textures: Vec<Arc<Texture>>,
    uploaded: Vec<Option<Table>>,
}

impl Pages {
    /// `side` is a power of two.
    pub(super) fn new(side: usize) -> Self {
        Self { side, textures: Vec::new(), uploaded: Vec::new() }
    }

    /// Takes on these textures, keeping the pages if they are the same ones as before.
    pub(super) fn hold(&mut self, textures: &[Arc<Texture>]) -> Numbering {
        if !self.textures.iter().map(Arc::as_ptr).eq(textures.iter().map(Arc::as_ptr)) {
            self.textures = textures.to_vec();
            self.uploaded.clear();
        }
        let starts = textures
            .iter()
            .scan(0, |next, texture| Some(std::mem::replace(next, *next + texture.texels().len())));
        Numbering { starts: starts.collect(), page_texels: self.side * self.side }
    }

    pub(super) fn get(&mut self, context: &Context, page: usize) -> &Table {
        if self.uploaded.len() <= page {
            self.uploaded.resize_with(page + 1, || None);
        }
        self.uploaded[page].get_or_insert_with(|| {
            let (room, mut texels) = (self.side * self.side, Vec::new());
            let mut skip = page * room;
            for texture in &self.textures {
                let rest = texture.texels().get(skip..).unwrap_or_default();
                texels.extend_from_slice(&rest[..rest.len().min(room - texels.len())]);
                skip = skip.saturating_sub(texture.texels().len());
            }
            let mut table = Table::new(
                context,
                wgpu::TextureFormat::R32Uint,
                self.side,
                texels.len().div_ceil(self.side),
            );
            table.upload(context, &mut texels);
            table
        })
    }
}
