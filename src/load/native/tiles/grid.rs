//! Repeating a checked pattern of cells over its grid.

use std::collections::BTreeMap;

use glam::IVec2;

use crate::base::limits::HEIGHT;
use crate::engine::key::Keying;
use crate::engine::{WorldPos, cells};
use crate::io::json::Node;
use crate::scene::tiles::{EditedCell, Ground, History, TileKind, Tiles};

/// `rows` and `heights` as they are written: a row may stop short.
pub(super) struct Pattern {
    pub(super) cells: Vec<Vec<Option<u32>>>,
    pub(super) heights: Vec<Vec<i16>>,
    pub(super) size: [u32; 2],
}

/// A cell's kind unless it is empty, and its entry in `heights`.
#[derive(Clone, Copy)]
struct State {
    kind: Option<u32>,
    height: i32,
}

impl Pattern {
    fn at(&self, [x, y]: [u32; 2]) -> State {
        let (x, y) = ((x % self.size[0]) as usize, (y % self.size[1]) as usize);
        let height = self.heights.get(y).and_then(|row| row.get(x));
        State {
            kind: self.cells[y].get(x).copied().flatten(),
            height: height.map_or(0, |&steps| steps.into()),
        }
    }
}

/// An edit. What it leaves out stays as it was.
pub(super) struct Change {
    pub(super) tick: u32,
    pub(super) kind: Option<Option<u32>>,
    pub(super) height: Option<i32>,
}

/// A tile layer whose cells have not been made yet.
pub(in crate::load::native) struct TileLayer<'a> {
    pub(super) node: Node<'a>,
    pub(super) kinds: Vec<TileKind>,
    /// By kind.
    pub(super) own_heights: Vec<i32>,
    pub(super) keying: Keying,
    pub(super) pattern: Pattern,
    pub(super) origin: [i32; 2],
    pub(super) size: [u32; 2],
    /// By row and column from the origin.
    pub(super) edits: BTreeMap<[u32; 2], Vec<Change>>,
}

impl TileLayer<'_> {
    pub(in crate::load::native) fn area(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// Checks the sums of the tiles' own heights and those laid over them.
    pub(super) fn check_heights(&self) -> Option<()> {
        let written = (self.pattern.cells.iter().zip(0..self.size[1]))
            .flat_map(|(row, y)| (0..self.size[0].min(row.len() as u32)).map(move |x| [x, y]))
            .map(|at| (at, self.pattern.at(at)));
        let edited = self
            .histories()
            .flat_map(|(at, states)| states.0.into_iter().map(move |(_, state)| (at, state)));
        match written.chain(edited).find(|&(_, state)| self.height(state).abs() > HEIGHT) {
            None => Some(()),
            Some((at, state)) => {
                let ([x, y], height) = (self.cell(at), self.height(state));
                self.node.refuse(format!(
                    "cell {x},{y} has height {height} in all, past the limit of ±2,047"
                ))
            }
        }
    }

    pub(in crate::load::native) fn fill(self, enabled: bool, stood_on: bool) -> Tiles {
        let (mut cells, mut edited) = (Vec::new(), Vec::new());
        let tile = |at: [u32; 2], state: State| {
            let cell = self.cell(at);
            Some(cells::tile(
                cell,
                WorldPos::cell_center(cell),
                self.height(state),
                state.kind?,
                self.keying,
            ))
        };
        let mut histories = self.histories().peekable();
        for at in row_by_row(if enabled { self.size } else { [0; 2] }) {
            match histories.next_if(|(edited_at, _)| *edited_at == at) {
                Some((_, states)) => edited.push(EditedCell {
                    after: cells.len(),
                    tile: states.map(|state| tile(at, state)),
                }),
                None => cells.extend(tile(at, self.pattern.at(at))),
            }
        }
        drop(histories);
        let (area, ground) = (self.area(), stood_on.then(|| self.ground()));
        Tiles { kinds: self.kinds, cells, edited, keying: self.keying, area, ground }
    }

    fn ground(&self) -> Ground {
        let period @ [columns, rows] =
            [0, 1].map(|axis| self.pattern.size[axis].min(self.size[axis]).max(1));
        let height = |state| self.height(state) as i16;
        let pattern = row_by_row(if self.area() > 0 { period } else { [0; 2] });
        Ground {
            origin: IVec2::from(self.origin).into(),
            pattern: pattern.map(|at| height(self.pattern.at(at))).collect(),
            columns: (0..self.size[0]).map(|x| x % columns).collect(),
            rows: (0..self.size[1]).map(|y| y % rows * columns).collect(),
            edited: self.histories().map(|(at, states)| (at, states.map(height))).collect(),
        }
    }

    /// The states of each edited cell, in declaration order.
    fn histories(&self) -> impl Iterator<Item = ([u32; 2], History<State>)> {
        self.edits.iter().map(|(&[y, x], changes)| {
            let mut state = self.pattern.at([x, y]);
            let mut states = vec![(0, state)];
            for change in changes {
                state = State {
                    kind: change.kind.unwrap_or(state.kind),
                    height: change.height.unwrap_or(state.height),
                };
                states.pop_if(|(tick, _)| *tick == change.tick);
                states.push((change.tick, state));
            }
            ([x, y], History(states))
        })
    }

    fn cell(&self, [x, y]: [u32; 2]) -> [i32; 2] {
        [self.origin[0] + x as i32, self.origin[1] + y as i32]
    }

    /// 0 for an empty cell.
    fn height(&self, state: State) -> i32 {
        state.kind.map_or(0, |kind| self.own_heights[kind as usize] + state.height)
    }
}

fn row_by_row([columns, rows]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y]))
}
