//! Telling the format of a file: from its content if it is XML or JSON, and else from its name.

use std::path::Path;

use laige_core::io::files::has_extension;

use super::element::Element;

pub(crate) const GODOT: &str = "a Godot scene or resource, which is not supported";
const OGMO: &str = "from Ogmo Editor, whose levels and projects are not supported";
const SPINE: &str = "a Spine skeleton, which is not supported";
const COCOS: &str = "a property list, such as a Cocos atlas, which is not supported";

/// A file with any of these fields is a scene, even if a misspelt field makes it look like an
/// asset.
const SCENE_FIELDS: [&str; 7] = ["layers", "view", "camera", "sheets", "map", "ticks", "captures"];

/// What a parsed file is, by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    TiledMap,
    TiledWorld,
    Ldtk,
    /// A file that only a scene or a map can use. The words follow "this is" in an error.
    Asset(&'static str),
    /// A file of an editor whose format is not read. The words follow "this is" too.
    Unsupported(&'static str),
    /// A scene, or nothing that is known.
    Other,
}

impl Format {
    const TILESET: Self = Self::Asset("a Tiled tileset; name a map that uses it");
    const TEMPLATE: Self = Self::Asset("a Tiled template; name a map that uses it");

    pub(crate) fn of(root: Element<'_>) -> Self {
        if let Element::Xml(node) = root {
            return match node.name() {
                "map" => Self::TiledMap,
                "tileset" => Self::TILESET,
                "template" => Self::TEMPLATE,
                "TextureAtlas" => Self::Asset(
                    "a Starling or Sparrow atlas; name it as the \"data\" of a sheet in a scene",
                ),
                "plist" => Self::Unsupported(COCOS),
                _ if is_of_ogmo_2(root) => Self::Unsupported(OGMO),
                _ => Self::Asset("XML, but not a Tiled map"),
            };
        }
        let has = |fields: &[&str]| fields.iter().all(|field| root.has(field));
        let kind = root.member("type").and_then(|kind| kind.as_str()).unwrap_or_default();
        let is = |word: &str| kind.eq_ignore_ascii_case(word);
        if is("map") || has(&["tilewidth", "width", "layers"]) {
            Self::TiledMap
        } else if has(&["ogmoVersion"]) || has(&["levelPaths", "layers"]) || has_ogmo_layers(root) {
            Self::Unsupported(OGMO)
        } else if has(&["skeleton", "bones"]) || has(&["bones", "slots", "skins"]) {
            Self::Unsupported(SPINE)
        } else if SCENE_FIELDS.iter().any(|field| root.has(field)) && !has(&["uniqueIdentifer"]) {
            Self::Other
        } else if is("tileset") || has(&["tilewidth", "tileheight", "name"]) {
            Self::TILESET
        } else if is("template") {
            Self::TEMPLATE
        } else if is("world") || has(&["maps"]) || has(&["patterns"]) {
            Self::TiledWorld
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

/// What a file is that is neither XML nor JSON, by its name. The words follow "this is".
pub(crate) fn by_name(path: &Path) -> Option<&'static str> {
    let is = |extensions: &[&str]| extensions.iter().any(|end| has_extension(path, end));
    if is(&["tscn", "escn", "scn", "tres"]) {
        Some(GODOT)
    } else if is(&["skel"]) {
        Some(SPINE)
    } else if is(&["plist"]) {
        Some(COCOS)
    } else if is(&["atlas"]) {
        Some("a libGDX atlas; name it as the \"data\" of a sheet in a scene")
    } else if is(&["ase", "aseprite"]) {
        Some("an Aseprite file; name it as the \"image\" of a sheet in a scene")
    } else {
        None
    }
}

/// Ogmo Editor 2 saved XML. A level has nothing that tells it from another program's but its name.
fn is_of_ogmo_2(root: Element<'_>) -> bool {
    let is_named = ["oel", "oep"].iter().any(|end| has_extension(root.file(), end));
    is_named || root.child("OgmoVersion").is_ok_and(|version| version.is_some())
}

/// The first releases of Ogmo Editor 3 wrote no version, but each layer has an `_eid`.
fn has_ogmo_layers(root: Element<'_>) -> bool {
    let first = root.member("layers").and_then(|layers| layers.items().next());
    first.is_some_and(|layer| layer.get("_eid").is_some())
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

/// Whether a file that is named as an image is meant to be a map.
pub(crate) fn is_named_as_map_image(path: &Path) -> bool {
    ["tmx", "tmj", "json", "xml"].iter().any(|extension| has_extension(path, extension))
}
