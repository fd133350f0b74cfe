//! Accepting one scene: writing the goldens that fail, and leaving the others as they are.

use std::io::{self, Read};
use std::path::PathBuf;

use laige_compare::check::Check;
use laige_compare::outcome::Outcome;
use laige_compare::snapshot::timeline::Timeline;
use laige_compare::{Fingerprint, timelines_differ};
use laige_core::error::{Problem, Result};
use laige_core::io::output::{Output, sweep};
use laige_recording::hashed::NewDraws;

use super::ownership::{self, Rival};
use super::stored::{Canvas, Goldens, Stored};
use super::{draws, named};
use crate::case::Case;
use crate::mode::Mode;
use crate::owner::Claim;
use crate::store::{self, Golden};

/// A golden of more bytes than this is a burden to a repository.
const LARGE: u64 = 10 << 20;

/// What a stored timeline needs.
#[derive(PartialEq)]
enum Need {
    Nothing,
    /// It passes, but its labels are no longer true, as after a layer is renamed.
    Labels,
    Rewrite,
}

/// The goldens that take a pass over every tick. They are made in the same one.
struct New {
    /// There is none if the stored one passes.
    timeline: Option<Timeline>,
    has_stale_labels: bool,
    draws: Option<NewDraws>,
}

pub(super) struct Acceptance<'a> {
    pub(super) case: &'a Case,
    pub(super) goldens: &'a Goldens<'a>,
    pub(super) canvas: &'a mut Canvas,
}

impl Acceptance<'_> {
    /// Lists what is written and removed in the outcome, also if it then fails.
    pub(super) fn run(&mut self, mode: Mode, outcome: &mut Outcome) -> Result<()> {
        let (case, goldens) = (self.case, self.goldens);
        if goldens.plan.goldens().next().is_none() {
            let message = "the scene keeps no golden, so verify cannot check it";
            outcome.warnings.push(Problem::new(message).in_file(case.scene()));
        }
        let line = goldens.timeline.value().and_then(|timeline| timeline.owner.as_deref());
        let claim = case.owner.claim(line, &case.goldens);
        let rival = Rival::of(case, &claim);
        let has_moved = rival.is_none() && matches!(claim, Claim::Other(_) | Claim::Distant);
        let mut orphans = goldens.files.clone();
        orphans.retain(|(golden, _)| !goldens.plan.keeps(golden.clone()));
        // Make the timeline first, so that a scene that is past a limit at some tick writes nothing.
        let need = if has_moved { Need::Rewrite } else { need(goldens)? };
        let mut timeline = None;
        let make_timeline = || timeline_of(case, goldens).map(|made| timeline = Some(made));
        let draws =
            draws::to_store(goldens, (need == Need::Rewrite).then_some(make_timeline), outcome)?;
        let mut new = New { draws, timeline, has_stale_labels: need == Need::Labels };

        orphans.extend(draws::unused_textures(goldens, new.draws.as_ref()));

        // If one file is in the way, nothing is written. A timeline beside it would make it pass for a
        // golden on the next run.
        let kept = ownership::files_to_keep(case, rival.as_ref())?;
        if !kept.is_empty() {
            let mut changed =
                Vec::from_iter(orphans.iter().filter(|_| rival.is_some()).map(|it| it.1.clone()));
            self.for_each_failing(&mut new, |path, _| {
                changed.push(path);
                Ok(())
            })?;
            if let Some((_, error)) = kept.into_iter().find(|(path, _)| changed.contains(path)) {
                return Err(error);
            }
        }
        self.for_each_failing(&mut new, |path, bytes| write(path, bytes, mode, outcome))?;

        if let Some(former) = &case.former {
            match former.standing.reason_to_keep() {
                None => {
                    mode.remove(&store::list(&former.goldens)?, &case.suite.goldens, outcome)?
                }
                Some(reason) => {
                    let message = format!("these goldens of its old name are kept, as {reason}");
                    outcome.warnings.push(Problem::new(message).in_file(&former.goldens));
                }
            }
        }
        if mode == Mode::Accept {
            sweep(&case.goldens);
        }
        mode.remove(&orphans, &case.goldens, outcome)
    }

    /// Gives each golden that is missing, damaged or different to `store`, the timeline last.
    fn for_each_failing(
        &mut self,
        new: &mut New,
        mut store: impl FnMut(PathBuf, &mut dyn Read) -> Result<()>,
    ) -> Result<()> {
        let Goldens { source, plan, folder, .. } = self.goldens;

        let mut has_stored = false;
        let mut put = |golden: Golden, bytes: &mut dyn Read| {
            has_stored = true;
            store(folder.join(golden.file_name()), bytes)
        };
        let mut cursor = source.capture_cursor();
        for tick in plan.captures() {
            if self.goldens.proven_capture(tick, self.canvas).is_some() {
                continue;
            }
            let capture = self.goldens.capture(cursor.seek(tick)?, self.canvas)?;
            if capture.picture_fails() {
                put(Golden::Picture(tick), &mut &capture.png[..])?;
            }
            if capture.dump_fails() {
                put(Golden::Quads(tick), &mut &capture.json[..])?;
            }
        }
        for capture in named::captures(self.goldens) {
            let capture = capture?;
            if capture.fails() {
                put(capture.golden, &mut &capture.png[..])?;
            }
        }
        if let Some(draws) = &mut new.draws {
            draws::for_each_failing(self.goldens, draws, &mut put)?;
        }

        // By pixels, stale labels mean drawing on every run. By quads they cost nothing, and are mended
        // only along with other goldens.
        let mends_labels = new.has_stale_labels && (plan.check == Check::Pixels || has_stored);
        let mended = mends_labels.then(|| timeline_of(self.case, self.goldens)).transpose()?;
        mended.as_ref().or(new.timeline.as_ref()).map_or(Ok(()), |it| {
            store(folder.join(Golden::Timeline.file_name()), &mut it.to_string().as_bytes())
        })
    }
}

