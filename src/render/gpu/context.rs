//! Finding adapters, and an open device whose faults become errors instead of panics.

use std::sync::{Arc, OnceLock};

use wgpu::{Backend, Backends, DeviceType};

use crate::base::error::{Error, Result};
use crate::render::adapter::Adapter;

const APIS: [(&str, Backend); 4] = [
    ("vulkan", Backend::Vulkan),
    ("metal", Backend::Metal),
    ("dx12", Backend::Dx12),
    ("gl", Backend::Gl),
];

/// The adapters that run compute shaders and whose name or API holds `text`, best first.
pub(in crate::render) fn adapters(text: &str) -> Vec<Adapter> {
    // Kept for good: some drivers unload badly, and EGL shares one display among all instances.
    static FOUND: [OnceLock<Vec<Adapter>>; APIS.len()] = [const { OnceLock::new() }; APIS.len()];
    let text = text.to_lowercase();
    let names_an_api = APIS.iter().any(|(api, _)| *api == text);
    let mut adapters: Vec<Adapter> = (APIS.iter().zip(&FOUND))
        .filter(|((api, _), _)| !names_an_api || *api == text)
        .flat_map(|(&(api, backend), found)| found.get_or_init(|| enumerate(api, backend.into())))
        .filter(|adapter| adapter.to_string().to_lowercase().contains(&text))
        .cloned()
        .collect();
    adapters.sort_by_key(|adapter| {
        (!adapter.hardware, adapter.handle.get_info().device_type != DeviceType::DiscreteGpu)
    });
    adapters
}

fn enumerate(api: &'static str, backends: Backends) -> Vec<Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (backends, wgpu::InstanceFlags::empty());
    let handles = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    let computes = |handle: &wgpu::Adapter| {
        handle.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    };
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
    handles.into_iter().filter(computes).map(describe).collect()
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
            drop(on_loss.set(format!("the device was lost {why}")))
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

    /// Waits for all submitted work, and fails if anything has gone wrong.
    pub(super) fn wait(&self) -> Result<()> {
        let polled = self.device.poll(wgpu::PollType::wait_indefinitely());
        match (self.fault.get(), polled) {
            (Some(fault), _) => Err(self.failure(fault)),
            (None, Err(cause)) => Err(self.failure(&cause.to_string())),
            (None, Ok(_)) => Ok(()),
        }
    }

    pub(super) fn failure(&self, cause: &str) -> Error {
        failure(&self.adapter, cause)
    }
}

fn failure(adapter: &Adapter, cause: &str) -> Error {
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    Error::machine(format!(
        "wgpu failed on {adapter}: {cause}; `--backend cpu` gives the same bytes"
    ))
}
