//! Frames as values that can be stored and compared.
//!
//! A [`Snapshot`](state::Snapshot) is one tick's quads, and a [`dump`] is snapshots as JSON. A
//! [`timeline`] is the hashes of a whole run. [`map`] draws a whole map at any tick, a part at a time.

pub mod art;
pub mod dump;
pub mod map;
pub mod state;
pub mod timeline;
