//! A scene to pixels, on a GPU if there is one. The bytes are the same either way.
//!
//! `cargo run --example pixels -- scenes/island.json island.png`

use laige_scene::{Backend, Renderer, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (Some(path), Some(out)) = (arguments.next(), arguments.next()) else {
        return Err("give a scene, and a PNG to write".into());
    };
    let scene = Scene::load(path)?;
    let frame = scene.simulate(scene.default_tick())?;
    let mut renderer = Renderer::new(&Backend::Auto)?;
    renderer.render(&frame)?.save_png(out)?;

    println!("{} quads, drawn by {renderer}. In the middle of the picture:", frame.quads().len());
    for hit in frame.inspect(scene.size().map(|side| side / 2))? {
        println!("  {} leaves {:?}", hit.quad.id(), hit.color);
    }
    Ok(())
}
