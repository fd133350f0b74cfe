//! Renames, the `accept` commands that `verify` prints, and what `accept` may remove.

use crate::game::{self, PROJECT_FILE, TOWN, world};
use crate::support::*;

const VILLAGE: &str = "assets/maps/new/village.tmx";

fn accepted() -> Project {
    let game = game::files();
    game.write("laige-scene.toml", PROJECT_FILE).run("accept").exits(0);
    game
}

fn move_town(game: &Project) {
    game.rename(TOWN, VILLAGE).edit(VILLAGE, "../art", "../../art");
}

#[test]
fn a_renamed_map_fails_as_a_rename_until_accept_moves_its_goldens() {
    let game = accepted();
    move_town(&game);
    let renamed = format!("renamed from {TOWN}");
    for filter in ["", VILLAGE, TOWN, "goldens/maps/town.tmx"] {
        let run = game.run(&format!("verify {filter}")).exits(1).says(&renamed);
        assert_eq!(
            run.omits("missing").omits("orphan").accept_command(),
            format!("accept {VILLAGE}")
        );
    }
    let shards =
        [1, 2, 3].map(|index| game.run(&format!("verify --shard {index}/3")).omits("orphan"));
    assert_eq!(shards.iter().filter(|run| run.code == Some(1)).count(), 1);

    game.run(&format!("accept {VILLAGE}")).exits(0);
    game.run("verify").exits(0);
    assert!(!game.path("goldens/maps/town.tmx").exists());
}

#[test]
fn a_rename_hides_no_other_change() {
    let game = crate::cave::accepted();
    game.rename("scenes/cave.json", "scenes/grotto.json");
    game.edit("scenes/grotto.json", "[4, 2.0625]", "[4, 3]");
    game.run("verify").exits(1).says("renamed from scenes/cave.json").says("props/barrel  moved");
}

#[test]
fn an_unrelated_scene_is_not_taken_for_a_rename() {
    let game = crate::cave::accepted();
    game.remove("scenes/cave.json").write("scenes/title.json", "{}");
    game.run("verify").exits(1).omits("renamed").says("orphan").says("missing");
}

#[test]
fn a_level_is_renamed_or_removed_also_when_its_project_is_the_filter() {
    let game = Project::new();
    game.write("scenes/w.ldtk", world(&[("A", 8), ("B", 16), ("C", 24)])).run("accept").exits(0);
    game.write("scenes/w.ldtk", world(&[("A", 8), ("Z", 24)]));
    let run = game.run("verify scenes/w.ldtk").exits(1);
    let run = run.says("renamed from scenes/w.ldtk/C").says("orphan  goldens/w.ldtk/B/");
    game.run(run.accept_command()).exits(0);
    game.run("verify").exits(0);
}

