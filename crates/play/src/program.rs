//! Finding a game's program, and telling whether a library can be preloaded into it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use elf::ElfStream;
use elf::abi::PT_INTERP;
use elf::endian::AnyEndian;
use elf::file::Class;
use laige_core::error::Problem;
use laige_core::text::slashed;

/// This many bytes hold the strings of all but the largest programs.
const MAX_SEARCHED: u64 = 64 << 20;
/// The bytes that are searched at once.
const PART: usize = 128 << 10;

/// What keeps the hooks out of a program.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Obstacle {
    Static,
    StaticSdl,
    ThirtyTwoBit,
}

/// A program's path. A bare name is looked for on `search_path`, and any other in `folders`.
pub(crate) fn find(
    name: &Path,
    folders: &[&Path],
    search_path: Option<OsString>,
) -> Result<PathBuf, Problem> {
    // On Windows `npm` is a script for another shell, and `npm.cmd` beside it is the one that starts.
    let extensions: &[&str] = if cfg!(windows) { &["exe", "cmd", "bat", ""] } else { &[""] };
    let existing = |path: PathBuf| {
        extensions.iter().map(|it| path.with_added_extension(it)).find(|path| path.is_file())
    };
    if name.components().count() > 1 {
        let found = folders.iter().map(|folder| folder.join(name)).find_map(existing);
        return Ok(found.unwrap_or_else(|| folders[0].join(name)).components().collect());
    }
    let search_path = search_path.unwrap_or_default();
    let mut paths = std::env::split_paths(&search_path).map(|it| folders[0].join(it).join(name));
    paths.find_map(existing).ok_or_else(|| {
        Problem::new(format!(
            "cannot start {0}: it is not on the PATH; for a program in this folder, write ./{0}",
            slashed(name)
        ))
    })
}

pub(crate) fn cannot_start(name: &Path, cause: &io::Error) -> Problem {
    Problem::new(format!("cannot start {}: {cause}", slashed(name)))
}

pub(crate) fn cannot_hook(name: &Path, obstacle: Obstacle) -> Problem {
    let reason = match obstacle {
        Obstacle::Static => "it is statically linked; link it to SDL as a shared library",
        Obstacle::StaticSdl => {
            "SDL is statically linked into it; link it to SDL as a shared library"
        }
        Obstacle::ThirtyTwoBit => "it is a 32-bit program, and the recorder is a 64-bit library",
    };
    Problem::new(format!("cannot hook {}: {reason}", slashed(name)))
}

/// A script has none, and neither has a file that cannot be read: starting it will tell more.
pub(crate) fn obstacle(path: &Path) -> Option<Obstacle> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let program = ElfStream::<AnyEndian, _>::open_stream(&file).ok()?;
    let holds = |text: &str| holds(&file, text).unwrap_or(false);
    if program.ehdr.class == Class::ELF32 {
        Some(Obstacle::ThirtyTwoBit)
    } else if !program.segments().iter().any(|segment| segment.p_type == PT_INTERP) {
        Some(Obstacle::Static)
    } else {
        // Only SDL itself holds this name, and only a program that links it as a library the other two.
        let holds_sdl = holds("SDL_VIDEO_DUMMY_SAVE_FRAMES\0");
        (holds_sdl && !holds("libSDL2-2.0.so") && !holds("libSDL3.so"))
            .then_some(Obstacle::StaticSdl)
    }
}

/// Searches a program a part at a time. Fresh memory for all of an engine costs more than the search.
fn holds(mut program: impl Read + Seek, text: &str) -> io::Result<bool> {
    program.rewind()?;
    let (mut program, mut part) = (program.take(MAX_SEARCHED), Vec::with_capacity(2 * PART));
    while (&mut program).take(PART as u64).read_to_end(&mut part)? > 0 {
        if memchr::memmem::find(&part, text.as_bytes()).is_some() {
            return Ok(true);
        }
        part.drain(..part.len().saturating_sub(text.len()));
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_found_across_two_parts() {
        for start in PART - 5..PART + 2 {
            let program = [&vec![0; start][..], b"name", &[0; 9]].concat();
            let holds = |text| holds(io::Cursor::new(&program), text).unwrap();
            assert!(holds("name") && !holds("names"), "{start}");
        }
    }
}
