//! Verdicts against drawing, on seeded edits to generated maps under seeded settings.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use laige_project::{Check, Checker, Comparison, Keep, Mode, Outcome, Suite};
use laige_scene::{LoadOptions, Renderer};

use crate::edits::{Claim, QUICK_TICKS, Sights, TICK_RATE, edit, generated};
use crate::maps::Map;

#[derive(Debug)]
struct Settings {
    check: Check,
    keep: Vec<Keep>,
    options: LoadOptions,
}

impl Settings {
    /// By pixels, with only a timeline.
    fn light() -> Self {
        let options = LoadOptions::default().tick_rate(TICK_RATE);
        Self { check: Check::Pixels, keep: vec![Keep::Timeline], options }
    }

    fn random(random: &mut Rng) -> Self {
        let mut settings = Self::light();
        if random.u8(..5) == 0 {
            settings.check = Check::Quads;
        }
        settings
            .keep
            .extend([Keep::Pixels, Keep::Quads].into_iter().filter(|_| random.u8(..4) == 0));
        if random.u8(..4) == 0 {
            settings.options = settings.options.hide_layer("Middle*");
        }
        settings.options = settings.options.shapes(random.u8(..4) == 0);
        settings
    }

    /// Checks the one map in `folder/new`.
    fn check(&self, folder: &Path, mode: Mode) -> Outcome {
        let suite = Suite::new(folder.join("new"), folder.join("goldens"));
        let suite = suite.load_options(self.options.clone()).check(self.check);
        let cases = suite.keep(self.keep.iter().copied()).cases().unwrap();
        Checker::new(mode, Renderer::cpu()).check(&cases[0])
    }
}

/// Whether a map's one picture tells all: nothing in it moves.
fn is_plain(map: &Map) -> bool {
    map.animations.is_empty() && map.layers.iter().all(|layer| layer.parallax == 1.0)
}

#[test]
fn no_edit_that_shows_passes_and_none_that_is_the_same_fails() {
    // For each kind of edit: how many passed, failed, and showed only under a moving camera or late.
    let mut counts = BTreeMap::<_, [u32; 3]>::new();
    for seed in 0..125 {
        let (random, folder) = (&mut Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let [old_path, new_path] = ["old", "new"].map(|it| folder.path().join(it).join("map.tmx"));
        let (old, settings) = (generated(random), Settings::random(random));
        old.save(&old_path);
        old.save(&new_path);
        let before = Sights::of(&old, &old_path, &settings.options);
        assert!(settings.check(folder.path(), Mode::Accept).passed());
        for _ in 0..8 {
            let mut new = old.clone();
            let (kind, claim) = edit(&mut new, random);
            new.save(&new_path);
            let after = Sights::of(&new, &new_path, &settings.options);
            let stored = settings.check(folder.path(), Mode::Verify);
            let comparison = Comparison::default().load_options(settings.options.clone());
            let live = comparison.compare(&old_path, &new_path).unwrap().remove(0);

            let mut quick = before.still_camera.iter().zip(&after.still_camera);
            let first =
                quick.position(|(old, new)| old != new).filter(|&it| it < QUICK_TICKS as usize);
            for (outcome, check) in [(&stored, settings.check), (&live, Check::Pixels)] {
                let context = format!("seed {seed}, {kind}, {settings:?}: {outcome}");
                let expected = match (claim, check) {
                    (Claim::Unseen, _) | (Claim::Same, Check::Pixels) => Some(false),
                    (Claim::Different, _) => Some(true),
                    _ if before != after => Some(true),
                    (_, Check::Pixels) if is_plain(&old) && is_plain(&new) => Some(false),
                    _ => None,
                };
                assert!(outcome.errors.is_empty(), "{context}");
                assert!(expected != Some(false) || before == after, "{context}");
                assert!(expected.is_none_or(|it| it == outcome.differs()), "{context}");
                assert_eq!(outcome.differs(), !outcome.causes.is_empty(), "{context}");
            }
            if let Some(first) = first {
                let found = live.first_difference.as_ref().map(|ticks| *ticks.start() as usize);
                assert_eq!(found, Some(first), "seed {seed}, {kind}: {live}");
                assert_eq!(live.causes[0].changed_pixels(), Some(true), "seed {seed}: {live}");
            }
            let count = counts.entry(kind).or_default();
            count[usize::from(live.differs())] += 1;
            count[2] += u32::from(first.is_none() && before != after);
        }
    }
    // The edits that may or may not show did both, and some showed in none of the first pictures.
    for kind in ["painted", "erased", "repainted", "slow animation", "painted behind a roof"] {
        assert!(!counts[kind].contains(&0), "{kind} in {counts:?}");
    }
}

/// The tile shows only while both of the animations over it are at their blank frames.
#[test]
fn a_tile_that_shows_only_after_minutes_is_guarded() {
    let settings = Settings::light();
    let folder = tempfile::tempdir().unwrap();
    let mut map = Map::new([1, 1], 8)
        .with_layer("Ground", Some(0))
        .with_layer("Rain", Some(1))
        .with_layer("Fog", Some(2));
    map.tiles[7].fill([0; 4]);
    map.animations = [(1, vec![(1, 5_000), (7, 50)]), (2, vec![(2, 5_100), (7, 50)])].into();
    map.save(&folder.path().join("new/map.tmx"));
    map.save(&folder.path().join("old/map.tmx"));
    assert!(settings.check(folder.path(), Mode::Accept).passed());

    map.paint(0, [0, 0, 1, 1], Some(3));
    map.save(&folder.path().join("new/map.tmx"));
    assert!(settings.check(folder.path(), Mode::Verify).differs());
    let [old, new] = ["old/map.tmx", "new/map.tmx"].map(|name| folder.path().join(name));
    let live =
        Comparison::default().load_options(settings.options).compare(old, new).unwrap().remove(0);
    let tick = 101 * 103 - 1;
    assert_eq!(
        (live.first_difference, &*live.causes[0].subject),
        (Some(tick..=tick), "Ground/0,0")
    );
}
