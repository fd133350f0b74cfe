//! What a script can look for.

use globset::GlobMatcher;
use laige_core::picture::Image;

#[derive(Debug)]
pub(crate) struct Target {
    /// As it is written in the script.
    pub(crate) written: String,
    pub(crate) pattern: Pattern,
}

#[derive(Debug)]
pub(crate) enum Pattern {
    /// A texture's name.
    Name(GlobMatcher),
    /// A part of a text.
    Text(String),
    /// These very pixels, but for the clear ones.
    Like(Image),
}

impl Pattern {
    /// Whether it means a texture of this name. A name may join several sources with ` + `.
    pub(crate) fn matches(&self, name: &str) -> bool {
        match self {
            Self::Name(glob) => {
                let sources = name.strip_prefix("target of ").unwrap_or(name).split(" + ");
                // Folders may be left off, from the left.
                let mut endings =
                    sources.filter(|source| !source.starts_with('"')).flat_map(|source| {
                        let slashes = source.match_indices('/').map(|(at, _)| &source[at + 1..]);
                        [source].into_iter().chain(slashes)
                    });
                endings.any(|ending| glob.is_match(ending))
            }
            Self::Text(part) => text_in(name).is_some_and(|text| text.contains(part)),
            Self::Like(_) => false,
        }
    }
}

/// What lies between a name's first and last quote.
fn text_in(name: &str) -> Option<&str> {
    Some(name.split_once('"')?.1.rsplit_once('"')?.0)
}

/// What a script asks of the tick that has just ended.
pub(crate) trait Screen {
    /// A pixel where the target with this index shows, if there is one.
    fn find(&mut self, target: usize) -> laige_core::error::Result<Option<[i32; 2]>>;
    /// Whether it has the same picture as the tick of which this was last asked.
    fn is_unchanged(&mut self) -> laige_core::error::Result<bool>;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_without_its_folders_and_within_a_joined_one() {
        let name = |glob: &str| Pattern::Name(globset::Glob::new(glob).unwrap().compile_matcher());
        assert!(name("chest*.png").matches("art/chest2.png"));
        assert!(name("art/chest.png").matches("box.png + mods/art/chest.png"));
        assert!(!name("chest.png").matches("art/big-chest.png"));
        assert!(!name("*chest*").matches("\"a chest\""));
        let text = Pattern::Text("NEW".into());
        assert!(text.matches("box.png + \"NEW GAME\"") && !text.matches("NEW.png"));
    }
}