fn timeline_of(case: &Case, goldens: &Goldens<'_>) -> Result<Timeline> {
    let Goldens { source, plan, .. } = goldens;
    let captures = plan.captures().chain(plan.named.iter().map(|&(_, tick)| tick)).collect();
    let mut timeline = Timeline::to_store(*source, plan.check == Check::Pixels, &captures)?;
    timeline.owner = Some(case.owner.line(goldens.folder));
    Ok(timeline)
}

fn need(goldens: &Goldens<'_>) -> Result<Need> {
    let stored = match &goldens.timeline {
        Stored::Same => return Ok(Need::Nothing),
        Stored::Missing | Stored::Damaged(_) => return Ok(Need::Rewrite),
        Stored::Read(stored, _) => stored,
    };
    if stored.is_outdated(goldens.source, goldens.plan.check == Check::Pixels) {
        return Ok(Need::Rewrite);
    }
    // Whatever has other quads is rewritten under either check, so nothing is drawn to decide this.
    Ok(match Fingerprint::like(goldens.source, stored, Check::Quads)?.timeline {
        Some(now) if !timelines_differ(stored, &now, Check::Quads) => {
            if stored.says_the_same(&now) { Need::Nothing } else { Need::Labels }
        }
        _ => Need::Rewrite,
    })
}

fn write(path: PathBuf, bytes: &mut dyn Read, mode: Mode, outcome: &mut Outcome) -> Result<()> {
    // `ownership` has judged what is there.
    let output = Output::chosen(&path, |_| true);
    let mut length = 0;
    if mode == Mode::Accept {
        output.write(|out| Ok(io::copy(bytes, out).map(|copied| length = copied)?))?;
    } else {
        output.check()?;
        length = io::copy(bytes, &mut io::sink())?;
    }
    if length > LARGE {
        let message = format!(
            "this golden takes {} MiB; to store only hashes, set keep = [\"timeline\"] in \
             laige-scene.toml, or pass --keep timeline",
            length.div_ceil(1 << 20)
        );
        outcome.warnings.push(Problem::new(message).in_file(&path));
    }
    outcome.written.push(path);
    Ok(())
}
