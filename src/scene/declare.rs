//! Declaring and sorting a scene's quads for one tick.

use std::ops::Range;

use glam::I64Vec2;

use super::Scene;
use super::geometry::{Outline, Shape, Turn};
use super::layer::{Backdrop, Content, Copies, Layer, Sort};
use super::look::{Look, Placement};
use super::quad::{Source, Style};
use super::sprite::{Height, Sprite};
use super::tiles::{TileKind, Tiles};
use super::view::{DrawOrder, Lens, PIXEL, Projection};
use crate::engine::fixed::world;
use crate::engine::key::Keying;
use crate::engine::quad_list::{Instance, QuadList};
use crate::engine::{Fixed, Group, WorldPos, cells};
use crate::error::Result;
use crate::limits;
use crate::text::thousands;

/// Fills `list` with the scene's quads at `tick`, in order.
pub(super) fn declare(
    scene: &Scene,
    tick: u32,
    lens: &Lens,
    list: &mut QuadList<Style>,
) -> Result<()> {
    let layers = || {
        (scene.layers.iter().zip(0..)).map(|(layer, index)| LayerTick {
            scene,
            layer,
            index,
            tick,
            lens,
            shift: layer.parallax.shift(lens.camera, tick),
        })
    };

    // Everything is counted first, so that a frame past the limit allocates nothing.
    let (mut load, mut styles, mut instances) = (0_u64, 0, 0);
    for layer in layers().filter(|layer| layer.layer.enabled) {
        let size = layer.size()?;
        load = load.saturating_add(size.load);
        if load > limits::QUADS {
            let (name, limit) = (&layer.layer.name, thousands(limits::QUADS));
            let message = format!("layer {name:?} takes the frame past the limit of {limit} quads");
            return Err(scene.refusal(tick, message));
        }
        styles += size.styles;
        instances += size.instances;
    }
    list.begin(styles, instances);

    let mut layers = layers().peekable();
    while let Some(layer) = layers.next() {
        if layer.layer.enabled {
            layer.declare(list)?;
        }
        if layers.peek().is_none_or(|next| next.layer.depth != layer.layer.depth) {
            let run = list.seal();
            match layer.layer.sort {
                Sort::Key => list.sort_by_key(run),
                Sort::Cell => sort_by_cell(list, run, scene.view.projection),
                Sort::Declared => {}
            }
        }
    }
    if scene.view.draw_order == DrawOrder::Groups {
        list.group();
    }
    Ok(())
}

/// Two stable sorts, the lesser criterion first.
fn sort_by_cell(list: &mut QuadList<Style>, run: Range<usize>, projection: Projection) {
    // Within one height, keys ascend as the way into the picture does.
    list.sort_by_key(run.clone());
    list.sort_by(run, |quad, styles| {
        let cell = quad.position.wide() >> 16_i64;
        let row = cell.y + if projection == Projection::Isometric { cell.x } else { 0 };
        let is_tile = matches!(styles[quad.style as usize].source, Source::Tile);
        // 17 bits of row, 12 of height, and 1.
        ((row + (1 << 16)) as u32) << 13
            | ((quad.height + (1 << 11)) as u32) << 1
            | u32::from(!is_tile)
    });
}

/// What a layer adds to a frame, at most.
struct Size {
    /// Towards the limit of quads.
    load: u64,
    styles: usize,
    instances: usize,
}

/// One layer at one tick.
struct LayerTick<'a> {
    scene: &'a Scene,
    layer: &'a Layer,
    index: u32,
    tick: u32,
    lens: &'a Lens,
    /// The layer's parallax.
    shift: I64Vec2,
}

