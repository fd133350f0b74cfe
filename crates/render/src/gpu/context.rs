//! Finding adapters, and an open device whose faults become errors instead of panics.

use std::sync::{Arc, OnceLock};

use laige_core::error::{Error, Result};
use wgpu::{Backend, Backends, DeviceType};

use super::plan::TABLE_SIDE;
use crate::adapter::Adapter;

const APIS: [(&str, Backend); 4] = [
    ("vulkan", Backend::Vulkan),
    ("metal", Backend::Metal),
    ("dx12", Backend::Dx12),
    ("gl", Backend::Gl),
];

/// The adapters that can run the shader and whose name or API holds `text`, best first.
pub(crate) fn adapters(text: &str) -> Vec<Adapter> {
    // Adapters are never dropped: some drivers unload badly, and EGL shares one display among all
    // instances.
    static FOUND: [OnceLock<Vec<Adapter>>; APIS.len()] = [const { OnceLock::new() }; APIS.len()];
    let text = text.to_lowercase();
    let names_an_api = APIS.iter().any(|(api, _)| *api == text);
    let mut adapters: Vec<Adapter> = (APIS.iter().zip(&FOUND))
        .filter(|((api, _), _)| !names_an_api || *api == text)
        .flat_map(|(&(api, backend), found)| found.get_or_init(|| enumerate(api, backend.into())))
        .filter(|adapter| adapter.to_string().to_lowercase().contains(&text))
        .cloned()
        .collect();
    adapters.sort_by_cached_key(|adapter| {
        (!adapter.hardware, adapter.handle.get_info().device_type != DeviceType::DiscreteGpu)
    });
    adapters
}

fn enumerate(api: &'static str, backends: Backends) -> Vec<Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (backends, wgpu::InstanceFlags::empty());
    let handles = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    let describe = |handle: wgpu::Adapter| {
        let info = handle.get_info();
        let driver = format!("{} {}", info.driver, info.driver_info).trim().into();
        Adapter {
            name: info.name,
            api,
            driver,
            hardware: info.device_type != DeviceType::Cpu,
            handle,
        }
    };
    handles.into_iter().filter(can_run_the_shader).map(describe).collect()
}

/// wgpu takes it on trust that a Direct3D 12 device can load from an `rgba32uint` storage texture,
/// though that is optional there (typed UAV loads), and a device without it would draw rubbish. So the
/// adapter itself is asked, on every API.
fn can_run_the_shader(handle: &wgpu::Adapter) -> bool {
    let is_readable = |format| {
        let flags = handle.get_texture_format_features(format).flags;
        flags.contains(wgpu::TextureFormatFeatureFlags::STORAGE_READ_ONLY)
    };
    let limits = handle.limits();
    handle.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        && is_readable(wgpu::TextureFormat::R32Uint)
        && is_readable(wgpu::TextureFormat::Rgba32Uint)
        && limits.max_storage_textures_per_shader_stage >= 3
        && limits.max_storage_buffers_per_shader_stage >= 1
        && limits.max_compute_invocations_per_workgroup >= 32
        && limits.max_texture_dimension_2d as usize >= TABLE_SIDE
}

pub(super) struct Context {
    pub(super) adapter: Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The first thing that went wrong on the device.
    fault: Arc<OnceLock<String>>,
}

impl Context {
    pub(super) fn open(adapter: &Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.handle.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.handle.request_device(&descriptor))
            .map_err(|cause| failure(adapter, &cause.to_string()))?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            drop(on_error.set(error.to_string()))
        }));
        device.set_device_lost_callback(move |_, why| {
            drop(
                on_loss.set(
                    format!("the device was lost: {why}").trim_end_matches([':', ' ']).to_owned(),
                ),
            )
        });
        Ok(Self { adapter: adapter.clone(), device, queue, fault })
    }

    pub(super) fn buffer(&self, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = bytes as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Waits for all submitted work, and fails if anything has gone wrong. It panics if the device is
    /// lost meanwhile; see [`panics`](super::panics).
    pub(super) fn wait(&self) -> Result<()> {
        if self.fault.get().is_none()
            && let Err(cause) = self.device.poll(wgpu::PollType::wait_indefinitely())
        {
            return Err(self.failure(&cause.to_string()));
        }
        self.fault.get().map_or(Ok(()), |fault| Err(self.failure(fault)))
    }

    /// Marks the device as failed for good, and gives the error for the first thing that went wrong.
    pub(super) fn failure(&self, cause: &str) -> Error {
        failure(&self.adapter, self.fault.get_or_init(|| cause.into()))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // Dropping a queue waits for its device, and wgpu aborts the process if that wait fails.
        if self.fault.get().is_some() {
            std::mem::forget((self.device.clone(), self.queue.clone()));
        }
    }
}

pub(super) fn failure(adapter: &Adapter, cause: &str) -> Error {
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    Error::machine(format!(
        "wgpu failed on {adapter}: {cause}; `--backend cpu` gives the same bytes"
    ))
}
