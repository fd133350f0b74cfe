//! Describing placed quads in the terms of a scene's, for dumps, overlays and `inspect`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use laige_engine::quad_list::Instance;
use laige_engine::{DepthKey, Fixed, Group, Uv, WorldPos};

use crate::id::Item;
use crate::look_through::{ListedDraw, look_through};
use crate::names::{CopyNumber, LayerName, Names, SheetName, SpriteName};
use crate::style::{Owner, Region, Style};
use crate::surface::Pass;

/// A placed quad has no position, height or key: its style holds its corners.
pub(crate) static AT_ORIGIN: Instance = Instance {
    position: WorldPos { x: Fixed::from_bits(0), y: Fixed::from_bits(0) },
    key: DepthKey::from_bits(0),
    height: 0,
    style: 0,
    item: 0,
};

/// The placed quads that reach a screen, in order, with a style for each.
#[derive(Debug)]
pub(crate) struct Listing {
    pub(crate) draws: Vec<ListedDraw>,
    pub(crate) styles: Vec<Style>,
    pub(crate) names: Arc<Names>,
}

impl Listing {
    /// A texture is a sheet. A draw's layer is the one that the recording named, or else its target.
    /// Its id is its own, or else its place in the list.
    pub(crate) fn of(screen: &Pass, path: &Path) -> Self {
        let draws = look_through(screen);
        let textures = BTreeSet::from_iter(draws.iter().map(|listed| &listed.draw.name));
        let textures = Vec::from_iter(textures);
        let sheet =
            |name: &&Arc<str>| SheetName { name: Arc::clone(name), has_image: true, file: None };
        let mut names = Names {
            path: path.into(),
            sheets: textures.iter().map(sheet).collect(),
            atlases: textures.iter().map(|name| name.to_string()).collect(),
            ..Names::default()
        };

        let screen: Arc<str> = "screen".into();
        let (mut layers, mut uses, mut styles) = (HashMap::new(), HashMap::new(), Vec::new());
        for (ListedDraw { draw, corners, target, .. }, index) in draws.iter().zip(0..) {
            let name = draw.layer.as_ref().or(target.as_ref()).unwrap_or(&screen);
            let layer = *layers.entry(name).or_insert_with(|| {
                let (name, sprites) = (name.clone(), Vec::new());
                names.layers.push(LayerName { name, is_hidden: false, sprites });
                names.layers.len() - 1
            });
            let item = match draw.id.as_deref() {
                None | Some("") => Item::Number(index),
                Some(id) => Item::parse(id),
            };
            // An id is unique in a frame, so one that comes again gets the number of a copy.
            let earlier: &mut u32 = uses.entry((layer, item.clone())).or_default();
            let copy = CopyNumber::Fixed(Some(*earlier).filter(|&earlier| earlier > 0));
            *earlier += 1;

            let sprites = &mut names.layers[layer].sprites;
            let sheet = textures.partition_point(|name| **name < draw.name) as u32;
            let region =
                Region { texture: None, rect: draw.src, uv: Uv::of(draw.src, draw.source.size) };
            styles.push(Style {
                owner: Owner::Sprite(sprites.len() as u32),
                layer: layer as u32,
                sheet,
                group: Group::new(sheet, 0, draw.blend),
                ..Style::on_screen(*corners, region, draw.flip, draw.tint, draw.blend)
            });
            sprites.push(SpriteName { item, copy, label: None });
        }
        Self { draws, styles, names: Arc::new(names) }
    }
}
