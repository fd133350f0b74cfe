//! The lines of a script that press or move something. An error is the message for that line.

use laige_core::limits;
use laige_core::text::{suggestion, thousands};
use laige_preload::protocol::{Action, PAD_AXES, PAD_BUTTONS};

use super::keys;
use super::words::{Word, joined};

/// How many ticks a tap or a click stays down.
pub(super) const TAP: u32 = 2;

/// Actions, each with its ticks from the line's start.
type Actions = Vec<(u32, Action)>;

/// Reads a line with this verb, if it is one of these.
pub(super) fn parse(verb: &str, words: &[Word]) -> Option<Result<Actions, String>> {
    let once = |action: Result<Action, String>| action.map(|action| vec![(0, action)]);
    Some(match verb {
        "down" | "up" => once(key(words).map(|name| Action::Key { name, down: verb == "down" })),
        "move" => once(pair(words).map(Action::Move)),
        "wheel" => once(pair(words).map(Action::Wheel)),
        "press" | "release" => {
            once(button(words).map(|button| Action::Button { button, down: verb == "press" }))
        }
        "pad" => once(pad(words)),
        "tap" => key(words).map(|name| held(&name, 0, TAP).into()),
        "hold" => hold(words),
        "type" => typed(words),
        _ => return None,
    })
}

/// A number of ticks, from 1.
pub(super) fn count(word: &Word) -> Result<u32, String> {
    let count = word.text.parse().ok().filter(|count| (1..=limits::TICK).contains(count));
    count.ok_or_else(|| {
        format!(
            "expected a number of ticks from 1 to {}, found {:?}",
            thousands(limits::TICK),
            word.text
        )
    })
}

fn held(name: &str, from: u32, ticks: u32) -> [(u32, Action); 2] {
    [(from, true), (from + ticks, false)]
        .map(|(at, down)| (at, Action::Key { name: name.into(), down }))
}

fn key(words: &[Word]) -> Result<String, String> {
    match joined(words) {
        name if name.is_empty() => Err("expected a key's name, as in `down Space`".into()),
        name => Ok(name),
    }
}

fn hold(words: &[Word]) -> Result<Actions, String> {
    match words {
        [name @ .., ticks] if !name.is_empty() => Ok(held(&key(name)?, 0, count(ticks)?).into()),
        _ => Err("expected a key and its ticks, as in `hold Right 40`".into()),
    }
}

fn typed(words: &[Word]) -> Result<Actions, String> {
    let [Word { text, is_quoted: true }] = words else {
        return Err(r#"expected a text in quotes, as in `type "Ada"`"#.into());
    };
    let mut actions = Vec::new();
    // A key is up for a tick before the next goes down, so that a doubled letter is two presses.
    for (from, character) in (0..).step_by(TAP as usize + 1).zip(text.chars()) {
        let (name, is_shifted) = keys::typing(character)
            .ok_or_else(|| format!("no key of a US keyboard types {character:?}"))?;
        let [down, up] = held(&name, from, TAP);
        let [shift_down, shift_up] =
            held(keys::SHIFT, from, TAP).map(|it| is_shifted.then_some(it));
        actions.extend([shift_down, Some(down), Some(up), shift_up].into_iter().flatten());
    }
    Ok(actions)
}

fn pair(words: &[Word]) -> Result<[i32; 2], String> {
    if let [x, y] = words
        && let (Ok(x), Ok(y)) = (x.text.parse::<i16>(), y.text.parse::<i16>())
    {
        return Ok([x.into(), y.into()]);
    }
    Err("expected two whole numbers within ±32,767, as in `move 290 200`".into())
}

fn button(words: &[Word]) -> Result<u8, String> {
    match joined(words).parse() {
        Ok(button @ 1..=32) => Ok(button),
        _ => Err(
            "expected a button from 1 to 32: 1 is left, 2 middle and 3 right; for a key, write \
                  `tap KEY`"
                .into(),
        ),
    }
}

fn pad(words: &[Word]) -> Result<Action, String> {
    match words {
        [way, name] if way.is("down") || way.is("up") => Ok(Action::PadButton {
            button: pad_part(name, "button", &PAD_BUTTONS)?,
            down: way.is("down"),
        }),
        [way, name, value] if way.is("axis") => {
            let axis = pad_part(name, "axis", &PAD_AXES)?;
            let least = if PAD_AXES[usize::from(axis)].ends_with("Trigger") { 0.0 } else { -1.0 };
            match value.text.parse() {
                Ok(value) if (least..=1.0).contains(&value) => Ok(Action::PadAxis { axis, value }),
                _ => Err(format!("expected a number from {least} to 1, found {:?}", value.text)),
            }
        }
        _ => Err("expected `pad down A`, `pad up A` or `pad axis LeftX -1`".into()),
    }
}

/// The index of a button or an axis. The names of SDL's constants, such as `DPAD_UP`, are taken too.
fn pad_part(word: &Word, noun: &str, names: &[&str]) -> Result<u8, String> {
    let plain = word.text.replace('_', "").to_ascii_lowercase().replace("dpad", "dp");
    let name = match &*plain {
        "south" => "a",
        "east" => "b",
        "west" => "x",
        "north" => "y",
        "triggerleft" => "lefttrigger",
        "triggerright" => "righttrigger",
        other => other,
    };
    let index = names.iter().position(|known| known.eq_ignore_ascii_case(name));
    index.map(|index| index as u8).ok_or_else(|| {
        let hint = suggestion(&word.text, names.iter().copied())
            .unwrap_or_else(|| format!("; it has {}", names.join(", ")));
        format!("the gamepad has no {noun} {:?}{hint}", word.text)
    })
}
