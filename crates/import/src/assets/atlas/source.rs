//! Telling an atlas's format, and calling those that are not read by their names.

use std::path::Path;
use std::sync::Arc;

use laige_core::error::Error;
use laige_core::io::files::has_extension;
use laige_core::io::text_file::TextFile;
use laige_core::limits::FILE_BYTES;

use crate::assets::files::{Failure, Files};
use crate::document::Document;
use crate::element::Element;

const COCOS: &str = "this is a Cocos plist, which is not supported; export the atlas as JSON, for \
                     libGDX or as Starling XML";
const SPINE: &str = "this is a Spine skeleton, which is not supported; its .atlas file can be a \
                     sheet's \"data\"";

/// The text of an atlas, in a format that is read.
pub(super) enum Source {
    Json(Arc<Document>),
    LibGdx(TextFile),
    Starling(Arc<Document>),
}

impl Source {
    /// The content decides, since engines differ on extensions: `.atlas`, `.pack`, `.atlas.txt`.
    pub(super) fn open(path: &Path, files: &Files) -> Result<Self, Failure<Error>> {
        let refuse = |message: &str| Err(Failure::Content(Error::in_file(path, message)));
        if !has_extension(path, "json") && !has_extension(path, "xml") {
            let bytes = files.store.read(path, FILE_BYTES)?;
            if bytes.starts_with(b"bplist") {
                return refuse(COCOS);
            } else if is_named_as_skeleton(path) {
                return refuse(SPINE);
            }
            let source =
                TextFile::from_bytes(&files.tidy(path), bytes).map_err(Failure::Content)?;
            let text = source.text.trim_start();
            if !["{", "//", "/*", "<"].iter().any(|start| text.starts_with(start)) {
                return Ok(Self::LibGdx(source));
            }
        }
        let document = files.document(path)?;
        match document.root() {
            Element::Xml(root) if root.name() == "plist" => refuse(COCOS),
            Element::Xml(_) => Ok(Self::Starling(document)),
            root if is_skeleton(root) => refuse(SPINE),
            Element::Json(_) => Ok(Self::Json(document)),
        }
    }
}

/// What to say of a file that was taken for an image, if its name shows it to be something else.
pub(crate) fn misplaced(path: &Path) -> Option<&'static str> {
    if has_extension(path, "plist") {
        Some(COCOS)
    } else if is_named_as_skeleton(path) {
        Some(SPINE)
    } else if ["atlas", "pack", "xml"].iter().any(|end| has_extension(path, end)) {
        Some("this is not an image; an atlas goes in the sheet's \"data\"")
    } else {
        None
    }
}

/// Spine's binary skeletons begin with a hash, so only the name tells. Unity's end in `.skel.bytes`.
fn is_named_as_skeleton(path: &Path) -> bool {
    has_extension(path, "skel")
        || (has_extension(path, "bytes") && has_extension(&path.with_extension(""), "skel"))
}

fn is_skeleton(root: Element<'_>) -> bool {
    (root.has("skeleton") || root.has("bones")) && !root.has("frames") && !root.has("textures")
}
