//! A map's tilesets, and finding a tile in them.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::DVec2;

use super::tileset::{Style, Tileset};
use crate::base::error::{Problem, Result};
use crate::base::text::counted;
use crate::engine::animation::{Animation, Frames, PlayMode, TimeUnit};
use crate::load::builder::Builder;
use crate::load::element::Element;
use crate::load::map::Import;
use crate::scene::appearance::{Art, SheetAnimation};
use crate::scene::sheet::{Sheet, SheetFrames};

/// What a tile id stands for.
pub(super) struct Tile {
    pub(super) art: Art,
    pub(super) style: Style,
    /// Its own size, to which an animation's frames are stretched.
    pub(super) size: DVec2,
    /// The size of the frame that shows first, and whether a later one has another.
    pub(super) shown_size: DVec2,
    pub(super) has_uneven_frames: bool,
}

/// Why a tile cannot be drawn.
pub(super) enum Fault {
    /// The id is wrong.
    Id(String),
    /// Its tileset did not load.
    Tileset(Problem),
}

impl Fault {
    /// `place` makes a problem where the id is written.
    pub(super) fn at(self, place: impl FnOnce(String) -> Problem) -> Problem {
        match self {
            Self::Id(message) => place(message),
            Self::Tileset(problem) => problem,
        }
    }
}

struct Slot {
    /// A mistake waits for the first cell that needs the tileset, so that it can name that cell.
    tileset: Result<Tileset, Problem>,
    is_needed: bool,
}

#[derive(Default)]
pub(super) struct Tilesets {
    slots: Vec<Slot>,
    /// The first global id and the slot of each tileset that the map itself lists, ascending.
    /// Templates may bring others.
    ranges: Vec<(u32, usize)>,
    by_file: HashMap<PathBuf, usize>,
    /// The scene's animation for each animated tile, by slot and tile id.
    animated: HashMap<(usize, u32), u32>,
    collection_ids: u64,
}

impl Tilesets {
    pub(super) fn read(map: Element<'_>, import: &mut Import<'_>) -> Result<Self, Problem> {
        let mut tilesets = Self::default();
        for element in map.each("tileset", "tilesets")? {
            let range = tilesets.add(element, import)?;
            tilesets.ranges.push(range);
        }
        tilesets.ranges.sort_unstable();
        Ok(tilesets)
    }

    /// Reads a tileset that a map or a template embeds or names. Gives its first id and its slot.
    pub(super) fn add(
        &mut self,
        element: Element<'_>,
        import: &mut Import<'_>,
    ) -> Result<(u32, usize), Problem> {
        let (first, slot) = (element.or("firstgid", 1)?, self.slots.len());
        let ids = &mut self.collection_ids;
        let tileset = match element.path("source")? {
            None => Tileset::read(element, slot + 1, ids, import),
            Some(path) => {
                let files = import.builder.files().clone();
                let known = *self.by_file.entry(files.store.identity(&path)).or_insert(slot);
                if known != slot {
                    return Ok((first, known));
                }
                let tileset = (files
                    .named_document(&path, |why| element.problem_at("source", why)))
                .and_then(|file| Tileset::read(checked(file.root())?, slot + 1, ids, import));
                if let Ok(tileset) = &tileset {
                    let sheet = &mut import.builder.scene.sheets[tileset.sheet as usize];
                    sheet.file = Some(files.tidy(&path).into());
                }
                tileset
            }
        };
        self.slots.push(Slot { tileset, is_needed: false });
        Ok((first, slot))
    }

    /// The slot of a global id of the map, and the tile's id there.
    pub(super) fn find(&self, gid: u32) -> Result<(usize, u32), Fault> {
        match self.ranges[..self.ranges.partition_point(|&(first, _)| first <= gid)].last() {
            Some(&(first, slot)) => Ok((slot, gid - first)),
            None => Err(Fault::Id(format!("the global tile id {gid} is in no tileset"))),
        }
    }

