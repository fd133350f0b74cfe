//! The library's modules import each other in one direction, as `docs/architecture.md` lists them.

use std::fs;

use crate::support::repository;

#[test]
fn a_module_imports_only_those_above_it_in_the_docs() {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| In `src/`")).skip(2);
    let modules: Vec<&str> =
        rows.map_while(|row| Some(row.strip_prefix("| `")?.split_once("/`")?.0)).collect();
    let folders = fs::read_dir(repository("src"))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), modules.len(), "{modules:?}");

    for (place, module) in modules.iter().enumerate() {
        let files =
            walkdir::WalkDir::new(repository("src").join(module)).into_iter().map(Result::unwrap);
        let is_test = |file: &walkdir::DirEntry| {
            file.path().iter().rev().take(2).any(|part| part == "tests" || part == "tests.rs")
        };
        for file in files.filter(|file| file.file_type().is_file() && !is_test(file)) {
            let text = fs::read_to_string(file.path()).unwrap();
            for import in text.lines().filter_map(|line| line.strip_prefix("use crate::")) {
                let imported = import.split([':', ';']).next().unwrap();
                assert!(
                    modules[..=place].contains(&imported),
                    "{:?} imports {import}",
                    file.path()
                );
            }
        }
    }
}
