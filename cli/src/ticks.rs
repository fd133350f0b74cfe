//! Lists of ticks such as `0,30,60..90,100..200/10`. Ranges are never expanded in memory.

use std::str::FromStr;

use laige_scene::Scene;

#[derive(Clone, Copy, Debug)]
struct Run {
    first: u32,
    last: u32,
    step: u32,
}

/// Ticks in the order in which they were given. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Ticks(Vec<Run>);

impl Ticks {
    pub(crate) fn one(tick: u32) -> Self {
        Self(vec![Run { first: tick, last: tick, step: 1 }])
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        self.0.iter().flat_map(|run| (run.first..=run.last).step_by(run.step as usize))
    }

    pub(crate) fn len(&self) -> u64 {
        self.0.iter().map(|run| u64::from((run.last - run.first) / run.step) + 1).sum()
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
        let run = |part: &str| {
            let (first, rest) = part.split_once("..").unwrap_or((part, part));
            let (last, step) = rest.split_once('/').unwrap_or((rest, "1"));
            match (parse_tick(first)?, parse_tick(last)?, parse_tick(step)?) {
                (_, _, 0) => Err(format!("the step of {part:?} must be at least 1")),
                (first, last, _) if last < first => {
                    Err(format!("the range {part:?} runs backwards"))
                }
                (first, last, step) => Ok(Run { first, last, step }),
            }
        };
        text.split(',').map(run).collect::<Result<_, _>>().map(Self)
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
