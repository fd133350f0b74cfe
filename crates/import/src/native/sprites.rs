//! Resolving a layer's `sprites`, with their paths and scattered copies.

use std::collections::{HashMap, HashSet};

use glam::DVec2;
use laige_core::geometry::Rotation;
use laige_core::io::json::Node;
use laige_core::io::json::decode::{Either, List};
use laige_engine::fixed::world;
use laige_frame::view::Space;
use laige_model::appearance::{Anchor, Art, Placement};
use laige_model::sprite::{Height, LookKeys, Scatter, Sprite, SpritePath, SpriteRef};

use super::appearance::{SheetChoice, appearance_fields};
use super::names::{Names, check_name};
use super::parents::Child;
use super::paths::KeyTicks;
use super::resolver::Resolver;
use super::sprite_ids::copy_name;
use super::values::{Posture, Steps, vector, word};
use super::{model, screen_space};

const FLAT_HAS_NO_OFFSET: &str = "a flat sprite is centred on its position, and has no \"offset\"";

/// What a layer's sprites need to know of it and of the scene.
#[derive(Clone, Copy)]
pub(super) struct LayerContext<'r> {
    pub(super) layer: u32,
    pub(super) space: Space,
    /// The layers that they may stand on.
    pub(super) grounds: &'r Names<'r>,
}

impl Resolver<'_> {
    /// The sprites that are not wrong. Those that name a parent are added to `children`.
    pub(super) fn sprites<'a>(
        &self,
        list: &List<'a, model::Sprite<'a>>,
        around: LayerContext<'_>,
        children: &mut Vec<Child<'a>>,
    ) -> Vec<Sprite> {
        let (mut places, mut sprites) = (Vec::new(), Vec::new());
        for (index, (node, written)) in list.iter().enumerate() {
            let Some(written) = written else { continue };
            let Some(sprite) = self.sprite(&written, index, around) else { continue };
            if let Some(parent) = written.parent.placed() {
                let sprite =
                    SpriteRef { layer: around.layer, sprite: sprites.len() as u32, copy: 0 };
                children.push(Child { sprite, parent });
            }
            places.push(written.name.node.unwrap_or(node));
            sprites.push(sprite);
        }
        check_ids(&sprites, &places);
        sprites
    }

    fn sprite(
        &self,
        written: &model::Sprite<'_>,
        index: usize,
        around: LayerContext<'_>,
    ) -> Option<Sprite> {
        if around.space == Space::Screen {
            screen_space::check_sprite(written);
        }
        let name = written.name.placed().inspect(|&(node, name)| check_name(node, name));
        let placement = placement(written);
        let scatter = written.scatter.as_ref().map(scatter);
        let height = match written.height.placed() {
            None => Some(Height::Steps(0)),
            Some(written) => height(written, around.grounds),
        };

        let fields = appearance_fields!(written);
        let sheet = self.sheet_choice(&written.sheet, SheetChoice::Absent);
        let path =
            written.path.as_ref().map(|keys| Box::new(self.path(keys, written, sheet, around)));
        let has_art =
            written.sheet.is_set() || written.frame.is_set() || written.animation.is_set();
        let art = match path.as_ref().and_then(|path| path.art.held(0)) {
            // The path sets the art from tick 0, so the sprite needs none of its own.
            Some(key) if !has_art => Some(key.value),
            _ => self.art(&fields, sheet),
        };
        Some(Sprite {
            name: name.map_or_else(|| index.to_string(), |(_, name)| name.into()),
            label: None,
            appearance: fields.showing(art?),
            placement,
            position: written.position.get().map_or(DVec2::ZERO, vector),
            parent: None,
            height: height?,
            rotation: written
                .rotation
                .get()
                .map_or(Rotation::NONE, |degrees| Rotation::new(degrees.0)),
            path,
            life: written.from.get().map_or(0, |tick| tick.0)
                ..written.until.get().map_or(u32::MAX, |tick| tick.0),
            scatter: match scatter {
                Some(resolved) => Some(resolved?),
                None => None,
            },
        })
    }

    fn path<'a>(
        &self,
        keys: &List<'a, model::SpriteKey<'a>>,
        of: &model::Sprite<'_>,
        sheet: SheetChoice,
        around: LayerContext<'_>,
    ) -> SpritePath {
        let (mut path, mut ticks) = (SpritePath::default(), KeyTicks::default());
        let mut look = LookKeys::default();
        for key in keys.iter().filter_map(|(_, key)| key) {
            key.frame.excludes(&key.animation);
            let animated = key.animation.placed().and_then(|name| self.find_animation(name));
            let still = key.frame.placed().and_then(|(node, frame)| self.still(node, sheet, frame));
            if of.placement.get() == Some(Posture::Flat) {
                key.offset.report(FLAT_HAS_NO_OFFSET);
            }
            if around.space == Space::Screen {
                screen_space::check_height(&key.height);
            }
            let height = key.height.placed().and_then(|written| height(written, around.grounds));
            if let Some(moment) = ticks.next(&key.tick, &key.ease) {
                moment.set(&mut path.position, key.position.get().map(vector));
                moment.set(&mut path.rotation, key.rotation.get().map(f64::from));
                moment.set(&mut look.tint, key.tint.get());
                moment.set(&mut look.scale, key.scale.get().map(|scale| vector(scale.pair())));
                moment.set(&mut look.offset, key.offset.get().map(vector));
                moment.set(&mut look.height, height);
                moment.set(&mut path.flip, key.flip.get());
                moment.set(
                    &mut path.art,
                    animated.map(|animation| Art::Animated { animation, phase: 0 }).or(still),
                );
            }
        }
        let look = Some(look).filter(|look| !look.is_empty());
        SpritePath { clock: ticks.clock(word(&of.path_mode)), look, ..path }
    }
}

