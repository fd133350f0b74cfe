//! Areas that geometry gives, and one frozen hash that `scripts/elsewhere` also checks on aarch64.

use std::f64::consts::{PI, TAU};

use glam::{DAffine2, DVec2, IVec2};
use laige_frame::surface::Content;

use crate::{Cap, Descriptors, Fonts, Join, Path, Pen, Polygons, Stroke, TextStyle, bundled_font};

const WINDOW: [IVec2; 2] = [IVec2::ZERO, IVec2::splat(200)];

fn path(draw: impl FnOnce(&mut Pen<'_>)) -> Path {
    let mut path = Path::default();
    draw(&mut Pen { path: &mut path, transform: DAffine2::IDENTITY });
    path
}

fn texels(polygons: &Polygons, blur: u32) -> Vec<u32> {
    let Some(mask) = polygons.mask(WINDOW, false, blur) else { return Vec::new() };
    let Content::Path(path) = &mask.surface.content else { unreachable!() };
    path.texels(mask.surface.size).unwrap().texels().to_vec()
}

#[track_caller]
fn assert_area(polygons: &Polygons, expected: f64) {
    let area: f64 = texels(polygons, 0).iter().map(|texel| f64::from(texel >> 24) / 255.0).sum();
    assert!((area - expected).abs() < expected / 100.0, "{area}, not {expected}");
}

#[test]
fn shapes_cover_their_areas() {
    let (center, radii) = (DVec2::splat(100.0), DVec2::new(40.0, 20.0));
    for (angles, is_counterclockwise, share) in [
        ([0.0, 7.0], false, 1.0),
        ([0.0, TAU], true, 1.0),
        ([0.0, PI], true, 0.5),
        ([PI, 0.0], false, 0.5),
    ] {
        let ellipse = path(|pen| pen.ellipse(center, radii, 1.0, angles, is_counterclockwise));
        assert_area(&ellipse.flatten(DAffine2::IDENTITY), PI * 800.0 * share);
    }
    let rounded = 100.0 * 50.0 - (4.0 - PI) * 400.0;
    let radii = [DVec2::splat(20.0); 4];
    assert_area(
        &path(|pen| pen.round_rect(center, DVec2::new(-100.0, 50.0), radii))
            .flatten(DAffine2::IDENTITY),
        rounded,
    );
    let corners =
        [[110.0, 10.0], [110.0, 60.0], [10.0, 60.0], [10.0, 10.0], [110.0, 10.0]].map(DVec2::from);
    let by_arcs = path(|pen| {
        pen.move_to(DVec2::new(60.0, 10.0));
        corners.windows(2).for_each(|pair| pen.arc_to(pair[0], pair[1], 20.0));
    });
    assert_area(&by_arcs.flatten(DAffine2::IDENTITY), rounded);
    assert_area(
        &Path::of_svg("M10 10h50v20h-50z m0 50 l10 0 0 10 z").flatten(DAffine2::IDENTITY),
        1_050.0,
    );
    assert_area(
        &Path::of_svg("M.5.1e2h5E+1v+200e-1l-50-1e-40z").flatten(DAffine2::IDENTITY),
        1_000.0,
    );
}

#[test]
fn a_shape_far_larger_than_the_window_is_cut_to_it() {
    assert_area(
        &Path::of_svg("M-1e9 -1e9L1e9 1e9L-1e9 1e9z").flatten(DAffine2::IDENTITY),
        20_000.0,
    );
    assert!(texels(&Path::of_svg("M300 0h9v9z").flatten(DAffine2::IDENTITY), 0).is_empty());
}

#[test]
fn strokes_have_their_widths_caps_and_dashes() {
    let (line, scale) = (Path::of_svg("M10 50h50"), DAffine2::from_scale(DVec2::splat(2.0)));
    let stroke = Stroke { width: 5.0, ..Stroke::default() };
    assert_area(&stroke.outline(&line, scale), 1_000.0);
    assert_area(
        &Stroke { cap: Cap::Round, ..stroke.clone() }.outline(&line, scale),
        1_000.0 + PI * 25.0,
    );
    assert_area(&Stroke { dashes: vec![3.0, 7.0], ..stroke.clone() }.outline(&line, scale), 300.0);
    // A sharp corner keeps its point, so the area is the length times the width.
    assert_area(&stroke.outline(&Path::of_svg("M10 30l40 9l-40 9"), scale), 82.0 * 20.0);
    assert_area(&Stroke { dashes: vec![1e-9, 1e-9], ..stroke }.outline(&line, scale), 1_000.0);
}

#[test]
fn a_pages_font_comes_first_and_the_bundled_one_fills_its_gaps() {
    let style =
        TextStyle { families: vec!["Own".into(), "Arial".into()], ..TextStyle::of_size(20.0) };
    let width = |fonts: &Fonts, text: &str| fonts.set(text, &style).width;
    let (plain, mut fonts) = (Fonts::default(), Fonts::default());
    let characters = vec![0x41..=0x5a];
    let own =
        Descriptors { family: "own".into(), weights: 400..=400, is_italic: false, characters };
    assert!(
        !fonts.add(&own, b"wOF2 and nothing".into()) && fonts.add(&own, bundled_font(true).into())
    );
    assert!(width(&fonts, "W") > width(&plain, "W"));
    assert_eq!(width(&fonts, "w"), width(&plain, "w"));
    assert!(width(&plain, "AV") < width(&plain, "A") + width(&plain, "V"));
}

#[test]
fn characters_that_no_font_has_differ() {
    let place = DAffine2::from_translation(DVec2::splat(20.0));
    let drawn = |text| {
        texels(&Fonts::default().set(text, &TextStyle::of_size(8.0)).outline.flatten(place), 0)
    };
    assert!(!drawn("你好").is_empty());
    assert_ne!(drawn("你好"), drawn("好你"));
}

#[test]
fn paths_strokes_and_text_have_the_same_texels_everywhere() {
    let mut figures = path(|pen| {
        pen.ellipse(DVec2::new(60.3, 70.7), DVec2::new(50.0, 21.0), 0.7, [0.3, 5.1], false);
        pen.arc_to(DVec2::new(190.0, 20.0), DVec2::new(170.0, 150.0), 17.0);
        pen.cubic_to([[250.0, 260.0], [-40.0, 190.0], [90.0, 120.0]].map(DVec2::from));
    });
    figures.append(&Path::of_svg("M20 150a30 12 25 1 0 40 10q20 30 50-5"), DAffine2::IDENTITY);
    let stroke = Stroke {
        width: 3.3,
        cap: Cap::Round,
        join: Join::Round,
        dashes: vec![9.0, 5.5],
        ..Stroke::default()
    };
    let place = DAffine2::from_translation(DVec2::new(5.25, 60.0)) * Pen::rotation(0.3);
    let style = TextStyle { is_italic: true, ..TextStyle::of_size(17.3) };
    let text = Fonts::default().set("Affine AV é שלום سلام 你", &style).outline;
    let drawn = [
        texels(&figures.flatten(DAffine2::IDENTITY), 4),
        texels(&stroke.outline(&figures, Pen::rotation(0.1)), 0),
        texels(&text.flatten(place), 0),
        texels(&Stroke::default().outline(&text, place), 0),
    ];
    assert!(drawn.iter().all(|texels| texels.len() > 5_000));
    let hash = drawn
        .iter()
        .flatten()
        .fold(0_u64, |hash, &texel| hash.wrapping_mul(1_000_003) ^ u64::from(texel));
    assert_eq!(hash, 16_490_143_086_019_735_094);
}
