//! Verifying or accepting, and removing goldens.

use std::path::{Path, PathBuf};

use super::store::Golden;
use laige_compare::outcome::Outcome;
use laige_core::error::{Problem, Result};
use laige_core::io::output::{Output, sweep};

/// What is done about a golden that is different, missing or orphaned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It is reported and explained. Nothing under the goldens is written.
    Verify,
    /// It is written whole, or removed. Goldens that match are left as they are.
    Accept,
    /// It is listed as if it were accepted.
    DryRun,
}

impl Mode {
    /// Lists these files as removed. Accepting also removes each that really holds a golden, and the
    /// folders below `root` that are left empty.
    pub(crate) fn remove(
        self,
        files: &[(Golden, PathBuf)],
        root: &Path,
        outcome: &mut Outcome,
    ) -> Result<()> {
        for (golden, path) in files {
            let orphan = Output::chosen(path, |path| golden.is_ours(path));
            if orphan.check().is_err() {
                let message = "this orphan is kept, as it is an input or holds no golden that this \
                               release knows; move it or remove it";
                outcome.warnings.push(Problem::new(message).in_file(path));
                continue;
            }
            if self == Self::Accept {
                orphan.remove()?;
                remove_empty_folders(path, root);
            }
            outcome.removed.push(path.clone());
        }
        Ok(())
    }
}

/// Removes the folders below `root` that are empty now that `file` is gone.
fn remove_empty_folders(file: &Path, root: &Path) {
    for folder in file.ancestors().skip(1).take_while(|folder| *folder != root) {
        sweep(folder);
        if std::fs::remove_dir(folder).is_err() {
            break;
        }
    }
}
