//! Keeping goldens in git where a pattern such as `*.txt` would leave them out of the commit.

use std::path::{Path, PathBuf};

use laige_core::error::{Error, Result};
use laige_core::io::output::{Output, real_path};
use laige_core::text::slashed;

use crate::config::paths;
use crate::git::Repository;
use crate::store::Golden;

const COMMENT: &str = "# laige-scene: the goldens are committed.";
const GOLDEN_PATTERNS: [&str; 6] =
    ["!.gitignore", "!*/", "!timeline.txt", "!*.png", "!*.json", "!draws.jsonl.zst"];

/// What to do where git ignores the folder of goldens itself.
#[derive(Clone, Copy, PartialEq)]
pub enum IgnoredFolder {
    /// The user chose it, and may mean it to stay out of git.
    Leave,
    /// Add a line to the `.gitignore` beside it.
    Include,
}

/// Makes git take those of these goldens that it ignores, by a `.gitignore` in their folder. Returns
/// the files that were written.
pub fn keep_in_git(
    folder: &Path,
    goldens: &[PathBuf],
    ignored: IgnoredFolder,
) -> Result<Vec<PathBuf>> {
    let goldens = Vec::from_iter(
        goldens
            .iter()
            .filter(|it| Golden::at(it).is_some())
            .filter_map(|path| path.strip_prefix(folder).ok()),
    );
    if goldens.is_empty() {
        return Ok(Vec::new());
    }
    let (Ok(repository), Some(real)) = (Repository::holding(folder), real_path(folder)) else {
        return Ok(Vec::new());
    };
    let Ok(inner) = real.strip_prefix(repository.root()) else { return Ok(Vec::new()) };
    let goldens = Vec::from_iter(goldens.iter().map(|path| inner.join(path)));
    let is_any_ignored = || !repository.ignored(goldens.iter().map(PathBuf::as_path)).is_empty();
    let mut written = Vec::new();
    if !is_any_ignored() {
        return Ok(written);
    }
    let mut above = PathBuf::new();
    for name in inner {
        if repository.ignores(&above.join(name)) {
            if ignored == IgnoredFolder::Leave {
                return Ok(written);
            }
            let pattern = format!("!/{}/", globset::escape(&slashed(Path::new(name))));
            written.push(add_lines(&repository.root().join(&above), &[&pattern])?);
        }
        above.push(name);
    }
    if is_any_ignored() {
        written.push(add_lines(folder, &GOLDEN_PATTERNS)?);
    }
    Ok(written.iter().map(|path| paths::from_here(path)).collect())
}

fn add_lines(folder: &Path, lines: &[&str]) -> Result<PathBuf> {
    let path = folder.join(".gitignore");
    let mut bytes = match std::fs::read(&path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|cause| Error::in_file(&path, cause.to_string()))?,
    };
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
    }
    bytes.extend(format!("{COMMENT}\n{}\n", lines.join("\n")).bytes());
    Output::updated(&path).write(|out| Ok(out.write_all(&bytes)?))?;
    Ok(path)
}