#[test]
fn a_printed_command_covers_one_orphan_or_one_shard_and_no_more() {
    let game = Project::new();
    let scene = |width: u32| format!(r#"{{ "view": {{ "size": [{width}, 2] }} }}"#);
    for name in (0..30).map(|index| index.to_string()).chain(["old".into(), "old/deep".into()]) {
        game.write(&format!("scenes/{name}.json"), scene(2));
    }
    game.run("accept").exits(0);
    game.remove("scenes/old.json").remove("scenes/old/deep.json");
    (0..30).for_each(|index| _ = game.write(&format!("scenes/{index}.json"), scene(3)));

    let results = game.run("verify --format json").exits(1).json()["results"].take();
    assert_eq!(results[30]["accept"], "laige-scene accept goldens/old/");
    game.run("accept goldens/old/").exits(0).says("0 scenes: wrote 0 goldens, removed 3 orphans");
    assert!(game.path("goldens/old/deep/timeline.txt").exists());

    let other_shard = game.run("verify --shard 1/2").exits(1).stdout;
    let run = game.run("verify --shard 2/2").exits(1);
    assert_eq!(run.accept_command(), "accept --shard 2/2");
    game.run(run.accept_command()).exits(0);
    game.run("verify --shard 2/2").exits(0);
    assert_eq!(game.run("verify --shard 1/2").stdout, other_shard);
}

#[cfg(target_os = "linux")]
#[test]
fn a_printed_command_works_for_a_name_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let game = Project::new();
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.json");
    std::fs::write(game.write("scenes/.keep", "").path("scenes").join(name), "{}").unwrap();
    let script = format!("'{BINARY}' {}", game.run("verify").exits(1).accept_command());
    Run::of(game.program("bash").args(["-c", &script])).exits(0);
    game.run("verify").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_printed_command_works_for_folders_that_are_not_utf8() {
    let game = Project::new();
    let bash = |script: &str| Run::of(game.program("bash").args(["-c", script, BINARY]));
    bash(r"mkdir $'sc\xe8nes' && echo {} > $'sc\xe8nes/a.json' && echo {} > $'sc\xe8nes/b.json'");
    let verify = r#""$0" verify --scenes $'sc\xe8nes' --goldens $'dor\xe9s'"#;
    for edit in ["true", r"rm $'sc\xe8nes/b.json'"] {
        let run = bash(&format!("{edit}; {verify}")).exits(1);
        bash(&format!("\"$0\" {}", run.accept_command())).exits(0);
        bash(verify).exits(0);
    }
}

#[test]
fn a_filter_fails_for_each_deleted_scene_that_it_covers_and_for_no_other() {
    let game = Project::new();
    for (width, name) in (1..).zip(["yard", "caves/deep", "caves/dry", "ruins/gate"]) {
        game.write(&format!("scenes/{name}.json"), format!(r#"{{"view":{{"size":[{width},1]}}}}"#));
    }
    game.write("scenes/maps/w.ldtk", world(&[("A", 8), ("B", 16)])).run("accept").exits(0);
    game.write("scenes/maps/w.ldtk", world(&[("A", 8)]));
    game.remove("scenes/caves/deep.json").remove("scenes/ruins/gate.json");
    std::fs::remove_dir(game.path("scenes/ruins")).unwrap();
    for (filters, gone) in [
        ("scenes/caves caves/ caves/deep scenes/caves/*.json d*.json", "goldens/caves/deep/"),
        ("scenes/ruins ruins **/gate.json", "goldens/ruins/gate/"),
        ("maps *.ldtk scenes/maps/w.ldtk/* maps/w.ldtk/B", "goldens/maps/w.ldtk/B/"),
    ] {
        for filter in filters.split(' ') {
            let run = game.run(&format!("verify {filter}")).exits(1).says("1 orphaned folder");
            assert_eq!(run.accept_command(), format!("accept {gone}"), "{filter}");
        }
    }
    game.run("verify yard dry.json maps/w.ldtk/A scenes/*.json").exits(0);
    game.run("accept caves").exits(0).says("removed 3 orphans");
    assert!(game.path("goldens/ruins/gate/timeline.txt").exists());

    // So it is for a play that has left the project file.
    game.write("laige-scene.toml", "version = 1\n[[suite]]\nscenes = \"scenes\"\n");
    game.write("goldens/river.play/timeline.txt", game.read("goldens/yard/timeline.txt"));
    for filter in ["river", "riv*"] {
        game.run(&format!("verify yard {filter}")).exits(1).says("goldens/river.play/");
    }
}

#[cfg(unix)]
#[test]
fn goldens_avoid_the_names_that_windows_reserves_and_older_ones_still_open() {
    let game = Project::new();
    game.write("scenes/aux.json", "{}").write("scenes/nul/w.ldtk", world(&[("Con", 8)]));
    game.write("scenes/end..json", r#"{ "view": { "size": [3, 3] } }"#).run("accept").exits(0);
    for folder in ["%61ux", "%6Eul/w.ldtk/%43on", "end%2E"] {
        assert!(game.path(&format!("goldens/{folder}/timeline.txt")).exists(), "{folder}");
    }
    game.run("verify").exits(0).says("3 passed");
    game.run("accept --exclude aux.json --exclude nul").exits(0).says("removed 0 orphans");

    game.rename("goldens/%61ux", "goldens/aux").rename("goldens/%6Eul", "goldens/nul");
    game.run("verify").exits(0).says("3 passed");
    game.run("accept").exits(0).says("wrote 0 goldens, removed 0 orphans");
    game.remove("scenes/end..json").run("verify scenes/end..json").exits(1).says("goldens/end%2E/");
}

#[test]
fn pictures_with_no_timeline_or_dump_beside_them_are_never_removed() {
    let game = crate::cave::accepted();
    game.write("goldens/intro/000001.png", game.read("goldens/cave/000030.png"));
    game.run("accept").exits(0).says("goldens/intro/000001.png: this orphan is kept");
    assert!(game.path("goldens/intro/000001.png").exists());
}

#[test]
fn goldens_stay_while_their_scene_is_only_outside_this_run() {
    let game = Project::new();
    for name in ["scenes/yard", "scenes/caves/deep", "extra/shop"] {
        game.write(&format!("{name}.json"), "{}");
    }
    game.run("accept").exits(0);
    for scenes in ["scenes/caves", ".", "extra"] {
        game.run(&format!("accept --scenes {scenes}"))
            .exits(0)
            .says("may belong to scenes/yard.json");
        game.run("verify yard caves").exits(0);
    }
    game.run("accept").exits(0).says("may belong to extra/shop.json");
    game.run("verify --scenes extra shop").exits(0);

    // Nothing tells where these scenes' folder begins, and the subfolder's own goldens stay too.
    let game = Project::new();
    game.write("levels/a.json", "{}").write("levels/caves/b.json", "{}");
    game.run("accept --scenes levels --goldens g").exits(0);
    game.run("accept --scenes levels/caves --goldens g").exits(0).says("removed 0 orphans");
    game.run("verify --scenes levels --goldens g a caves").exits(0);

    let game = accepted();
    game.write("menus/title.json", "{}").run("accept --scenes menus").exits(0);
    game.run("verify").exits(0).says("3 passed");
}
