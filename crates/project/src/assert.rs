//! Checking goldens from `cargo test`.

use std::path::Path;
use std::sync::Arc;

use super::case::Case;
use super::checker::Checker;
use super::config::{GOLDENS, SCENES, Settings, SuiteConfig, paths, project_file_above};
use super::mode::Mode;
use super::project::Project;
use super::suite::{Scope, Selection, Suite};
use laige_compare::outcome::Outcome;
use laige_core::error::Result;
use laige_core::text::slashed;
use laige_import::LoadOptions;
use laige_render::Renderer;

const ACCEPT: &str = "LAIGE_SCENE_ACCEPT";

/// Checks one scene against its goldens, as [`Suite::assert`] does.
///
/// The goldens are where the command keeps them. If a `laige-scene.toml` above the scene has suites
/// whose folders hold it, those say where and how it is checked. If not, they are in `goldens`, beside
/// the nearest folder above the scene that is called `scenes`, or else beside the scene itself.
///
/// # Panics
///
/// With the explanation, if the scene is broken or anything differs.
#[track_caller]
pub fn assert_scene(path: impl AsRef<Path>) {
    assert_passes(select_scene(path.as_ref()));
}

/// Checks the bytes of a recording against the goldens in a folder of its own.
#[track_caller]
pub fn assert_recorded(bytes: Arc<[u8]>, goldens: &Path) {
    let mut options = LoadOptions::default();
    options.recording = Some(bytes);
    let case = Case::of_recording(&slashed(goldens), goldens, goldens, None, options);
    assert_all_passed(&[Checker::new(mode(), Renderer::cpu()).check(&case)]);
}

impl Suite {
    /// Verifies the suite on the built-in renderer, or accepts it if the environment variable
    /// `LAIGE_SCENE_ACCEPT` is `1`.
    ///
    /// # Panics
    ///
    /// With the explanation, if a scene is broken or anything differs.
    #[track_caller]
    pub fn assert(&self) {
        assert_passes(self.select().and_then(Selection::with_scenes));
    }
}

impl Project {
    /// Checks every suite, as [`Suite::assert`] does.
    ///
    /// # Panics
    ///
    /// With the explanation, if a scene is broken or anything differs.
    #[track_caller]
    pub fn assert(&self) {
        assert_passes(self.select());
    }
}

fn select_scene(path: &Path) -> Result<Selection> {
    let mut suites = match project_file_above(path)? {
        Some(file) => SuiteConfig::all_in(&file, &Settings::default()),
        None => Vec::new(),
    };
    suites.retain(|suite| paths::within(path, &suite.scenes).is_some());
    if suites.is_empty() {
        let folder = paths::or_here(paths::parent(path));
        let (scenes, goldens) = match folder.ancestors().find(|above| above.ends_with(SCENES)) {
            Some(scenes) => (scenes.to_owned(), scenes.with_file_name(GOLDENS)),
            None => (folder.to_owned(), folder.join(GOLDENS)),
        };
        suites.push(SuiteConfig { scenes, goldens, ..SuiteConfig::default() });
    }
    let scope = Scope { filters: vec![path.to_string_lossy().into()], ..Scope::default() };
    Selection::of(suites, &scope)?.with_scenes()
}

#[track_caller]
fn assert_passes(selection: Result<Selection>) {
    let selection = match selection {
        Ok(selection) => selection,
        Err(error) => panic!("{error}"),
    };
    let mut checker = Checker::new(mode(), Renderer::cpu());
    let mut outcomes: Vec<Outcome> =
        selection.cases().iter().map(|case| checker.check(case)).collect();
    outcomes.extend(selection.check_orphans(mode()));
    assert_all_passed(&outcomes);
}

fn mode() -> Mode {
    let accepts = std::env::var_os(ACCEPT).is_some_and(|value| value == "1");
    if accepts { Mode::Accept } else { Mode::Verify }
}

#[track_caller]
fn assert_all_passed(outcomes: &[Outcome]) {
    let mut failures = String::new();
    for outcome in outcomes.iter().filter(|outcome| !outcome.passed()) {
        failures += &format!("FAIL {outcome}\n");
    }
    if let Some(advice) = outcomes.iter().find_map(|outcome| outcome.advice.as_ref()) {
        failures += &format!("{advice}\n");
    }
    if outcomes.iter().any(Outcome::differs) {
        failures += &format!("To accept, run the test again with {ACCEPT}=1.");
    }
    assert!(failures.is_empty(), "{failures}");
}
