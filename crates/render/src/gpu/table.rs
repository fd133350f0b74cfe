//! Textures that hold arrays of words.

use super::context::Context;
use super::plan::TABLE_SIDE;

/// An array laid out in the rows of a texture.
pub(super) struct Table {
    texture: wgpu::Texture,
    pub(super) view: wgpu::TextureView,
}

impl Table {
    pub(super) fn new(
        context: &Context,
        format: wgpu::TextureFormat,
        width: usize,
        rows: usize,
    ) -> Self {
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
        if rows > self.rows() {
            *self = Self::new(context, self.texture.format(), width, rows);
        }
        self.write(context, 0, items);
    }

    pub(super) fn rows(&self) -> usize {
        self.texture.height() as usize
    }

    /// Writes `items` from the start of a row on, and pads them to whole rows. They must fit.
    pub(super) fn write<T: bytemuck::Pod>(
        &self,
        context: &Context,
        row: usize,
        items: &mut Vec<T>,
    ) {
        let width = self.texture.width() as usize;
        let rows = items.len().div_ceil(width);
        items.resize(rows * width, T::zeroed());
        let origin = wgpu::Origin3d { x: 0, y: row as u32, z: 0 };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some((width * size_of::<T>()) as u32),
            rows_per_image: None,
        };
        let size =
            wgpu::Extent3d { width: width as u32, height: rows as u32, depth_or_array_layers: 1 };
        context.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            bytemuck::cast_slice(items),
            layout,
            size,
        );
    }
}
