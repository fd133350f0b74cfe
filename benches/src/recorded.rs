//! The rows that draw a recorded tick beside SDL's software renderer, on the same draws.

use anyhow::{Context, Result, ensure};
use laige_scene::engine::Blend;
use laige_scene::{Draw, Image, Recording, Renderer, Scene};

use crate::frames::ours;
use crate::peers::{Blit, Sdl};
use crate::table::{Table, Target};
use crate::timing::race;
use crate::workloads;

/// The workloads whose quads all lie along the screen's axes, as `SDL_RenderCopy` needs.
const WORKLOADS: [&str; 2] = ["crowd", "platformer"];
/// The ticks take turns, and a renderer keeps only the last one's target, so each is really drawn.
const TICKS: [u32; 3] = [5, 15, 25];

pub fn beside_sdl(table: &mut Table) -> Result<()> {
    for name in WORKLOADS {
        let scene = Scene::load(workloads::path(name))?;
        let (images, ticks) = copies_of(name, &scene)?;
        for (has_target, route) in [(false, "on the screen"), (true, "through a target")] {
            let recording = record(scene.size(), &images, &ticks, has_target).to_scene()?;
            let frames = (0..TICKS.len() as u32).map(|tick| recording.simulate(tick));
            let frames = frames.collect::<Result<Vec<_>, _>>()?;
            let mut sdl = Sdl::new(scene.size(), &images, has_target)?;

            sdl.draw(&ticks[0])?;
            let (expected, theirs) = (Renderer::cpu().render(&frames[0])?, sdl.pixels()?);
            let near = expected.as_rgba().iter().zip(&theirs).filter(|(a, b)| a.abs_diff(**b) <= 8);
            let percent = 100 * near.count() / theirs.len();
            ensure!(percent >= 90, "SDL drew another picture: only {percent}% of it matches");

            let theirs = Box::new(|round: usize| sdl.draw(&ticks[round % ticks.len()]));
            let times = race([ours(&frames, Renderer::cpu()), theirs])?;
            table.times(
                &format!("A recorded tick, {name}, {route}"),
                Sdl::NAME,
                times,
                Target::Faster(3.0),
            );
        }
    }
    Ok(())
}

/// A workload's images, and each tick's visible quads on whole pixels.
fn copies_of(name: &str, scene: &Scene) -> Result<(Vec<Image>, Vec<Vec<Blit>>)> {
    let file = workloads::read(name)?;
    let sheets = file["sheets"].as_object().context("it has no sheets")?;
    let mut images = Vec::new();
    for sheet in sheets.values() {
        images.push(Image::open(sheet["image"].as_str().context("a sheet has no image")?)?);
    }
    let mut ticks = Vec::new();
    for tick in TICKS {
        let (frame, mut copies) = (scene.simulate(tick)?, Vec::new());
        for quad in frame.quads().filter(laige_scene::Quad::is_visible) {
            let [origin, a, b] = quad.screen();
            ensure!(a[1] == 0 && b[0] == 0, "{name} has a sheared quad");
            copies.push(Blit {
                texture: sheets
                    .keys()
                    .position(|sheet| sheet == quad.sheet())
                    .context("no sheet")?,
                src: quad.texels(),
                dst: [origin[0], origin[1], a[0], b[1]].map(|sub| ((sub + 128) >> 8) as i32),
                tint: quad.tint(),
                is_additive: quad.blend() == Blend::Additive,
            });
        }
        ticks.push(copies);
    }
    Ok((images, ticks))
}

fn record(size: [u32; 2], images: &[Image], ticks: &[Vec<Blit>], has_target: bool) -> Recording {
    let mut recording = Recording::new(size);
    let textures = Vec::from_iter(images.iter().map(|image| recording.texture("sheet", image)));
    let target = has_target.then(|| recording.blank_texture("target", size));
    for copies in ticks {
        recording.target(target);
        recording.clear([0, 0, 0, 255]);
        for copy in copies {
            let draw = Draw::texture(textures[copy.texture], copy.dst.map(f64::from));
            let blend = if copy.is_additive { Blend::Additive } else { Blend::Alpha };
            recording.draw(draw.src(copy.src).tint(copy.tint).blend(blend));
        }
        if let Some(target) = target {
            let whole = [0, 0, size[0], size[1]].map(f64::from);
            recording.target(None);
            recording.draw(Draw::texture(target, whole).blend(Blend::Replace));
        }
        recording.present();
    }
    recording
}
