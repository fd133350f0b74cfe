//! Telling what a file is without loading it, so that a folder can be searched for scenes.

use std::path::Path;

use laige_core::io::files::{beside, has_extension};
use laige_recording::peek::begins_as_recording;
use laige_recording::stream::is_named;

use super::assets::files::Files;
use super::document::Document;
use super::element::Element;
use super::format::Format;
use super::native::foreign;
use super::options::LoadOptions;
use super::recording::location;
use super::tiled::world::places;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A JSON scene, or JSON that is too damaged to tell.
    Scene,
    /// A Tiled map, or an LDtk project whose levels cannot be listed.
    Map,
    /// An LDtk project, with the names by which [`LoadOptions::level`] picks its levels. There is
    /// at least one.
    Levels(Vec<String>),
    /// Art, a tileset, an atlas, or anything else that is no scene and is not named like one.
    Asset,
    /// Valid JSON that has none of a scene's fields. Loading it gives at most one error.
    ForeignJson,
    /// A copy that LDtk made of a project when it saved.
    LdtkBackup,
    /// A Tiled map that holds automapping rules. It loads as any map does.
    RuleMap,
    /// A Tiled world. Its maps guard their places in it, so a suite draws it only when asked to.
    World,
    /// JSON Lines that begin as a recording does.
    Recording,
}

/// Tells what a file is. An unreadable file with a scene's extension counts as a scene, so that
/// loading it reports what is wrong.
pub fn detect(path: &Path, options: &LoadOptions) -> FileKind {
    let files = &options.files;
    let is = |extension| has_extension(path, extension);
    if is_named(path) {
        let is_meant = begins_as_recording(&location(path, options));
        return if is_meant { FileKind::Recording } else { FileKind::Asset };
    } else if is("tmx") || is("tmj") {
        return kind_of_tiled_map(path, files);
    } else if is("world") {
        return FileKind::World;
    } else if is("backup") && has_extension(&path.with_extension(""), "ldtk") {
        return FileKind::LdtkBackup;
    }
    let by_name = if is("ldtk") {
        if is_named_as_backup(path, None) { FileKind::LdtkBackup } else { FileKind::Map }
    } else if is("json") {
        FileKind::Scene
    } else if is("xml") {
        FileKind::Asset
    } else {
        return FileKind::Asset;
    };
    if by_name == FileKind::LdtkBackup {
        return by_name;
    }

    let Ok(source) = files.text(path) else { return by_name };
    let looks_like_a_map = is("xml") && source.text.contains("<map ");
    let Ok(document) = Document::parse(source) else {
        return if looks_like_a_map { FileKind::Map } else { by_name };
    };
    let root = document.root();
    match Format::of(root) {
        Format::TiledMap => kind_of_tiled_map(path, files),
        Format::Ldtk => {
            let iid = root.text("iid").ok().flatten();
            match document.levels() {
                _ if is_named_as_backup(path, iid.as_deref()) => FileKind::LdtkBackup,
                Ok(levels) if !levels.all.is_empty() => {
                    FileKind::Levels(levels.names().map(String::from).collect())
                }
                _ => FileKind::Map,
            }
        }
        Format::Asset(_) | Format::TiledWorld if is("json") => FileKind::Asset,
        Format::Other if is("json") && foreign::has_nothing_of_a_scene(root) => {
            FileKind::ForeignJson
        }
        Format::Unsupported(_) if is("json") => FileKind::ForeignJson,
        Format::Asset(_) | Format::TiledWorld | Format::Unsupported(_) | Format::Other => by_name,
    }
}

/// Whether a Tiled world gives a map a place.
pub fn is_in_world(map: &Path, world: &Path, options: &LoadOptions) -> bool {
    !places::of_map(map, &[world.into()], &options.files).is_empty()
}

/// Whether an LDtk project lies where the editor puts its backups.
///
/// Each backup of `NAME.ldtk` has a folder `IID_DATE_TIME`, by default in `NAME/backups/`, though
/// the project may choose any other place. Older releases wrote `backup_DATE_TIME` folders, and
/// files that end in `.backup.ldtk`.
fn is_named_as_backup(path: &Path, iid: Option<&str>) -> bool {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folders: Vec<_> = path.ancestors().skip(1).filter_map(Path::file_name).collect();
    let in_default_place = match folders[..] {
        [_, backups, name, ..] => backups == "backups" && Some(name) == path.file_stem(),
        _ => false,
    };
    let folder = folders.first().map(|name| name.to_string_lossy()).unwrap_or_default();
    let in_dated_folder = before_time_stamp(&folder).is_some_and(|prefix| {
        prefix == "backup" || Some(prefix) == iid || folders.get(1).is_some_and(|f| *f == "backups")
    });
    in_default_place || in_dated_folder || has_extension(&path.with_extension(""), "backup")
}

/// What comes before `_2026-01-02_10-00-00` in a name.
fn before_time_stamp(name: &str) -> Option<&str> {
    let shape = name.replace(|c: char| c.is_ascii_digit(), "0");
    Some(&name[..shape.find("_0000-00-00_00-00-00")?])
}

fn kind_of_tiled_map(path: &Path, files: &Files) -> FileKind {
    if has_rule_layers(path, files) || is_listed_as_rules(path, files) {
        FileKind::RuleMap
    } else {
        FileKind::Map
    }
}

/// Whether a map has both the `input_…` and the `output_…` layers that automapping needs, or the
/// `RuleRegions` and `Rule_…` layers that it needed in early releases of Tiled.
fn has_rule_layers(path: &Path, files: &Files) -> bool {
    let Ok(source) = files.text(path) else { return false };
    // Search the text first. Most maps have none of these words, and need not be parsed.
    let has_word = |word: &str| memchr::memmem::find(source.text.as_bytes(), word.as_bytes());
    if ["utput", "UTPUT", "egions", "EGIONS"].into_iter().find_map(has_word).is_none() {
        return false;
    }
    let Ok(map) = Document::parse(source) else { return false };
    let has = |fits: &dyn Fn(&str) -> bool| has_layer(map.root(), fits);
    let has_one_for = |role| has(&|name| name.starts_with(role) && name.contains('_'));
    (has_one_for("input") && has_one_for("output"))
        || (has(&|name| name == "ruleregions") && has_one_for("rule"))
}

/// Whether the lower-case name of any layer, at any depth, passes the test.
fn has_layer(parent: Element<'_>, fits: &dyn Fn(&str) -> bool) -> bool {
    let lists = ["layer", "objectgroup", "group", "layers"];
    lists.iter().flat_map(|list| parent.list(list).unwrap_or_default()).any(|layer| {
        let name = layer.or("name", String::new()).unwrap_or_default().to_lowercase();
        fits(&name) || has_layer(layer, fits)
    })
}

/// Whether a `rules.txt` in the map's folder, or in one above it, has a line that names the map.
fn is_listed_as_rules(path: &Path, files: &Files) -> bool {
    let store = &files.store;
    for folder in path.ancestors().skip(1) {
        let list = folder.join("rules.txt");
        if !store.is_file(&list) {
            continue;
        }
        let Ok(source) = files.text(&list) else { continue };
        for line in source.text.split(['\r', '\n']).map(str::trim) {
            let is_comment = line.starts_with('#') || line.starts_with("//");
            let named = beside(&list, line);
            if !is_comment
                && named.file_name() == path.file_name()
                && store.identity(&named) == store.identity(path)
            {
                return true;
            }
        }
    }
    false
}
