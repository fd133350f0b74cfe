//! Picking scenes by a path, a folder or a glob: the filters of a run, and `include` and `exclude`.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use crate::config::paths;
use laige_core::error::{Problem, Result};
use laige_core::io::files::tidy;

/// A pattern that is tried on paths within the folder of scenes.
pub(crate) enum Filter {
    /// These files, or everything under these folders.
    Paths(Vec<PathBuf>),
    /// A glob, which may or may not begin with the folder of scenes.
    Glob { matcher: GlobMatcher, scenes: PathBuf, matches_any_depth: bool },
}

/// Tells whether a path within the folder of scenes is that of a scene, or leads to one.
type Exists<'a> = &'a dyn Fn(&Path) -> bool;

impl Filter {
    /// A pattern from the command line, where a path counts from the working folder or from `scenes`.
    pub(crate) fn typed(text: &str, scenes: &Path, exists: Exists<'_>) -> Result<Self> {
        let text = if Path::new(text).exists() { text.into() } else { text.replace('\\', "/") };
        let written = Path::new(&text);
        let from_here = match typed_within(&text, scenes) {
            Some(path) => Some(path),
            // A folder above the scenes picks them all.
            None => paths::within(scenes, written).map(|_| PathBuf::new()),
        };
        if let Some(paths) = Self::literal(&text, from_here, exists) {
            return Ok(paths);
        }
        let scenes = if written.is_absolute() { paths::absolute(scenes) } else { tidy(scenes) };
        let pattern = text.trim_start_matches("./").trim_end_matches('/');
        Self::glob(pattern, scenes, !pattern.contains('/'))
    }

    /// A pattern from the project file in `root`. It means the same from every working folder.
    pub(crate) fn stored(
        text: &str,
        root: &Path,
        scenes: &Path,
        exists: Exists<'_>,
    ) -> Result<Self> {
        let text = text.replace('\\', "/");
        let from_root = paths::within(&root.join(&text), scenes);
        if let Some(paths) = Self::literal(&text, from_root, exists) {
            return Ok(paths);
        }
        let pattern = text.trim_end_matches('/');
        let matches_any_depth = !pattern.contains('/');
        let pattern = pattern.trim_start_matches("./");
        Self::glob(pattern, paths::between(root, scenes), matches_any_depth)
    }

    /// A name is taken as it stands before it is tried as a glob, since it may hold `[` or `*`.
    fn literal(text: &str, resolved: Option<PathBuf>, exists: Exists<'_>) -> Option<Self> {
        if text.is_empty() {
            return None;
        }
        let within_scenes = tidy(Path::new(text));
        let mut found = Vec::new();
        found.extend(resolved.into_iter().chain([within_scenes.clone()]).find(|path| exists(path)));
        // `cave` also stands for `cave.json`.
        let as_scene = within_scenes.with_added_extension("json");
        if !text.ends_with('/') && as_scene != within_scenes && exists(&as_scene) {
            found.push(as_scene);
        }
        if found.is_empty() { None } else { Some(Self::Paths(found)) }
    }

    fn glob(pattern: &str, scenes: PathBuf, matches_any_depth: bool) -> Result<Self> {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build().map_err(|cause| {
            Problem::new(format!("{pattern:?} is not a scene, nor a glob: {}", cause.kind()))
        })?;
        Ok(Self::Glob { matcher: glob.compile_matcher(), scenes, matches_any_depth })
    }

    /// Whether it matches a path within the folder of scenes, or a folder that holds it.
    pub(crate) fn matches(&self, key: &Path) -> bool {
        match self {
            Self::Paths(paths) => paths.iter().any(|path| starts_with(key, path)),
            Self::Glob { matcher, scenes, matches_any_depth } => key.ancestors().any(|path| {
                let Some(name) = path.file_name() else { return false };
                matcher.is_match(path)
                    || matcher.is_match(scenes.join(path))
                    || (*matches_any_depth && matcher.is_match(name))
            }),
        }
    }
}

/// Where a typed path lies within a folder, also if the folder's name is not UTF-8 and is typed as it
/// was printed.
pub(super) fn typed_within(text: &str, folder: &Path) -> Option<PathBuf> {
    let printed = folder.to_string_lossy();
    paths::within(Path::new(text), folder)
        .or_else(|| paths::within(Path::new(text), Path::new(&*printed)))
}

/// Compares paths as they are printed, so that a printed name that was not UTF-8 still picks its file.
pub(crate) fn starts_with(path: &Path, start: &Path) -> bool {
    Path::new(&*path.to_string_lossy()).starts_with(&*start.to_string_lossy())
}