    /// Looks up a tile. If it is animated and drawn, its animation is added to the scene: a hidden
    /// one must not lengthen the map's run.
    pub(super) fn tile(
        &mut self,
        slot: usize,
        id: u32,
        is_drawn: bool,
        builder: &mut Builder,
    ) -> Result<Tile, Fault> {
        self.slots[slot].is_needed = true;
        let tileset = self.slots[slot].tileset.as_ref().map_err(|p| Fault::Tileset(p.clone()))?;
        let sheet = &builder.scene.sheets[tileset.sheet as usize];
        let size_of = |id: u32| match sheet.get(id.into()) {
            Some(region) => Ok(DVec2::from(region.rect.size().map(f64::from))),
            None => Err(out_of_range(id, sheet)),
        };
        let (style, size) = (tileset.style, size_of(id).map_err(Fault::Id)?);
        let art = Art::Still { sheet: tileset.sheet, frame: id.into() };
        let mut tile = Tile { art, style, size, shown_size: size, has_uneven_frames: false };
        let Some(frames) = tileset.animations.get(&id).filter(|_| is_drawn) else {
            return Ok(tile);
        };

        let sizes = (frames.iter().map(|&(frame, _)| size_of(frame)))
            .collect::<Result<Vec<_>, _>>()
            .map_err(|why| Fault::Id(format!("in the animation of tile {id}, {why}")))?;
        tile.shown_size = sizes[0];
        tile.has_uneven_frames = sizes.iter().any(|&size| size != sizes[0]);
        let animation = *self.animated.entry((slot, id)).or_insert_with(|| {
            let animation = animation(frames, TimeUnit::millisecond(builder.scene.tick_rate));
            builder.add_animation(SheetAnimation {
                sheet: tileset.sheet,
                tile: Some(id.into()),
                animation,
            })
        });
        Ok(Tile { art: Art::Animated { animation, phase: 0 }, ..tile })
    }

    /// The class that a tile gives its objects.
    pub(super) fn class(&self, slot: usize, id: u32) -> Option<&str> {
        self.slots[slot].tileset.as_ref().ok()?.classes.get(&id).map(String::as_str)
    }

    /// Reports the mistakes in the tilesets that nothing needed.
    pub(super) fn report_unused(&self, import: &mut Import<'_>) {
        for slot in self.slots.iter().filter(|slot| !slot.is_needed) {
            import.keep(slot.tileset.as_ref().map_err(Problem::clone));
        }
    }
}

fn out_of_range(id: u32, sheet: &Sheet) -> String {
    let has = match sheet.frames {
        SheetFrames::List(_) => "no image with that id".into(),
        SheetFrames::Grid { .. } => counted(sheet.frame_count(), "tile"),
    };
    format!("tile id {id} is out of range: tileset {:?} has {has}", sheet.name)
}

/// Checks that a file's root is a tileset.
fn checked(root: Element<'_>) -> Result<Element<'_>, Problem> {
    let is_tileset = match root {
        Element::Xml(node) => node.name() == "tileset",
        Element::Json(_) => !root.has("layers") && (root.has("tilewidth") || root.has("source")),
    };
    if !is_tileset {
        Err(root.problem("this file is named as a tileset, but is not one"))
    } else if root.has("source") {
        let message = "a tileset's file cannot include another: that may form a cycle";
        Err(root.problem_at("source", message))
    } else {
        Ok(root)
    }
}

/// A tile's animation. As in Tiled, it stops at a frame whose duration is 0.
fn animation(frames: &[(u32, u32)], unit: TimeUnit) -> Animation {
    let (frames, mode) = match frames.iter().position(|&(_, duration)| duration == 0) {
        Some(halt) => (&frames[..=halt], PlayMode::Once),
        None => (frames, PlayMode::Loop),
    };
    let (ids, durations): (Vec<u64>, Vec<u32>) =
        frames.iter().map(|&(id, duration)| (u64::from(id), duration.max(1))).unzip();
    Animation::uneven(Frames::List(ids), &durations, unit, mode)
}
