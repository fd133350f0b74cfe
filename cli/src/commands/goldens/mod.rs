//! `laige-scene verify` and `laige-scene accept`.

mod accept;
mod runner;
mod verify;

use std::path::PathBuf;

use clap::Args;
use laige_scene::golden::Suite;

pub(super) use accept::Accept;
pub(super) use verify::Verify;

use crate::args::{BackendArgs, LoadArgs};

const SCENES: &str = "scenes";
const GOLDENS: &str = "goldens";

#[derive(Args)]
pub(crate) struct SuiteArgs {
    /// Take only these: a scene's path, a folder or a glob
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,

    /// The folder of scenes and maps
    #[arg(long, value_name = "DIR", default_value = SCENES)]
    scenes: PathBuf,

    /// The folder of their goldens
    #[arg(long, value_name = "DIR", default_value = GOLDENS)]
    goldens: PathBuf,

    /// Leave out the files that match; it may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    #[command(flatten)]
    loading: LoadArgs,

    #[command(flatten)]
    pub(super) backend: BackendArgs,
}

impl SuiteArgs {
    fn suite(&self) -> Suite {
        let suite = Suite::new(&self.scenes, &self.goldens).load_options(self.loading.options());
        self.exclude.iter().fold(self.filters.iter().fold(suite, Suite::filter), Suite::exclude)
    }
}
