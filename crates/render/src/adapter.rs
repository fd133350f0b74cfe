//! A GPU or a software driver that wgpu can draw on.

use std::fmt;

/// A GPU or a software driver, through one API. It prints as its name and its API.
#[derive(Clone, Debug)]
pub struct Adapter {
    pub(crate) name: String,
    pub(crate) api: &'static str,
    pub(crate) driver: String,
    pub(crate) hardware: bool,
    #[cfg(feature = "wgpu")]
    pub(crate) handle: wgpu::Adapter,
}

impl Adapter {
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
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.name, self.api)
    }
}
