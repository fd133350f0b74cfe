//! Animated output and overlays.

use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use laige_scene::Image;

use crate::cave::{self, PATH};
use crate::support::*;

/// Each frame as a viewer shows it, with its milliseconds.
fn frames(project: &Project, name: &str) -> Vec<(Image, f64)> {
    let bytes = Cursor::new(project.read(name));
    let frames = match name.ends_with("gif") {
        true => GifDecoder::new(bytes).unwrap().into_frames(),
        false => PngDecoder::new(bytes).unwrap().apng().unwrap().into_frames(),
    };
    let shown = |frame: image::Frame| {
        let (milliseconds, per) = frame.delay().numer_denom_ms();
        (
            Image::from_rgba(frame.buffer().dimensions().into(), frame.buffer()).unwrap(),
            f64::from(milliseconds) / f64::from(per),
        )
    };
    frames.map(Result::unwrap).map(shown).collect()
}

fn assert_shows(project: &Project, frames: &[(Image, f64)], ticks: &str) {
    project.run(&format!("render {PATH} --at {ticks} --out {ticks}/")).exits(0);
    let stills = files_in(&project.path(ticks), "png");
    assert_eq!(frames.len(), stills.len());
    frames.iter().zip(&stills).for_each(|((frame, _), still)| {
        assert_same_picture(frame, &Image::open(still).unwrap(), ticks)
    });
}

#[test]
fn an_apng_is_the_whole_run_exactly_at_the_tick_rate() {
    let project = cave::accepted();
    project.run("render scenes/cave.json --out run.APNG").exits(0).says("31 ticks");
    let run = frames(&project, "run.APNG");
    assert_shows(&project, &run, "0..30");
    assert!(run.iter().all(|(_, milliseconds)| (milliseconds - 1000.0 / 60.0).abs() < 1e-9));
    project.run("render scenes/cave.json --at 0,6,30 --out some.apng").exits(0);
    assert_eq!(
        frames(&project, "some.apng").iter().map(|frame| frame.1).collect::<Vec<_>>(),
        [100.0, 400.0, 400.0]
    );
}

#[test]
fn an_apng_that_browsers_would_slow_down_gets_a_warning_whose_advice_works() {
    let project = Project::new();
    let render = |rate: u32, ticks: &str| {
        let scene =
            format!(r#"{{ "ticks": 6, "tick_rate": {rate}, "view": {{ "size": [2, 2] }} }}"#);
        project.write("s.json", scene).run(&format!("render s.json --out o.apng {ticks}")).exits(0)
    };
    for (rate, advice) in [(100, "--at 0..6/2"), (120, "--at 0..6/2"), (240, "--at 0..6/3")] {
        render(rate, "").says("warning: browsers").says(advice);
        render(rate, advice).omits("warning");
    }
    render(90, "").omits("warning");
    render(120, "--ticks 0").omits("warning");
}

#[test]
fn a_gif_is_exact_when_the_colours_fit_and_says_when_they_do_not() {
    let project = Project::new();
    let all_256 = picture([16, 16], |x, y| [16 * x as u8, 16 * y as u8, 9, 255]);
    all_256.save_png(project.path("scenes/art.png")).unwrap();
    for (background, frame) in [("#000009", 16), ("#00000000", 8)] {
        let scene = format!(
            r#"{{ "ticks": 6, "tick_rate": 25, "view": {{ "size": [60, 40], "background": "{background}" }},
                  "sheets": {{ "s": {{ "image": "art.png", "frame": {frame} }} }}, "layers": [{{ "name": "l", "sprites": [
                  {{ "sheet": "s", "path": [{{ "tick": 1, "position": [0, 0] }}, {{ "tick": 5, "position": [0.5, 0] }}] }}] }}] }}"#
        );
        assert_eq!(
            project.write(PATH, scene).run("render scenes/cave.json --out run.gif").exits(0).stderr,
            ""
        );
        let run = frames(&project, "run.gif");
        assert_shows(&project, &run, "0..6");
        assert!(run.iter().all(|frame| frame.1 == 40.0));
    }

    // At 60 ticks a second, no frame is too short for a viewer, and the run still takes its time.
    let project = cave::accepted();
    project
        .run("render scenes/cave.json --ticks 59 --out run.gif")
        .exits(0)
        .says("did not fit in a GIF");
    let delays: Vec<f64> = frames(&project, "run.gif").iter().map(|frame| frame.1).collect();
    assert!(
        delays.iter().all(|&delay| delay >= 20.0) && delays.iter().sum::<f64>() == 1000.0,
        "{delays:?}"
    );
}

#[test]
fn particles_do_not_crowd_out_a_sprites_label() {
    let project = Project::with_art();
    let below_hero = |drops: u32| {
        let scene = format!(
            r#"{{ "view": {{ "size": [320, 200], "projection": "orthogonal" }}, "sheets": {{ "s": {{ "image": "art/terrain.png", "frame": 4 }} }},
                  "layers": [{{ "name": "l", "sort": "declared", "sprites": [{{ "name": "hero", "sheet": "s", "position": [0, 4] }},
                               {{ "sheet": "s", "scatter": {{ "count": {drops}, "area": [-5, -5, 5, -2] }} }}] }}] }}"#
        );
        project
            .write(PATH, scene)
            .run(&format!("render {PATH} --overlay outlines --out o.png"))
            .exits(0);
        Image::open(project.path("o.png")).unwrap().as_rgba()[320 * 166 * 4..320 * 185 * 4].to_vec()
    };
    let alone = below_hero(1);
    assert!(alone.chunks(4).any(|pixel| pixel == [255; 4]) && below_hero(500) == alone);
}

#[test]
fn overlays_keep_pixels_in_place_and_put_a_legend_below() {
    let project = Project::with_art();
    project.write(
        PATH,
        r#"{ "view": { "size": [320, 100], "projection": "orthogonal" }, "sheets": { "s": { "image": "art/terrain.png", "rects": [[2, 2, 1, 1]] } },
             "layers": [{ "name": "back", "tiles": { "sheet": "s", "rows": [[0, 0]] } },
                        { "name": "front", "tiles": { "sheet": "s", "rows": [[-1, 0, 0]] } }] }"#,
    );
    // Which of nothing, back alone, both, and front alone get the same colour as the one before.
    for (overlay, alike) in [
        ("layers", [false, false, true]),
        ("keys", [false, false, true]),
        ("overdraw", [false, false, false]),
    ] {
        project.run(&format!("render {PATH} --overlay {overlay} --out o.png")).exits(0);
        let image = Image::open(project.path("o.png")).unwrap();
        let colors = [150, 168, 184, 200].map(|x| image.pixel(x, 58));
        assert_eq!([0, 1, 2].map(|index| colors[index] == colors[index + 1]), alike, "{overlay}");
        assert_eq!(colors[1] == colors[3], overlay == "overdraw");
        let legend: std::collections::HashSet<_> =
            image.as_rgba()[320 * 100 * 4..].chunks(4).collect();
        assert!(image.size()[0] == 320 && legend.len() >= 4, "{overlay}");
    }
    project.run(&format!("render {PATH} --overlay outlines --out o.png")).exits(0);
    let image = Image::open(project.path("o.png")).unwrap();
    assert!(
        image.pixel(168, 50) != image.pixel(168, 58)
            && image.pixel(167, 57) == image.pixel(168, 58)
    );
    cave::accepted().run("render scenes/cave.json --overlay layers --out o.apng").exits(0);
}
