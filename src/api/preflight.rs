//! What can be known of a scene's goldens without making them.

use super::scene::Scene;
use crate::base::error::{Problem, Result};
use crate::snapshot::timeline::Timeline;

impl Scene {
    /// Checks the limits that depend on the tick, at its captures and its default tick, and gives
    /// its warnings. A timeline that would be too long is one of those, since the scene still draws.
    pub fn check(&self) -> Result<Vec<Problem>> {
        let mut frame = self.simulate_visible(self.default_tick())?;
        frame.check()?;
        for &tick in self.captures().iter().filter(|&&tick| tick != self.default_tick()) {
            frame.seek(tick)?;
            frame.check()?;
        }
        let too_long = Timeline::check_length(self.source())
            .err()
            .filter(|_| self.source().run().golden.timeline != Some(false));
        Ok([self.warnings(), too_long.as_ref().map_or(&[], |error| error.problems())].concat())
    }
}
