//! Frames as values that can be stored and compared: the dump of one tick's quads, and the timeline
//! of hashes for a whole run.

pub(crate) mod dump;
pub(crate) mod timeline;
