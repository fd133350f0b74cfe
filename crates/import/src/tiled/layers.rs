//! Flattening a map's tree of groups into a list of layers.
//!
//! Each layer takes on its groups' offset, parallax, tint and visibility.

use std::fmt;

use glam::{DVec2, DVec4};
use laige_core::color::Color;
use laige_core::error::{Problem, Result};
use laige_frame::hints::MapParallax;

use super::color::color;
use crate::element::Element;
use crate::map::{Import, Visibility};
use crate::unique_names::UniqueNames;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tiles,
    Objects,
    Image,
}

/// A layer that is no group, with its groups' settings folded in.
pub(super) struct TiledLayer<'a> {
    pub(super) element: Element<'a>,
    pub(super) kind: Kind,
    /// The names of its groups and its own, with `/` between. No two layers share it.
    pub(super) path: String,
    /// The editor's id, or else its ordinal.
    pub(super) id: u32,
    /// Pixels.
    pub(super) offset: DVec2,
    /// Tiled's parallax factor: 1 is fixed in the world.
    pub(super) scroll: DVec2,
    /// RGBA as fractions, with opacity in the alpha.
    tint: DVec4,
    /// The opacity alone.
    pub(super) opacity: f64,
    visibility: Visibility,
}

impl TiledLayer<'_> {
    pub(super) fn is_drawn(&self) -> bool {
        self.visibility == Visibility::Drawn
    }

    /// Its parallax in a map that has this parallax origin, unless it is fixed in the world.
    pub(super) fn parallax(&self, origin: DVec2) -> Option<MapParallax> {
        if self.scroll == DVec2::ONE {
            return None;
        }
        // Adding 0 turns −0 into 0.
        let factor = self.scroll + 0.0;
        let origin = DVec2::select(factor.cmpeq(DVec2::ONE), DVec2::ZERO, origin + 0.0);
        Some(MapParallax { factor, origin, is_scaled: false })
    }

    pub(super) fn tint(&self) -> Color {
        Color::from_fractions(self.tint.into())
    }
}

impl fmt::Display for TiledLayer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "layer {:?}", self.path)
    }
}

/// Where a map lies in a world.
pub(super) struct PlaceInWorld<'a> {
    /// What its layers' paths start with.
    pub(super) prefix: &'a str,
    /// Pixels.
    pub(super) offset: DVec2,
    pub(super) visibility: Visibility,
}

/// All the layers of a map.
#[derive(Default)]
pub(super) struct LayerList<'a> {
    /// In drawing order.
    pub(super) layers: Vec<TiledLayer<'a>>,
    /// Each group's path, and the number of layers up to its end.
    pub(super) groups: Vec<(String, usize)>,
}

impl<'a> LayerList<'a> {
    /// A map of a world is read as a group that holds all its layers.
    pub(super) fn read(
        map: Element<'a>,
        placing: &PlaceInWorld<'_>,
        import: &mut Import<'_>,
    ) -> Result<Self, Problem> {
        if !map.is_xml() && !map.has("layers") {
            return Err(map.missing("layers"));
        }
        let root = TiledLayer {
            element: map,
            kind: Kind::Objects,
            path: String::new(),
            id: 0,
            offset: placing.offset,
            scroll: DVec2::ONE,
            tint: DVec4::ONE,
            opacity: 1.0,
            visibility: placing.visibility,
        };
        let (list, names) = Default::default();
        let mut walk = Walk { list, import, names, met: 0, map_prefix: placing.prefix.len() };
        walk.children(&root, placing.prefix)?;
        Ok(walk.list)
    }
}

/// A walk over the tree of groups.
struct Walk<'a, 'i, 'b> {
    list: LayerList<'a>,
    import: &'i mut Import<'b>,
    names: UniqueNames,
    /// The layers and groups so far.
    met: u32,
    /// The bytes at the start of each path that name its map, in a world.
    map_prefix: usize,
}

impl<'a> Walk<'a, '_, '_> {
    fn children(&mut self, group: &TiledLayer<'a>, prefix: &str) -> Result<(), Problem> {
        for (element, kind) in children(group.element)? {
            let layer = self.layer(element, kind.unwrap_or(Kind::Objects), group, prefix)?;
            if kind.is_some() {
                self.list.layers.push(layer);
            } else {
                self.children(&layer, &format!("{}/", layer.path))?;
                self.list.groups.push((layer.path, self.list.layers.len()));
            }
        }
        Ok(())
    }

    fn layer(
        &mut self,
        element: Element<'a>,
        kind: Kind,
        group: &TiledLayer<'a>,
        prefix: &str,
    ) -> Result<TiledLayer<'a>, Problem> {
        // Limit the path's length. Each layer copies its groups' names, so a small file could take
        // any amount of memory.
        const MAX_PATH_BYTES: usize = 4_096;
        self.met += 1;
        let (name, id) = (element.or("name", String::new())?, element.or("id", self.met)?);
        if prefix.len() + name.len() > MAX_PATH_BYTES {
            let message = "the layer's name, with its groups', is past the limit of 4,096 bytes";
            return Err(element.problem(message));
        }
        let path = self.names.claim(&format!("{prefix}{name}"), id);
        let visible = element.or("visible", true)?;
        let names = [&name, &path, &path[self.map_prefix..]];
        let visibility = self.import.filter.decide(group.visibility, names, visible);

        // Before layers had offsets, an image layer had a position in pixels.
        let is_old_image =
            kind == Kind::Image && !element.has("offsetx") && !element.has("offsety");
        let offset = if is_old_image { ["x", "y"] } else { ["offsetx", "offsety"] };
        let tint = color(element, "tintcolor")?.unwrap_or(Color::WHITE);
        let mut tint = DVec4::from(tint.0.map(f64::from)) / 255.0;
        let opacity = element.or("opacity", 1.0_f64)?.clamp(0.0, 1.0);
        tint.w *= opacity;
        let scroll = group.scroll * element.pair(["parallaxx", "parallaxy"], 1.0)?;
        Ok(TiledLayer {
            element,
            kind,
            path,
            id,
            offset: group.offset + element.pair(offset, 0.0)?,
            scroll: scroll.map(|factor| factor.clamp(-1e9, 1e9)),
            tint: group.tint * tint,
            opacity: group.opacity * opacity,
            visibility,
        })
    }
}

/// The layers of a map or a group, each with its kind unless it is a group.
fn children(parent: Element<'_>) -> Result<Vec<(Element<'_>, Option<Kind>)>, Problem> {
    const KINDS: [(&str, Option<Kind>); 4] = [
        ("tilelayer", Some(Kind::Tiles)),
        ("objectgroup", Some(Kind::Objects)),
        ("imagelayer", Some(Kind::Image)),
        ("group", None),
    ];
    let mut layers = Vec::new();
    if let Element::Xml(node) = parent {
        for child in node.children() {
            let name = if child.name() == "layer" { "tilelayer" } else { child.name() };
            if let Some(&(_, kind)) = KINDS.iter().find(|(word, _)| *word == name) {
                layers.push((Element::Xml(child), kind));
            }
        }
    } else {
        for child in parent.list("layers")? {
            // Require the type first, since `word` would default a missing one.
            child.need::<String>("type")?;
            layers.push((child, child.word("type", &KINDS)?));
        }
    }
    Ok(layers)
}
