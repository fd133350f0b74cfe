//! What the fuzz targets share. Each writes its input into a folder with some art, and uses it as
//! the command would. Any error is fine; a panic, an overflow or a hang is a finding.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use laige_compare::snapshot::dump::{DumpOptions, DumpWriter};
use laige_project::Comparison;
use laige_scene::{LoadOptions, Renderer, Result, Scene};

/// Larger scenes are valid, and would only make the fuzzer slow.
const MAX_QUADS: usize = 2_000;
const MAX_PIXELS: u32 = 1 << 16;

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Writes a file into this process's folder.
pub fn write(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = std::env::temp_dir().join(format!("laige-scene-fuzz-{}", std::process::id()));
        fs::create_dir_all(folder.join("art")).unwrap();
        for image in fs::read_dir(repository("tests/conformance/scenes/art")).unwrap().flatten() {
            fs::copy(image.path(), folder.join("art").join(image.file_name())).unwrap();
        }
        folder
    });
    fs::write(FOLDER.join(name), bytes).unwrap();
    FOLDER.join(name)
}

/// Loads, simulates, dumps and draws every scene in a file.
pub fn draw(path: &Path) {
    let scenes = Scene::load_each(path, &LoadOptions::default()).map(|scenes| scenes.take(2));
    let drawn = scenes.and_then(|mut scenes| scenes.try_for_each(|scene| exercise(&scene?)));
    // Making the message is part of what is fuzzed.
    std::hint::black_box(drawn.map_err(|error| error.to_string()).is_ok());
}

fn exercise(scene: &Scene) -> Result<()> {
    let frame = scene.simulate(scene.ticks().min(1_000))?;
    if frame.quads().len() <= MAX_QUADS {
        DumpWriter::new(std::io::sink(), DumpOptions::default().screen(true)).write(&frame)?;
        if scene
            .size()
            .iter()
            .try_fold(1_u32, |area, &side| area.checked_mul(side))
            .is_some_and(|area| area <= MAX_PIXELS)
        {
            Renderer::cpu().render(&frame)?;
        }
    }
    Ok(())
}

/// Draws a sprite from a sheet with these fields.
pub fn draw_sheet(fields: &str) {
    let scene = format!(
        r#"{{ "view": {{ "size": [16, 16] }}, "sheets": {{ "s": {{ {fields} }} }},
              "layers": [{{ "name": "l", "sprites": [{{ "sheet": "s" }}] }}] }}"#
    );
    draw(&write("sheet.json", scene.as_bytes()));
}

/// Explains how a file differs from one of the repository's.
pub fn compare(name: &str, bytes: &[u8], original: &str) {
    let outcomes = Comparison::default().compare(write(name, bytes), repository(original));
    std::hint::black_box(outcomes.iter().flatten().map(ToString::to_string).count());
}
