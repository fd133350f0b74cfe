//! The input file: one event a line, such as `30 down Right Shift`.

use std::fmt;

/// Something that a player does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// A key, by SDL's name for it, goes down or up.
    Key { name: String, down: bool },
    /// The mouse goes to this pixel of the window.
    Move([i32; 2]),
    /// A mouse button, counted from 1, goes down or up.
    Button { button: u8, down: bool },
    /// The wheel turns by so many notches, rightwards and away from the player.
    Wheel([i32; 2]),
}

/// An action, and the tick before which it arrives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Input {
    pub(crate) tick: u32,
    pub(crate) action: Action,
}

/// What is wrong with a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    Tick,
    Verb,
    NoKey,
    Pair,
    Button,
}

impl Input {
    /// Reads one line, which may be blank or a comment.
    pub(crate) fn parse(line: &str) -> Result<Option<Self>, Mistake> {
        let code = line.split('#').next().unwrap_or_default();
        let words: Vec<&str> = code.split_whitespace().collect();
        let Some((tick, words)) = words.split_first() else { return Ok(None) };
        let tick = tick.parse().map_err(|_| Mistake::Tick)?;
        let (verb, rest) = words.split_first().ok_or(Mistake::Verb)?;
        let action = match verb.to_ascii_lowercase().as_str() {
            "down" | "up" if rest.is_empty() => return Err(Mistake::NoKey),
            "down" => Action::Key { name: rest.join(" "), down: true },
            "up" => Action::Key { name: rest.join(" "), down: false },
            "move" => Action::Move(pair(rest)?),
            "wheel" => Action::Wheel(pair(rest)?),
            "press" => Action::Button { button: button(rest)?, down: true },
            "release" => Action::Button { button: button(rest)?, down: false },
            _ => return Err(Mistake::Verb),
        };
        Ok(Some(Self { tick, action }))
    }
}

fn pair(words: &[&str]) -> Result<[i32; 2], Mistake> {
    let [x, y] = words else { return Err(Mistake::Pair) };
    match (x.parse::<i16>(), y.parse::<i16>()) {
        (Ok(x), Ok(y)) => Ok([x.into(), y.into()]),
        _ => Err(Mistake::Pair),
    }
}

fn button(words: &[&str]) -> Result<u8, Mistake> {
    match words.join(" ").parse() {
        Ok(button @ 1..=32) => Ok(button),
        _ => Err(Mistake::Button),
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.tick)?;
        match &self.action {
            Action::Key { name, down: true } => write!(f, "down {name}"),
            Action::Key { name, down: false } => write!(f, "up {name}"),
            Action::Move([x, y]) => write!(f, "move {x} {y}"),
            Action::Button { button, down: true } => write!(f, "press {button}"),
            Action::Button { button, down: false } => write!(f, "release {button}"),
            Action::Wheel([x, y]) => write!(f, "wheel {x} {y}"),
        }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tick => "a line starts with its tick, a whole number, as in `30 down Space`",
            Self::Verb => "expected down, up, move, press, release or wheel after the tick",
            Self::NoKey => "expected a key's name, as in `30 down Space`",
            Self::Pair => "expected two whole numbers within ±32,767, as in `30 move 290 200`",
            Self::Button => "expected a button from 1 to 32: 1 is left, 2 middle and 3 right",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_action_reads_back_as_it_was_written() {
        for line in ["0 down Right Shift", "9 up A", "1 move -3 4", "2 press 1", "3 wheel 0 -1"] {
            assert_eq!(Input::parse(line).unwrap().unwrap().to_string(), line);
        }
        let untidy = Input::parse(" 7\tDown  Left   Ctrl # run\r").unwrap().unwrap();
        assert_eq!(untidy.to_string(), "7 down Left Ctrl");
        assert_eq!(Input::parse("  # nothing"), Ok(None));
    }

    #[test]
    fn each_mistake_is_told_apart() {
        for (line, mistake) in [
            ("-1 down A", Mistake::Tick),
            ("3", Mistake::Verb),
            ("3 tap A", Mistake::Verb),
            ("3 down # A", Mistake::NoKey),
            ("3 move 1.5 2", Mistake::Pair),
            ("3 press 0", Mistake::Button),
        ] {
            assert_eq!(Input::parse(line), Err(mistake), "{line}");
        }
    }
}
