//! The wgpu backend: the only module that calls wgpu.
//!
//! Fixed-function rasterising and blending differ between drivers, so a compute shader does all of
//! it in integers (`draw.wgsl`). The CPU only sets quads up and sorts them into bins (`plan`). Big
//! views are drawn in strips, and many texels are held in pages, within the adapter's own limits.

mod context;
mod pages;
mod panics;
mod plan;
mod shader;
mod table;
#[cfg(test)]
mod tests;

use std::sync::mpsc;

use context::Context;
pub(crate) use context::adapters;
use laige_core::error::Result;
use pages::Pages;
use plan::{BIN, Dispatch, MAX_ENTRIES, Strip};
use shader::{Shader, Uniforms};
use wgpu::BufferUsages;

use super::adapter::Adapter;
use crate::draw_list::DrawList;

/// Larger strips and pages would gain nothing, and may not find memory in one piece.
const STRIP_BYTES: u64 = 32 << 20;
const PAGE_SIDE: u32 = 8_192;

pub(crate) struct Gpu {
    context: Context,
    shader: Shader,
    pages: Pages,
    dispatch: Dispatch,
    strip_bytes: usize,
    /// A strip's pixels on the device, and the buffer that they are read through.
    canvas: Option<[wgpu::Buffer; 2]>,
}

impl Gpu {
    pub(crate) fn open(adapter: &Adapter) -> Result<Self> {
        let limits = adapter.handle.limits();
        let strip_bytes =
            STRIP_BYTES.min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size);
        let page_side = PAGE_SIDE
            .min(limits.max_texture_dimension_2d)
            .min((limits.max_buffer_size / 4).isqrt() as u32);
        Self::within(adapter, strip_bytes as usize, 1 << page_side.ilog2())
    }

    /// Opens an adapter as if these were its limits.
    pub(crate) fn within(adapter: &Adapter, strip_bytes: usize, page_side: usize) -> Result<Self> {
        let open = || -> Result<_> {
            let context = Context::open(adapter)?;
            let shader = Shader::new(&context);
            context.wait()?;
            Ok((context, shader))
        };
        let (context, shader) =
            panics::catch(open).map_err(|cause| context::failure(adapter, &cause))??;
        Ok(Self {
            context,
            shader,
            pages: Pages::new(page_side),
            dispatch: Dispatch::within(MAX_ENTRIES),
            strip_bytes,
            canvas: None,
        })
    }

    pub(crate) fn adapter(&self) -> &Adapter {
        &self.context.adapter
    }

    /// Once it has failed, it fails every time.
    pub(crate) fn draw(&mut self, list: &DrawList, pixels: &mut [u32]) -> Result<()> {
        panics::catch(|| self.draw_strips(list, pixels))
            .map_err(|cause| self.context.failure(&cause))?
    }

    fn draw_strips(&mut self, list: &DrawList, pixels: &mut [u32]) -> Result<()> {
        let Self { context, shader, pages, dispatch, .. } = self;
        context.wait()?;
        let [width, height] = list.size.map(|side| side as usize);
        let stride = width.next_multiple_of(BIN);
        let strip_rows =
            (self.strip_bytes / (4 * stride * BIN)).clamp(1, height.div_ceil(BIN)) * BIN;
        let bytes = 4 * stride * strip_rows;
        self.canvas.take_if(|[canvas, _]| canvas.size() != bytes as u64);
        let [canvas, readback] = self.canvas.get_or_insert_with(|| {
            let usages = [
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
                BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            ];
            usages.map(|usage| context.buffer(bytes, usage))
        });

        let numbering = pages.hold(list);
        for (index, out) in pixels.chunks_mut(width * strip_rows).enumerate() {
            let (top, rows) = (index * strip_rows, out.len() / width);
            let strip = Strip { rows: top..top + rows, bins: [stride / BIN, rows.div_ceil(BIN)] };
            let mut uniforms = Uniforms {
                bins: strip.bins.map(|count| count as u32),
                top: top as u32,
                is_first: 1,
                background: list.background.to_bits(),
                page_shift: pages.side.ilog2(),
                page_texels: numbering.page_texels as u32,
                padding: 0,
            };
            dispatch.each(list, &numbering, &strip, |dispatch| {
                // The last dispatch ran while this one was planned. Waiting frees its uploads.
                context.wait()?;
                let page = pages.get(context, dispatch.page);
                shader.submit(context, dispatch, uniforms, page, canvas);
                uniforms.is_first = 0;
                Result::<()>::Ok(())
            })?;
            read(context, canvas, readback, |drawn| {
                for (line, drawn) in out.chunks_exact_mut(width).zip(drawn.chunks_exact(4 * stride))
                {
                    bytemuck::cast_slice_mut(line).copy_from_slice(&drawn[..4 * width]);
                    list.output.convert(line);
                }
            })?;
        }
        Ok(())
    }

    #[cfg(test)]
    pub(crate) fn lose_device(&self) {
        self.context.device.destroy();
    }
}

fn read(
    context: &Context,
    canvas: &wgpu::Buffer,
    readback: &wgpu::Buffer,
    take: impl FnOnce(&[u8]),
) -> Result<()> {
    let mut encoder = context.device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(canvas, 0, readback, 0, canvas.size());
    context.queue.submit([encoder.finish()]);
    let (sender, mapped) = mpsc::channel();
    readback.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
    context.wait()?;
    let unread = || context.failure("the picture could not be read back");
    mapped.recv().ok().and_then(Result::ok).ok_or_else(unread)?;
    take(&readback.get_mapped_range(..).map_err(|_| unread())?);
    readback.unmap();
    Ok(())
}
