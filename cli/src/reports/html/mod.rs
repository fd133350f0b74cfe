//! The HTML report: one page that needs no server and no network, with the pictures beside it.
//!
//! A run becomes plain data (`model`, filled by `of_run` and `of_scene`). The `page` holds that data as
//! JSON, with the script that shows it, so `merge` can read it back. `folder` keeps a report away from
//! files that are not a report's.

mod folder;
mod merge;
mod model;
mod of_run;
mod of_scene;
mod page;

use std::path::Path;

pub(crate) use folder::{PAGE, evidence_folder, prepare, prepare_beside};
use laige_scene::Result;
pub(crate) use merge::merge;

use super::Run;

pub(crate) fn write(run: &Run, folder: &Path) -> Result<()> {
    write_titled(run, run.totals(), folder)
}

pub(crate) fn write_titled(run: &Run, title: String, folder: &Path) -> Result<()> {
    page::write(&of_run::report(run, title, folder)?, &folder::prepared_page(folder))
}
