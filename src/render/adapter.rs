//! The GPUs and software drivers that wgpu can draw on, and choosing among them.

use std::fmt;

use super::Renderer;
use crate::base::error::{Error, Result};

/// A GPU or a software driver, through one API. It prints as its name and its API.
///
/// ```
/// for adapter in laige_scene::Adapter::all() {
///     println!("{adapter} is exact: {}", adapter.probe()?);
/// }
/// # Ok::<(), laige_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Adapter {
    pub(super) name: String,
    pub(super) api: &'static str,
    pub(super) driver: String,
    pub(super) hardware: bool,
    #[cfg(feature = "wgpu")]
    pub(super) handle: super::gpu::Handle,
}

impl Adapter {
    /// Every adapter that can run the shader, best first. Without the `wgpu` feature there is none.
    pub fn all() -> Vec<Self> {
        Self::matching("")
    }

    /// The name that its driver gives.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// `vulkan`, `gl`, `metal` or `dx12`.
    pub fn api(&self) -> &str {
        self.api
    }

    /// Its driver's name and version, as far as it tells them.
    pub fn driver(&self) -> &str {
        &self.driver
    }

    /// Whether it is a real GPU.
    pub fn is_hardware(&self) -> bool {
        self.hardware
    }

    /// Opens it.
    pub fn renderer(&self) -> Result<Renderer> {
        #[cfg(feature = "wgpu")]
        return Ok(Renderer::on(super::Device::Gpu(Box::new(super::gpu::Gpu::open(self)?))));
        #[cfg(not(feature = "wgpu"))]
        Err(Self::missing(""))
    }

    pub(super) fn find(text: &str) -> Result<Self> {
        Self::matching(text).into_iter().next().ok_or_else(|| Self::missing(text))
    }

    /// The real GPUs, best first.
    pub(super) fn hardware() -> Vec<Self> {
        let mut adapters = if may_have_gpu() { Self::all() } else { Vec::new() };
        adapters.retain(Self::is_hardware);
        adapters
    }

    #[cfg(feature = "wgpu")]
    fn matching(text: &str) -> Vec<Self> {
        super::gpu::adapters(text)
    }

    #[cfg(not(feature = "wgpu"))]
    fn matching(_: &str) -> Vec<Self> {
        Vec::new()
    }

    fn missing(text: &str) -> Error {
        let others: Vec<String> = Self::all().iter().map(Self::to_string).collect();
        let cause = if !cfg!(feature = "wgpu") {
            "this build has no wgpu; turn on the `wgpu` feature".into()
        } else if others.is_empty() {
            "no wgpu adapter was found; install a Vulkan or OpenGL driver (on Debian or Ubuntu: \
             `apt-get install mesa-vulkan-drivers libvulkan1`)"
                .into()
        } else {
            format!("no wgpu adapter matches {text:?}; choose from {}", others.join(", "))
        };
        Error::machine(format!("{cause}, or use `--backend cpu`, which gives the same bytes"))
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.name, self.api)
    }
}

/// Loading the drivers takes longer than drawing a small scene. On Linux every GPU has a device file.
fn may_have_gpu() -> bool {
    const DEVICES: [&str; 5] =
        ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0", "/dev/kgsl-3d0"];
    !cfg!(target_os = "linux") || DEVICES.iter().any(|device| std::path::Path::new(device).exists())
}
