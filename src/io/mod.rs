//! Bytes in and out: finding files, decoding text, JSON, XML and images as people save them, and
//! writing a file without losing another. Nothing here knows of scenes.

pub(crate) mod codecs;
pub(crate) mod file_error;
pub(crate) mod files;
pub(crate) mod inflate;
pub(crate) mod json;
pub(crate) mod output;
pub(crate) mod store;
pub(crate) mod text_file;
pub(crate) mod trace;
pub(crate) mod xml;
