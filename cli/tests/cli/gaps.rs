//! What git cannot give, or says wrongly, never passes for the same.

use crate::game::{self, ART, PROJECT_FILE, TOWN, map};
use crate::support::*;

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

fn edit_town(game: &Project) -> &Project {
    game.edit(TOWN, "1,2,3,1", "1,2,3,2")
}

/// A game whose art is a submodule, and the repository of that art.
fn with_art_in_a_submodule() -> Option<(Project, Project)> {
    let (game, art) = (game::committed()?, Project::new());
    art.paint("tiles.png", 0).git("init -q").commit();
    game.git("rm -q -r assets/art");
    game.git(&format!("submodule add -q {} assets/art", art.path("").display())).commit();
    Some((game, art))
}

#[test]
fn files_are_compared_whatever_git_believes_of_them() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let Some(game) = game::committed() else { return };
        game.git(&format!("update-index {flag} {ART}")).paint(ART, 9);
        game.run("review").exits(1).says("2 of 3");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_accent_that_is_spelt_two_ways_names_one_file() {
    let Some(game) = game::committed() else { return };
    let on_disk = "assets/art/fore\u{302}t.png";
    game.write(TOWN, map("../art/for\u{ea}t.png", "1,3")).paint(on_disk, 0).commit();
    game.run("review").exits(0);
    game.paint(on_disk, 9).run("review").exits(1).says("1 of 3");
}

#[test]
fn an_image_whose_bytes_are_text_is_no_text() {
    let Some(game) = game::committed() else { return };
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 4, 0, 24, 32];
    let with_dot = |at: usize| {
        let mut texels = [b'\n'; 16 * 4 * 3];
        texels[3 * at] = b'\r';
        [&header[..], &texels].concat()
    };
    game.write(TOWN, map("a.tga", "2,1")).write("assets/maps/a.tga", with_dot(0)).commit();
    game.write("assets/maps/a.tga", with_dot(1)).run("review").exits(1).says("1 of 3");
}

#[test]
fn a_pointer_passes_only_while_nothing_that_could_be_read_has_changed() {
    let Some(game) = game::committed() else { return };
    // The load stops at the first image, and never asks for the second.
    let second = r#"<imagelayer name="Sky"><image source="../art/sky.png"/></imagelayer></map>"#;
    game.edit(TOWN, "</map>", second).write(ART, POINTER).write("assets/art/sky.png", POINTER);
    game.commit().write("README.md", "A game").run("review").exits(0);
    game.write("assets/art/sky.png", POINTER.replace("00", "11"));
    game.run("review --exit-zero").exits(2).says("could not be checked").says("Git LFS pointer");
}

#[test]
fn goldens_stand_in_for_art_that_is_not_here_once_they_have_been_accepted() {
    let Some(game) = game::guarded() else { return };
    game.write(ART, POINTER).commit().paint(ART, 9).run("review").exits(1).says("2 of 3");
    game.write(ART, POINTER.replace("00", "11"))
        .run("review")
        .exits(2)
        .says("3 could not be checked");
    game.paint(ART, 9).run("accept").exits(0);
    game.write(ART, POINTER.replace("00", "11")).commit();
    game.run("review HEAD~1..HEAD").exits(1).says("2 of 3").says("Goldens stood in");
}

#[test]
fn art_in_git_lfs_is_read_also_after_its_pattern_has_moved() {
    let (Some(game), Some(_)) = (game::committed(), program("git-lfs")) else { return };
    game.git("lfs install --local").git("lfs track assets/art/*.png");
    game.git("add --renormalize .").commit().git("mv assets/art assets/gfx");
    for file in [TOWN, "assets/maps/inn.tmx", "assets/maps/cave.tmx", ".gitattributes"] {
        game.edit(file, "/art/", "/gfx/");
    }
    game.run("review").exits(0);
    game.paint("assets/gfx/tiles.png", 9).run("review").exits(1).says("2 of 3");
}

#[cfg(unix)]
#[test]
fn a_file_is_read_through_its_filter_and_is_unchecked_without_it() {
    let Some(game) = game::committed() else { return };
    game.write(".gitattributes", "*.png filter=sealed").git("config filter.sealed.clean base64");
    Run::of(game.git_command("config filter.sealed.smudge").arg("base64 -d")).exits(0);
    game.git("add --renormalize .").commit().paint(ART, 9).commit().paint(ART, 5).commit();
    game.run("review HEAD~2..HEAD~1").exits(1).says("2 of 3").says("tile 2 repainted");
    game.git("config --remove-section filter.sealed");
    game.run("review HEAD~2..HEAD~1").exits(2).says("filter");
}

#[test]
fn a_partial_clone_without_its_remote_is_unchecked() {
    let Some(game) = game::committed() else { return };
    game.paint(ART, 9).commit().paint(ART, 5).commit().git("config uploadpack.allowFilter true");
    game.git(&format!("clone -q --filter=blob:none file://{} partial", game.path("").display()));
    game.git("-C partial remote set-url origin nowhere");
    game.run_in("partial", "review").exits(0);
    game.run_in("partial", "review HEAD~2..HEAD~1").exits(2).says("partial clone");
}

