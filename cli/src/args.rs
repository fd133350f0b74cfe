//! Arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use laige_scene::{Backend, LoadOptions, Scene};

use crate::status::{Failure, Outcome};
use crate::terminal;

/// How files are loaded.
#[derive(Args)]
pub(crate) struct LoadArgs {
    /// Leave out the layers that match, by name, path or group; may repeat
    #[arg(long, value_name = "GLOB")]
    hide_layer: Vec<String>,

    /// Draw only the layers that match, with no level background; may repeat
    #[arg(long, value_name = "GLOB")]
    show_layer: Vec<String>,

    /// Ticks a second, for animations that are timed in milliseconds [default: the scene's, or 60]
    #[arg(long, value_name = "RATE")]
    tick_rate: Option<f64>,

    /// Warn of a feature that changes the picture and is not supported, and go on without it
    #[arg(long)]
    allow_unsupported: bool,
}

impl LoadArgs {
    pub(crate) fn options(&self) -> LoadOptions {
        let options = LoadOptions::default().allow_unsupported(self.allow_unsupported);
        let options = self.tick_rate.into_iter().fold(options, LoadOptions::tick_rate);
        let options = self.hide_layer.iter().fold(options, LoadOptions::hide_layer);
        self.show_layer.iter().fold(options, LoadOptions::show_layer)
    }
}

/// How files are loaded, by a command that may be given one level.
#[derive(Args)]
pub(crate) struct LevelArgs {
    /// The level of an LDtk project
    #[arg(long, value_name = "NAME")]
    level: Option<String>,

    #[command(flatten)]
    loading: LoadArgs,
}

impl LevelArgs {
    pub(crate) fn options(&self) -> LoadOptions {
        self.level.iter().fold(self.loading.options(), LoadOptions::level)
    }
}

#[derive(Args)]
pub(crate) struct SceneArgs {
    /// A JSON scene, a Tiled map or an LDtk project
    #[arg(value_name = "SCENE")]
    pub(crate) path: PathBuf,

    #[command(flatten)]
    pub(crate) loading: LevelArgs,
}

impl SceneArgs {
    /// Loads the scene, and shows its warnings.
    pub(crate) fn load(&self) -> laige_scene::Result<Scene> {
        Scene::load_with(&self.path, &self.loading.options())
            .inspect(|scene| terminal::warnings(scene.warnings()))
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum BackendName {
    /// wgpu on a hardware GPU, else the built-in renderer
    Auto,
    /// Headless wgpu on any adapter, software ones too
    Wgpu,
    /// The built-in renderer
    Cpu,
}

#[derive(Args)]
pub(crate) struct BackendArgs {
    /// What draws; the files are the same whichever it is [default: LAIGE_SCENE_BACKEND, or auto]
    #[arg(long, value_enum, ignore_case = true)]
    backend: Option<BackendName>,

    /// Use wgpu on the adapter with this in its name or API, such as vulkan or gl
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
}

impl BackendArgs {
    pub(crate) fn backend(&self) -> Outcome<Backend> {
        let name = match (self.backend, &self.adapter) {
            (Some(BackendName::Cpu), Some(_)) => {
                return Err(Failure::Usage("--adapter is for wgpu, not for --backend cpu".into()));
            }
            (_, Some(text)) => return Ok(Backend::Adapter(text.clone())),
            (Some(name), None) => name,
            (None, None) => default_backend()?,
        };
        Ok(match name {
            BackendName::Auto => Backend::Auto,
            BackendName::Wgpu => Backend::Wgpu,
            BackendName::Cpu => Backend::Cpu,
        })
    }

    pub(crate) fn may_load_drivers(&self) -> bool {
        self.backend().is_ok_and(|backend| match backend {
            Backend::Cpu => false,
            Backend::Auto => Path::new("/dev/dri").exists(),
            _ => true,
        })
    }
}

fn default_backend() -> Outcome<BackendName> {
    match std::env::var_os("LAIGE_SCENE_BACKEND").filter(|name| !name.is_empty()) {
        None => Ok(BackendName::Auto),
        Some(name) => BackendName::from_str(&name.to_string_lossy(), true).map_err(|_| {
            Failure::Usage(format!("LAIGE_SCENE_BACKEND is {name:?}; expected auto, wgpu or cpu"))
        }),
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum TableOrJson {
    Table,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum TextOrJson {
    Text,
    Json,
}
