//! Listing the files that a scene, a map or a level can reach, without loading it.
//!
//! The list may hold more than a load would read, such as the tilesets of a project's other levels,
//! but never less. Mistakes are passed over: a file that cannot be read or parsed is listed, and
//! leads no further. A new field that names a file must be added here too.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::assets::atlas;
use super::assets::files::Files;
use super::assets::image_folders::{ImageFolders, file_name};
use super::document::Document;
use super::element::Element;
use super::format::Format;
use super::options::LoadOptions;
use super::recording::{is_recording, location};
use super::tiled::is_built_in;
use super::tiled::world::patterns::{Pattern, folder_of, names_beside};
use laige_core::io::files::{beside, tidy};
use laige_core::io::json::Node;
use laige_recording::peek::images_of;

/// The files that a load depends on.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// The file itself and all that it names, whether or not they exist. The paths start as the
    /// given one does, and have no `a/../` unless `a` is a link. Links are not followed: the
    /// store's `identity` does that.
    pub files: BTreeSet<PathBuf>,
    /// The file names that are looked for in the image folders.
    stale_names: BTreeSet<String>,
    /// A world's folder, and the patterns that find maps in it.
    patterns: Option<(PathBuf, Vec<Pattern>)>,
}

impl Reach {
    /// Whether adding, editing or removing the file at `path` could change what is loaded.
    pub fn includes(&self, path: &Path) -> bool {
        let (path, name) = (tidy(path), file_name(path));
        let is_in_world = self.patterns.as_ref().is_some_and(|(folder, patterns)| {
            let matches = |pattern: &Pattern| pattern.position_of(&name).is_some();
            path == *folder || (path.parent() == Some(folder) && patterns.iter().any(matches))
        });
        is_in_world || self.files.contains(&path) || self.stale_names.contains(&name)
    }
}

/// What loading `path` with these options depends on. For an LDtk project with no level picked,
/// that is what any of its levels does.
pub fn reach(path: &Path, options: &LoadOptions) -> Reach {
    let mut walk = Walk {
        files: &options.files,
        folders: ImageFolders::new(&options.image_folders),
        reach: Reach::default(),
        images: HashSet::new(),
        followed: HashSet::new(),
        maps: Vec::new(),
    };
    walk.add(path);
    if is_recording(path, options) {
        for image in images_of(&location(path, options)) {
            walk.add(&image);
        }
    } else if let Ok(document) = options.read(path) {
        let level = options.level.as_deref();
        match (Format::of(document.root()), document.root()) {
            (Format::Other, Element::Json(scene)) => walk.scene(scene, level),
            _ => walk.map(&document, level),
        }
    }
    while let Some(map) = walk.maps.pop() {
        walk.tiled_file(Some(map), 0);
    }
    walk.reach
}

struct Walk<'a> {
    files: &'a Files,
    folders: ImageFolders,
    reach: Reach,
    images: HashSet<PathBuf>,
    /// The Tiled files that have been walked, each with the number of files that led to it.
    followed: HashSet<(PathBuf, u32)>,
    /// The Tiled maps that other files name, and that are still to be walked.
    maps: Vec<PathBuf>,
}

