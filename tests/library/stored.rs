//! Files that were stored with version 1, and the definition of the timeline's hashes.

use laige_project::{Checker, Mode, Suite};
use laige_scene::budget::Budget;
use laige_scene::engine::Blend;
use laige_scene::{Image, Renderer, Scene};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::support::{by_value, repository};

#[test]
fn version_1_scenes_and_goldens_still_pass() {
    let suite =
        Suite::new(repository("tests/version-1/scenes"), repository("tests/version-1/goldens"));
    let (cases, mut checker) =
        (suite.cases().unwrap(), Checker::new(Mode::Verify, Renderer::cpu()));
    assert!(cases.len() >= 8 && suite.check_orphans(Mode::Verify).unwrap().is_empty());
    for outcome in cases.iter().map(|case| checker.check(case)) {
        assert!(outcome.passed(), "{outcome}");
    }
}

#[test]
fn version_1_budgets_still_open() {
    let budgets = Budget::load_all(repository("tests/version-1/budgets.json")).unwrap();
    assert_eq!(
        budgets.iter().map(Budget::max).collect::<Vec<_>>(),
        [100.0, 100.0, 20.0, 9.5, 0.0, 50.0, 500.0]
    );
    budgets.iter().for_each(|budget| _ = budget.load_scene().unwrap());
}

/// The encoding may change in a release, and this with it; it may never differ between machines.
#[test]
fn a_png_has_the_same_bytes_on_every_machine() {
    let scene = Scene::load(repository("workloads/sheared.json")).unwrap();
    let mut png = Vec::new();
    Renderer::cpu().render(&scene.simulate(15).unwrap()).unwrap().write_png(&mut png).unwrap();
    // The mark follows the header, and is a chunk of 32 bytes.
    assert!(png.drain(33..65).as_slice().starts_with(b"\0\0\0\x14tEXtSoftware\0laige-scene"));
    assert_eq!((png.len(), xxh3_64(&png)), (1_356_208, 0x1783_8e98_cc72_a2f2));
}

/// Follows `docs/stored-formats.md`, through the public API alone.
#[test]
fn a_timelines_hashes_are_as_the_docs_define_them() {
    let folder = repository("tests/version-1");
    let scene = Scene::load(folder.join("scenes/mixed-05.json")).unwrap();
    let frame = scene.simulate(81).unwrap();
    let dump = by_value(&std::fs::read(folder.join("goldens/mixed-05/000081.json")).unwrap());

    let mut bytes =
        [scene.size().map(u32::to_le_bytes).concat(), frame.background().into()].concat();
    for (quad, dumped) in frame
        .quads()
        .filter(|quad| quad.is_visible())
        .zip(dump["frames"][0]["quads"].as_array().unwrap())
    {
        let (image, [x, y, width, height]) = (
            Image::open(folder.join(format!("scenes/art/{}.png", quad.sheet()))).unwrap(),
            quad.texels(),
        );
        let mut art = [&[1][..], &width.to_le_bytes(), &height.to_le_bytes()].concat();
        for [r, g, b, a] in (0..width * height)
            .map(|index| image.pixel(x + index % width, y + index / width).unwrap())
        {
            art.extend(
                [r, g, b, 255]
                    .map(|channel| (f64::from(channel) * f64::from(a) / 255.0).round() as u8),
            );
        }
        let flip = dumped["flip"]
            .as_str()
            .unwrap_or_default()
            .chars()
            .map(|letter| 1 << "xyd".find(letter).unwrap())
            .sum();
        let blend = u8::from(quad.blend() == Blend::Additive);
        let paint = [
            &xxh3_64(&art).to_le_bytes()[..],
            &quad.tint(),
            &quad.material().to_le_bytes(),
            &[blend, flip],
        ]
        .concat();
        bytes.extend(
            quad.screen()
                .as_flattened()
                .iter()
                .flat_map(|&subpixels| (subpixels as i32).to_le_bytes()),
        );
        bytes.extend(
            quad.key().to_bits().to_le_bytes().into_iter().chain(xxh3_64(&paint).to_le_bytes()),
        );
    }
    let timeline = std::fs::read_to_string(folder.join("goldens/mixed-05/timeline.txt")).unwrap();
    assert!(timeline.contains(&format!("\n81 {:016x} ", xxh3_64_with_seed(&bytes, 0))));
}
