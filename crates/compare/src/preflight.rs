//! What can be known of a scene's goldens without making them.

use laige_core::error::{Problem, Result};
use laige_frame::source::Source;

use crate::snapshot::timeline::Timeline;

/// Checks the limits that depend on the tick, at the captures and the default tick, and gives the
/// source's warnings. A timeline that would be too long is one of those, since the scene still draws.
pub fn preflight(source: &dyn Source) -> Result<Vec<Problem>> {
    let (run, mut cursor) = (source.run(), source.cursor());
    let default = source.default_tick();
    for &tick in [&default].into_iter().chain(run.captures.iter().filter(|&&tick| tick != default))
    {
        cursor.seek(tick)?.check()?;
    }
    let mut warnings = run.warnings.clone();
    if let Err(too_long) = Timeline::check_length(source)
        && run.golden.timeline != Some(false)
    {
        warnings.extend_from_slice(too_long.problems());
    }
    Ok(warnings)
}
