//! A game loop, checked by one call in `cargo test`. In your own project the test goes under `tests/`.
//!
//! `cargo test --example game_test`; with `LAIGE_SCENE_ACCEPT=1` it accepts instead. Change
//! `GRAVITY`, and the failure says that the fox moved, by how much, and from which tick.

use laige_scene::{Draw, Image, Recording, Result, TextureId};

/// The size of each of the frames in the sheet.
const FOX: [u32; 2] = [32, 22];
const GROUND: f64 = 56.0;
const GRAVITY: f64 = 0.25;

#[derive(Default)]
struct Game {
    tick: u32,
    x: f64,
    height: f64,
    rise: f64,
}

impl Game {
    fn update(&mut self, jumps: bool) {
        if jumps && self.height == 0.0 {
            self.rise = 3.5;
        }
        self.tick += 1;
        self.x += 1.0;
        self.height = (self.height + self.rise).max(0.0);
        self.rise -= GRAVITY;
    }

    /// A real game would draw through a trait that its own renderer implements too.
    fn draw(&self, out: &mut Recording, fox: TextureId) {
        out.clear([0x88, 0xbb, 0xdd, 255]);
        out.draw(Draw::fill([0x33, 0x55, 0x22, 255], [0.0, GROUND, 128.0, 16.0]));
        let [width, height] = FOX.map(f64::from);
        let place = [self.x, (GROUND - height - self.height).round(), width, height];
        out.draw(Draw::texture(fox, place).src([self.tick / 6 % 4 * FOX[0], 0, FOX[0], FOX[1]]));
        out.present();
    }
}

/// A run in which the player jumps at tick 30.
fn play() -> Result<Recording> {
    let mut recording = Recording::new([128, 72]).with_captures([40]);
    let fox = recording.texture("fox.png", &Image::open("scenes/art/forest-fox.png")?);
    let mut game = Game::default();
    for tick in 0..90 {
        game.update(tick == 30);
        game.draw(&mut recording, fox);
    }
    Ok(recording)
}

#[test]
fn the_jump_looks_as_before() -> Result<()> {
    laige_scene::golden::assert_recording(&play()?, "examples/goldens/jump");
    Ok(())
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or("jump.jsonl".into());
    play()?.save(&path)?;
    println!("wrote {path}; try `laige-scene render {path} --out jump.gif`");
    Ok(())
}