#[test]
fn art_that_git_ignores_is_checked_by_the_goldens_or_not_at_all() {
    let Some(game) = game::committed() else { return };
    game.write(".gitignore", "*.png").git(&format!("rm -q --cached {ART}")).commit();
    game.run("review").exits(2).says("tiles.png: git ignores it");
    game.run("review HEAD..HEAD").exits(2).says("git ignores it");
    game.write("laige-scene.toml", PROJECT_FILE).run("accept").exits(0);
    game.commit().run("review").exits(0);
    game.run("review HEAD..HEAD").exits(0);
    game.paint(ART, 9).run("review").exits(1).says("2 of 3");
}

#[test]
fn a_submodules_old_files_come_from_its_own_repository() {
    let Some((game, _art)) = with_art_in_a_submodule() else { return };
    game.write("laige-scene.toml", PROJECT_FILE).run("accept").exits(0);
    game.commit().paint(ART, 9).run("review").exits(1).says("2 of 3").says("tile 2 repainted");
    game.run("verify").exits(1).says("repainted").omits("To see the old picture");
    game.git("-C assets/art commit -qam repaint").commit();
    game.run("review HEAD~1..HEAD").exits(1).says("2 of 3");
}

#[test]
fn an_empty_submodule_passes_only_while_nothing_has_changed() {
    let Some((game, _art)) = with_art_in_a_submodule() else { return };
    game.paint(ART, 9).git("-C assets/art commit -qam repaint").commit();
    game.git("submodule deinit -q -f assets/art").run("review").exits(0);
    game.run("review HEAD~1").exits(2).says("git submodule update");
    edit_town(&game).run("review").exits(2).says("the submodule assets/art");
}

#[test]
fn scenes_in_a_submodule_are_reviewed_and_are_unchecked_while_it_is_empty() {
    let Some(maps) = game::committed() else { return };
    let game = Project::new();
    game.git("init -q").git(&format!("submodule add -q {} data", maps.path("").display()));
    game.write("laige-scene.toml", PROJECT_FILE.replace("assets", "data/assets")).commit();
    game.paint(&format!("data/{ART}"), 9).run("review").exits(1).says("2 of 3");
    game.git("-C data commit -qam repaint").commit().git("submodule deinit -q -f data");
    game.run("review").exits(0);
    game.run("review HEAD~1").exits(2).says("this submodule holds scenes");
}

#[test]
fn a_sparse_checkout_is_reviewed_whole() {
    let Some(game) = game::guarded() else { return };
    edit_town(&game).commit().git("sparse-checkout set goldens assets/art");
    game.run("review").exits(0).says("0 of 3");
    game.run("review HEAD~1").exits(1).says("Ground/3,0");
    game.git("sparse-checkout set assets/maps").run("review HEAD~1").exits(1).says("Ground/3,0");
}

#[test]
fn git_dir_names_a_repository_that_lies_elsewhere() {
    let Some(game) = game::committed() else { return };
    let elsewhere = Project::new();
    std::fs::rename(game.path(".git"), elsewhere.path("game.git")).unwrap();
    edit_town(&game).run("review").exits(2).says("not in a git repository");
    let mut review = game.command("review");
    review.env("GIT_DIR", elsewhere.path("game.git"));
    Run::of(&mut review).exits(1).says("Ground/3,0");
    review.env("GIT_WORK_TREE", game.path("")).current_dir(game.path("assets"));
    Run::of(&mut review).exits(1).says("Ground/3,0");
}

#[test]
fn suites_that_change_places_are_still_themselves() {
    let Some(game) = game::committed() else { return };
    let suite = |layer: &str| {
        format!(
            "[[suite]]\nscenes = 'assets/maps'\ngoldens = 'goldens/{layer}'\nshow_layers = ['{layer}']\n"
        )
    };
    game.write("laige-scene.toml", suite("Ground") + &suite("Collision")).commit();
    game.write("laige-scene.toml", suite("Collision") + &suite("Ground")).run("review").exits(0);
    let results = edit_town(&game).run("review --format json").exits(1).json()["results"].take();
    let failed = results.as_array().unwrap().iter().filter(|result| result["status"] == "fail");
    assert_eq!(Vec::from_iter(failed.map(|result| &result["suite"])), ["goldens/Ground"]);
}

#[test]
fn maps_that_git_ignores_or_that_lie_outside_are_held_against_their_goldens() {
    for (scenes, ignored) in [("../assets/maps", ""), ("assets/maps", "assets/")] {
        let (outer, Some(_)) = (game::files(), program("git")) else { return };
        let town = if ignored.is_empty() { TOWN.into() } else { format!("game/{TOWN}") };
        if !ignored.is_empty() {
            outer.rename("assets", "game/assets");
        }
        outer.write("game/laige-scene.toml", PROJECT_FILE.replace("assets/maps", scenes));
        outer.write("game/.gitignore", ignored).run_in("game", "accept").exits(0);
        outer.git("-C game init -q").git("-C game add -A").git("-C game commit -qm first");
        outer.run_in("game", "review").exits(0).says("0 of 3");
        outer.edit(&town, "1,2,3,1", "1,2,3,2").run_in("game", "review").exits(1).says("1 of 3");
        outer.run_in("game", "accept").exits(0);
        outer
            .git("-C game commit -qam second")
            .run_in("game", "review HEAD~1..HEAD")
            .exits(1)
            .says("1 of 3");
    }
}
