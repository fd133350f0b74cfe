//! Comparing two sources, when nothing of either is stored.

use super::check::Check;
use super::comparer::Comparer;
use super::draws;
use super::outcome::Outcome;
use super::sides::Side;
use crate::snapshot::timeline::Timeline;
use laige_core::error::Result;
use laige_frame::source::Source;

/// Holds one source against another, and puts the verdict and its causes into an outcome. Sources
/// that cannot be drawn are judged by their quads, and recordings always by their pixels.
pub fn compare_sources(
    [old, new]: [&dyn Source; 2],
    check: Check,
    outcome: &mut Outcome,
) -> Result<()> {
    if [old, new].into_iter().any(|source| source.is_recording()) {
        let [before, now] = timelines([old, new], Check::Pixels)?;
        return draws::compare_live([old, new], [&before, &now], outcome);
    }
    let check = if old.run().can_render() && new.run().can_render() { check } else { Check::Quads };
    let has_timelines = [old, new].iter().all(|source| source.run().golden.timeline != Some(false));
    let timelines = if has_timelines { Some(timelines([old, new], check)?) } else { None };
    let sides = [(0, old), (1, new)].map(|(side, source)| Side {
        source: Some(source),
        timeline: timelines.as_ref().map(|timelines| &timelines[side]),
    });
    let mut comparer = Comparer::new(sides, check);
    comparer.add_ticks_of_sources()?;
    comparer.conclude(outcome);
    Ok(())
}

/// The timelines of both, with the pixels of whatever has other quads.
fn timelines([old, new]: [&dyn Source; 2], check: Check) -> Result<[Timeline; 2]> {
    // A map and a scene can only be held against each other tick by tick.
    let mut before =
        if new.hints().whole_map.is_some() { Timeline::of(old)? } else { Timeline::of_run(old)? };
    let mut now = Timeline::like(new, &before)?;
    if check == Check::Pixels {
        before.draw_where_unlike(old, &now)?;
        now.draw_where_unlike(new, &before)?;
    }
    if !before.says_the_same(&now) {
        before.find_covered_animations(old)?;
    }
    Ok([before, now])
}
