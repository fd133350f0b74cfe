//! Tiled's worlds: maps that lie side by side, each at an offset in pixels.
//!
//! A world is imported as one map would be, in which each of its maps is a group of layers. The maps
//! share their tilesets and templates. The first gives the world its projection and its cells' size.

pub(crate) mod patterns;
pub(crate) mod places;

use std::path::{Path, PathBuf};

use glam::DVec2;
use laige_core::error::{Problem, Result};
use laige_core::io::files::{beside, cannot_load, has_extension, tidy};
use laige_core::limits::{FILE_BYTES, WORLD_MAPS};
use laige_core::text::{slashed, thousands};
use laige_frame::facts::Fact;

use super::color::color;
use super::grid::Grid;
use super::layers::PlaceInWorld;
use super::maps::{Bounds, Maps};
use crate::element::Element;
use crate::format::Format;
use crate::map::{Import, Map, Visibility};
use crate::unique_names::UniqueNames;
use patterns::{Pattern, folder_of, names_beside, position};

/// A map that a world lists, or that one of its patterns finds.
struct Entry {
    /// Its path from the world's folder.
    name: String,
    path: PathBuf,
    /// Pixels.
    position: DVec2,
    /// Where the world names it.
    place: Problem,
}

/// Adds the tilesets and layers of all a world's maps to the scene.
pub(crate) fn import(root: Element<'_>, import: &mut Import<'_>) -> Result<Map, Problem> {
    let (mut world, mut names) = (World::default(), UniqueNames::default());
    let entries = entries(root, import)?;
    for (entry, ordinal) in entries.iter().zip(1_u32..) {
        let name = names.claim(&entry.name, ordinal);
        let visibility = import.filter.decide(import.filter.root(), [&entry.name, &name], true);
        match world.add(entry, &name, visibility, import) {
            Ok(()) => {}
            Err(problem) if visibility == Visibility::Excluded => import.warn_unneeded(problem),
            Err(problem) => import.report(problem),
        }
        if world.bytes > FILE_BYTES {
            return Err(entry
                .place
                .clone()
                .saying("the world's maps are past the limit of 256 MiB together"));
        }
        if import.has_given_up() {
            break;
        }
    }
    let (Some(maps), Some([least, most]), Some(ground)) = (world.maps, world.pixels, world.ground)
    else {
        let has_matched_none = entries.is_empty() && root.has("patterns");
        let why = if has_matched_none { ": no map in its folder matches a pattern" } else { "" };
        let message = format!("the world has no map to draw{why}");
        return Err(Problem::new(message).in_file(root.file()));
    };
    Ok(maps.finish([least, most - least], ground, None, import))
}

/// The maps in drawing order: those that are listed, and then those of each pattern.
fn entries(root: Element<'_>, import: &mut Import<'_>) -> Result<Vec<Entry>, Problem> {
    let mut entries = Vec::new();
    let mut add = |written: &str, position, place: Problem| {
        if entries.len() == WORLD_MAPS {
            let limit = thousands(WORLD_MAPS as u64);
            return Err(place.saying(format!("the world is past the limit of {limit} maps")));
        }
        let name = slashed(&tidy(Path::new(&written.replace('\\', "/"))));
        entries.push(Entry { name, path: beside(root.file(), written), position, place });
        Ok(())
    };
    for map in root.list("maps")? {
        let written = map.text("fileName")?.ok_or_else(|| map.missing("fileName"))?;
        add(&written, position(map, ["x", "y"])?, map.problem_at("fileName", ""))?;
    }

    let patterns = Pattern::all_of(root)?;
    if patterns.is_empty() {
        return Ok(entries);
    }
    let files = import.builder.files().clone();
    let names = names_beside(root.file(), &*files.store)
        .map_err(|why| root.problem_at("patterns", cannot_load(&folder_of(root.file()), why)))?;
    for pattern in &patterns {
        let mut has_matched = false;
        for name in &names {
            let Some(position) = pattern.position_of(name) else { continue };
            // A loose pattern also matches a map's picture or its export, which Tiled passes over.
            let path = beside(root.file(), name);
            let is_map = has_extension(&path, "tmx")
                || has_extension(&path, "tmj")
                || files.document(&path).is_ok_and(|it| Format::of(it.root()) == Format::TiledMap);
            if is_map {
                add(name, position, pattern.place.clone())?;
                has_matched = true;
            } else {
                let note = format!("{name:?} matches, but is not a Tiled map and is left out");
                import.warn(pattern.place.clone().saying(note));
            }
        }
        if !has_matched {
            import.warn(pattern.place.clone().saying("this matches no map in the world's folder"));
        }
    }
    Ok(entries)
}

/// A world while its maps are added.
#[derive(Default)]
struct World {
    maps: Option<Maps>,
    /// The least and the greatest corner of the maps so far, in pixels and in cells.
    pixels: Option<[DVec2; 2]>,
    ground: Option<[DVec2; 2]>,
    /// The text of the maps so far. A map counts each time that it is named.
    bytes: u64,
}

impl World {
    fn add(
        &mut self,
        entry: &Entry,
        name: &str,
        visibility: Visibility,
        import: &mut Import<'_>,
    ) -> Result<(), Problem> {
        let refuse = |why| entry.place.clone().saying(why);
        let document = import.builder.files().named_document(&entry.path, refuse)?;
        let root = document.root();
        self.bytes += root.source().text.len() as u64;
        if Format::of(root) != Format::TiledMap {
            return Err(refuse(cannot_load(&entry.path, "a world can hold only Tiled maps")));
        }
        let grid = Grid::read(root)?;
        // A world's picture is clear, and a game shows each map's own background.
        if let (Ok(Some(color)), Visibility::Drawn) = (color(root, "backgroundcolor"), visibility) {
            import.builder.scene.facts.push(Fact::new(name, "background", color.to_string()));
        }
        let maps = self.maps.get_or_insert_with(|| Maps::new(grid.transform_of_world(import.host)));
        let placing =
            PlaceInWorld { prefix: &format!("{name}/"), offset: entry.position, visibility };
        let Bounds { pixels: [corner, size], ground, .. } =
            maps.add(root, grid, &placing, import)?;
        maps.groups.push((name.into(), import.builder.scene.layers.len()));

        // Unlike a map's picture, a world's does not grow for the offsets of layers.
        let (least, most) = (entry.position + corner, entry.position + corner + size);
        include(&mut self.pixels, least);
        include(&mut self.pixels, most);
        let own = grid.transform(None);
        for (x, y) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let pixel = entry.position + own.pixel(DVec2::new(ground[x].x, ground[y].y));
            include(&mut self.ground, maps.transform.cells(pixel));
        }
        Ok(())
    }
}

/// Grows a box, given by its least and its greatest corner, to hold a point.
fn include(corners: &mut Option<[DVec2; 2]>, point: DVec2) {
    let [least, most] = corners.unwrap_or([point; 2]);
    *corners = Some([least.min(point), most.max(point)]);
}
