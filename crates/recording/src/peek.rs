//! What can be told of a file without playing it.

use std::path::PathBuf;

use laige_core::io::codecs::is_lfs_pointer;
use laige_core::io::files::beside;
use laige_core::io::json::Document;
use laige_core::io::text_file::TextFile;

use super::stream::{Lines, Location};

/// Whether a file is meant as a recording: it begins with a header, even a damaged one or one of a
/// later version, or it is a Git LFS pointer, or it cannot be opened. Other programs write JSON
/// Lines too.
pub fn begins_as_recording(location: &Location) -> bool {
    let Ok(mut lines) = Lines::open(location) else { return true };
    let Ok(Some(first)) = lines.next_with_content() else { return false };
    if is_lfs_pointer(&first) {
        return true;
    }
    let starts_as_header = first
        .trim_ascii()
        .strip_prefix(b"{")
        .is_some_and(|rest| rest.trim_ascii().starts_with(br#""recording""#));
    match TextFile::from_bytes(&location.path, first).and_then(Document::parse) {
        Ok(line) => line.root().get("recording").is_some_and(|version| version.as_f64().is_some()),
        Err(_) => starts_as_header,
    }
}

/// The image files that a recording names. Mistakes are passed over.
pub fn images_of(location: &Location) -> Vec<PathBuf> {
    let mut images = Vec::new();
    let Ok(mut lines) = Lines::open(location) else { return images };
    while let Ok(Some(line)) = lines.next_with_content() {
        if memchr::memmem::find(&line, br#""image""#).is_some()
            && let Ok(line) = TextFile::from_utf8(&location.path, line).and_then(Document::parse)
            && let Some(written) = line.root().get("image").and_then(|image| image.as_str())
        {
            images.push(beside(&location.path, written));
        }
    }
    images
}
