//! Recording a game, whichever way it gives its draws.

use crate::failure::Failure;
use crate::launch::{Launch, Take};
use crate::recording::Recording;
use crate::{hooked, self_recorded};

/// Runs a game with no window, as far as its last tick.
pub fn record(launch: &Launch, take: &Take) -> Result<Recording, Failure> {
    if launch.is_hooked {
        hooked::record(launch, take)
    } else {
        self_recorded::record(launch, take)
    }
}