fn height((node, written): (Node<'_>, Either<Steps, &str>), grounds: &Names<'_>) -> Option<Height> {
    match written {
        Either::Left(steps) => Some(Height::Steps(steps.0)),
        Either::Right(name) if !grounds.has(name) && name.parse::<i32>().is_ok() => node
            .refuse(format!("this is a number in quotes, and names no tile layer; write {name}")),
        Either::Right(name) => grounds.find((node, name)).map(Height::Ground),
    }
}

fn placement(written: &model::Sprite<'_>) -> Placement {
    let scale = written.scale.get().map_or(DVec2::ONE, |scale| vector(scale.pair()));
    if written.placement.get() == Some(Posture::Flat) {
        written.anchor.report("a flat sprite is centred on its position, and has no \"anchor\"");
        written.offset.report(FLAT_HAS_NO_OFFSET);
        return Placement::flat(scale);
    }
    let anchor = Anchor::Sprite(written.anchor.get().map(vector));
    Placement::Upright { scale, anchor, offset: written.offset.get().map_or(DVec2::ZERO, vector) }
}

fn scatter(written: &model::Scatter<'_>) -> Option<Scatter> {
    let (node, [x0, y0, x1, y1]) = written.area.placed()?;
    let (corner, far) = (world(vector([x0, y0])), world(vector([x1, y1])));
    if far.cmplt(corner).any() {
        return node.refuse("an area is [x0, y0, x1, y1], with x0 ≤ x1 and y0 ≤ y1");
    }
    let seed = written.seed.get().map_or(0, |seed| seed.0);
    let phases = written.phase.get().map_or(0, |phases| phases.0);
    Some(Scatter { count: written.count.get()?.0, seed, corner, size: far - corner, phases })
}

/// Reports each sprite that would give a quad the id of another.
fn check_ids(sprites: &[Sprite], places: &[Node<'_>]) {
    let mut copies = HashMap::new();
    for (sprite, place) in sprites.iter().zip(places) {
        let count = sprite.scatter.map_or(0, |scatter| scatter.count);
        if count > 0 && copies.insert(sprite.name.as_str(), count).is_some() {
            place.report(format!(
                "the layer already has copies of a sprite named {:?}",
                sprite.name
            ));
        }
    }
    let mut singles = HashSet::new();
    for (Sprite { name, .. }, place) in
        sprites.iter().zip(places).filter(|(sprite, _)| sprite.scatter.is_none())
    {
        let is_a_copy =
            copy_name(name).is_some_and(|(of, k)| copies.get(of).is_some_and(|&count| k < count));
        if !singles.insert(name) || is_a_copy {
            place.report(format!("the layer already has a quad named {name:?}"));
        }
    }
}
