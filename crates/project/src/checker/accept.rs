//! Accepting one scene: writing the goldens that fail, and leaving the others as they are.

use super::stored::{Canvas, Goldens, Stored, Timelines};
use super::{ownership, recorded};
use crate::case::Case;
use crate::mode::Mode;
use crate::rules::Check;
use crate::store::Golden;
use laige_compare::outcome::Outcome;
use laige_compare::snapshot::timeline::Timeline;
use laige_core::error::{Problem, Result};
use laige_core::io::output::Output;

/// A golden of more bytes than this is a burden to a repository.
const LARGE: usize = 10 << 20;

/// What a stored timeline needs.
#[derive(PartialEq)]
enum Need {
    Nothing,
    /// It passes, but its labels are no longer true, as after a layer is renamed.
    Labels,
    Rewrite,
}

pub(super) fn run(
    case: &Case,
    goldens: Goldens<'_>,
    canvas: &mut Canvas,
    mode: Mode,
    outcome: &mut Outcome,
) -> Result<()> {
    // If one file is in the way, nothing is written. A timeline beside it would make it pass for a
    // golden on the next run.
    let kept = ownership::files_to_keep(case)?;
    if !kept.is_empty() {
        let mut trial = Outcome::named(case.name());
        write_failing(goldens, canvas, Mode::DryRun, &mut trial)?;
        if let Some((_, error)) = kept.into_iter().find(|(path, _)| trial.written.contains(path)) {
            return Err(error);
        }
    }
    write_failing(goldens, canvas, mode, outcome)
}

fn write_failing(
    goldens: Goldens<'_>,
    canvas: &mut Canvas,
    mode: Mode,
    outcome: &mut Outcome,
) -> Result<()> {
    let Goldens { source, plan, .. } = goldens;
    let to_store = || Timeline::to_store(source, plan.check == Check::Pixels);
    // The timeline is made first, so that a scene that is past a limit at some tick writes nothing.
    let need = need(goldens)?;
    let mut timeline = if need == Need::Rewrite { Some(to_store()?) } else { None };

    let mut cursor = source.cursor();
    for &tick in &plan.captures {
        let capture = goldens.capture(cursor.seek(tick)?, canvas)?;
        if capture.picture_fails() {
            write(goldens, Golden::Picture(tick), &capture.png, mode, outcome)?;
        }
        if capture.dump_fails() {
            write(goldens, Golden::Quads(tick), &capture.json, mode, outcome)?;
        }
    }

    if source.is_recording()
        && let Some(draws) = recorded::draws_to_store(goldens)?
    {
        write(goldens, Golden::Draws, &draws, mode, outcome)?;
    }

    // By pixels, stale labels mean drawing on every run. By quads they cost nothing, and are mended
    // only along with other goldens.
    if need == Need::Labels && (plan.check == Check::Pixels || !outcome.written.is_empty()) {
        timeline = Some(to_store()?);
    }
    match timeline {
        Some(timeline) => {
            write(goldens, Golden::Timeline, timeline.to_string().as_bytes(), mode, outcome)
        }
        None => Ok(()),
    }
}

fn need(goldens: Goldens<'_>) -> Result<Need> {
    let stored = match goldens.timeline()? {
        Stored::Same => return Ok(Need::Nothing),
        Stored::Missing(_) | Stored::Damaged(_) => return Ok(Need::Rewrite),
        Stored::Read(stored, _) => stored,
    };
    // Whatever has other quads is rewritten under either check, so nothing is drawn to decide this.
    let is_outdated = stored.is_outdated(goldens.source, goldens.plan.check == Check::Pixels);
    let timelines = Timelines::new(stored, goldens.source, Check::Quads)?;
    Ok(if is_outdated || timelines.comparer(goldens.source).differs() {
        Need::Rewrite
    } else if timelines.stored.says_the_same(&timelines.now) {
        Need::Nothing
    } else {
        Need::Labels
    })
}

fn write(
    goldens: Goldens<'_>,
    golden: Golden,
    bytes: &[u8],
    mode: Mode,
    outcome: &mut Outcome,
) -> Result<()> {
    let path = goldens.folder.join(golden.file_name());
    // `ownership` has judged what is there.
    let output = Output::chosen(&path, |_| true);
    if mode == Mode::Accept {
        output.write(|out| Ok(out.write_all(bytes)?))?;
    } else {
        output.check()?;
    }
    if bytes.len() > LARGE {
        let message = format!(
            "this golden takes {} MiB; to store only hashes, set keep = [\"timeline\"] in \
             laige-scene.toml, or pass --keep timeline",
            bytes.len().div_ceil(1 << 20)
        );
        outcome.warnings.push(Problem::new(message).in_file(&path));
    }
    outcome.written.push(path);
    Ok(())
}
