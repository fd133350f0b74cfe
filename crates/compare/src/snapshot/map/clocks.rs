//! When a map's animations change frame, and which combinations of steps they reach together.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use laige_engine::animation::{Animation, PlayMode};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// How long each frame of a tile's animation lasts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Timing(
    /// Milliseconds, as the editor has them: a last frame of 0 holds for good.
    pub Vec<u64>,
);

impl Timing {
    pub(super) fn of(animation: &Animation) -> Self {
        let mut durations: Vec<u64> = animation.steps().map(|step| step.duration).collect();
        if let (PlayMode::Once, Some(last)) = (animation.mode(), durations.last_mut()) {
            *last = 0;
        }
        Self(durations)
    }
}

/// Animations with one clock change frame at the same ticks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Clock {
    pub(crate) timing: Timing,
    /// The bits of the f64.
    tick_rate: u64,
}

impl Clock {
    pub(super) fn new(timing: Timing, tick_rate: f64) -> Self {
        Self { timing, tick_rate: tick_rate.to_bits() }
    }

    /// The hash of an animation that plays frames with this art.
    pub(super) fn hash(&self, art: u64) -> u64 {
        let mut hasher = Xxh3Default::new();
        for number in [art, self.tick_rate].iter().chain(&self.timing.0) {
            hasher.update(&number.to_le_bytes());
        }
        hasher.digest()
    }
}

/// One combination of steps that some clocks reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Phase {
    pub(crate) first_tick: u32,
    /// The sum of the weights of all the ticks that have this combination.
    ///
    /// The weight of tick t is H(t + 1) − H(t), so that a run of ticks takes one subtraction.
    pub(crate) weight: u64,
}

/// The phases of sets of clocks, from tick 0 up to an end. Each set is worked out once.
pub(crate) struct Phases {
    end: u32,
    clocks: HashMap<Clock, usize>,
    /// For each clock, the ticks at which its step changes, with the new step.
    changes: Vec<Vec<(u32, u32)>>,
    known: HashMap<Vec<usize>, Rc<[Phase]>>,
}

impl Phases {
    /// `end` is the first tick that is not covered.
    pub(crate) fn until(end: u32) -> Self {
        Self { end, clocks: HashMap::new(), changes: Vec::new(), known: HashMap::new() }
    }

    /// The phases of these animations together, in the order of their first ticks.
    pub(crate) fn of<'a>(
        &mut self,
        animations: impl Iterator<Item = (&'a Clock, &'a Animation)>,
    ) -> Rc<[Phase]> {
        let mut clocks: Vec<usize> =
            animations.map(|(clock, animation)| self.index_of(clock, animation)).collect();
        clocks.sort_unstable();
        clocks.dedup();
        if let Some(phases) = self.known.get(&clocks) {
            return phases.clone();
        }
        let phases = self.sweep(&clocks);
        self.known.insert(clocks, phases.clone());
        phases
    }

    fn index_of(&mut self, clock: &Clock, animation: &Animation) -> usize {
        if let Some(&index) = self.clocks.get(clock) {
            return index;
        }
        let mut changes = Vec::new();
        for tick in 0..self.end {
            let step = animation.step_at(tick.into()) as u32;
            if changes.last().is_none_or(|&(_, before)| before != step) {
                changes.push((tick, step));
            }
        }
        self.changes.push(changes);
        self.clocks.insert(clock.clone(), self.changes.len() - 1);
        self.changes.len() - 1
    }

    /// Goes from one change of any clock to the next, and adds each run of ticks to its phase.
    fn sweep(&self, clocks: &[usize]) -> Rc<[Phase]> {
        let mut pending: Vec<&[(u32, u32)]> =
            clocks.iter().map(|&clock| &self.changes[clock][..]).collect();
        let mut steps = vec![0; clocks.len()];
        let (mut phases, mut by_steps) = (Vec::new(), BTreeMap::new());
        let (mut tick, mut from) = (0, xxh3_64(&0_u32.to_le_bytes()));
        while tick < self.end {
            for (changes, step) in pending.iter_mut().zip(&mut steps) {
                if let [(at, new_step), rest @ ..] = *changes
                    && *at == tick
                {
                    (*step, *changes) = (*new_step, rest);
                }
            }
            let next =
                pending.iter().filter_map(|changes| changes.first()).map(|&(at, _)| at).min();
            let next = next.unwrap_or(self.end);
            let index = by_steps.get(&steps).copied().unwrap_or_else(|| {
                by_steps.insert(steps.clone(), phases.len());
                phases.push(Phase { first_tick: tick, weight: 0 });
                phases.len() - 1
            });
            let to = xxh3_64(&next.to_le_bytes());
            phases[index].weight = phases[index].weight.wrapping_add(to.wrapping_sub(from));
            (tick, from) = (next, to);
        }
        phases.into()
    }
}
