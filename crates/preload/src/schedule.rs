//! The input that is still to come, from the command's script or from a person.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::link;
use crate::protocol::{Action, Input, Message};
use crate::session::{self, locked};

struct Schedule {
    pending: VecDeque<Input>,
    /// The last tick that the game may draw without asking.
    granted: Option<u32>,
    busy_until: u32,
}

static SCHEDULE: Mutex<Schedule> =
    Mutex::new(Schedule { pending: VecDeque::new(), granted: None, busy_until: 0 });

/// Waits until the command has decided the input for this tick.
pub(crate) fn await_grant(tick: u32) {
    if session::is_played() || locked(&SCHEDULE, |schedule| schedule.granted >= Some(tick)) {
        return;
    }
    let grant = link::ask(tick);
    locked(&SCHEDULE, |schedule| {
        schedule.pending.extend(grant.inputs);
        (schedule.granted, schedule.busy_until) = (Some(grant.last_tick), grant.busy_until);
    });
}

/// Takes what is due before this tick is drawn.
pub(crate) fn take_due(tick: u32) -> Vec<Action> {
    await_grant(tick);
    let actions: Vec<Action> = locked(&SCHEDULE, |Schedule { pending, .. }| {
        let count = pending.partition_point(|input| input.tick <= tick);
        pending.drain(..count).map(|input| input.action).collect()
    });
    if session::is_played() {
        for action in actions.iter().cloned() {
            link::send(&Message::Played(Input { tick, action }));
        }
    }
    actions
}

/// Whether the script or a person may still act after this tick.
pub(crate) fn is_busy(tick: u32) -> bool {
    session::is_played() || locked(&SCHEDULE, |schedule| tick < schedule.busy_until)
}

/// Keeps what a person did for the start of the next tick.
pub(crate) fn add_played(action: Action) {
    // What a script cannot say must not reach the game either, or the replay would differ.
    let is_writable = match &action {
        Action::Key { name, .. } => !name.is_empty() && !name.contains('#'),
        Action::Move(pair) | Action::Wheel(pair) => {
            pair.iter().all(|&value| i16::try_from(value).is_ok())
        }
        Action::Button { button, .. } => (1..=32).contains(button),
        Action::PadButton { .. } | Action::PadAxis { .. } => true,
    };
    if !is_writable {
        return;
    }
    locked(&SCHEDULE, |Schedule { pending, .. }| {
        let is_move = |action: &Action| matches!(action, Action::Move(_));
        if is_move(&action) && pending.back().is_some_and(|last| is_move(&last.action)) {
            pending.pop_back();
        }
        pending.push_back(Input { tick: 0, action });
    });
}
