//! What is allowed as unsupported is not drawn, and is guarded all the same.

use laige_project::{Case, Checker, Mode, Outcome};
use laige_scene::{LoadOptions, Renderer};

const GAME: &str = r##"{"recording": 1, "size": [8, 8]}
{"texture": 1, "size": [1, 1], "rgba": "/wAA/w=="}
{"texture": 2, "size": [4, 4]}
{"target": 2}
{"unsupported": "a circle", "inputs": "radius 2"}
{"target": null}
{"clear": "#000"}
{"fill": "#0f0", "dst": [0, 0, 1, 1]}
{"fill": "#00f", "dst": [7, 7, 1, 1]}
{"unsupported": "a triangle", "inputs": "0 0 8 0 0 8", "source": 1}
{"draw": 2, "dst": [2, 2, 4, 4]}
{"present": true}
{"clear": "#000000"}
{"present": true}
"##;

/// Accepts the game, and verifies it after these replacements.
fn verified(edits: &[(&str, &str)]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let check = |mode, text: &str| {
        let (file, goldens) = (folder.path().join("game.jsonl"), folder.path().join("goldens"));
        std::fs::write(&file, text).unwrap();
        let options = LoadOptions::default().allow_unsupported(true);
        let case = Case::of_recording("game", &file, goldens, None, options);
        let outcome = Checker::new(mode, Renderer::cpu()).check(&case);
        assert!(outcome.errors.is_empty(), "{outcome}");
        outcome
    };
    check(Mode::Accept, GAME);
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    };
    check(Mode::Verify, &edits.iter().fold(GAME.into(), edit))
}

#[test]
fn a_change_that_a_player_could_see_fails_and_is_named() {
    const TRIANGLE: &str = r#"{"unsupported": "a triangle", "inputs": "0 0 8 0 0 8", "source": 1}"#;
    const CLEAR: &str = r##"{"clear": "#000"}"##;
    const ERASE_FILLS: &str = r##"{"fill": "#000", "dst": [0, 0, 1, 1]}
        {"fill": "#000", "dst": [7, 7, 1, 1]}"##;
    const PRESENT: &str = r#"{"present": true}"#;
    let before = |line: &str, other: &str| format!("{line}\n{other}");
    for (edits, named) in [
        (&[("0 0 8 0 0 8", "0 0 8 0 0 7")][..], "a triangle"),
        (&[("/wAA/w==", "AP8A/w==")], "a triangle"),
        (&[(TRIANGLE, "")], "a triangle"),
        (&[(TRIANGLE, &before(TRIANGLE, TRIANGLE))], "a triangle"),
        (&[(TRIANGLE, &before(r#"{"clip": [1, 1, 7, 7]}"#, TRIANGLE))], "a triangle"),
        (&[(PRESENT, &before(r#"{"unsupported": "a shader"}"#, PRESENT))], "a shader"),
        // It is now behind the fills.
        (&[(TRIANGLE, ""), (CLEAR, &before(CLEAR, TRIANGLE))], "a triangle"),
        // The target is clear to us, so moving it changes no pixel of ours.
        (&[("[2, 2, 4, 4]", "[3, 2, 4, 4]")], "a circle"),
        // Without the second clear it stays on the screen, though we have the same pixels.
        (&[(r##"{"clear": "#000000"}"##, ERASE_FILLS)], "a triangle"),
    ] {
        let outcome = verified(edits);
        let lines = outcome.explanation();
        let is_named = |line: &String| line.starts_with("unsupported") && line.contains(named);
        assert!(!outcome.passed() && lines.iter().any(is_named), "{edits:?}: {outcome}");
    }
}

#[test]
fn other_keys_and_harmless_changes_to_other_draws_pass() {
    let green = r##""#0f0", "dst": [0, 0, 1, 1]"##;
    let blue = r##""#00f", "dst": [7, 7, 1, 1]"##;
    for edits in [
        &[][..],
        &[(r#""texture": 1"#, r#""texture": 9"#), (r#""source": 1"#, r#""source": 9"#)],
        &[(blue, green), (green, blue)],
        &[(green, &format!("{green}}}\n{{\"fill\": \"#fff\", \"dst\": [90, 0, 1, 1]"))],
    ] {
        let outcome = verified(edits);
        assert!(outcome.passed(), "{edits:?}: {outcome}");
    }
}
