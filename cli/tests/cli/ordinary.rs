//! Files as people save them give the same result as clean ones.

use crate::cave::{self, PATH, SCENE};
use crate::support::*;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// One text, saved in every encoding and with every kind of line end.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let (marked, windows) =
        (format!("\u{feff}{text}"), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    vec![
        marked.clone().into(),
        windows.clone().into(),
        text.replace('\n', "\r").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ]
}

#[test]
fn a_scene_is_the_same_however_it_is_saved_or_spelt() {
    let project = cave::accepted();
    let spellings = [
        format!(
            "// A cave.\n{}\n/* The\nend. */",
            SCENE.replace("\"view\"", "/* here */ \"view\"")
        ),
        SCENE.replace("] }", "], }").replace("[0, 1]", "[0, 1,]"),
        format!("{:#}", by_value(SCENE.as_bytes())),
        SCENE.replace("30", "3e1").replace("16,", "16.0,").replace("160", "1.6E+2"),
        SCENE.replace("\"flat\"", "\"Flat\"").replace("\"both\"", "\"BOTH\""),
        SCENE.replace("art/", "art\\\\"),
        SCENE.replace("art/", "./../scenes/art/"),
        SCENE.replace("hero", "h\\u0065ro").replace("  ", "\t\u{a0}"),
    ];
    for bytes in savings(SCENE).into_iter().chain(spellings.map(String::into_bytes)) {
        project.write(PATH, &bytes).run("verify").exits(0);
    }
}

#[test]
fn goldens_and_budgets_are_the_same_however_they_are_saved() {
    let project = cave::accepted();
    let budgets = "{\n// Few.\n\"budgets\": [{ \"name\": \"n\", \"scene\": \"scenes\\\\cave.json\", \"metric\": \"Quads\", \"max\": 1e3, }] }";
    project.write("budgets.json", budgets);
    for (name, command) in [
        ("goldens/cave/000030.json", "verify"),
        ("goldens/cave/timeline.txt", "verify"),
        ("budgets.json", "bench"),
    ] {
        for bytes in savings(&project.text(name)) {
            project.write(name, bytes).run(command).exits(0);
        }
    }
}

#[test]
fn places_point_into_the_file_as_it_was_saved() {
    let project = Project::new();
    for bytes in
        savings("{\n  /* é😀 */ \"comment\": \"\\n\",\n  \"comment\": \"é😀\", \"ticks\": -1\n}")
    {
        project
            .write("scene.json", bytes)
            .run("check scene.json")
            .exits(2)
            .says("scene.json:3:29: ticks:");
    }
}

#[test]
fn paths_may_have_spaces_accents_and_any_case_of_extension_from_anywhere() {
    let project = Project::new();
    project.copy("tests/conformance/scenes/art", "mes scènes/l'été 2");
    std::fs::rename(
        project.path("mes scènes/l'été 2/hills.png"),
        project.path("mes scènes/l'été 2/hills.PNG"),
    )
    .unwrap();
    project.write(
        "mes scènes/Île.JSON",
        SCENE.replace("art/", "l'e\u{301}té 2/").replace("hills.png", "hills.PNG"),
    );
    let mut accept = project.command("accept --scenes .. --goldens ../../goldens");
    accept
        .current_dir(project.path("mes scènes/l'été 2"))
        .env("LC_ALL", "tr_TR.ISO-8859-9")
        .env("TZ", "Pacific/Kiritimati");
    Run::of(&mut accept).exits(0);
    project.edit("goldens/Île/timeline.txt", "mes scènes/Île.JSON", "scenes/cave.json");
    assert!(project.tree("goldens/Île") == cave::accepted().tree("goldens/cave"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_a_loop_is_an_error() {
    use std::os::unix::fs::symlink;
    let project = cave::accepted();
    for (name, moved) in [("scenes/art", "art"), (PATH, "cave.json"), ("goldens", "stored")] {
        std::fs::rename(project.path(name), project.path(moved)).unwrap();
        symlink(project.path(moved), project.path(name)).unwrap();
    }
    project.run("verify scenes/cave.json").exits(0);
    symlink("real.png", project.write("real.png", "old").path("link.png")).unwrap();
    project.run("render scenes/cave.json --out link.png").exits(0);
    assert!(
        project.path("link.png").is_symlink()
            && project.read("real.png") == project.read("goldens/cave/000030.png")
    );

    symlink("self.json", project.path("scenes/self.json")).unwrap();
    project.run("verify").exits(2).says("scenes/self.json: ").says("1 passed");
}
