//! Whose a folder of goldens is, as the `owner` line of its timeline says.

use std::path::{Path, PathBuf};

use laige_core::io::files::tidy;
use laige_core::text::slashed;
use xxhash_rust::xxh3::xxh3_64;

use crate::config::paths;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Owner {
    /// The scene or the levels in this file.
    Scene(PathBuf),
    /// A play of this project file.
    Play(PathBuf),
    /// A Rust test's recording.
    Test,
}

/// What a stored line says, to someone who would write goldens in that folder.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Claim {
    /// There is no line, as in the goldens of earlier releases.
    Unstated,
    Own,
    Other(Owner),
    /// It is another's, whose path is stored only as a hash.
    Distant,
}

impl Owner {
    /// The line for the goldens in `folder`. A path counts from there. One that would spell out where
    /// the user keeps their files is stored as its hash.
    pub(crate) fn line(&self, folder: &Path) -> String {
        let (kind, file) = match self {
            Self::Scene(file) => ("scene", file),
            Self::Play(file) => ("play", file),
            Self::Test => return "test".into(),
        };
        let way = slashed(&paths::between(folder, file));
        let (folder, file) = (paths::absolute(folder), paths::absolute(file));
        let shared = folder.ancestors().find(|above| file.starts_with(above));
        let is_above_home = |shared: &Path| {
            std::env::home_dir().is_some_and(|home| home != shared && home.starts_with(shared))
        };
        if shared.is_none_or(|shared| shared.parent().is_none() || is_above_home(shared)) {
            format!("{kind}#{:016x}", xxh3_64(way.as_bytes()))
        } else {
            format!("{kind} {way}")
        }
    }

    pub(crate) fn claim(&self, line: Option<&str>, folder: &Path) -> Claim {
        let Some(line) = line else { return Claim::Unstated };
        let path = |way: &str| paths::from_here(&tidy(&paths::absolute(folder).join(way)));
        let stated = match line.split_once(' ') {
            _ if line == self.line(folder) => return Claim::Own,
            Some(("scene", way)) => Self::Scene(path(way)),
            Some(("play", way)) => Self::Play(path(way)),
            _ if line == "test" => Self::Test,
            _ => return Claim::Distant,
        };
        match (self, &stated) {
            (Self::Scene(own), Self::Scene(other)) | (Self::Play(own), Self::Play(other))
                if paths::is_same(own, other) =>
            {
                Claim::Own
            }
            _ => Claim::Other(stated),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_holds_the_way_to_its_file_unless_that_passes_the_root() {
        let folder = Path::new("/games/fox/goldens/cave");
        let [near, far] =
            ["/games/dlc/cave.json", "/people/alice/cave.json"].map(|it| Owner::Scene(it.into()));
        assert_eq!(near.line(folder), "scene ../../../dlc/cave.json");
        assert!(!far.line(folder).contains("alice"));
        assert_eq!(far.claim(Some(&far.line(folder)), folder), Claim::Own);
        assert_eq!(near.claim(Some(&far.line(folder)), folder), Claim::Distant);
        assert!(matches!(
            far.claim(Some(&near.line(folder)), folder),
            Claim::Other(Owner::Scene(_))
        ));
    }
}
