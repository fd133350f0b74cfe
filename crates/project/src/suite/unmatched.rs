//! A suite's globs for layers that match none. Such a glob is a mistake only if no map has the layer.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use laige_compare::outcome::Outcome;
use laige_core::error::Problem;
use laige_import::is_unmatched_glob;

use crate::case::Case;

/// How many cases gave each warning, by their suite's folder of goldens.
#[derive(Debug, Default)]
pub struct UnmatchedGlobs(Mutex<BTreeMap<(PathBuf, String), usize>>);

impl UnmatchedGlobs {
    /// Takes the warnings of a case's unmatched globs out of its outcome.
    pub fn take_from(&self, case: &Case, outcome: &mut Outcome) {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for warning in outcome.warnings.extract_if(.., |it| is_unmatched_glob(it, &case.options)) {
            *counts.entry((case.suite.goldens.clone(), warning.message().into())).or_default() += 1;
        }
    }

    /// One warning for each glob that matched in none of its suite's cases.
    pub fn warnings(self, cases: &[Case]) -> Vec<Problem> {
        let counts = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let warning = |((goldens, message), count): ((PathBuf, String), usize)| {
            let own = Vec::from_iter(cases.iter().filter(|case| case.suite.goldens == goldens));
            let message = format!("{message} in any scene that was checked");
            Some(Problem::new(message).in_file(&own.first()?.suite.scenes))
                .filter(|_| count >= own.len())
        };
        counts.into_iter().filter_map(warning).collect()
    }
}
