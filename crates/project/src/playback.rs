//! Showing when a run differs: which of its ticks do, and pictures of those around the first.

use std::ops::RangeInclusive;
use std::path::Path;

use super::evidence;
use laige_compare::changed_regions;
use laige_compare::outcome::{Evidence, Outcome};
use laige_compare::pixels::Pictures;
use laige_compare::snapshot::timeline::tick_hashes;
use laige_core::error::Result;
use laige_core::picture::Image;
use laige_frame::source::Source;
use laige_render::Renderer;

/// The most ticks that are pictured for playback.
const MAX_TICKS: u64 = 24;
/// And the most pixels of all those pictures of one side.
const MAX_PIXELS: u64 = MAX_TICKS * 1_280 * 720;

/// Narrows a long run's spans that differ down to the very ticks whose quads do.
pub(crate) fn narrow(sources: [&dyn Source; 2], outcome: &mut Outcome) -> Result<()> {
    // A recording's quads only list its draws, and may match where its pixels do not.
    if sources.into_iter().any(|source| source.is_recording()) {
        return Ok(());
    }
    let Some(ticks) = outcome.ticks.as_mut().filter(|ticks| ticks.precision > 1) else {
        return Ok(());
    };
    let (Some(first), Some(last)) = (ticks.differing.first(), ticks.differing.last()) else {
        return Ok(());
    };
    let start = *first.start();
    let [old, new] = sources.map(|source| tick_hashes(source, start..last.end() + 1));
    let (old, new) = (old?, new?);
    let differs = |tick: &u32| old[(tick - start) as usize] != new[(tick - start) as usize];
    let spans = std::mem::take(&mut ticks.differing);
    for tick in spans.into_iter().flatten().filter(differs) {
        ticks.add(tick..=tick);
    }
    ticks.precision = 1;
    Ok(())
}

/// Saves the ticks around the first that differs, of the sides that are at hand.
pub(crate) fn save(
    old: Option<&dyn Source>,
    new: &dyn Source,
    folder: &Path,
    outcome: &mut Outcome,
) -> Result<()> {
    let Some(first) = outcome.first_difference.as_ref().map(|ticks| *ticks.start()) else {
        return Ok(());
    };
    let sources = || old.into_iter().chain([new]);
    // What is wrong with a map at tick 0 is plain without playing it.
    let is_map = new.hints().whole_map.is_some();
    if (is_map && first == 0) || !sources().all(|source| source.run().can_render()) {
        return Ok(());
    }
    let area = |source: &dyn Source| evidence::area(source.run().view.size);
    let count = (MAX_PIXELS / sources().map(area).fold(1, u64::max)).min(MAX_TICKS) as u32;
    let last = outcome.ticks.as_ref().map_or(u32::MAX, |ticks| ticks.last);
    if count < 2 || last == 0 {
        return Ok(());
    }

    let mut cursors = [old, Some(new)].map(|source| source.map(|source| source.cursor()));
    let mut renderer = Renderer::cpu();
    let mut previous: Option<([Option<Image>; 2], Evidence)> = None;
    for tick in window(first, last, count) {
        if outcome.evidence.iter().any(|saved| saved.tick == Some(tick)) {
            continue;
        }
        let mut pictures = [None, None];
        for (picture, cursor) in pictures.iter_mut().zip(&mut cursors) {
            if let Some(cursor) = cursor {
                *picture = Some(renderer.picture_of(cursor.seek(tick)?)?);
            }
        }
        let saved = match &previous {
            // A tick that looks like the one before it shares its files.
            Some((earlier, saved)) if *earlier == pictures => saved.clone(),
            _ => save_pictures(&pictures, &evidence::stem(folder, tick))?,
        };
        outcome.playback.push(Evidence { tick: Some(tick), ..saved.clone() });
        previous = Some((pictures, saved));
    }
    Ok(())
}

/// At most `count` ticks, of which a quarter come before the first that differs.
fn window(first: u32, last: u32, count: u32) -> RangeInclusive<u32> {
    let start = first.saturating_sub(count / 4);
    start..=start.saturating_add(count - 1).min(last)
}

fn save_pictures([old, new]: &[Option<Image>; 2], stem: &Path) -> Result<Evidence> {
    let mut saved = Evidence::default();
    let Some(new) = new else { return Ok(saved) };
    (saved.size, saved.actual) = (new.size(), Some(evidence::save_png(new, stem, "actual")?));
    match old {
        Some(old) if old == new => saved.expected = saved.actual.clone(),
        Some(old) => {
            let pictures = Pictures::exact(old, new);
            (saved.size, saved.regions) = (pictures.size(), changed_regions(pictures));
            saved.expected = Some(evidence::save_png(old, stem, "expected")?);
        }
        None => {}
    }
    Ok(saved)
}
