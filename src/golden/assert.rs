//! Checking goldens from `cargo test`.

use std::path::Path;

use super::checker::Checker;
use super::mode::Mode;
use super::outcome::Outcome;
use super::suite::Suite;
use crate::base::error::Result;
use crate::render::Renderer;

const ACCEPT: &str = "LAIGE_SCENE_ACCEPT";

/// Checks one scene against its goldens, as [`Suite::assert`] does.
///
/// The goldens are where the command keeps them: in `goldens`, beside the nearest folder above the
/// scene that is called `scenes`. If there is none, `goldens` is beside the scene itself.
///
/// # Panics
///
/// With the explanation, if the scene is broken or anything differs.
#[track_caller]
pub fn assert_scene(path: impl AsRef<Path>) {
    let path = path.as_ref();
    let suite = match path.ancestors().skip(1).find(|folder| folder.ends_with("scenes")) {
        Some(scenes) => Suite::new(scenes, scenes.with_file_name("goldens")),
        None => {
            let folder = path
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty())
                .unwrap_or(Path::new("."));
            Suite::new(folder, folder.join("goldens"))
        }
    };
    suite.filter(path.to_string_lossy()).assert();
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
        let accepts = std::env::var_os(ACCEPT).is_some_and(|value| value == "1");
        let outcomes = match self.check_all(if accepts { Mode::Accept } else { Mode::Verify }) {
            Ok(outcomes) => outcomes,
            Err(error) => panic!("{error}"),
        };
        let failures: String = outcomes
            .iter()
            .filter(|outcome| !outcome.passed())
            .map(|outcome| format!("FAIL {outcome}\n"))
            .collect();
        let advice = match outcomes.iter().any(Outcome::differs) {
            true => format!("To accept, run the test again with {ACCEPT}=1."),
            false => String::new(),
        };
        assert!(failures.is_empty(), "{failures}{advice}");
    }

    fn check_all(&self, mode: Mode) -> Result<Vec<Outcome>> {
        let mut checker = Checker::new(mode, Renderer::cpu());
        let mut outcomes: Vec<Outcome> =
            self.cases()?.iter().map(|case| checker.check(case)).collect();
        outcomes.extend(self.check_orphans(mode)?);
        Ok(outcomes)
    }
}
