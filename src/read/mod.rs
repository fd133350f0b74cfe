//! Reading files as people save them: text, JSON and images. Nothing here knows of scenes.

pub(crate) mod codecs;
pub(crate) mod files;
pub(crate) mod json;
pub(crate) mod source;
