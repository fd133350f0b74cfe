//! Images as sheets.

use std::path::Path;

use laige_scene::{Image, Renderer, Scene};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{assert_same_picture, corpus, files_in, picture, repository};

/// A scene that shows one image 1:1, on nothing.
fn showing(image: &Path, size: [u32; 2]) -> Scene {
    let scene = json!({
        "view": { "size": size, "background": "#00000000" },
        "sheets": { "s": { "image": image } },
        "layers": [{ "name": "l", "image": { "sheet": "s", "offset": size.map(|side| -(side as i32 / 2)) } }],
    });
    Scene::from_json(&scene.to_string(), "scene.json").unwrap_or_else(|error| panic!("{error}"))
}

fn drawn(scene: &Scene) -> Image {
    Renderer::cpu().render(&scene.simulate(0).unwrap()).unwrap()
}

#[test]
fn every_lossless_format_gives_the_same_texels() {
    let folder = tempfile::tempdir().unwrap();
    let expected = picture([5, 3], |x, y| [50 * x as u8, 100 * y as u8, 7, 255]);
    let stored = image::RgbaImage::from_raw(5, 3, expected.as_rgba().into()).unwrap();
    for name in ["a.png", "a.bmp", "a.gif", "a.TGA", "a.webp"] {
        stored.save(folder.path().join(name)).unwrap();
        let scene = showing(&folder.path().join(name), [5, 3]);
        assert_same_picture(&drawn(&scene), &expected, name);
        assert_eq!(scene.warnings(), []);
    }
}

/// The hashes are of the texels that libjpeg-turbo and libwebp give.
#[test]
fn lossy_images_give_the_same_texels_on_every_processor() {
    for (name, expected) in [
        ("444.jpg", "81484e1bd22ea20f"),
        ("422.jpg", "85ad4fc7e0fb1043"),
        ("420-progressive.jpg", "f43d3b4d10b22392"),
        ("grey.jpg", "ab78bbad8d11c968"),
        ("cmyk.jpg", "8f3ff6fbf39622bb"),
        ("lossy.webp", "02fd565dd786d37b"),
    ] {
        let scene = showing(&repository("tests/lossy").join(name), [67, 21]);
        let hash = Sha256::digest(drawn(&scene).as_rgba());
        assert_eq!((&format!("{hash:x}")[..16], scene.warnings()), (expected, &[][..]), "{name}");
    }
}

#[test]
fn sixteen_bit_samples_round_to_the_nearest() {
    let folder = tempfile::tempdir().unwrap();
    let stored = image::ImageBuffer::from_fn(256, 256, |x, y| image::Luma([(y * 256 + x) as u16]));
    stored.save(folder.path().join("deep.png")).unwrap();
    let expected = picture([256, 256], |x, y| {
        let grey = (f64::from(y * 256 + x) / 257.0 + 0.5) as u8;
        [grey, grey, grey, 255]
    });
    assert_same_picture(
        &drawn(&showing(&folder.path().join("deep.png"), [256, 256])),
        &expected,
        "16 bits",
    );
}

#[test]
fn every_png_of_pngsuite_loads_as_a_sheet() {
    let Some(corpus) = corpus() else { return };
    let files = files_in(&corpus.join("pngsuite"), "png");
    assert!(files.len() > 150);
    for path in files {
        let stored = image::open(&path).unwrap().to_rgba8();
        let actual = drawn(&showing(&path, stored.dimensions().into()));
        for (x, y, &image::Rgba(expected)) in stored.enumerate_pixels() {
            let pixel = actual.pixel(x, y).unwrap();
            assert!(
                pixel[3] == expected[3] && (pixel[3] < 255 || pixel == expected),
                "{path:?} at ({x}, {y})"
            );
        }
    }
}
