//! An ordinary wgpu render pipeline on lavapipe: one atlas, one instanced draw call, and a read-back.

use anyhow::{Context, Result};
use pollster::block_on;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BufferUsages, TextureUsages};

use super::{Peer, Quad, Sprite, Stage};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Both edges, the origin, 0 if it is additive or else 1, and the sprite's place in the atlas.
type Instance = [f32; 11];

pub struct Pipeline {
    /// Lavapipe's full name.
    pub adapter: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    bound: wgpu::BindGroup,
    target: wgpu::Texture,
    instances: wgpu::Buffer,
    readback: wgpu::Buffer,
    /// Each sprite's size, and its place in the atlas.
    sprites: Vec<([f32; 2], [f32; 4])>,
}

impl Pipeline {
    pub fn new(stage: &Stage<'_>) -> Result<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        (descriptor.backends, descriptor.flags) =
            (wgpu::Backends::VULKAN, wgpu::InstanceFlags::empty());
        let adapter =
            block_on(wgpu::Instance::new(descriptor).enumerate_adapters(wgpu::Backends::VULKAN))
                .into_iter()
                .find(|adapter| adapter.get_info().name.contains("llvmpipe"))
                .context("lavapipe was not found; install mesa-vulkan-drivers")?;
        let (device, queue) = block_on(adapter.request_device(&Default::default()))?;

        let atlas = Atlas::new(&stage.sprites);
        let texture = device.create_texture_with_data(
            &queue,
            &texture_descriptor(atlas.size, TextureUsages::TEXTURE_BINDING),
            TextureDataOrder::default(),
            bytemuck::cast_slice(&atlas.texels),
        );
        let (view, sampler) =
            (texture.create_view(&Default::default()), device.create_sampler(&Default::default()));
        let pipeline = render_pipeline(&device);
        let bound = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(&view),
                },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: wgpu::BindingResource::Sampler(&sampler),
                },
            ],
        });
        let buffer = |bytes: usize, usage| {
            let (size, usage) = (bytes as u64, usage | BufferUsages::COPY_DST);
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let most_quads = stage.quads.iter().map(Vec::len).max().unwrap_or(1);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        Ok(Self {
            adapter: adapter.get_info().name,
            target: device.create_texture(&texture_descriptor(stage.size, usage)),
            instances: buffer(most_quads * size_of::<Instance>(), BufferUsages::VERTEX),
            readback: buffer((4 * stage.size[0] * stage.size[1]) as usize, BufferUsages::MAP_READ),
            sprites: stage
                .sprites
                .iter()
                .map(|s| s.size.map(|side| side as f32))
                .zip(atlas.frames)
                .collect(),
            device,
            queue,
            pipeline,
            bound,
        })
    }

    fn instance(&self, quad: &Quad) -> Instance {
        let ([width, height], [u, v, du, dv]) = self.sprites[quad.sprite];
        let (sx, sy) = (2.0 / self.target.width() as f32, -2.0 / self.target.height() as f32);
        let [a, b, c, d, x, y] = quad.transform.map(|value| value as f32);
        let [a, b, c, d] = [a * width * sx, b * width * sy, c * height * sx, d * height * sy];
        [a, b, c, d, x * sx - 1.0, y * sy + 1.0, (!quad.additive).into(), u, v, du, dv]
    }
}

impl Peer for Pipeline {
    const NAME: &str = "ordinary pipeline on lavapipe";

    fn draw(&mut self, quads: &[Quad], pixels: &mut [u32]) -> Result<()> {
        let instances: Vec<Instance> = quads.iter().map(|quad| self.instance(quad)).collect();
        self.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&instances));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bound, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.draw(0..4, 0..quads.len() as u32);
        drop(pass);

        let bytes_per_row = Some(4 * self.target.width());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let copy = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout };
        encoder.copy_texture_to_buffer(self.target.as_image_copy(), copy, self.target.size());
        self.queue.submit([encoder.finish()]);
        self.readback.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        bytemuck::cast_slice_mut(pixels).copy_from_slice(&self.readback.get_mapped_range(..)?);
        self.readback.unmap();
        Ok(())
    }
}

/// The sprites, one below the other.
struct Atlas {
    size: [u32; 2],
    texels: Vec<u32>,
    frames: Vec<[f32; 4]>,
}

impl Atlas {
    fn new(sprites: &[Sprite]) -> Self {
        let width = sprites.iter().map(|sprite| sprite.size[0]).max().unwrap_or(1);
        let height: u32 = sprites.iter().map(|sprite| sprite.size[1]).sum();
        let (mut texels, mut frames) = (Vec::new(), Vec::new());
        for Sprite { size: [w, h], texels: own, .. } in sprites {
            let [across, down] = [width, height].map(|side| side as f32);
            let top = texels.len() / width as usize;
            frames.push([0.0, top as f32 / down, *w as f32 / across, *h as f32 / down]);
            for row in own.chunks(*w as usize) {
                texels.extend(row);
                texels.resize(texels.len().next_multiple_of(width as usize), 0);
            }
        }
        Self { size: [width, height], texels, frames }
    }
}

fn texture_descriptor(
    [width, height]: [u32; 2],
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn render_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("pipeline.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Float32x4],
            })],
        },
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: FORMAT,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
