//! Checking cases side by side, and telling of them in order.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use laige_scene::golden::{self, Checker, Mode, Suite};
use laige_scene::{Backend, Renderer};

use crate::progress::Progress;
use crate::reports::Run;
use crate::status::Outcome;

/// One GPU is kept busy by two threads, and each needs a device of its own.
const GPU_THREADS: usize = 2;

/// The outcomes so far, of which the first `told` have been told.
struct Ledger {
    outcomes: Vec<Option<golden::Outcome>>,
    told: usize,
    telling: io::Result<()>,
}

/// Checks the suite's cases and then its orphaned folders, and gives each outcome to `tell`.
pub(super) fn run(
    suite: &Suite,
    mode: Mode,
    backend: &Backend,
    evidence: Option<&Path>,
    tell: impl Fn(&golden::Outcome) -> io::Result<()> + Sync,
) -> Outcome<Run> {
    let cases = suite.cases()?;
    let first = Renderer::new(backend)?;
    let (name, adapter) = (first.to_string(), first.adapter().cloned());
    let threads = if adapter.is_some() { GPU_THREADS } else { usize::MAX }
        .min(rayon::current_num_threads())
        .min(cases.len());
    let mut renderers = vec![first];
    while renderers.len() < threads {
        renderers.push(
            adapter.as_ref().map_or_else(|| Ok(Renderer::cpu()), |adapter| adapter.renderer())?,
        );
    }

    let (renderers, next) = (Mutex::new(renderers), AtomicUsize::new(0));
    let ledger = Mutex::new(Ledger { outcomes: vec![None; cases.len()], told: 0, telling: Ok(()) });
    let progress = Progress::new(cases.len() as u64, "scenes");
    // Each thread takes whole cases, so no more are in memory than there are threads. One with no
    // case left helps with the others' pictures.
    rayon::broadcast(|_| {
        let Some(renderer) = renderers.lock().unwrap_or_else(PoisonError::into_inner).pop() else {
            return;
        };
        let mut checker =
            evidence.into_iter().fold(Checker::new(mode, renderer), Checker::save_evidence);
        for index in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&index| index < cases.len())
        {
            let outcome = checker.check(&cases[index]);
            let Ledger { outcomes, told, telling } =
                &mut *ledger.lock().unwrap_or_else(PoisonError::into_inner);
            outcomes[index] = Some(outcome);
            while let Some(Some(outcome)) = outcomes.get(*told) {
                if telling.is_ok() {
                    *telling = progress.aside(|| tell(outcome));
                }
                *told += 1;
            }
            progress.advance();
        }
    });
    drop(progress);

    let Ledger { outcomes, telling, .. } =
        ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
    telling?;
    let orphans = suite.check_orphans(mode)?;
    orphans.iter().try_for_each(tell)?;
    let outcomes = outcomes.into_iter().flatten().chain(orphans).collect();
    Ok(Run { outcomes, noun: "scene", renderer: Some(name), accepting: None })
}