impl LayerTick<'_> {
    fn size(&self) -> Result<Size> {
        let load = self.layer.load_at(self.tick);
        Ok(match &self.layer.content {
            Content::Tiles(Tiles { kinds, cells, edited, .. }) => {
                Size { load, styles: kinds.len(), instances: cells.len() + edited.len() }
            }
            Content::Sprites(sprites) => {
                Size { load, styles: sprites.len(), instances: load as usize }
            }
            Content::Image(backdrop) => {
                let (_, _, copies) = self.backdrop(backdrop)?;
                Size { load: copies, styles: 1, instances: copies as usize }
            }
        })
    }

    fn declare(&self, list: &mut QuadList<Style>) -> Result<()> {
        match &self.layer.content {
            Content::Tiles(tiles) => self.declare_tiles(tiles, list),
            Content::Sprites(sprites) => (sprites.iter().zip(0..))
                .filter(|(sprite, _)| sprite.quads_at(self.tick) > 0)
                .for_each(|(sprite, index)| self.declare_sprite(sprite, index, list)),
            Content::Image(backdrop) => {
                let (style, position, copies) = self.backdrop(backdrop)?;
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
            self.style(Source::Tile, kind.look, self.tick, &kind.placement, kind.turn)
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
        let style =
            self.style(Source::Sprite(index), pose.look, pose.clock, &sprite.placement, pose.turn);
        let (style, keying) = (list.add_style(style), self.keying());
        let (steps, ground) = match sprite.height {
            Height::Steps(steps) => (steps, None),
            Height::Ground(layer) => match &self.scene.layers[layer as usize].content {
                Content::Tiles(tiles) => (0, tiles.ground.as_ref()),
                _ => (0, None),
            },
        };
        let standing = |foot: I64Vec2, item: u32| {
            let height = ground.map_or(steps, |ground| ground.height(foot, self.tick));
            let position = WorldPos::saturating(foot + self.shift);
            Instance { position, key: keying.key(position, height), height, style, item }
        };
        let foot = sprite.position_at(self.tick);
        match sprite.scatter {
            None => list.instances.push(standing(foot, 0)),
            Some(scatter) => {
                list.instances
                    .extend((0..scatter.count).map(|k| standing(foot + scatter.shift(k), k)));
            }
        }
    }

    /// A backdrop's style, its position, and the number of its copies.
    fn backdrop(&self, backdrop: &Backdrop) -> Result<(Style, WorldPos, u64)> {
        let position = WorldPos::saturating(world(backdrop.position) + self.shift);
        let single = Source::Image(Copies { first: I64Vec2::ZERO, columns: 1 });
        let mut style =
            self.style(single, backdrop.look, self.tick, &backdrop.placement, Turn::NONE);
        let (Shape::Upright { size, corner }, true) =
            (style.shape, backdrop.repeat.contains(&true))
        else {
            return Ok((style, position, 1));
        };
        let zoom = i128::from(self.lens.zoom);
        if i128::from(size.min_element()) * zoom < PIXEL.into() {
            let name = &self.layer.name;
            let message = format!(
                "a copy of layer {name:?} is below the limit of one subpixel (1/256 pixel) each way"
            );
            return Err(self.scene.refusal(self.tick, message));
        }

        let foot = self.lens.screen(position.wide(), 0);
        let [(x, columns), (y, rows)] = [0, 1].map(|axis| {
            // Copy i starts at foot + R((corner + i·size)·zoom/256). This is the first copy that
            // starts at or past `edge`.
            let first_from = |edge: i64| {
                let distance = i128::from(edge - foot[axis]) * 256 - 128;
                -(i128::from(corner[axis]) * zoom - distance)
                    .div_euclid(i128::from(size[axis]) * zoom)
            };
            let (mut first, mut end) = (first_from(1) - 1, first_from(self.lens.extent[axis]));
            if !backdrop.repeat[axis] {
                (first, end) = (first.max(0), end.min(1));
            }
            (first as i64, (end - first).max(0) as u32)
        });
        style.source = Source::Image(Copies { first: I64Vec2::new(x, y), columns });
        Ok((style, position, u64::from(columns) * u64::from(rows)))
    }

    fn keying(&self) -> Keying {
        let axis = self.scene.view.projection.depth_axis(Fixed::default());
        Keying { math: self.scene.key_math, axis, layer: self.layer.depth }
    }

    fn style(
        &self,
        source: Source,
        look: Look,
        clock: u32,
        placement: &Placement,
        turn: Turn,
    ) -> Style {
        let (sheet, frame) = look.art.shown(&self.scene.animations, clock);
        let of_sheet = &self.scene.sheets[sheet as usize];
        let region = of_sheet.region(frame);
        let shape = placement.shape(region.rect.size(), look.flip);
        Style {
            outline: Outline::new(shape, turn, self.lens.zoom),
            source,
            layer: self.index,
            sheet,
            frame,
            region,
            flip: look.flip,
            tint: look.tint.times(self.layer.tint),
            group: Group::new(of_sheet.atlas, self.layer.material, self.layer.blend),
            shape,
            turn,
        }
    }
}
