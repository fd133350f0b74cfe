//! Each kind of change to a recording is named in one line, by `diff` and from goldens alike.

use base64::Engine;
use serde_json::json;

use super::outcomes;

/// A texture of one colour, whose first `painted` texels are white.
fn texture(
    key: &str,
    name: &str,
    [width, height]: [usize; 2],
    color: [u8; 4],
    painted: usize,
) -> String {
    let texel = |index: usize| match index {
        _ if index < painted => [255; 4],
        _ => [color[0], color[1], color[2].wrapping_add(index as u8 * 5 % 50), color[3]],
    };
    let bytes = Vec::from_iter((0..width * height).map(|index| texel(index % 49)));
    let rgba = base64::engine::general_purpose::STANDARD.encode(bytes.as_flattened());
    json!({ "texture": key, "name": name, "size": [width, height], "rgba": rgba }).to_string()
}

const HERO: &str = r#"{"draw": "h", "src": [0, 0, 4, 4], "dst": [20, 10, 4, 4]}"#;
const ZOMBIE: &str = r#"{"draw": "z", "dst": [22, 12, 4, 4]}"#;
const LABEL: &str = r#"{"draw": "l", "dst": [1, 1, 6, 2]}"#;

/// Four ticks that are drawn through a target. `edit` changes the text of ticks 1 and 2.
fn game(camera: i32, edit: impl Fn(String) -> String) -> String {
    let mut lines = vec![
        r#"{"recording": 1, "size": [48, 32]}"#.into(),
        r#"{"texture": "world", "name": "world", "size": [48, 32]}"#.into(),
        texture("g", "grass.png", [8, 8], [20, 120, 20, 255], 0),
        texture("h", "hero.png", [8, 4], [200, 40, 40, 255], 0),
        texture("l", "\"10 HP\"", [6, 2], [250, 250, 0, 255], 0),
    ];
    for tick in 0..4 {
        let shift = if matches!(tick, 1 | 2) { camera } else { 0 };
        let mut own = vec![
            texture("z", "zombie.png", [4, 4], [40, 40, 200, 255], 0),
            r#"{"note": "rand 7"}"#.into(),
            r#"{"target": "world"}"#.into(),
            r##"{"clear": "#123"}"##.into(),
        ];
        for (x, y) in (-1..7).flat_map(|x| (0..3).map(move |y| (x, y))) {
            own.push(json!({ "draw": "g", "dst": [8 * x + shift, 8 * y, 8, 8] }).to_string());
        }
        own.extend([HERO, ZOMBIE, r#"{"target": null}"#].map(String::from));
        own.extend([r#"{"draw": "world", "dst": [0, 0, 48, 32]}"#, LABEL].map(String::from));
        let text = own.join("\n");
        lines.push(if matches!(tick, 1 | 2) { edit(text) } else { text });
        lines.push(r#"{"present": true}"#.into());
    }
    lines.join("\n")
}

#[track_caller]
fn assert_explained(new: String, lines: &[&str]) {
    for outcome in outcomes(&game(0, |text| text), &new) {
        assert_eq!(outcome.first_difference, Some(1..=1), "{outcome}");
        assert_eq!(outcome.explanation(), lines);
    }
}

fn replacing(old: &str, new: &str) -> String {
    game(0, |text| text.replace(old, new))
}

#[test]
fn each_kind_of_change_is_one_line() {
    let zombie = |how: &str| format!("zombie.png  {how}, drawn at (22, 12)");
    for (old, new, line) in [
        ("[22, 12,", "[23, 12,", zombie("moved by (1, 0)")),
        (ZOMBIE, "", zombie("removed")),
        ("12, 4, 4]", "12, 8, 4]", zombie("size 4×4 → 8×4")),
        ("12, 4, 4]", r##"12, 4, 4], "tint": "#888""##, zombie("tint #ffffffff → #888888ff")),
        ("12, 4, 4]", r#"12, 4, 4], "blend": "additive""#, zombie("blend alpha → additive")),
        (
            ZOMBIE,
            &format!("{{\"clip\": [0, 0, 24, 32]}}\n{ZOMBIE}"),
            zombie("clip [0, 0, 48, 32] → [0, 0, 24, 32]"),
        ),
        (
            "[0, 0, 4, 4]",
            "[4, 0, 4, 4]",
            "hero.png  another frame: src [0, 0, 4, 4] → [4, 0, 4, 4], drawn at (20, 10)".into(),
        ),
        (
            LABEL,
            &format!("{LABEL}\n{}", ZOMBIE.replace("22", "2")),
            "zombie.png  added, drawn at (2, 12)".into(),
        ),
        (
            &format!("{HERO}\n{ZOMBIE}"),
            &format!("{ZOMBIE}\n{HERO}"),
            "hero.png  reordered: now in front of zombie.png, drawn at (20, 10)".into(),
        ),
        ("#123", "#124", "world  cleared to #112233ff → #112244ff, drawn at (0, 0)".into()),
        ("[0, 0, 48, 32]", "[0, 2, 48, 32]", "world  moved by (0, 2), drawn at (0, 0)".into()),
    ] {
        assert_explained(replacing(old, new), &[&line]);
    }
}

#[test]
fn other_text_is_named_by_what_it_says() {
    let label = texture("m", "\"9 HP\"", [5, 2], [250, 250, 0, 255], 0);
    let new = replacing(LABEL, &format!("{label}\n{{\"draw\": \"m\", \"dst\": [1, 1, 5, 2]}}"));
    assert_explained(new, &[r#""10 HP"  text changed to "9 HP", drawn at (1, 1)"#]);
}

#[test]
fn a_label_in_a_target_of_its_own_is_one_line_too() {
    let label = |words: &str, width: usize| {
        let lines = [
            r#"{"recording": 1, "size": [16, 4]}"#.into(),
            texture("l", &format!("{words:?}"), [width, 2], [250, 250, 0, 255], 0),
            json!({ "texture": 1, "name": format!("target of {words:?}"), "size": [width, 2] })
                .to_string(),
            r#"{"target": 1}"#.into(),
            json!({ "draw": "l", "dst": [0, 0, width, 2] }).to_string(),
            r#"{"target": null}"#.into(),
            json!({ "draw": 1, "dst": [8 - width / 2, 1, width, 2] }).to_string(),
            r#"{"present": true}"#.into(),
        ];
        lines.join("\n")
    };
    for outcome in outcomes(&label("100", 6), &label("99", 4)) {
        assert_eq!(outcome.explanation(), [r#""100"  text changed to "99", drawn at (0, 0)"#]);
    }
}

#[test]
fn repainted_texels_are_counted_where_the_old_art_is_at_hand() {
    let [old, new] =
        [0, 3].map(|painted| texture("z", "zombie.png", [4, 4], [40, 40, 200, 255], painted));
    let counted = "zombie.png  art changed: 3 texels in 3×1 at (0, 0), drawn at (22, 12)";
    // The new side's first tick still has the old art.
    assert_explained(replacing(&old, &new), &[counted]);
    let before = game(0, |text| text);
    let [diff, verify] = outcomes(&before, &before.replace(&old, &new));
    assert_eq!(diff.explanation(), [counted]);
    assert_eq!(verify.explanation(), ["zombie.png  art changed, drawn at (22, 12)"]);
}

#[test]
fn a_scroll_is_one_line_and_hides_no_other_cause() {
    let scroll = "camera  scrolled: 18 draws of grass.png moved by (-3, 0)";
    assert_explained(game(-3, |text| text), &[scroll]);
    let new = game(-3, |text| text.replace(ZOMBIE, "").replace("rand 7", "rand 8"));
    let note = r#"note  "rand 7" → "rand 8", first at tick 1"#;
    assert_explained(new, &[scroll, "zombie.png  removed, drawn at (22, 12)", note]);
}

#[test]
fn what_changes_no_pixel_passes() {
    let old = game(0, |text| text);
    let far = r#"{"draw": "z", "dst": [-400, 12, 4, 4]}"#;
    for (new, has_other_hashes) in [
        (replacing("rand 7", "rand 8"), false),
        (replacing(ZOMBIE, &format!("{ZOMBIE}\n{far}")), false),
        (old.replace("\"z\"", "123456789012345678901").replace("zombie.png", "ghoul.png"), false),
        (replacing(HERO, &format!("{HERO}\n{HERO}")), true),
    ] {
        for outcome in outcomes(&old, &new) {
            assert!(outcome.passed(), "{outcome}");
            assert_eq!(outcome.same_picture, has_other_hashes);
        }
    }
}

#[test]
fn a_run_of_another_length_fails() {
    let old = game(0, |text| text);
    let [diff, _] = outcomes(&old, &format!("{old}\n{{\"present\": true}}"));
    assert_eq!(diff.explanation(), ["timeline  now ends at tick 4, not 3"]);
}
