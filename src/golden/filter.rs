//! Picking cases by a path, a folder or a glob.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use crate::base::error::{Problem, Result};

/// A filter or an exclusion. It is tried on paths within the folder of scenes.
pub(super) enum Filter {
    /// These files, or everything under these folders.
    Paths(Vec<PathBuf>),
    /// A glob, which may or may not begin with the folder of scenes.
    Glob { matcher: GlobMatcher, scenes: PathBuf, is_bare: bool },
}

impl Filter {
    /// `exists` tells whether a path within `scenes` is that of a case, or leads to one.
    pub(super) fn new(text: &str, scenes: &Path, exists: impl Fn(&Path) -> bool) -> Result<Self> {
        let text = if Path::new(text).exists() { text.into() } else { text.replace('\\', "/") };
        let written = Path::new(&text);
        let real = |path: &Path| path.canonicalize().ok();
        let within = |path: PathBuf, root: PathBuf| match path.strip_prefix(&root) {
            Ok(rest) => Some(rest.into()),
            Err(_) => root.starts_with(path).then(PathBuf::new),
        };
        // A name is taken as it stands before it is tried as a glob, since it may hold `[` or `*`.
        let readings = [
            within(absolute(written), absolute(scenes)),
            real(written).zip(real(scenes)).and_then(|(path, root)| within(path, root)),
            Some(tidy(written)),
        ];
        let named = readings.into_iter().flatten().find(|path| !text.is_empty() && exists(path));
        let with_extension = Some(tidy(written).with_added_extension("json"))
            .filter(|path| !text.ends_with('/') && !text.is_empty() && exists(path));
        if named.is_some() || with_extension.is_some() {
            return Ok(Self::Paths(named.into_iter().chain(with_extension).collect()));
        }
        let pattern = text.trim_start_matches("./").trim_end_matches('/');
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let glob = glob.map_err(|cause| {
            Problem::new(format!("{text:?} is not a scene, nor a glob: {}", cause.kind()))
        })?;
        let scenes = if written.is_absolute() { absolute(scenes) } else { tidy(scenes) };
        Ok(Self::Glob { matcher: glob.compile_matcher(), scenes, is_bare: !pattern.contains('/') })
    }

    pub(super) fn matches(&self, relative: &Path) -> bool {
        match self {
            Self::Paths(paths) => paths.iter().any(|path| relative.starts_with(path)),
            Self::Glob { matcher, scenes, is_bare } => relative
                .ancestors()
                .filter_map(|path| Some((path, path.file_name()?)))
                .any(|(path, name)| {
                    matcher.is_match(path)
                        || matcher.is_match(scenes.join(path))
                        || (*is_bare && matcher.is_match(name))
                }),
        }
    }
}

/// Without `.`, and without the `..` that can be worked out from the text alone.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}

fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(path).unwrap_or_else(|_| path.into()))
}
