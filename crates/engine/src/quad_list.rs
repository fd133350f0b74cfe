//! One frame's quads, their order and their groups: the core of the batcher and of a scene's frames.
//!
//! A quad is split in two, so that declaring and sorting move little memory. Its [`Instance`] is
//! what differs between the tiles of a map or the copies of a sprite; its *style* is all the rest.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::blend::Blend;
use super::fixed::WorldPos;
use super::key::DepthKey;
use super::sort::Sorter;

/// What the quads of one draw call share. Groups ascend by atlas, then material, then blend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Group {
    /// The texture.
    pub atlas: u32,
    /// A free key, for the caller's shaders.
    pub material: u32,
    /// The blend mode.
    pub blend: Blend,
}

impl Group {
    /// The group of quads with these three.
    pub const fn new(atlas: u32, material: u32, blend: Blend) -> Self {
        Self { atlas, material, blend }
    }
}

/// A style that belongs to a group, which is all that sorting needs of it.
pub trait Grouped {
    fn group(&self) -> Group;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub position: WorldPos,
    pub key: DepthKey,
    pub height: i32,
    /// An index into the list's styles.
    pub style: u32,
    /// Which of its style's quads this is: a cell, or the number of a copy.
    pub item: u32,
}

#[derive(Debug)]
pub struct QuadList<S> {
    pub styles: Vec<S>,
    /// In declaration order.
    pub instances: Vec<Instance>,
    /// Indices of the instances that have been sealed, in sorted order.
    order: Vec<u32>,
    /// The same, group after group.
    grouped: Vec<u32>,
    /// The styles' groups, ascending.
    groups: Vec<Group>,
    /// Each style's index in `groups`.
    ranks: Vec<u32>,
    sorter: Sorter,
}

impl<S> Default for QuadList<S> {
    fn default() -> Self {
        let (styles, instances, order, grouped, groups, ranks, sorter) = Default::default();
        Self { styles, instances, order, grouped, groups, ranks, sorter }
    }
}

impl<S: Grouped> QuadList<S> {
    /// Empties the list, and makes room for a frame of this size.
    pub fn begin(&mut self, styles: usize, instances: usize) {
        fn empty<T>(buffer: &mut Vec<T>, room: usize) {
            buffer.clear();
            buffer.reserve(room);
        }
        empty(&mut self.styles, styles);
        empty(&mut self.groups, styles);
        empty(&mut self.ranks, styles);
        empty(&mut self.instances, instances);
        empty(&mut self.order, instances);
        empty(&mut self.grouped, instances);
        self.sorter.reserve(instances);
    }

    pub fn add_style(&mut self, style: S) -> u32 {
        self.styles.push(style);
        self.styles.len() as u32 - 1
    }

    /// Appends the instances added since the last call to the order, as they were declared, and
    /// returns that run of the order.
    pub fn seal(&mut self) -> Range<usize> {
        let run = self.order.len()..self.instances.len();
        self.order.extend(run.start as u32..run.end as u32);
        run
    }

    /// Sorts a run of the order stably.
    pub fn sort_by(&mut self, run: Range<usize>, key: impl Fn(&Instance, &[S]) -> u32) {
        let (instances, styles) = (&self.instances[..], &self.styles[..]);
        self.sorter.sort(&mut self.order[run], |index| key(&instances[index as usize], styles));
    }

    pub fn sort_by_key(&mut self, run: Range<usize>) {
        self.sort_by(run, |instance, _| instance.key.to_bits());
    }

    /// Fills `groups` from the styles.
    fn list_groups(&mut self) {
        self.groups.clear();
        self.groups.extend(self.styles.iter().map(S::group));
        // Drop repeats first: neighbours are mostly of one group, so little is left to sort.
        self.groups.dedup();
        self.groups.sort_unstable();
        self.groups.dedup();
    }

    /// Seals every instance, group after group, by searching instead of sorting. That is quick for
    /// few styles, and right if instances come in their styles' order wherever the group changes.
    pub fn seal_by_group(&mut self) {
        self.list_groups();
        let first_of =
            |style| self.instances.partition_point(|one| (one.style as usize) < style) as u32;
        for &group in &self.groups {
            let mut style = 0;
            for alike in self.styles.chunk_by(|a, b| a.group() == b.group()) {
                if alike[0].group() == group {
                    self.order.extend(first_of(style)..first_of(style + alike.len()));
                }
                style += alike.len();
            }
        }
    }

    /// Sorts the whole order by group, stably.
    pub fn sort_by_group(&mut self) {
        self.list_groups();
        let rank = |style: &S| self.groups.partition_point(|&group| group < style.group()) as u32;
        self.ranks.clear();
        self.ranks.extend(self.styles.iter().map(rank));
        let (instances, ranks) = (&self.instances[..], &self.ranks[..]);
        self.sorter.sort(&mut self.order, |index| ranks[instances[index as usize].style as usize]);
    }

    /// Fills [`Self::grouped`] from the order, which stays as it is.
    pub fn group(&mut self) {
        self.grouped.clone_from(&self.order);
        self.sort_by_group();
        std::mem::swap(&mut self.order, &mut self.grouped);
    }

    /// The run of the order from `start` whose styles are of one `class`. No class may come twice.
    pub fn run_from<C: Eq>(&self, start: usize, class: impl Fn(&S) -> C) -> Range<usize> {
        let class_of = |index: u32| class(self.get(index).1);
        let first = class_of(self.order[start]);
        start..start + self.order[start..].partition_point(|&index| class_of(index) == first)
    }

    pub fn order(&self) -> &[u32] {
        &self.order
    }

    pub fn grouped(&self) -> &[u32] {
        &self.grouped
    }

    #[inline]
    pub fn get(&self, index: u32) -> (&Instance, &S) {
        let instance = &self.instances[index as usize];
        (instance, &self.styles[instance.style as usize])
    }
}
