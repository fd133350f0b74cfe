//! Declaring and sorting a scene's quads for one tick.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use glam::I64Vec2;

use super::appearance::{Appearance, Placement};
use super::layer::{Content, ImageLayer, Layer, Sort};
use super::model::SceneModel;
use super::sprite::{Height, Scatter, Sprite};
use super::tiles::{TileKind, Tiles};
use crate::base::error::{Error, Result};
use crate::base::geometry::{PIXEL, Rotation};
use crate::base::limits;
use crate::base::text::thousands;
use crate::engine::fixed::world;
use crate::engine::key::Keying;
use crate::engine::quad_list::{Instance, QuadList};
use crate::engine::{Fixed, Group, WorldPos, cells};
use crate::frame::PlainFrame;
use crate::frame::builder::Setting;
use crate::frame::shape::{Outline, Shape};
use crate::frame::style::{Copies, Owner, Style};
use crate::frame::view::{DrawOrder, Projection, Viewport};

/// Fills `frame` with the scene's quads, in order. If that fails, the frame stays as it was.
pub(super) fn declare(
    scene: &SceneModel,
    setting: Setting<'_>,
    frame: &mut PlainFrame,
) -> Result<()> {
    let Setting { tick, viewport, .. } = setting;
    let viewport = &viewport;
    let layers = || {
        (scene.layers.iter().zip(0..)).map(|(layer, index)| LayerTick {
            scene,
            layer,
            index,
            tick,
            viewport,
            shift: layer.parallax.shift(viewport.camera, tick),
        })
    };

    // Everything is counted first, so that a frame past the limit allocates nothing.
    let (mut quads, mut styles, mut instances) = (0_u64, 0, 0);
    for layer in layers().filter(|layer| layer.layer.enabled) {
        let size = layer.size()?;
        quads = quads.saturating_add(size.quads);
        if quads > limits::QUADS {
            let (name, limit) = (&layer.layer.name, thousands(limits::QUADS));
            let message = format!("layer {name:?} takes the frame past the limit of {limit} quads");
            return Err(Error::at_tick(&scene.path, tick, message));
        }
        styles += size.styles;
        instances += size.instances;
    }
    let list = frame.begin(setting, styles, instances).list;

    layers().filter(|layer| layer.layer.enabled).try_for_each(|layer| layer.declare(list))?;
    sort(scene, list);
    Ok(())
}

/// Puts quads that were declared depth after depth into draw order.
fn sort(scene: &SceneModel, list: &mut QuadList<Style>) {
    // Grouping before sorting gives the same order as after, and reads the quads in sequence.
    let by_group = scene.view.draw_order == DrawOrder::Groups;
    if by_group && has_long_runs_of_groups(list) {
        list.seal_by_group();
    } else {
        list.seal();
        if by_group {
            list.sort_by_group();
        }
    }
    let mut rest = 0..list.order().len();
    let layer = |style: &Style| &scene.layers[style.layer as usize];
    while !rest.is_empty() {
        let run = list
            .run_from(rest.start, |style| (by_group.then_some(style.group), layer(style).depth));
        rest.start = run.end;
        match layer(list.get(list.order()[run.start]).1).sort {
            Sort::Key => list.sort_by_key(run),
            Sort::Cell => sort_by_cell(list, run, scene.view.projection),
            Sort::Declared => {}
        }
    }
}

/// Whether there are few styles, and no tile layer mixes groups.
fn has_long_runs_of_groups(list: &QuadList<Style>) -> bool {
    let mixes = |a: &Style, b: &Style| {
        matches!(a.owner, Owner::Tiles) && a.layer == b.layer && a.group != b.group
    };
    list.styles.len() <= list.instances.len().isqrt()
        && !list.styles.iter().zip(list.styles.iter().skip(1)).any(|(a, b)| mixes(a, b))
}

/// Sorts by row, height and kind, and then by key. Both sorts are stable, so the key goes first.
fn sort_by_cell(list: &mut QuadList<Style>, run: Range<usize>, projection: Projection) {
    // Within one height, keys ascend from the back of the picture to the front.
    list.sort_by_key(run.clone());
    list.sort_by(run, |quad, styles| {
        let cell = quad.position.wide() >> 16_i64;
        let row = cell.y + if projection == Projection::Isometric { cell.x } else { 0 };
        let is_tile = matches!(styles[quad.style as usize].owner, Owner::Tiles);
        // 17 bits of row, 12 of height, and 1.
        ((row + (1 << 16)) as u32) << 13
            | ((quad.height + (1 << 11)) as u32) << 1
            | u32::from(!is_tile)
    });
}

