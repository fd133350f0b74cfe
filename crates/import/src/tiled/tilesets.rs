//! A map's tilesets, and finding a tile in them.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::DVec2;
use laige_core::error::{Problem, Result};
use laige_core::text::counted;
use laige_engine::animation::TimeUnit;
use laige_model::appearance::{Art, SheetAnimation};
use laige_model::sheet::{Sheet, SheetFrames};

use super::animation;
use super::tileset::{Style, TileSettings, Tileset};
use crate::builder::Builder;
use crate::element::{Element, about};
use crate::map::Import;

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
#[derive(Clone)]
pub(super) enum TileError {
    /// The id is wrong.
    Id(String),
    /// Its tileset or its image did not load.
    File(Problem),
}

impl TileError {
    /// `place` makes a problem where the id is written.
    pub(super) fn at(self, place: impl FnOnce(String) -> Problem) -> Problem {
        match self {
            Self::Id(message) => place(message),
            Self::File(problem) => problem,
        }
    }
}

/// The result of looking up a global id: its tileset's slot, and the tile's id there.
pub(super) type Found = Result<(usize, u32), TileError>;

/// A tileset, or `None` for one that is built into Tiled. A load error is kept until a drawn tile
/// needs the tileset, so that it can name that tile. If none does, it becomes a warning.
type Slot = Result<Option<Tileset>, Problem>;

#[derive(Default)]
pub(super) struct Tilesets {
    slots: Vec<Slot>,
    /// The first global id and the slot of each tileset that the map itself lists, ascending.
    /// Templates may bring others.
    ranges: Vec<(u32, usize)>,
    /// In a world, the map's name and a slash, which prefixes its embedded tilesets' names.
    /// Numbering duplicates instead would rename them whenever a map was added.
    prefix: String,
    by_file: HashMap<PathBuf, usize>,
    /// The scene's animation for each animated tile, by slot and tile id.
    animated: HashMap<(usize, u32), u32>,
    collection_ids: u64,
}

impl Tilesets {
    /// Reads the tilesets of a map, and finds global ids among them from now on. Those of a world's
    /// earlier maps are not read again.
    pub(super) fn enter(
        &mut self,
        map: Element<'_>,
        prefix: &str,
        import: &mut Import<'_>,
    ) -> Result<(), Problem> {
        self.ranges.clear();
        self.prefix = prefix.into();
        for element in map.each("tileset", "tilesets")? {
            let range = self.add(element, import)?;
            self.ranges.push(range);
        }
        // Sort by first id. If two tilesets share one, the later wins.
        self.ranges.sort_by(Ord::cmp);
        Ok(())
    }

    /// Reads a tileset that a map or a template embeds or names. Gives its first id and its slot.
    pub(super) fn add(
        &mut self,
        element: Element<'_>,
        import: &mut Import<'_>,
    ) -> Result<(u32, usize), Problem> {
        let (first, slot) = (element.or("firstgid", 1)?, self.slots.len());
        if let Some(source) = element.text("source")?.filter(|source| is_built_in(source)) {
            let note = format!(
                "tileset {source:?} is built into Tiled; its tiles are editor marks and are not drawn"
            );
            import.warn(element.problem_at("source", note));
            self.slots.push(Ok(None));
            return Ok((first, slot));
        }
        let ids = &mut self.collection_ids;
        let tileset = match element.path("source")? {
            None => TileSettings::read(element).and_then(|tiles| {
                Tileset::read(element, tiles, &self.prefix, slot + 1, ids, import)
            }),
            Some(path) => {
                let files = import.builder.files().clone();
                let known = *self.by_file.entry(files.identity(&path)).or_insert(slot);
                if known != slot {
                    return Ok((first, known));
                }
                let file = files.named_document(&path, |why| element.problem_at("source", why));
                file.and_then(|file| {
                    let root = checked(file.root())?;
                    let tiles = Result::clone(&file.summary(TileSettings::read))?;
                    let tileset = Tileset::read(root, tiles, "", slot + 1, ids, import)?;
                    let sheet = &mut import.builder.scene.sheets[tileset.sheet as usize];
                    sheet.file = Some(root.file().into());
                    Ok(tileset)
                })
            }
        };
        self.slots.push(tileset.map(Some));
        Ok((first, slot))
    }

