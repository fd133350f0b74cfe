//! An object's settings: its own, over those of its template.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::DVec2;

use super::gid::Gid;
use super::tileset::class_of;
use super::tilesets::Tilesets;
use crate::base::error::{Problem, Result};
use crate::load::element::Element;
use crate::load::map::Import;

/// What an object may take from its template.
#[derive(Clone)]
pub(super) struct Settings {
    /// The global id as it is written, the tileset's slot, and the tile's id there.
    pub(super) tile: Option<(Gid, usize, u32)>,
    /// 0 stands for the tile's own.
    pub(super) size: DVec2,
    pub(super) degrees: f64,
    pub(super) opacity: f64,
    pub(super) visible: bool,
    pub(super) name: Option<String>,
    pub(super) class: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tile: None,
            size: DVec2::ZERO,
            degrees: 0.0,
            opacity: 1.0,
            visible: true,
            name: None,
            class: None,
        }
    }
}

impl Settings {
    /// These settings, with what an object says itself in their place. `find` gives the tileset's
    /// slot and the tile's id for a global id.
    pub(super) fn overridden_by(
        self,
        object: Element<'_>,
        find: impl FnOnce(u32) -> Result<(usize, u32), Problem>,
    ) -> Result<Self, Problem> {
        let tile = match object.get("gid")?.map(Gid) {
            Some(gid) if gid.id() != 0 => {
                let (slot, id) = find(gid.id())?;
                Some((gid, slot, id))
            }
            _ => self.tile,
        };
        Ok(Self {
            tile,
            size: DVec2::new(object.or("width", self.size.x)?, object.or("height", self.size.y)?),
            degrees: object.or("rotation", self.degrees)?,
            opacity: object.or("opacity", self.opacity)?,
            visible: object.or("visible", self.visible)?,
            name: object.text("name").unwrap_or_default().or(self.name),
            class: class_of(object).or(self.class),
        })
    }
}

/// The templates that a map has used so far, by path.
#[derive(Default)]
pub(super) struct Templates(HashMap<PathBuf, Settings>);

impl Templates {
    /// The settings of an object's template, or the defaults if it has none.
    pub(super) fn of(
        &mut self,
        instance: Element<'_>,
        tilesets: &mut Tilesets,
        import: &mut Import<'_>,
    ) -> Result<Settings, Problem> {
        let Some(path) = instance.path("template")? else { return Ok(Settings::default()) };
        if let Some(known) = self.0.get(&path) {
            return Ok(known.clone());
        }
        let place = |why| instance.problem_at("template", why);
        let file = import.builder.files().named_document(&path, place)?;
        let object = file.root().need_child("object")?;
        if object.has("template") {
            let message = "a template cannot have a template: that may form a cycle";
            return Err(object.problem_at("template", message));
        }
        // Its global id counts in its own tileset, not in the map's.
        let tileset = match file.root().child("tileset")? {
            Some(tileset) => Some(tilesets.add(tileset, import)?),
            None => None,
        };
        let settings = Settings::default().overridden_by(object, |gid| match tileset {
            Some((first, slot)) if gid >= first => Ok((slot, gid - first)),
            _ => {
                Err(object.problem_at("gid", format!("the global tile id {gid} is in no tileset")))
            }
        })?;
        self.0.insert(path, settings.clone());
        Ok(settings)
    }
}