/// Declares a sprite's scattered copies, a block at a time and in three short loops. The compiler
/// turns the first and the last into SIMD, which halves the time.
#[inline(always)]
fn declare_copies(
    scatter: Scatter,
    foot: I64Vec2,
    height_at: impl Fn(I64Vec2) -> i32,
    standing: impl Fn(I64Vec2, i32, u32) -> Instance,
    instances: &mut Vec<Instance>,
) {
    const BLOCK: usize = 64;
    let (mut xs, mut ys, mut heights) = ([0; BLOCK], [0; BLOCK], [0; BLOCK]);
    let mut copies = [Instance::zeroed(); BLOCK];
    for first in (0..scatter.count).step_by(BLOCK) {
        let count = BLOCK.min((scatter.count - first) as usize);
        for k in 0..count {
            [xs[k], ys[k]] = (foot + scatter.shift(first + k as u32)).into();
        }
        for k in 0..count {
            heights[k] = height_at(I64Vec2::new(xs[k], ys[k]));
        }
        for k in 0..count {
            copies[k] = standing(I64Vec2::new(xs[k], ys[k]), heights[k], first + k as u32);
        }
        instances.extend_from_slice(&copies[..count]);
    }
}

/// What a layer adds to a frame, at most.
struct Size {
    /// Towards the limit of quads.
    quads: u64,
    styles: usize,
    instances: usize,
}

/// One layer at one tick.
struct LayerTick<'a> {
    scene: &'a SceneModel,
    layer: &'a Layer,
    index: u32,
    tick: u32,
    viewport: &'a Viewport,
    /// The layer's parallax.
    shift: I64Vec2,
}

