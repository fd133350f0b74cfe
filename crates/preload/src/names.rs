//! The names of textures: the files and texts that their pixels came from.
//!
//! A name never holds a count or an absolute path, since it must be the same on every run and on
//! every machine.

use std::cell::RefCell;

use std::path::{Component, Path, PathBuf};

use crate::session::{self, inside};
use crate::{link, protocol};

/// The first few files and texts that went into some pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lineage(Vec<String>);

impl Lineage {
    const MAX_SOURCES: usize = 3;

    pub(crate) fn of(name: impl Into<String>) -> Self {
        Self(vec![name.into()])
    }

    /// The name of rendered text is the text, in quotes.
    pub(crate) fn of_text(text: &str) -> Self {
        const MAX_CHARACTERS: usize = 120;
        let more = if text.chars().count() > MAX_CHARACTERS { "…" } else { "" };
        Self::of(format!("\"{}{more}\"", text.chars().take(MAX_CHARACTERS).collect::<String>()))
    }

    /// The name of a file that was opened by this path.
    pub(crate) fn of_file(path: &str) -> Self {
        let (working, program) = inside(|| (std::env::current_dir(), std::env::current_exe()));
        let (working, program) = (working.unwrap_or_default(), program.unwrap_or_default());
        Self::of(portable_path(
            &working.join(path),
            &[&working, program.parent().unwrap_or(&working)],
        ))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The one character, if that is all the text that it is.
    pub(crate) fn letter(&self) -> Option<char> {
        let [name] = &self.0[..] else { return None };
        name.strip_prefix('"')?.strip_suffix('"')?.parse().ok()
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for source in &other.0 {
            if self.0.len() <= Self::MAX_SOURCES && !self.0.contains(source) {
                self.0.push(source.clone());
            }
        }
    }

    pub(crate) fn name(&self) -> Option<String> {
        match &self.0[..] {
            [] => None,
            sources if sources.len() <= Self::MAX_SOURCES => Some(sources.join(" + ")),
            sources => Some(format!("{} + …", sources[0])),
        }
    }
}

/// The path from the first of `roots` that holds it, or else the file's name alone.
fn portable_path(path: &Path, roots: &[&Path]) -> String {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
    }
    let mut roots = roots.iter().filter(|root| root.parent().is_some());
    let within = roots.find_map(|root| plain.strip_prefix(root).ok());
    // The fresh home is a temporary folder, which may well lie within a root.
    let is_temporary = std::env::var_os(protocol::FOLDER).is_some_and(|it| plain.starts_with(it));
    match within {
        Some(within) if !is_temporary => within.to_string_lossy().into(),
        _ => plain.file_name().unwrap_or_default().to_string_lossy().into(),
    }
}

thread_local! {
    /// The image file that this thread opened last, until some pixels take its name.
    static OPENED: RefCell<Lineage> = const { RefCell::new(Lineage(Vec::new())) };
}

pub(crate) fn is_image(path: &[u8]) -> bool {
    const KINDS: [&str; 11] =
        ["png", "bmp", "jpg", "jpeg", "gif", "tga", "webp", "pcx", "qoi", "xpm", "svg"];
    let extension = path.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    KINDS.iter().any(|kind| extension.eq_ignore_ascii_case(kind.as_bytes()))
}

/// Notes an image file that the game opened itself, to decode it or to wrap it in a stream.
pub(crate) fn opened(file: Lineage) {
    OPENED.set(file);
}

/// Tells the command of an image file that a game with OpenGL has opened, to name textures after.
pub(crate) fn offer(path: &str) {
    let settings = &session::get().settings;
    if (settings.has_opengl || settings.display.is_some())
        && session::is_game_process()
        && let Ok(path) = inside(|| std::path::absolute(path))
        && path.to_str().is_some()
    {
        link::send(&protocol::Message::OpenedImage(path));
    }
}

pub(crate) fn take_opened() -> Lineage {
    OPENED.take()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_holds_no_absolute_path() {
        let name = |path: &str, root: &str| portable_path(Path::new(path), &[Path::new(root)]);
        assert_eq!(name("/game/bin/../art/./hero.png", "/game"), "art/hero.png");
        assert_eq!(name("/usr/share/game/hero.png", "/game"), "hero.png");
        assert_eq!(name("/usr/share/game/hero.png", "/"), "hero.png");
    }

    #[test]
    fn many_sources_are_named_by_the_first() {
        let mut lineage = Lineage::of("a.png");
        ["b.png", "a.png"].into_iter().for_each(|name| lineage.add(&Lineage::of(name)));
        assert_eq!(lineage.name().unwrap(), "a.png + b.png");
        ["c", "d", "e"].into_iter().for_each(|text| lineage.add(&Lineage::of_text(text)));
        assert_eq!(lineage.name().unwrap(), "a.png + …");
    }
}
