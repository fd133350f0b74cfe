//! Seeded single edits to the given recordings: the verdict is that of drawing every tick, and the
//! first line names the texture of the draw that was edited.

use std::collections::HashMap;

use fastrand::Rng;
use laige_scene::Renderer;
use serde_json::{Value, json};

use super::{given, load, outcomes};

/// Makes one edit to one draw, and gives the name of its texture.
fn edit(random: &mut Rng, lines: &mut Vec<Value>) -> String {
    let draws = Vec::from_iter((0..lines.len()).filter(|&at| lines[at].get("draw").is_some()));
    let at = draws[random.usize(..draws.len())];
    let mut names = HashMap::new();
    for line in lines[..at].iter().filter(|line| line.get("texture").is_some()) {
        names.insert(line["texture"].to_string(), line["name"].as_str().unwrap().to_owned());
    }
    let name = names[&lines[at]["draw"].to_string()].clone();
    let place = if lines[at].get("dst").is_some() { "dst" } else { "o" };
    let mut nudge = |line: &mut Value| {
        let number = &mut line[place][random.usize(..2)];
        *number = json!(number.as_f64().unwrap() + [-3.0, 1.0, 7.0][random.usize(..3)]);
    };
    let is_quad = |line: &Value| line.get("draw").or(line.get("fill")).is_some();
    let mut copy = lines[at].clone();
    nudge(&mut copy);
    match random.u8(..8) {
        0 => _ = lines.remove(at),
        1 => lines.insert(at, copy),
        2 => lines[at]["tint"] = json!("#40ff80c0"),
        3 => lines[at]["flip"] = json!(if copy["flip"] == "x" { "y" } else { "x" }),
        4 => {
            lines[at]["blend"] =
                json!(if copy["blend"] == "additive" { "alpha" } else { "additive" })
        }
        5 => lines[at]["src"] = json!([0, 0, 2, 2]),
        6 if is_quad(&lines[at + 1]) => lines.swap(at, at + 1),
        _ => lines[at] = copy,
    }
    name
}

fn first_difference_by_drawing(texts: [&str; 2]) -> Option<u32> {
    let [old, new] = texts.map(|text| load(text).unwrap());
    let mut renderer = Renderer::cpu();
    (0..=old.scene.ticks()).find(|&tick| {
        let [a, b] = [&old, &new].map(|side| renderer.render(&side.scene.simulate(tick).unwrap()));
        a.unwrap() != b.unwrap()
    })
}

#[test]
fn the_verdict_is_that_of_the_pixels_and_the_edited_texture_is_named() {
    let (mut unseen, mut failures, mut misses) = (0, 0, Vec::new());
    for (path, seed) in given().iter().cycle().zip(0..180) {
        let text = std::fs::read_to_string(path).unwrap();
        let mut lines = Vec::from_iter(text.lines().map(|line| line.parse::<Value>().unwrap()));
        for line in lines.iter_mut().filter(|line| line.get("texture").is_some()) {
            if line.get("name").is_none() {
                line["name"] = json!(format!("target-{}", line["texture"].as_str().unwrap()));
            }
        }
        let text_of =
            |lines: &[Value]| String::from_iter(lines.iter().map(|line| format!("{line}\n")));
        let old = text_of(&lines);
        let name = edit(&mut Rng::with_seed(seed), &mut lines);
        let new = text_of(&lines);
        let first = first_difference_by_drawing([&old, &new]);
        for outcome in outcomes(&old, &new) {
            assert_eq!(outcome.first_difference, first.map(|tick| tick..=tick), "seed {seed}");
            assert_eq!(outcome.differs(), first.is_some(), "seed {seed}: {outcome}");
            if first.is_none() {
                unseen += 1;
                continue;
            }
            failures += 1;
            if !outcome.explanation()[0].contains(&name) {
                misses.push(format!("seed {seed}, {name}: {outcome}"));
            }
        }
    }
    assert!(unseen > 40 && failures > 120, "{unseen} unseen, {failures} failures");
    assert!(50 * misses.len() <= failures, "of {failures}:\n{}", misses.join("\n"));
}