impl Walk<'_> {
    fn scene(&mut self, scene: Node<'_>, level: Option<&str>) {
        if let Some(map) = scene.get("map")
            && let Some(path) = path_in(Element::Json(map), "file")
        {
            self.add(&path);
            if let Ok(document) = self.files.document(&path) {
                self.map(&document, level.or(map.get("level").and_then(Node::as_str)));
            }
        }
        for sheet in scene.get("sheets").into_iter().flat_map(Node::members) {
            let sheet = Element::Json(sheet.value);
            self.image(path_in(sheet, "image"));
            let frames = sheet.member("images").into_iter().flat_map(Node::items);
            for written in frames.filter_map(Node::as_str) {
                self.image(Some(beside(sheet.file(), written)));
            }
            if let Some(path) = path_in(sheet, "data") {
                self.atlas(&path);
            }
        }
    }

    fn atlas(&mut self, path: &Path) {
        let named = atlas::named_files(path, self.files);
        named.lists.iter().for_each(|list| self.add(list));
        named.images.into_iter().for_each(|image| self.image(Some(image)));
    }

    fn map(&mut self, document: &Document, level: Option<&str>) {
        match Format::of(document.root()) {
            Format::TiledMap => self.tiled(document, 0),
            Format::TiledWorld => self.world(document.root()),
            Format::Ldtk => self.ldtk(document, level),
            Format::Asset(_) | Format::Unsupported(_) | Format::Other => {}
        }
    }

    fn world(&mut self, world: Element<'_>) {
        self.maps
            .extend(values(world, "maps").into_iter().filter_map(|map| path_in(map, "fileName")));
        let patterns = Pattern::all_of(world).unwrap_or_default();
        if patterns.is_empty() {
            return;
        }
        for name in names_beside(world.file(), &*self.files.store).unwrap_or_default() {
            if patterns.iter().any(|pattern| pattern.position_of(&name).is_some()) {
                self.maps.push(beside(world.file(), &name));
            }
        }
        self.reach.patterns = Some((tidy(&folder_of(world.file())), patterns));
    }

    /// Walks a map, a template or a tileset. `depth` counts the files that led to it.
    fn tiled(&mut self, document: &Document, depth: u32) {
        let named = document.summary(NamedByTiled::read);
        named.images.iter().for_each(|image| self.image(Some(image.clone())));
        named.documents.iter().for_each(|path| self.tiled_file(Some(path.clone()), depth + 1));
    }

    fn tiled_file(&mut self, path: Option<PathBuf>, depth: u32) {
        // The longest chain that loads is from a map to a template, and on to its tileset.
        const DEEPEST: u32 = 2;
        let Some(path) = path else { return };
        if depth > DEEPEST || !self.followed.insert((path.clone(), depth)) {
            return;
        }
        self.add(&path);
        if let Ok(document) = self.files.document(&path) {
            self.tiled(&document, depth);
        }
    }

    fn ldtk(&mut self, document: &Document, wanted: Option<&str>) {
        let project = document.root();
        if let Ok(Some(definitions)) = project.child("defs") {
            for tileset in values(definitions, "tilesets") {
                self.image(path_in(tileset, "relPath"));
            }
        }
        let Ok(levels) = document.levels() else { return };
        let picked = match wanted {
            Some(name) => levels.find(name).map(std::slice::from_ref).unwrap_or_default(),
            None => &levels.all,
        };
        for level in picked {
            let entry = level.entry(project);
            self.ldtk_background(entry, project);
            if let Some(path) = path_in(entry, "externalRelPath") {
                self.add(&path);
                if let Ok(own_file) = self.files.text(&path).and_then(Document::parse) {
                    self.ldtk_background(own_file.root(), project);
                }
            }
        }
    }

    /// The path counts from the project, even in a level's own file.
    fn ldtk_background(&mut self, level: Element<'_>, project: Element<'_>) {
        let written = level.text("bgRelPath").ok().flatten();
        self.image(written.map(|written| beside(project.file(), &written)));
    }

    fn image(&mut self, path: Option<PathBuf>) {
        let Some(path) = path.filter(|path| self.images.insert(path.clone())) else { return };
        self.add_image(&path);
        let store = &*self.files.store;
        if self.folders.are_searched_for(&path, store) {
            self.reach.stale_names.insert(file_name(&path));
            for found in self.folders.matches(&path, store).unwrap_or_default() {
                self.add_image(&found);
            }
        }
    }

    fn add_image(&mut self, path: &Path) {
        self.add(path);
        if crate::format::is_named_as_map_image(path) {
            self.maps.push(path.into());
        }
    }

    fn add(&mut self, path: &Path) {
        self.reach.files.insert(self.files.tidy(path));
    }
}

/// The files that one of Tiled's names itself.
#[derive(Default)]
struct NamedByTiled {
    images: Vec<PathBuf>,
    /// Tilesets and templates.
    documents: Vec<PathBuf>,
}

impl NamedByTiled {
    fn read(root: Element<'_>) -> Self {
        let mut named = Self::default();
        named.add(root);
        named
    }

    fn add(&mut self, element: Element<'_>) {
        match element {
            Element::Xml(node) => {
                match node.name() {
                    "image" => self.images.extend(path_in(element, "source")),
                    "tileset" => self.documents.extend(path_in(element, "source")),
                    "object" => self.documents.extend(path_in(element, "template")),
                    "data" | "properties" | "wangsets" | "animation" => return,
                    _ => {}
                }
                node.children().for_each(|child| self.add(Element::Xml(child)));
            }
            Element::Json(_) => {
                self.images.extend(path_in(element, "image"));
                self.documents.extend(path_in(element, "source"));
                self.documents.extend(path_in(element, "template"));
                let lists = ["tilesets", "tiles", "layers", "objects"];
                let children = lists.into_iter().flat_map(|list| values(element, list));
                for child in children.chain(element.member("tileset").map(Element::Json)) {
                    self.add(child);
                }
            }
        }
    }
}

/// The path in a field, unless the field is wrong, holds an image itself or names a part of Tiled.
fn path_in(element: Element<'_>, field: &str) -> Option<PathBuf> {
    let written = element.text(field).ok()??;
    let is_embedded = written.starts_with("data:") && written.contains(";base64,");
    if is_embedded || is_built_in(&written) { None } else { Some(beside(element.file(), &written)) }
}

/// The values in a JSON field, whether it is a list or an object.
fn values<'a>(parent: Element<'a>, field: &str) -> Vec<Element<'a>> {
    let Some(node) = parent.member(field) else { return Vec::new() };
    node.items().chain(node.members().map(|member| member.value)).map(Element::Json).collect()
}
