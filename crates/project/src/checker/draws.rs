//! Accepting a recording's draws, and the textures that are stored beside them.

use std::io::Read;
use std::path::{Path, PathBuf};

use laige_compare::outcome::Outcome;
use laige_core::error::{Problem, Result};
use laige_core::picture::Image;
use laige_core::text::counted;
use laige_frame::surface::{Content, Surface};
use laige_recording::hashed::NewDraws;

use super::stored::{Goldens, Stored};
use crate::replay;
use crate::store::{self, Golden};

/// The draws of the recording as it is now, if they are kept. `meanwhile` is run in the same pass over it.
pub(super) fn to_store(
    goldens: &Goldens<'_>,
    meanwhile: Option<impl FnOnce() -> Result<()>>,
    outcome: &mut Outcome,
) -> Result<Option<NewDraws>> {
    if !goldens.plan.keeps(Golden::Draws) {
        meanwhile.map_or(Ok(()), |run| run())?;
        return Ok(None);
    }
    let name = Golden::Draws.file_name();
    let in_git = |uploads: &_| replay::hashes_in_git(goldens.folder, uploads);
    let draws = NewDraws::of(goldens.source, Path::new(&name), in_git, meanwhile)?;
    if draws.left_out > 0 {
        let message = format!(
            "its goldens have no room for {}, so a change is pictured only at the captures",
            counted(draws.left_out as u64, "uploaded picture")
        );
        outcome.warnings.push(Problem::new(message).in_file(goldens.folder));
    }
    Ok(Some(draws))
}

/// The stored textures that these draws do not need.
pub(super) fn unused_textures(
    goldens: &Goldens<'_>,
    draws: Option<&NewDraws>,
) -> Vec<(Golden, PathBuf)> {
    let used = draws.map_or(&[][..], |draws| &draws.textures);
    let mut unused = goldens.textures.clone();
    unused.retain(|(golden, _)| used.iter().all(|it| Golden::Texels(it.hash) != *golden));
    unused
}

/// Gives each of their files that is missing, damaged or different to `put`.
pub(super) fn for_each_failing(
    goldens: &Goldens<'_>,
    draws: &mut NewDraws,
    put: &mut impl FnMut(Golden, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    for surface in &draws.textures {
        let Some(picture) = picture_of(surface) else { continue };
        let (golden, mut png) = (Golden::Texels(surface.hash), Vec::new());
        picture.write_png(&mut png)?;
        match goldens.read(golden.clone(), Some(&png), store::picture)? {
            Stored::Same => {}
            Stored::Read(stored, _) if stored == picture => {}
            _ => put(golden, &mut &png[..])?,
        }
    }
    match goldens.draws()? {
        Stored::Read(stored, _) if stored == draws.text_hash => Ok(()),
        _ => put(Golden::Draws, draws.bytes()?),
    }
}

fn picture_of(surface: &Surface) -> Option<Image> {
    let Content::Texels(texture) = &surface.content else { return None };
    let bytes = Vec::from_iter(texture.texels().iter().map(|texel| texel.to_le_bytes()));
    Image::from_rgba(surface.size, bytes.as_flattened())
}
