//! A finished recording in its temporary folder, and saving it elsewhere.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use laige_scene::Image;

use super::follower::Follower;
use super::protocol::{self, Report};
use super::sandbox::Sandbox;

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    None,
    Gzip,
    Zstd,
}

impl Compression {
    /// The one that a recording's name asks for.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let kinds = [(".jsonl", Self::None), (".jsonl.gz", Self::Gzip), (".jsonl.zst", Self::Zstd)];
        kinds.into_iter().find(|(end, _)| name.ends_with(end)).map(|(_, kind)| kind)
    }
}

pub(crate) struct Recording {
    sandbox: Sandbox,
    /// Each thing that the format could not say, with its first tick.
    pub(crate) unsupported: Vec<(u32, String)>,
}

impl Recording {
    /// Cuts off whatever the game wrote after its last tick.
    pub(super) fn new(sandbox: Sandbox, follower: Follower) -> io::Result<Self> {
        File::options().write(true).open(sandbox.recording_path())?.set_len(follower.length)?;
        Ok(Self { sandbox, unsupported: follower.unsupported })
    }

    /// Its file, which lasts as long as it does.
    pub(crate) fn path(&self) -> PathBuf {
        self.sandbox.recording_path()
    }

    pub(crate) fn has_same_bytes(&self, other: &Self) -> io::Result<bool> {
        let (mut own, mut other) = (File::open(self.path())?, File::open(other.path())?);
        loop {
            let chunk = next_chunk(&mut own)?;
            if chunk != next_chunk(&mut other)? {
                return Ok(false);
            }
            if chunk.is_empty() {
                return Ok(true);
            }
        }
    }

    /// What to tell the user, if the recording can be checked but not explained.
    pub(crate) fn caveat(&self) -> Option<&'static str> {
        let caveat = "the game composes its pictures itself and shows each as one texture, so a change \
                      in them is caught, but the sprite behind it cannot be named";
        self.sandbox.reports().contains(&Report::ComposedOnCpu).then_some(caveat)
    }

    /// Writes it whole or not at all.
    pub(crate) fn save(&self, path: &Path, compression: Compression) -> laige_scene::Result<()> {
        laige_core::io::output::write_file(path, |out| {
            let mut file = File::open(self.path())?;
            match compression {
                Compression::None => _ = io::copy(&mut file, out)?,
                Compression::Gzip => {
                    let mut encoder = GzEncoder::new(out, flate2::Compression::fast());
                    io::copy(&mut file, &mut encoder)?;
                    encoder.finish()?;
                }
                Compression::Zstd => zstd::stream::copy_encode(file, out, 0)?,
            }
            Ok(())
        })
    }

    /// SDL's own picture of a tick, if it was asked for and the game had a window.
    pub(crate) fn own_picture(&self, tick: u32) -> Option<Image> {
        let mut bytes = fs::read(self.sandbox.folder().join(protocol::own_picture(tick))).ok()?;
        let ([width, height], pixels) = bytes.as_chunks_mut::<4>().0.split_first_chunk_mut()?;
        pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
        Image::from_rgba([*width, *height].map(u32::from_le_bytes), pixels.as_flattened())
    }
}

fn next_chunk(file: &mut File) -> io::Result<Vec<u8>> {
    const LENGTH: u64 = 4 << 20;
    let mut chunk = Vec::new();
    file.take(LENGTH).read_to_end(&mut chunk)?;
    Ok(chunk)
}