    /// The slot of a global id of the map, and the tile's id there.
    pub(super) fn find(&self, gid: u32) -> Found {
        match self.ranges[..self.ranges.partition_point(|&(first, _)| first <= gid)].last() {
            Some(&(first, slot)) => Ok((slot, gid - first)),
            None => Err(TileError::Id(format!("the global tile id {gid} is in no tileset"))),
        }
    }

    /// Looks up a tile. If it is animated and drawn, its animation is added to the scene: a hidden
    /// one must not lengthen the map's run. One of Tiled's own tiles gives `None`.
    pub(super) fn tile(
        &mut self,
        slot: usize,
        id: u32,
        is_drawn: bool,
        builder: &mut Builder,
    ) -> Result<Option<Tile>, TileError> {
        let tileset = match &self.slots[slot] {
            Ok(Some(tileset)) => tileset,
            Ok(None) => return Ok(None),
            Err(problem) => return Err(TileError::File(problem.clone())),
        };
        let sheet = &builder.scene.sheets[tileset.sheet as usize];
        let size_of = |id: u32| match (sheet.get(id.into()), tileset.broken.get(&id)) {
            (Some(region), _) => Ok(DVec2::from(region.rect.size().map(f64::from))),
            (None, Some(problem)) => Err(TileError::File(problem.clone())),
            (None, None) => Err(TileError::Id(out_of_range(id, sheet))),
        };
        let (style, size) = (tileset.style, size_of(id)?);
        let art = Art::Still { sheet: tileset.sheet, frame: id.into() };
        let mut tile = Tile { art, style, size, shown_size: size, has_uneven_frames: false };
        let plays = is_drawn && builder.plays_animations;
        let Some(frames) = tileset.tiles.animations.get(&id).filter(|_| plays) else {
            return Ok(Some(tile));
        };

        let mut sizes = Vec::with_capacity(frames.len());
        for &(frame, _) in frames {
            sizes.push(size_of(frame).map_err(|fault| match fault {
                TileError::Id(why) => {
                    TileError::Id(format!("in the animation of tile {id}, {why}"))
                }
                of_file => of_file,
            })?);
        }
        tile.shown_size = sizes[0];
        tile.has_uneven_frames = sizes.iter().any(|&size| size != sizes[0]);
        let animation = *self.animated.entry((slot, id)).or_insert_with(|| {
            let animation =
                animation::of_frames(frames, TimeUnit::millisecond(builder.scene.tick_rate));
            builder.add_animation(SheetAnimation {
                sheet: tileset.sheet,
                tile: Some(id.into()),
                animation,
            })
        });
        Ok(Some(Tile { art: Art::Animated { animation, phase: 0 }, ..tile }))
    }

    /// The class that a tile gives its objects.
    pub(super) fn class(&self, slot: usize, id: u32) -> Option<&str> {
        self.slots[slot].as_ref().ok()?.as_ref()?.tiles.classes.get(&id).map(String::as_str)
    }

    /// Warns of each tileset that did not load, and of each collection that lacks images. Had a
    /// drawn tile needed one, the load would have failed.
    pub(super) fn warn_of_unneeded(&self, import: &mut Import<'_>) {
        for slot in &self.slots {
            match slot {
                Err(problem) => import.warn_unneeded(problem.clone()),
                Ok(Some(Tileset { broken, .. })) => {
                    let Some((id, first)) = broken.first_key_value() else { continue };
                    let tiles = match broken.len() - 1 {
                        0 => format!("tile {id}"),
                        more => format!("tile {id}, and {}", counted(more as u64, "other")),
                    };
                    import.warn_unneeded(about(tiles, first.clone()));
                }
                Ok(None) => {}
            }
        }
    }
}

/// Whether a tileset is one of the editor's resources, as its marks for automapping rules are.
fn is_built_in(source: &str) -> bool {
    source.starts_with(":/") || source.starts_with("qrc:")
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
