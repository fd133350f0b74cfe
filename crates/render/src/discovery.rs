//! Finding the adapters that this machine has, and choosing among them.

use laige_core::error::{Error, Result};

use super::adapter::Adapter;

impl Adapter {
    /// Every adapter that can run the shader, best first. Without the `wgpu` feature there is none.
    pub fn all() -> Vec<Self> {
        Self::matching("")
    }

    pub(crate) fn find(text: &str) -> Result<Self> {
        Self::matching(text).into_iter().next().ok_or_else(|| Self::missing(text))
    }

    /// The real GPUs, best first.
    pub(crate) fn hardware() -> Vec<Self> {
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

    /// The error for an adapter that was asked for by this text, and is not there.
    pub(crate) fn missing(text: &str) -> Error {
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

/// Whether it is worth loading the drivers, which takes longer than drawing a small scene. On Linux
/// a GPU has a device file, or else a driver that the user has named.
fn may_have_gpu() -> bool {
    const DEVICES: [&str; 5] =
        ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0", "/dev/kgsl-3d0"];
    const DRIVER_VARIABLES: [&str; 3] =
        ["VK_DRIVER_FILES", "VK_ADD_DRIVER_FILES", "VK_ICD_FILENAMES"];
    !cfg!(target_os = "linux")
        || DEVICES.iter().any(|device| std::path::Path::new(device).exists())
        || DRIVER_VARIABLES.iter().any(|name| std::env::var_os(name).is_some())
}
