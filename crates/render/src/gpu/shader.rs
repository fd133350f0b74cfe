//! The compute shader's pipelines, and running one dispatch of it.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, BindingType, BufferBindingType, BufferUsages, TextureFormat};

use super::context::Context;
use super::plan::{Dispatch, Variant};
use super::table::Table;

/// The shader's `Dispatch`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniforms {
    pub(super) bins: [u32; 2],
    pub(super) top: u32,
    pub(super) is_first: u32,
    pub(super) background: u32,
    pub(super) page_shift: u32,
    pub(super) page_texels: u32,
    pub(super) padding: u32,
}

pub(super) struct Shader {
    module: wgpu::ShaderModule,
    bindings: wgpu::BindGroupLayout,
    /// Compiled when they are first needed.
    pipelines: HashMap<Variant, wgpu::ComputePipeline>,
    uniforms: wgpu::Buffer,
    bins: Table,
    quads: Table,
}

impl Shader {
    pub(super) fn new(context: &Context) -> Self {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let table = |format| BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::ReadOnly,
            format,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let types = [
            buffer(BufferBindingType::Uniform),
            table(TextureFormat::R32Uint),
            table(TextureFormat::Rgba32Uint),
            table(TextureFormat::R32Uint),
            buffer(BufferBindingType::Storage { read_only: false }),
        ];
        let entries: Vec<_> = (types.into_iter().zip(0..))
            .map(|(ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            })
            .collect();
        let device = &context.device;
        Self {
            module: device.create_shader_module(wgpu::include_wgsl!("draw.wgsl")),
            bindings: device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            }),
            pipelines: HashMap::new(),
            uniforms: context
                .buffer(size_of::<Uniforms>(), BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            bins: Table::empty(context, TextureFormat::R32Uint),
            quads: Table::empty(context, TextureFormat::Rgba32Uint),
        }
    }

    /// Submits a dispatch that draws on `pixels`.
    pub(super) fn submit(
        &mut self,
        context: &Context,
        dispatch: &mut Dispatch,
        uniforms: Uniforms,
        page: &Table,
        pixels: &wgpu::Buffer,
    ) {
        context.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        self.bins.upload(context, &mut dispatch.bins);
        self.quads.upload(context, &mut dispatch.quads);
        let resources = [
            self.uniforms.as_entire_binding(),
            BindingResource::TextureView(&self.bins.view),
            BindingResource::TextureView(&self.quads.view),
            BindingResource::TextureView(&page.view),
            pixels.as_entire_binding(),
        ];
        let entries: Vec<_> = resources
            .into_iter()
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let bound = context.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &entries,
        });

        let mut encoder = context.device.create_command_encoder(&Default::default());
        let mut compute = encoder.begin_compute_pass(&Default::default());
        compute.set_pipeline(self.pipeline(context, dispatch.variant));
        compute.set_bind_group(0, &bound, &[]);
        compute.dispatch_workgroups(uniforms.bins[0], uniforms.bins[1], 1);
        drop(compute);
        context.queue.submit([encoder.finish()]);
    }

    fn pipeline(&mut self, context: &Context, variant: Variant) -> &wgpu::ComputePipeline {
        self.pipelines.entry(variant).or_insert_with(|| {
            let layout = context.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&self.bindings)],
                ..Default::default()
            });
            let constants = [
                ("DIVIDE", variant.divide.into()),
                ("TINTED", variant.tinted.into()),
                ("PLACED", variant.placed.into()),
                ("LAYER_MODES", variant.layer_modes.into()),
            ];
            context.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &self.module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    ..Default::default()
                },
                cache: None,
            })
        })
    }
}
