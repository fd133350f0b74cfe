//! Collecting a frame's quads, and sorting them into draw calls.

use super::fixed::WorldPos;
use super::key::DepthKey;
use super::layout::Uv;
use super::quad_list::{Group, Grouped, Instance, QuadList};

/// A quad as an engine declares it. It comes out of the [`Batcher`] untouched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// Its centre.
    pub position: WorldPos,
    /// Its place in the order.
    pub key: DepthKey,
    /// Its part of the atlas.
    pub uv: Uv,
    /// The index of the frame that `uv` shows.
    pub frame: u64,
    /// Its atlas, material and blend.
    pub group: Group,
}

impl Quad {
    /// A quad that shows its whole atlas, as frame 0.
    pub const fn new(position: WorldPos, key: DepthKey, group: Group) -> Self {
        Self { position, key, uv: Uv::FULL, frame: 0, group }
    }

    /// Shows one frame instead.
    #[must_use]
    pub const fn with_frame(self, frame: u64, uv: Uv) -> Self {
        Self { frame, uv, ..self }
    }
}

/// The style of a [`Quad`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub(crate) uv: Uv,
    pub(crate) frame: u64,
    pub(crate) group: Group,
}

impl Grouped for Surface {
    fn group(&self) -> Group {
        self.group
    }
}

/// Why a quad was not added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// The frame is built, and [`Batcher::begin`] has not been called since.
    #[error("the frame is already built")]
    Built,
    /// There is no room. A quad is never dropped silently.
    #[error("the batcher is full")]
    Full,
}

/// Sorts quads stably by key, and groups them. A frame is `begin`, any number of `add`s, `build`.
#[derive(Debug)]
pub struct Batcher {
    list: QuadList<Surface>,
    capacity: usize,
    built: bool,
}

impl Batcher {
    /// A batcher for up to `capacity` quads a frame, with its first frame begun. Only this allocates.
    pub fn new(capacity: u32) -> Self {
        let mut batcher =
            Self { list: QuadList::default(), capacity: capacity as usize, built: false };
        batcher.begin();
        batcher
    }

    /// Starts an empty frame.
    pub fn begin(&mut self) {
        self.list.begin(self.capacity, self.capacity);
        self.built = false;
    }

    /// Adds a quad to the frame.
    pub fn add(&mut self, quad: Quad) -> Result<(), BatchError> {
        let Quad { position, key, uv, frame, group } = quad;
        let list = self.room_for(1)?;
        let style = list.add_style(Surface { uv, frame, group });
        list.instances.push(Instance { position, key, height: 0, style, item: 0 });
        Ok(())
    }

    /// The number of quads in the frame.
    pub fn len(&self) -> usize {
        self.list.instances.len()
    }

    /// Whether the frame has no quad.
    pub fn is_empty(&self) -> bool {
        self.list.instances.is_empty()
    }

    /// Ends the frame and gives its quads. Calling it again gives the same ones.
    pub fn build(&mut self) -> Batch<'_> {
        if !self.built {
            let all = self.list.seal();
            self.list.sort_by_key(all);
            self.list.group();
            self.built = true;
        }
        Batch { list: &self.list }
    }

    /// The open frame, if this many more quads fit in it.
    pub(crate) fn room_for(&mut self, quads: usize) -> Result<&mut QuadList<Surface>, BatchError> {
        if self.built {
            Err(BatchError::Built)
        } else if quads > self.capacity - self.len() {
            Err(BatchError::Full)
        } else {
            Ok(&mut self.list)
        }
    }
}

/// A built frame.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    list: &'a QuadList<Surface>,
}

impl<'a> Batch<'a> {
    /// All the quads by key; those with one key are in the order in which they were added.
    pub fn quads(self) -> impl ExactSizeIterator<Item = Quad> + 'a {
        self.listed(self.list.order())
    }

    /// The groups, ascending, each with its quads in key order.
    pub fn groups(self) -> impl Iterator<Item = (Group, impl ExactSizeIterator<Item = Quad> + 'a)> {
        let group = move |index: u32| self.list.get(index).1.group;
        (self.list.grouped().chunk_by(move |&a, &b| group(a) == group(b)))
            .map(move |run| (group(run[0]), self.listed(run)))
    }

    /// The height of each of [`Self::quads`]. Only a tile has one.
    pub fn heights(self) -> impl Iterator<Item = i32> + 'a {
        self.list.order().iter().map(move |&index| self.list.get(index).0.height)
    }

    fn listed(self, indices: &'a [u32]) -> impl ExactSizeIterator<Item = Quad> + 'a {
        indices.iter().map(move |&index| {
            let (&Instance { position, key, .. }, &Surface { uv, frame, group }) =
                self.list.get(index);
            Quad { position, key, uv, frame, group }
        })
    }
}
