//! A recording's goldens in a suite: their files, their size, and what damage to them does.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use laige_project::{Checker, Mode, Outcome, Suite};
use laige_scene::{Draw, Image, Recording, Renderer};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::picture;

/// Tiles under a camera that moves now and then. From tick `limps` on, the hero is a pixel off.
fn walk(ticks: u32, side: u32, limps: u32) -> Recording {
    let mut recording = Recording::new([4 * side; 2]);
    let art = picture([64, 4], |x, y| [4 * x as u8, 60 * y as u8, 99, 255]);
    let tiles = recording.texture("tiles.png", &art);
    let hero = recording.texture("hero.png", &Image::from_rgba([1, 1], &[255; 4]).unwrap());
    for tick in 0..ticks {
        let (camera, random) = (f64::from(tick / 40 % 4), &mut Rng::with_seed(1));
        for cell in 0..side * side {
            let place = [f64::from(cell % side * 4) - camera, f64::from(cell / side * 4), 4.0, 4.0];
            recording.draw(Draw::texture(tiles, place).src([4 * random.u32(..16), 0, 4, 4]));
        }
        let x = f64::from(tick % 5 + u32::from(tick >= limps));
        recording.draw(Draw::texture(hero, [x, 2.0, 2.0, 2.0]));
        recording.present();
    }
    recording
}

fn check(folder: &Path, mode: Mode) -> Vec<Outcome> {
    let cases = Suite::new(folder.join("scenes"), folder.join("goldens")).cases().unwrap();
    cases.iter().map(|case| Checker::new(mode, Renderer::cpu()).check(case)).collect()
}

#[test]
fn a_long_run_has_small_goldens_and_is_explained_at_its_very_tick() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), folder.path().join("scenes/walk.jsonl"));
    walk(1_020, 3, u32::MAX).save(&file).unwrap();
    let written = check(folder, Mode::Accept).remove(0).written;
    let names = Vec::from_iter(written.iter().map(|path| path.file_name().unwrap()));
    assert_eq!(names, ["000000.png", "001019.png", "draws.jsonl.zst", "timeline.txt"]);
    let [recorded, draws] = [&file, &written[2]].map(|path| fs::metadata(path).unwrap().len());
    assert!(100 * draws < recorded, "{draws} of {recorded} bytes");

    // The timeline of so long a run has two ticks to a line.
    walk(1_020, 3, 777).save(&file).unwrap();
    let outcome = check(folder, Mode::Verify).remove(0);
    assert_eq!(outcome.first_difference, Some(777..=777));
    assert_eq!(
        outcome.explanation(),
        ["hero.png  moved by (1, 0), drawn at (2, 2) (ticks 777..1019)"]
    );
}

#[test]
fn other_json_lines_are_passed_over_unless_they_have_goldens() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, scenes) = (folder.path(), folder.path().join("scenes"));
    for name in ["a.jsonl.gz", "b.jsonl.zst"] {
        walk(3, 2, 9).save(scenes.join(name)).unwrap();
    }
    fs::write(scenes.join("log.jsonl"), "{\"level\": \"info\"}\n").unwrap();
    assert_eq!(check(folder, Mode::Accept).len(), 2);
    assert!(check(folder, Mode::Accept).iter().all(|outcome| outcome.written.is_empty()));
    assert!(check(folder, Mode::Verify).iter().all(Outcome::passed));

    fs::write(scenes.join("a.jsonl.gz"), "{}\n").unwrap();
    fs::write(scenes.join("lfs.jsonl"), "version https://git-lfs.github.com/spec/v1\n").unwrap();
    fs::write(scenes.join("next.jsonl"), "{\"recording\": 4}\n").unwrap();
    let errors =
        |outcome: &Outcome| String::from_iter(outcome.errors.iter().map(ToString::to_string));
    let errors = Vec::from_iter(check(folder, Mode::Verify).iter().map(errors));
    for (error, words) in errors.iter().zip(["header", "", "git lfs pull", "newer release"]) {
        assert!(error.contains(words) && error.is_empty() == words.is_empty(), "{errors:?}");
    }
    assert_eq!(errors.len(), 4);
}

#[test]
fn draws_that_are_missing_or_cut_short_are_reported_and_accepted_anew() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), folder.path().join("scenes/walk.jsonl"));
    walk(6, 2, 9).save(&file).unwrap();
    let draws = check(folder, Mode::Accept).remove(0).written.remove(2);
    let bytes = fs::read(&draws).unwrap();

    fs::write(&draws, &bytes[..bytes.len() - 9]).unwrap();
    assert!(check(folder, Mode::Verify)[0].errors[0].to_string().contains("cut short"));
    assert_eq!(check(folder, Mode::Accept)[0].written, std::slice::from_ref(&draws));
    assert_eq!(fs::read(&draws).unwrap(), bytes);

    fs::remove_file(&draws).unwrap();
    walk(6, 2, 3).save(&file).unwrap();
    let outcome = check(folder, Mode::Verify).remove(0);
    assert_eq!((&outcome.missing[..], outcome.first_difference), (&[draws][..], Some(3..=3)));
}

#[test]
fn the_timeline_proves_a_capture_only_if_its_picture_is_the_one_that_was_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), folder.path().join("scenes/walk.jsonl"));
    walk(6, 2, 9).save(&file).unwrap();
    let [first, last, _, timeline] = &check(folder, Mode::Accept).remove(0).written[..] else {
        panic!("a recording of six ticks keeps four goldens");
    };
    let text = fs::read_to_string(timeline).unwrap();
    let picture = Image::open(last).unwrap();
    let [width, height] = picture.size().map(u64::from);
    let seed = width + (height << 32);
    let proof = format!("{:016x}", xxh3_64_with_seed(picture.as_rgba(), seed));
    let line = text.lines().find(|line| line.starts_with("capture ") && line.ends_with(&proof));
    let line = line.unwrap_or_else(|| panic!("{text}"));
    let verify = || check(folder, Mode::Verify).remove(0);

    // Without a proof that holds, the capture is drawn.
    for other in [String::new(), line.replace(&proof, "0123456789abcdef")] {
        fs::write(timeline, text.replace(line, &other)).unwrap();
        assert!(verify().passed());
    }
    fs::write(timeline, text.replace(line, "capture 12 34")).unwrap();
    assert!(verify().errors[0].to_string().contains("timeline.txt"));
    fs::write(timeline, &text).unwrap();

    let accepted = fs::read(last).unwrap();
    let mut rgba = picture.as_rgba().to_vec();
    rgba[0] ^= 1;
    Image::from_rgba(picture.size(), &rgba).unwrap().save_png(last).unwrap();
    assert!(verify().to_string().contains("capture 5: 1 pixel"), "{}", verify());
    assert_eq!(check(folder, Mode::Accept)[0].written, std::slice::from_ref(last));
    assert_eq!(fs::read(last).unwrap(), accepted);

    fs::remove_file(first).unwrap();
    assert_eq!(verify().missing, std::slice::from_ref(first));
}
