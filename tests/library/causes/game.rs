//! A game of a few actors on a floor of tiles, with the state of each at every tick.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use laige_project::{Comparison, Outcome};
use laige_scene::{Draw, Image, Recording, Renderer, Scene};
use serde_json::{Value, json};

use crate::recordings::verified_against;
use crate::support::picture;

/// The side of an actor and of a tile, in pixels.
pub(super) const SIDE: u32 = 8;
pub(super) const FRAMES: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Scene,
    Recording,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct State {
    /// Its top left, in the world's pixels.
    pub(super) place: [i32; 2],
    pub(super) frame: u32,
    pub(super) tint: [u8; 4],
}

#[derive(Clone)]
pub(super) struct Actor {
    /// Its sheet has the same name.
    pub(super) name: String,
    /// Its art has this much red.
    pub(super) shade: u8,
    pub(super) life: Range<u32>,
    pub(super) states: Vec<State>,
}

#[derive(Clone)]
pub(super) struct Game {
    pub(super) size: [u32; 2],
    /// The view's left edge in the world, at each tick.
    pub(super) scroll: Vec<i32>,
    pub(super) actors: Vec<Actor>,
    /// Cells that show another tile for a while.
    pub(super) tiles: Vec<([u32; 2], Range<u32>)>,
}

impl Actor {
    /// One that stands, or walks to and fro.
    pub(super) fn random(name: &str, ticks: u32, size: [u32; 2], random: &mut Rng) -> Self {
        let [x, y] = size.map(|side| random.i32(0..(side - SIDE) as i32));
        let (reach, pace) = (random.i32(0..2) * random.i32(5..30), random.u32(2..9));
        let state = |tick: u32| State {
            place: [x + (tick as i32 % (2 * reach + 1) - reach).abs() - reach / 2, y],
            frame: if reach > 0 { tick / pace % FRAMES } else { 0 },
            tint: [255; 4],
        };
        Self {
            name: name.into(),
            shade: random.u8(100..),
            life: 0..ticks,
            states: (0..ticks).map(state).collect(),
        }
    }

    fn art(&self) -> Image {
        picture([SIDE * FRAMES, SIDE], |x, y| {
            [self.shade, 10 * x as u8, 30 * y as u8, if x % SIDE == y { 0 } else { 255 }]
        })
    }
}

impl Game {
    pub(super) fn random(ticks: u32, size: [u32; 2], random: &mut Rng) -> Self {
        let pans = random.bool();
        let scroll =
            (0..ticks as i32).map(|tick| i32::from(pans) * (20 - (tick / 2 % 40 - 20).abs()));
        let names = ["ant", "bat", "cat", "dog", "eel", "fox"];
        let actors = names.iter().map(|name| Actor::random(name, ticks, size, random)).collect();
        Self { size, scroll: scroll.collect(), actors, tiles: Vec::new() }
    }

    pub(super) fn ticks(&self) -> u32 {
        self.scroll.len() as u32
    }

    /// Makes the tick `from` last so many ticks longer, or with a negative count takes out ticks from it on.
    pub(super) fn stall(&mut self, from: usize, count: isize) {
        fn stall<T: Clone>(values: &mut Vec<T>, from: usize, count: isize) {
            let repeats = vec![values[from].clone(); count.max(0) as usize];
            values.splice(from..from + count.min(0).unsigned_abs(), repeats);
        }
        stall(&mut self.scroll, from, count);
        for actor in &mut self.actors {
            stall(&mut actor.states, from, count);
            actor.life.end = actor.states.len() as u32;
        }
    }

    /// The columns and rows of the floor.
    fn floor(&self) -> [u32; 2] {
        [self.size[0] / SIDE + 3, self.size[1] / SIDE]
    }

    fn tile_at([x, y]: [u32; 2]) -> u32 {
        (x * x + 3 * y + x * y) % 5
    }

    fn floor_art() -> Image {
        picture([6 * SIDE, SIDE], |x, y| [0, 5 * x as u8, 9 * y as u8, 255])
    }

    /// Saves it in a new folder, and gives its file.
    pub(super) fn save(&self, form: Form, folder: &Path) -> PathBuf {
        fs::create_dir_all(folder).unwrap();
        let path = folder.join(if form == Form::Scene { "game.json" } else { "game.jsonl" });
        if form == Form::Recording {
            self.recording().save(&path).unwrap();
            return path;
        }
        Self::floor_art().save_png(folder.join("floor.png")).unwrap();
        for actor in &self.actors {
            actor.art().save_png(folder.join(format!("{}.png", actor.name))).unwrap();
        }
        fs::write(&path, self.scene().to_string()).unwrap();
        path
    }

