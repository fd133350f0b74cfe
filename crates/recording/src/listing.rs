//! A recorded tick as a frame, whose quads list its draws for dumps, overlays and `inspect`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use laige_core::texture::Textures;
use laige_engine::Group;
use laige_engine::Uv;
use laige_frame::PlainFrame;
use laige_frame::builder::{ScreenQuad, Setting};
use laige_frame::id::Item;
use laige_frame::names::{CopyNumber, LayerName, Names, SheetName, SpriteName};
use laige_frame::recorded::RecordedTick;
use laige_frame::style::{Owner, Region};
use laige_frame::view::{View, Viewport};

/// Makes `frame` this tick. A texture is a sheet. A draw's layer is the one that the recording
/// named, or else its target. Its id is its own, or else its place in the list.
pub(crate) fn fill(frame: &mut PlainFrame, path: &Path, number: u32, tick: RecordedTick) {
    let textures = BTreeSet::from_iter(tick.draws.iter().map(|listed| &listed.draw.name));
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
    let (mut layers, mut uses, mut owners) = (HashMap::new(), HashMap::new(), Vec::new());
    for (listed, index) in tick.draws.iter().zip(0..) {
        let name = listed.draw.layer.as_ref().or(listed.target.as_ref()).unwrap_or(&screen);
        let layer = *layers.entry(name).or_insert_with(|| {
            names.layers.push(LayerName {
                name: name.clone(),
                is_hidden: false,
                sprites: Vec::new(),
            });
            names.layers.len() - 1
        });
        let item = match listed.draw.id.as_deref() {
            None | Some("") => Item::Number(index),
            Some(id) => Item::parse(id),
        };
        // An id is unique in a frame, so one that comes again gets the number of a copy.
        let earlier: &mut u32 = uses.entry((layer, item.clone())).or_default();
        let copy = CopyNumber::Fixed(Some(*earlier).filter(|&earlier| earlier > 0));
        *earlier += 1;
        let sprites = &mut names.layers[layer].sprites;
        owners.push((layer as u32, Owner::Sprite(sprites.len() as u32)));
        sprites.push(SpriteName { item, copy, label: None });
    }

    let view = View::of_screen(tick.screen.size, tick.background);
    let (viewport, names) = (Viewport::of_screen(&view), &Arc::new(names));
    let setting = Setting { tick: number, view, viewport, names, textures: &Textures::default() };
    let mut builder = frame.begin(setting, owners.len(), owners.len());
    for (listed, (layer, owner)) in tick.draws.iter().zip(owners) {
        let draw = &listed.draw;
        let region =
            Region { texture: None, rect: draw.src, uv: Uv::of(draw.src, draw.source.size) };
        let (corners, flip, tint, blend) = (listed.corners, draw.flip, draw.tint, draw.blend);
        let style = builder.draw(ScreenQuad { corners, region, flip, tint, blend });
        let sheet = textures.partition_point(|name| **name < draw.name) as u32;
        (style.owner, style.layer, style.sheet) = (owner, layer, sheet);
        style.group = Group::new(sheet, 0, blend);
    }
    frame.recorded = Some(tick);
}
