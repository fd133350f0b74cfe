//! Telling the format of a parsed file from its content.

use super::element::Element;

/// With one of these, a file is a scene even if a misspelt field makes it look like an asset.
const SCENE_FIELDS: [&str; 7] = ["layers", "view", "camera", "sheets", "map", "ticks", "captures"];

/// What a parsed file is, by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    TiledMap,
    Ldtk,
    /// A file that only a scene or a map can use. The words follow "this is" in an error.
    Asset(&'static str),
    /// A scene, or nothing that is known.
    Other,
}

impl Format {
    const TILESET: Self = Self::Asset("a Tiled tileset; name a map that uses it");
    const TEMPLATE: Self = Self::Asset("a Tiled template; name a map that uses it");

    pub(super) fn of(root: Element<'_>) -> Self {
        if let Element::Xml(node) = root {
            return match node.name() {
                "map" => Self::TiledMap,
                "tileset" => Self::TILESET,
                "template" => Self::TEMPLATE,
                _ => Self::Asset("XML, but not a Tiled map"),
            };
        }
        let has = |fields: &[&str]| fields.iter().all(|field| root.has(field));
        let kind = root.member("type").and_then(|kind| kind.as_str()).unwrap_or_default();
        let is = |word: &str| kind.eq_ignore_ascii_case(word);
        if is("map") || has(&["tilewidth", "width", "layers"]) {
            Self::TiledMap
        } else if SCENE_FIELDS.iter().any(|field| root.has(field)) && !has(&["uniqueIdentifer"]) {
            Self::Other
        } else if is("tileset") || has(&["tilewidth", "tileheight", "name"]) {
            Self::TILESET
        } else if is("template") {
            Self::TEMPLATE
        } else if is("world") || has(&["maps"]) || has(&["patterns"]) {
            Self::Asset("a Tiled world; name one of its maps")
        } else if has(&["folders", "extensionsPath"]) || has(&["folders", "propertyTypes"]) {
            Self::Asset("a Tiled project; name one of its maps")
        } else if lists_types(root) {
            Self::Asset("Tiled's list of custom types; name a map")
        } else if has(&["defs", "levels"]) || has(&["defs", "worlds"]) {
            Self::Ldtk
        } else if has(&["layerInstances"]) || has(&["uniqueIdentifer"]) {
            // LDtk's simplified export has the second field, with this misspelling.
            Self::Asset("one level of an LDtk project; name the project, and pick the level")
        } else if has(&["frames", "meta"]) || has(&["textures"]) || has_packed_frames(root) {
            Self::Asset("an atlas; name it as the \"data\" of a sheet in a scene")
        } else {
            Self::Other
        }
    }
}

/// Whether it is Tiled's `propertytypes.json`, or the older `objecttypes.json`.
fn lists_types(root: Element<'_>) -> bool {
    let Element::Json(list) = root else { return false };
    list.items().next().is_some_and(|first| {
        let has = |field| first.get(field).is_some();
        has("name") && ["values", "members", "properties"].into_iter().any(has)
    })
}

/// Whether its `frames` are an atlas's: each has a rectangle called `frame`.
fn has_packed_frames(root: Element<'_>) -> bool {
    let first = root.member("frames").and_then(|frames| {
        frames.items().chain(frames.members().map(|member| member.value)).next()
    });
    first.is_some_and(|entry| entry.get("frame").is_some())
}
