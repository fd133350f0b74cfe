//! `diff`.

use laige_scene::Image;

use crate::cave::{self, PATH};
use crate::support::*;

#[test]
fn images_differ_unless_a_tolerance_lets_them() {
    let project = Project::new();
    let save = |name: &str, size, change: u8| {
        picture(size, |x, y| [100 + if y == 2 && x > 5 { change } else { 0 }, 0, 0, 255])
            .save_png(project.path(name))
            .unwrap();
    };
    save("a.png", [8, 4], 0);
    save("b.png", [8, 4], 3);
    save("wide.png", [9, 4], 0);
    project.run("diff a.png a.png").exits(0);
    project
        .run("diff a.png b.png --out marked.png --report report")
        .exits(1)
        .says("2 pixels in 2×1 at (6, 2)");
    let marked = Image::open(project.path("marked.png")).unwrap();
    assert_eq!(
        [5, 6, 7].map(|x| marked.pixel(x, 2) == Some([255, 0, 64, 255])),
        [false, true, true]
    );
    assert!(project.text("report/index.html").contains("./files/b.png.diff.png"));
    for (flags, code) in
        [("--tolerance 2", 1), ("--tolerance 3", 0), ("--max-pixels 1", 1), ("--max-pixels 2", 0)]
    {
        project.run(&format!("diff a.png b.png {flags}")).exits(code);
    }
    project.run("diff a.png wide.png --max-pixels 99").exits(1).says("8×4 → 9×4");
    assert_eq!(
        project.run("diff a.png b.png --format json").json()["results"][0]["captures"][0]["pixels"]
            ["count"],
        2
    );
    project.run("diff a.png missing.png").exits(2).says("missing.png: no such file");
}

#[test]
fn dumps_are_matched_by_tick_and_id_and_fields_can_be_ignored() {
    let project = cave::accepted();
    project.run("simulate scenes/cave.json --at 0,30 --out a.json").exits(0);
    project.run("simulate scenes/cave.json --at 30,0 --out same.json").exits(0);
    project.run("simulate scenes/cave.json --at 0 --out short.json").exits(0);
    project
        .edit(PATH, "[4, 2] }", "[4, 2.01] }")
        .run("simulate scenes/cave.json --at 0,30 --out b.json")
        .exits(0);
    project.run("diff a.json same.json").exits(0);
    project.run("simulate scenes/cave.json --at 0,30 --screen --out more.json").exits(0);
    project.run("diff b.json more.json").exits(1).says("only one dump has screen");
    project.run("diff b.json more.json --ignore screen").exits(0);
    project.run("diff a.json short.json").exits(1).says("tick 30  is only in the first dump");
    project.run("diff a.json b.json").exits(1).says("actors/hero  moved (4, 2) → (4, 2.01)");
    project.run("diff a.json b.json --ignore position,key").exits(0);
    project.run("diff a.json b.json --ignore positon").exits(2).says("did you mean \"position\"?");
    project.run("diff a.json goldens/cave/000000.png").exits(2).says("another kind of file");
    project.run("diff a.json scenes/cave.json").exits(2).says("another kind of file");
}

#[test]
fn folders_are_compared_file_by_file() {
    let project = cave::accepted();
    project.run("accept --goldens other").exits(0);
    project.run("diff goldens other").exits(0).says("5 pairs: 5 passed");
    project.edit(PATH, "[4, 2] }", "[5, 2] }").run("accept --goldens other").exits(0);
    std::fs::remove_file(project.path("other/cave/000000.png")).unwrap();
    project
        .run("diff goldens other")
        .exits(1)
        .says("is only in goldens")
        .says("first differs at tick 17")
        .says("1 passed, 4 failed");
    project.write("a/notes.txt", "").write("b/notes.txt", "").run("diff a b").exits(2);
}

#[test]
fn animations_never_pass_by_their_first_frame() {
    let project = cave::accepted();
    for folder in ["a", "b"] {
        for name in ["run.apng", "run.gif"] {
            project.run(&format!("render {PATH} --at 0,30 --out {folder}/{name}")).exits(0);
        }
        project.write(PATH, cave::SCENE.replace("[4, 2] }", "[5, 2] }"));
    }
    project
        .run("diff a b")
        .exits(2)
        .says("a/run.apng: this is an animation")
        .says("a/run.gif: this is an animation");
}
