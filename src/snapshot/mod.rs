//! Frames as values that can be stored and compared.
//!
//! A [`Snapshot`](state::Snapshot) is one tick's quads, and a [`dump`] is snapshots as JSON. A
//! [`timeline`] is the hashes of a whole run. [`map`] draws a whole map at any tick, a part at a time.

pub(crate) mod art;
pub(crate) mod dump;
pub(crate) mod map;
pub(crate) mod state;
pub(crate) mod timeline;
