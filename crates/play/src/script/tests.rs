//! Scripts against a screen that shows each target on given ticks.

use std::ops::Range;
use std::path::Path;

use laige_core::error::Result;
use laige_core::io::text_file::TextFile;

use super::{Runner, Screen, Script};

struct Fake<'a> {
    tick: u32,
    /// For each target in the order of the script, the ticks that show it.
    shown: &'a [Range<u32>],
}

impl Screen for Fake<'_> {
    fn find(&mut self, target: usize) -> Result<Option<[i32; 2]>> {
        Ok(self.shown[target].contains(&self.tick).then_some([7, 9]))
    }

    /// The picture changes until tick 20.
    fn is_unchanged(&mut self) -> Result<bool> {
        Ok(self.tick > 20)
    }
}

/// The input that a game gets, its captures and its last tick, or else the error.
fn run(text: &str, limit: Option<u32>, shown: &[Range<u32>]) -> String {
    let play = || -> Result<String> {
        let script = Script::parse(TextFile::from_bytes(Path::new("s"), text.into())?)?;
        let (mut runner, mut seen, mut tick) = (Runner::new(&script, limit)?, Vec::new(), 0);
        while !runner.is_complete() {
            let grant = runner.grant(tick);
            seen.extend(grant.inputs.iter().map(ToString::to_string));
            while tick <= grant.last_tick {
                runner.look(tick, &mut Fake { tick, shown })?;
                tick += 1;
            }
        }
        seen.extend(runner.captures().iter().map(|(name, tick)| format!("{name} at {tick}")));
        Ok(format!("{}; end {}", seen.join(", "), tick - 1))
    };
    play().unwrap_or_else(|error| error.problems()[0].to_string())
}

#[test]
fn absolute_ticks_may_come_in_any_order_and_past_the_end() {
    let text =
        "\u{feff}3 up Right Shift\r\n 1\tDown right  shift # held\r\r1 move -3 4\n900 press 1";
    assert_eq!(run(text, Some(5), &[]), "1 down right shift, 1 move -3 4, 3 up Right Shift; end 5");
}

#[test]
fn lines_follow_one_another() {
    assert_eq!(
        run("tap A\ntap A\n+10 hold Left Shift 4\ncapture a\n+1 pad axis leftx -0.5", None, &[]),
        "0 down A, 2 up A, 3 down A, 5 up A, 15 down Left Shift, 19 up Left Shift, \
         20 pad axis LeftX -0.5, a at 19; end 20"
    );
    assert_eq!(
        run(r##"type "a#" # typed"##, None, &[]),
        "0 down A, 2 up A, 3 down Left Shift, 3 down 3, 5 up 3, 5 up Left Shift; end 5"
    );
}

#[test]
fn input_follows_the_tick_that_ends_a_wait_and_looks_stay_on_it() {
    let text =
        "wait a.png\ncapture a\nexpect gone \"B\"\nclick \"B\"\nwait gone a.png\n+5 capture b";
    assert_eq!(
        run(text, None, &[4..30, 10..99]),
        "11 move 7 9, 11 press 1, 13 release 1, a at 4, b at 35; end 35"
    );
    assert_eq!(run("wait still 5\ndown A", None, &[]), "25 down A; end 25");
}

#[test]
fn a_line_that_fails_or_is_never_reached_is_an_error() {
    for (text, limit, words) in [
        ("+2 wait a within 7", None, "s:1:1: a did not show in ticks 2 to 9"),
        (
            "wait a\nwait gone a",
            Some(40),
            "s:2:1: a did not go in ticks 30 to 40, where the play ends",
        ),
        ("wait still 3 within 5", None, "did not stay the same for 3 ticks"),
        ("5 expect a", None, "tick 5 does not show a"),
        ("wait a\nexpect gone a", None, "tick 30 still shows a"),
        ("wait a\n10 tap A", None, "s:2:1: tick 10 has passed"),
        ("wait a\n+20 capture x", Some(40), "never reaches this line at tick 50"),
        ("# nothing", None, "needs its `ticks`"),
    ] {
        let said = run(text, limit, std::slice::from_ref(&(30..99)));
        assert!(said.contains(words), "{text}: {said}");
    }
}

#[test]
fn each_mistake_gets_a_guess() {
    for (text, words) in [
        ("wiat a.png", "did you mean \"wait\"?"),
        ("-1 down A", "is not a tick"),
        ("3", "expected what to do"),
        ("down # A", "expected a key's name"),
        ("move 1.5 2", "two whole numbers"),
        ("press Return", "write `tap KEY`"),
        ("hold Right", "`hold Right 40`"),
        ("wait 30", "begin the next line with +30"),
        ("wait \"NEW", "not closed"),
        ("wait “NEW”", "straight quotes"),
        ("wait a[", "not a glob"),
        ("wait like gone.png", "gone.png"),
        ("expect a within 3", "does not wait"),
        ("type \"é\"", "no key of a US keyboard"),
        ("pad down Strat", "did you mean \"Start\"?"),
        ("pad axis LeftTrigger -1", "from 0 to 1"),
        ("capture ../a", "also its file's"),
        ("capture 000030", "not only digits"),
        ("include gone.input", "cannot include"),
    ] {
        let said = run(&format!("capture a\n{text}"), Some(9), &[]);
        assert!(said.starts_with("s:2:1: ") && said.contains(words), "{text}: {said}");
    }
    assert!(run("capture a\ncapture A", None, &[]).contains("an earlier capture"));
}