    fn recording(&self) -> Recording {
        let mut recording = Recording::new(self.size);
        let floor = recording.texture("floor.png", &Self::floor_art());
        let sheets = Vec::from_iter(
            self.actors.iter().map(|it| recording.texture(&format!("{}.png", it.name), &it.art())),
        );
        for (&scroll, tick) in self.scroll.iter().zip(0..) {
            let draw = |sheet, [x, y]: [i32; 2], frame: u32| {
                Draw::texture(sheet, [x - scroll, y, SIDE as i32, SIDE as i32].map(f64::from))
                    .src([SIDE * frame, 0, SIDE, SIDE])
            };
            recording.clear([0, 0, 0, 255]);
            for cell in (0..self.floor()[1]).flat_map(|y| (0..self.floor()[0]).map(move |x| [x, y]))
            {
                let is_edited =
                    self.tiles.iter().any(|(at, ticks)| *at == cell && ticks.contains(&tick));
                recording.draw(draw(
                    floor,
                    cell.map(|it| (it * SIDE) as i32),
                    if is_edited { 5 } else { Self::tile_at(cell) },
                ));
            }
            for (actor, &sheet) in
                self.actors.iter().zip(&sheets).filter(|(it, _)| it.life.contains(&tick))
            {
                let State { place, frame, tint } = actor.states[tick as usize];
                recording.draw(draw(sheet, place, frame).tint(tint));
            }
            recording.present();
        }
        recording
    }

    fn scene(&self) -> Value {
        let cells = |pixels: [i32; 2]| pixels.map(|it| f64::from(it) / f64::from(SIDE));
        let sheet = |name: &str| {
            (name.to_owned(), json!({ "image": format!("{name}.png"), "frame": SIDE }))
        };
        let sheets = self.actors.iter().map(|it| sheet(&it.name)).chain([sheet("floor")]);
        let sprite = |actor: &Actor| {
            let key = |(state, tick): (&State, u32)| {
                let tint = format!("#{:08x}", u32::from_be_bytes(state.tint));
                json!({ "tick": tick, "position": cells(state.place), "frame": state.frame, "tint": tint })
            };
            json!({
                "name": actor.name, "sheet": actor.name, "anchor": [0, 0], "from": actor.life.start, "until": actor.life.end,
                "path": Vec::from_iter(actor.states.iter().zip(0..).map(key)),
            })
        };
        let [width, height] = self.size.map(|side| side as i32 / 2);
        let camera = self
            .scroll
            .iter()
            .zip(0..)
            .map(|(x, tick)| json!({ "tick": tick, "position": cells([x + width, height]) }));
        let rows = (0..self.floor()[1])
            .map(|y| Vec::from_iter((0..self.floor()[0]).map(|x| Self::tile_at([x, y]))));
        let edits = self.tiles.iter().flat_map(|(at, ticks)| {
            [(ticks.start, 5), (ticks.end, Self::tile_at(*at))]
                .map(|(tick, cell)| json!({ "tick": tick, "at": at, "cell": cell }))
        });
        json!({
            "ticks": self.ticks() - 1,
            "view": { "size": self.size, "projection": "orthogonal", "tile": SIDE },
            "camera": { "path": Vec::from_iter(camera) },
            "sheets": serde_json::Map::from_iter(sheets),
            "layers": [
                { "name": "floor", "tiles": { "sheet": "floor", "rows": Vec::from_iter(rows), "edits": Vec::from_iter(edits) } },
                { "name": "actors", "sort": "declared", "sprites": Vec::from_iter(self.actors.iter().map(sprite)) },
            ],
        })
    }

    /// Its picture at each tick.
    pub(super) fn pictures(&self, form: Form) -> Vec<Image> {
        let (folder, mut renderer) = (tempfile::tempdir().unwrap(), Renderer::cpu());
        let scene = Scene::load(self.save(form, folder.path())).unwrap();
        (0..self.ticks())
            .map(|tick| renderer.render(&scene.simulate(tick).unwrap()).unwrap())
            .collect()
    }
}

/// What `diff` says of two games. Of recordings, also what `verify` says once the old one is gone.
pub(super) fn outcomes(old: &Game, new: &Game, form: Form) -> Vec<Outcome> {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] =
        [(old, "old"), (new, "new")].map(|(game, name)| game.save(form, &folder.path().join(name)));
    let mut outcomes = Comparison::default().compare(&old, &new).unwrap();
    if form == Form::Recording {
        outcomes.push(verified_against(&old, &new, folder.path()));
    }
    outcomes.iter().for_each(|outcome| assert!(outcome.errors.is_empty(), "{outcome}"));
    outcomes
}
