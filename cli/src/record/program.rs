//! Finding a game's program, and refusing one that the recorder could never get into.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::fault::{Fault, Obstacle};

/// The program's absolute path. A name with no folder in it is looked for on the `PATH`.
pub(super) fn find(name: &OsStr, folder: Option<&Path>) -> Result<PathBuf, Fault> {
    let name = Path::new(name);
    let found = if name.components().count() > 1 {
        Some(folder.unwrap_or(Path::new("")).join(name))
    } else {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let mut paths = std::env::split_paths(&folders).map(|folder| folder.join(name));
        paths.find(|path| {
            path.is_file() || path.with_added_extension(std::env::consts::EXE_EXTENSION).is_file()
        })
    };
    Ok(std::path::absolute(found.ok_or_else(|| Fault::NotOnPath(name.into()))?)?)
}

/// Looks at the file for what would keep a preloaded library out. A script passes, as does a file
/// that cannot be read: starting it will tell more.
pub(super) fn check_hookable(path: &Path) -> Result<(), Fault> {
    match obstacle(path) {
        Ok(Some(obstacle)) => Err(Fault::Unhookable(path.into(), obstacle)),
        _ => Ok(()),
    }
}

fn obstacle(path: &Path) -> io::Result<Option<Obstacle>> {
    /// This much holds a program's headers, and in all but the largest its strings too.
    const MOST_READ: u64 = 64 << 20;
    let mut bytes = Vec::new();
    if path.is_file() {
        File::open(path)?.take(MOST_READ).read_to_end(&mut bytes)?;
    }
    let holds = |text: &str| memchr::memmem::find(&bytes, text.as_bytes()).is_some();
    let Some([class, ..]) = bytes.strip_prefix(b"\x7fELF") else { return Ok(None) };
    // Only SDL itself holds this name, and only a program that links it as a library the other two.
    let holds_sdl =
        holds("SDL_VIDEO_DUMMY_SAVE_FRAMES\0") && !holds("libSDL2-2.0.so") && !holds("libSDL3.so");
    Ok(if *class == 1 {
        Some(Obstacle::ThirtyTwoBit)
    } else if has_interpreter(&bytes) == Some(false) {
        Some(Obstacle::Static)
    } else if holds_sdl {
        Some(Obstacle::StaticSdl)
    } else {
        changed_identity(path)?
    })
}

/// Whether a 64-bit ELF program names a dynamic linker.
fn has_interpreter(elf: &[u8]) -> Option<bool> {
    const INTERPRETER: [u8; 4] = 3_u32.to_le_bytes();
    let table = u64::from_le_bytes(*elf.get(32..)?.first_chunk()?);
    let [size, count] =
        [54, 56].map(|at| Some(usize::from(u16::from_le_bytes(*elf.get(at..)?.first_chunk()?))));
    let mut headers = elf.get(usize::try_from(table).ok()?..)?.chunks(size?.max(1)).take(count?);
    Some(headers.any(|header| header.starts_with(&INTERPRETER)))
}

/// Whether the program runs as another user or group, for which the dynamic linker preloads nothing.
#[cfg(unix)]
fn changed_identity(path: &Path) -> io::Result<Option<Obstacle>> {
    use std::os::unix::fs::MetadataExt;
    const SETUID: u32 = 0o4000;
    const SETGID: u32 = 0o2000;
    let (file, own) = (path.metadata()?, Path::new("/proc/self").metadata()?);
    Ok(if file.mode() & SETUID != 0 && file.uid() != own.uid() {
        Some(Obstacle::Setuid)
    } else if file.mode() & SETGID != 0 && file.gid() != own.gid() {
        Some(Obstacle::Setgid)
    } else {
        None
    })
}

#[cfg(not(unix))]
fn changed_identity(_: &Path) -> io::Result<Option<Obstacle>> {
    Ok(None)
}
