//! Seeded edits in repositories of every kind: verdicts against drawing, and `accept` against loss.

use fastrand::Rng;
use laige_scene::LoadOptions;

use crate::edits::{Claim, Sights, TICK_RATE, edit, generated};
use crate::game::{self, map};
use crate::guard::{PLAY, with_walk};
use crate::support::*;

const MAP: &str = "game/maps/map.tmx";

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Plain,
    Sparse,
    Shallow,
    Partial,
    Filtered,
    Submodule,
    IgnoredArt,
}

/// Accepts the map in `game/`, commits it, and puts that folder in a state.
fn commit_in(state: State, project: &Project) {
    let git = |arguments: &str| _ = project.git(&format!("-C game {arguments}"));
    git("init -q");
    match state {
        State::Filtered => {
            project.write("game/.gitattributes", "maps/* filter=sealed");
            git("config filter.sealed.clean base64");
            Run::of(project.git_command("-C game config filter.sealed.smudge").arg("base64 -d"))
                .exits(0);
        }
        State::IgnoredArt => _ = project.write("game/.gitignore", "maps/*.png"),
        State::Submodule => {
            ["init -q", "add -A", "commit -qm maps"]
                .iter()
                .for_each(|it| git(&format!("-C maps {it}")));
            git("submodule add -q ./maps maps");
        }
        _ => {}
    }
    project.run_in("game", "accept").exits(0);
    ["add -A", "commit -qm first", "commit -qm second --allow-empty"].into_iter().for_each(git);
    let flag = match state {
        State::Shallow => "--depth=1",
        State::Partial => "--filter=blob:none",
        _ => return,
    };
    git("config uploadpack.allowFilter true");
    project.rename("game", "origin");
    project.git(&format!("clone -q {flag} file://{} game", project.path("origin").display()));
}

/// Makes 144 edits, each in the working tree or in a commit.
fn no_edit_that_shows_passes_and_none_that_is_the_same_fails(state: State) {
    let Some(_) = program("git") else { return };
    let mut counts = [0; 2];
    for seed in 0..12 {
        let (random, project) = (&mut Rng::with_seed(seed + 100 * state as u64), Project::new());
        let git = |arguments: &str| _ = project.git(&format!("-C game {arguments}"));
        let (mut file, mut options) =
            (String::from("[[suite]]\nscenes = 'maps'\n"), LoadOptions::default());
        (file, options) =
            (format!("{file}tick_rate = {TICK_RATE}\n"), options.tick_rate(TICK_RATE));
        if random.bool() {
            (file, options) = (file + "hide_layers = ['Middle*']\n", options.hide_layer("Middle*"));
        }
        let old = generated(random);
        old.save(&project.write("game/laige-scene.toml", file).path(MAP));
        let before = Sights::of(&old, &project.path(MAP), &options);
        commit_in(state, &project);
        git("tag base");
        for _ in 0..12 {
            let mut new = old.clone();
            let (kind, claim) = edit(&mut new, random);
            new.save(&project.path(MAP));
            let shows = Sights::of(&new, &project.path(MAP), &options) != before;
            let mut runs = vec![project.run_in("game", "verify")];
            let is_committed =
                state == State::Sparse || (state != State::IgnoredArt && random.bool());
            if is_committed {
                if state == State::Submodule {
                    git("-C maps commit -qam edit --allow-empty");
                }
                git("commit -qam edit --allow-empty");
            }
            if state == State::Sparse {
                git("sparse-checkout set goldens");
            }
            let range = if is_committed && random.bool() { "base..HEAD" } else { "base" };
            runs.push(project.run_in("game", &format!("review {range}")));
            if state == State::Sparse {
                git("sparse-checkout disable");
            }
            let expected = match claim {
                Claim::Same | Claim::Unseen => 0,
                Claim::Different => 1,
                _ if shows => 1,
                _ => runs[0].code.unwrap().min(1),
            };
            for run in runs {
                assert_eq!(run.code, Some(expected), "seed {seed}, {kind}, {range}: {run}");
            }
            counts[expected as usize] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

macro_rules! in_each_state {
    ($($name:ident: $state:ident,)+) => {$(
        #[test]
        fn $name() {
            no_edit_that_shows_passes_and_none_that_is_the_same_fails(State::$state);
        }
    )+};
}

in_each_state! {
    verdicts_in_a_plain_repository: Plain,
    verdicts_in_a_sparse_checkout: Sparse,
    verdicts_in_a_shallow_clone: Shallow,
    verdicts_in_a_partial_clone: Partial,
    verdicts_through_a_filter: Filtered,
    verdicts_in_a_submodule: Submodule,
    verdicts_with_ignored_art: IgnoredArt,
}

/// Four owners share `goldens/`, and some of the scenes are often not checked out.
#[test]
fn no_accept_or_adopt_removes_a_golden_that_another_verify_needs() {
    const COMMANDS: [&str; 9] = [
        "accept",
        "adopt",
        "accept --config nightly.toml",
        "accept --scenes dlc",
        "accept --scenes scenes/near",
        "accept --scenes .",
        "accept --shard 1/2",
        "accept goldens/far/hall.tmx/ goldens/more/shop.tmx/",
        "accept goldens/cave/",
    ];
    let Some(more) = game::committed() else { return };
    more.write("shop.tmx", map("assets/art/tiles.png", "2")).commit();
    for seed in 0..8 {
        let (random, game) = (&mut Rng::with_seed(seed), Project::new());
        with_walk(&game)
            .write("laige-scene.toml", PLAY)
            .write("nightly.toml", PLAY.replace("\"walk\"", "\"long\""));
        game.paint("art.png", 0)
            .write("dlc/cave.json", "{}")
            .copy("examples/goldens/jump", "goldens/run");
        game.write("scenes/near/inn.tmx", map("../../art.png", "1"))
            .write("scenes/far/hall.tmx", map("../../art.png", "3"));
        game.git("init -q")
            .git(&format!("submodule add -q {} scenes/more", more.path("").display()));
        COMMANDS
            .iter()
            .filter(|it| {
                ["accept", "accept --config nightly.toml", "accept --scenes dlc"].contains(it)
            })
            .for_each(|it| _ = game.run(it).exits(0));
        let needed = game.commit().tree("goldens");
        for _ in 0..8 {
            let change = [
                "sparse-checkout set scenes/near goldens",
                "sparse-checkout disable",
                "submodule deinit -qf --all",
                "submodule update -q --init",
            ];
            Run::of(&mut game.git_command(random.choice(change).unwrap()));
            let command = random.choice(COMMANDS).unwrap();
            let (run, now) = (game.run(command), game.tree("goldens"));
            for (name, bytes) in &needed {
                assert!(
                    now.get(name) == Some(bytes),
                    "seed {seed}: {command} changed {name}\n{run}"
                );
            }
        }
    }
}
