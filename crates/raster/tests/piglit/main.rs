//! Debian's `piglit` shader tests, read in place: those for GLSL 1.10 to 1.30 that probe colours and
//! need no lighting, fog, clip planes or extension.
//!
//! A seeded sample runs. With `LAIGE_PIGLIT=all`, every one does.

mod script;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

const SAMPLE: usize = 400;

/// Words by which a test needs what is left out.
const LEFT_OUT: [&str; 7] = [
    "gl_Light",
    "gl_Fog",
    "gl_ClipVertex",
    "gl_ClipDistance",
    "gl_ClipPlane",
    "CLIP_PLANE",
    "#extension",
];

fn is_in_scope(text: &str) -> bool {
    let requirements = script::sections(text, "require").concat().replace(' ', "");
    let is_old =
        ["10", "20", "30"].iter().any(|it| requirements.contains(&format!("GLSL>=1.{it}")));
    let needs_extension =
        requirements.lines().any(|line| line.contains("GL_") && !line.contains(">="));
    let probes = script::sections(text, "test").concat().contains("probe");
    is_old && probes && !needs_extension && !LEFT_OUT.iter().any(|word| text.contains(word))
}

fn folder() -> Option<PathBuf> {
    let triplets = std::fs::read_dir("/usr/lib").ok()?.flatten();
    triplets
        .map(|entry| entry.path().join("piglit"))
        .find(|path| path.join("generated_tests").is_dir())
}

fn failure(path: &Path) -> Option<Option<String>> {
    let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    is_in_scope(&text)
        .then(|| script::run(&text).err().map(|why| format!("{}: {why}", path.display())))
}

#[test]
fn at_least_99_in_100_give_their_colours() {
    let Some(folder) = folder() else {
        assert!(
            std::env::var_os("LAIGE_REQUIRE_TOOLS").is_none_or(|it| it != "1"),
            "piglit is not installed"
        );
        return eprintln!("SKIPPED: piglit is not installed");
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.into_path()));
    paths.retain(|path| path.extension().is_some_and(|it| it == "shader_test"));
    if std::env::var_os("LAIGE_PIGLIT").is_none_or(|it| it != "all") {
        fastrand::Rng::with_seed(23).shuffle(&mut paths);
        // About one file in eight is in scope.
        paths.truncate(8 * SAMPLE);
    }
    let results: Vec<_> = paths.par_iter().filter_map(|path| failure(path)).collect();
    let failures = Vec::from_iter(results.iter().flatten());
    failures.iter().for_each(|failure| println!("{failure}"));
    println!("{} of {} give their colours", results.len() - failures.len(), results.len());
    assert!(results.len() >= SAMPLE / 2 && 100 * failures.len() <= results.len());
}
