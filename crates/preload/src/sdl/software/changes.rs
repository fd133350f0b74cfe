//! Boxing the pixels that differ, so that each shape gets a box of its own.

use super::decode::Pixel;
use crate::geometry::Rect;

/// Changes that lie at most this many pixels apart share a box.
pub(super) const GAP: i32 = 3;
/// With more boxes than this, one holds them all.
const MAX_BOXES: usize = 2048;

#[derive(Default)]
pub(super) struct Changes {
    /// The boxes that later rows may still join, and those that they cannot.
    open: Vec<Rect>,
    closed: Vec<Rect>,
}

impl Changes {
    /// Compares the pixels from `x` on in row `y`. Rows come from the top down.
    pub(super) fn add_row(&mut self, x: i32, y: i32, old: &[Pixel], new: &[Pixel]) {
        if old.as_flattened() == new.as_flattened() {
            return;
        }
        self.closed.extend(self.open.extract_if(.., |open| open.y + open.h + GAP < y));
        let mut run: Option<Rect> = None;
        for (x, _) in (x..).zip(old.iter().zip(new)).filter(|(_, (old, new))| old != new) {
            match &mut run {
                Some(run) if x <= run.x + run.w + GAP => run.w = x + 1 - run.x,
                _ => {
                    run.replace(Rect { x, y, w: 1, h: 1 }).into_iter().for_each(|run| self.add(run))
                }
            }
        }
        run.into_iter().for_each(|run| self.add(run));
    }

    fn add(&mut self, run: Rect) {
        let reach = run.inflated(GAP + 1);
        let near = self.open.extract_if(.., |open| !open.intersection(reach).is_empty());
        let joined = near.fold(run, Rect::union);
        self.open.push(joined);
    }

    pub(super) fn boxes(mut self) -> Vec<Rect> {
        self.closed.append(&mut self.open);
        if self.closed.len() > MAX_BOXES {
            return Vec::from_iter(self.closed.into_iter().reduce(Rect::union));
        }
        self.closed.sort_by_key(|rect| (rect.y, rect.x));
        self.closed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arms_that_meet_lower_down_share_a_box_and_a_far_dot_has_its_own() {
        let rows = ["#.....#.......#", "#.....#........", "#######........"];
        let mut changes = Changes::default();
        for (y, row) in (10..).zip(rows) {
            let new = Vec::from_iter(row.bytes().map(|cell| [u8::from(cell == b'#'); 4]));
            changes.add_row(100, y, &[[0; 4]; 15], &new);
        }
        let expected = [Rect { x: 100, y: 10, w: 7, h: 3 }, Rect { x: 114, y: 10, w: 1, h: 1 }];
        assert_eq!(changes.boxes(), expected);
    }
}
