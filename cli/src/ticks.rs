//! Lists of ticks such as `0,30,60..90,100..200/10`. Ranges are never expanded in memory.

use std::str::FromStr;

use clap::Args;
use laige_scene::Scene;

#[derive(Args)]
pub(crate) struct TickArgs {
    /// The state after N ticks [default: the scene's "ticks", or 0 for a map]
    #[arg(long, value_name = "N", value_parser = parse_tick, allow_negative_numbers = true)]
    ticks: Option<u32>,

    /// Several ticks, such as 0,30,60..90,100..200/10
    #[arg(long, value_name = "TICKS", conflicts_with = "ticks")]
    at: Option<Ticks>,
}

impl TickArgs {
    /// The ticks to show as stills.
    pub(crate) fn of(&self, scene: &Scene) -> Ticks {
        let tick = self.ticks.unwrap_or(scene.default_tick());
        self.at.clone().unwrap_or_else(|| Ticks::between(tick, tick))
    }

    /// The ticks to show as a movie, which starts from tick 0.
    pub(crate) fn run_of(&self, scene: &Scene) -> Ticks {
        self.at.clone().unwrap_or_else(|| Ticks::between(0, self.ticks.unwrap_or(scene.ticks())))
    }
}

#[derive(Clone, Copy, Debug)]
struct TickRange {
    first: u32,
    last: u32,
    step: u32,
}

/// Ticks in the order in which they were given. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Ticks(Vec<TickRange>);

impl Ticks {
    fn between(first: u32, last: u32) -> Self {
        Self(vec![TickRange { first, last, step: 1 }])
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        self.0.iter().flat_map(|range| (range.first..=range.last).step_by(range.step as usize))
    }

    /// Each tick, and how many ticks it shows for in a movie. The last shows as long as the one before.
    pub(crate) fn with_durations(&self) -> impl Iterator<Item = (u32, u32)> {
        let following = self.iter().skip(1).map(Some).chain([None]);
        self.iter().zip(following).scan(1, |duration, (tick, next)| {
            *duration = next.map_or(*duration, |next| next.abs_diff(tick).max(1));
            Some((tick, *duration))
        })
    }

    pub(crate) fn len(&self) -> u64 {
        self.0.iter().map(|range| u64::from((range.last - range.first) / range.step) + 1).sum()
    }

    pub(crate) fn first(&self) -> u32 {
        self.0[0].first
    }
}

pub(crate) fn parse_tick(text: &str) -> Result<u32, String> {
    let text = text.trim();
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("{text:?} is not a tick: expected a whole number from 0"));
    }
    let tick = text.parse().ok().filter(|&tick| tick <= Scene::LAST_TICK);
    tick.ok_or_else(|| format!("tick {text} is past the limit of 100,000,000"))
}

impl FromStr for Ticks {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, rest) = part.split_once("..").unwrap_or((part, part));
            let (last, step) = rest.split_once('/').unwrap_or((rest, "1"));
            match (parse_tick(first)?, parse_tick(last)?, parse_tick(step)?) {
                (_, _, 0) => Err(format!("the step of {part:?} must be at least 1")),
                (first, last, _) if last < first => {
                    Err(format!("the range {part:?} runs backwards"))
                }
                (first, last, step) => Ok(TickRange { first, last, step }),
            }
        };
        text.split(',').map(range).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends() {
        let ticks: Ticks = "30, 0,2..4,100..125/10".parse().unwrap();
        assert_eq!(ticks.iter().collect::<Vec<_>>(), [30, 0, 2, 3, 4, 100, 110, 120]);
        assert_eq!(ticks.len(), 8);
    }

    #[test]
    fn malformed_lists_are_refused() {
        for text in ["", "1,", "-1", "5..2", "0..9/0", "3/2", "1.5", "0..", "100000001"] {
            assert!(text.parse::<Ticks>().is_err(), "{text}");
        }
        assert_eq!("0..100000000".parse::<Ticks>().unwrap().len(), 100_000_001);
    }
}