impl LayerTick<'_> {
    fn size(&self) -> Result<Size> {
        let quads = self.layer.quads_at(self.tick);
        Ok(match &self.layer.content {
            Content::Tiles(Tiles { kinds, cells, edited, .. }) => {
                Size { quads, styles: kinds.len(), instances: cells.len() + edited.len() }
            }
            Content::Sprites(sprites) => {
                Size { quads, styles: sprites.len(), instances: quads as usize }
            }
            Content::Image(image_layer) => {
                let (_, _, copies) = self.image_layer(image_layer)?;
                Size { quads: copies, styles: 1, instances: copies as usize }
            }
        })
    }

    fn declare(&self, list: &mut QuadList<Style>) -> Result<()> {
        match &self.layer.content {
            Content::Tiles(tiles) => self.declare_tiles(tiles, list),
            Content::Sprites(sprites) => (sprites.iter().zip(0..))
                .filter(|(sprite, _)| sprite.quads_at(self.tick) > 0)
                .for_each(|(sprite, index)| self.declare_sprite(sprite, index, list)),
            Content::Image(image_layer) => {
                let (style, position, copies) = self.image_layer(image_layer)?;
                let (style, key) = (list.add_style(style), self.keying().key(position, 0));
                let copy = |item| Instance { position, key, height: 0, style, item };
                list.instances.extend((0..copies as u32).map(copy));
            }
        }
        Ok(())
    }

    fn declare_tiles(&self, tiles: &Tiles, list: &mut QuadList<Style>) {
        let first_style = list.styles.len() as u32;
        let style = |kind: &TileKind| {
            self.style(Owner::Tiles, kind.appearance, self.tick, &kind.placement, kind.rotation)
        };
        list.styles.extend(tiles.kinds.iter().map(style));
        let mut add = |run: &[Instance]| {
            let restyle = |kind| first_style + kind;
            cells::declare(run.iter(), self.shift, tiles.keying, restyle, &mut list.instances);
        };
        let mut done = 0;
        for cell in &tiles.edited {
            add(&tiles.cells[done..cell.after]);
            add(cell.tile.at(self.tick).as_slice());
            done = cell.after;
        }
        add(&tiles.cells[done..]);
    }

    fn declare_sprite(&self, sprite: &Sprite, index: u32, list: &mut QuadList<Style>) {
        let pose = sprite.pose_at(self.tick);
        let style = self.style(
            Owner::Sprite(index),
            pose.appearance,
            pose.clock,
            &sprite.placement,
            pose.rotation,
        );
        let (style, keying) = (list.add_style(style), self.keying());
        let (steps, ground) = match sprite.height {
            Height::Steps(steps) => (steps, None),
            Height::Ground(layer) => match &self.scene.layers[layer as usize].content {
                Content::Tiles(tiles) => (0, tiles.ground.as_ref()),
                _ => (0, None),
            },
        };
        let height_at = |foot| ground.map_or(steps, |ground| ground.height(foot, self.tick));
        let standing = |foot: I64Vec2, height: i32, item: u32| {
            let position = WorldPos::saturating(foot + self.shift);
            Instance { position, key: keying.key(position, height), height, style, item }
        };
        let foot = sprite.position_at(self.tick);
        match sprite.scatter {
            None => list.instances.push(standing(foot, height_at(foot), 0)),
            Some(scatter) => dispatch!(Level::new(), _simd => {
                declare_copies(scatter, foot, height_at, standing, &mut list.instances);
            }),
        }
    }

    /// An image layer's style, its position, and the number of its copies.
    fn image_layer(&self, image_layer: &ImageLayer) -> Result<(Style, WorldPos, u64)> {
        let position = WorldPos::saturating(world(image_layer.position) + self.shift);
        let single = Owner::Image(Copies { first: I64Vec2::ZERO, columns: 1 });
        let mut style = self.style(
            single,
            image_layer.appearance,
            self.tick,
            &image_layer.placement,
            Rotation::NONE,
        );
        let (Shape::Upright { size, corner }, true) =
            (style.shape, image_layer.repeat.contains(&true))
        else {
            return Ok((style, position, 1));
        };
        let zoom = i128::from(self.viewport.zoom);
        if i128::from(size.min_element()) * zoom < PIXEL.into() {
            let name = &self.layer.name;
            let message = format!(
                "a copy of layer {name:?} is below the limit of one subpixel (1/256 pixel) each way"
            );
            return Err(Error::at_tick(&self.scene.path, self.tick, message));
        }

        let foot = self.viewport.screen(position.wide(), 0);
        let [(x, columns), (y, rows)] = [0, 1].map(|axis| {
            // Copy i starts at foot + R((corner + i·size)·zoom/256). This is the first copy that
            // starts at or past `edge`.
            let first_from = |edge: i64| {
                let distance = i128::from(edge - foot[axis]) * 256 - 128;
                -(i128::from(corner[axis]) * zoom - distance)
                    .div_euclid(i128::from(size[axis]) * zoom)
            };
            let (mut first, mut end) = (first_from(1) - 1, first_from(self.viewport.extent[axis]));
            if !image_layer.repeat[axis] {
                (first, end) = (first.max(0), end.min(1));
            }
            (first as i64, (end - first).max(0) as u32)
        });
        style.owner = Owner::Image(Copies { first: I64Vec2::new(x, y), columns });
        Ok((style, position, u64::from(columns) * u64::from(rows)))
    }

    fn keying(&self) -> Keying {
        let axis = self.scene.view.projection.depth_axis(Fixed::default());
        Keying { math: self.scene.key_math, axis, layer: self.layer.depth }
    }

    fn style(
        &self,
        owner: Owner,
        appearance: Appearance,
        clock: u32,
        placement: &Placement,
        rotation: Rotation,
    ) -> Style {
        let (sheet, frame) = appearance.art.shown(&self.scene.animations, clock);
        let of_sheet = &self.scene.sheets[sheet as usize];
        let region = of_sheet.region(frame);
        let shape = placement.shape(region.rect.size(), appearance.flip);
        Style {
            outline: Outline::new(shape, rotation, self.viewport.zoom),
            owner,
            layer: self.index,
            sheet,
            frame,
            animation: appearance.art.animation(),
            region,
            flip: appearance.flip,
            tint: appearance.tint.times(self.layer.tint),
            group: Group::new(of_sheet.atlas, self.layer.material, self.layer.blend),
            shape,
            rotation,
        }
    }
}
