//! Repeating a checked pattern of cells over its grid.

use std::collections::BTreeMap;

use glam::{I64Vec2, IVec2, UVec2};
use laige_core::io::json::Node;
use laige_core::limits::HEIGHT;
use laige_engine::key::Keying;
use laige_engine::{WorldPos, cells};
use laige_model::layer::Content;
use laige_model::repeated_tiles::{RepeatedTiles, Tile};
use laige_model::tiles::{EditedCell, Ground, History, TileKind, Tiles, wrap};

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
pub(in crate::native) struct TileLayer<'a> {
    pub(super) node: Node<'a>,
    pub(super) kinds: Vec<TileKind>,
    /// By kind.
    pub(super) own_heights: Vec<i32>,
    pub(super) keying: Keying,
    pub(super) pattern: Pattern,
    pub(super) origin: [i32; 2],
    pub(super) size: [u32; 2],
    /// The axes along which the grid repeats without end.
    pub(super) repeat: [bool; 2],
    /// By row and column from the origin.
    pub(super) edits: BTreeMap<[i64; 2], Vec<Change>>,
}

impl TileLayer<'_> {
    pub(in crate::native) fn area(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// Checks the sums of the tiles' own heights and those laid over them.
    pub(super) fn check_heights(&self) -> Option<()> {
        let written = (self.pattern.cells.iter().zip(0..self.size[1]))
            .flat_map(|(row, y)| (0..self.size[0].min(row.len() as u32)).map(move |x| [x, y]))
            .map(|at| (UVec2::from(at).into(), self.pattern.at(at)));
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

    pub(in crate::native) fn fill(self, enabled: bool, stood_on: bool) -> Content {
        let ground = stood_on.then(|| self.ground());
        if enabled && self.repeat.contains(&true) {
            Content::RepeatedTiles(Box::new(self.repeated(ground)))
        } else {
            Content::Tiles(self.listed(enabled, ground))
        }
    }

    fn repeated(self, ground: Option<Ground>) -> RepeatedTiles {
        let tile = |state: State| Some(Tile { kind: state.kind?, height: self.height(state) });
        RepeatedTiles {
            keying: self.keying,
            origin: IVec2::from(self.origin).into(),
            size: self.size,
            repeat: self.repeat,
            pattern: row_by_row(self.period()).map(|at| tile(self.pattern.at(at))).collect(),
            period: self.period(),
            edited: self.histories().map(|(at, states)| (at, states.map(tile))).collect(),
            ground,
            kinds: self.kinds,
        }
    }

    fn listed(self, enabled: bool, ground: Option<Ground>) -> Tiles {
        let (mut cells, mut edited) = (Vec::new(), Vec::new());
        let tile = |at: I64Vec2, state: State| {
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
        for in_grid in row_by_row(if enabled { self.size } else { [0; 2] }) {
            let at = UVec2::from(in_grid).into();
            match histories.next_if(|(edited_at, _)| *edited_at == at) {
                Some((_, states)) => edited.push(EditedCell {
                    after: cells.len(),
                    tile: states.map(|state| tile(at, state)),
                }),
                None => cells.extend(tile(at, self.pattern.at(in_grid))),
            }
        }
        drop(histories);
        let area = self.area();
        Tiles { kinds: self.kinds, cells, edited, keying: self.keying, area, ground }
    }

    /// The size of the part of the pattern that the grid uses.
    fn period(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.pattern.size[axis].min(self.size[axis]).max(1))
    }

    fn ground(&self) -> Ground {
        let period @ [columns, rows] = self.period();
        let height = |state| self.height(state) as i16;
        let pattern = row_by_row(if self.area() > 0 { period } else { [0; 2] });
        Ground {
            origin: IVec2::from(self.origin).into(),
            repeat: self.repeat,
            pattern: pattern.map(|at| height(self.pattern.at(at))).collect(),
            columns: (0..self.size[0]).map(|x| x % columns).collect(),
            rows: (0..self.size[1]).map(|y| y % rows * columns).collect(),
            edited: self.histories().map(|(at, states)| (at, states.map(height))).collect(),
        }
    }

    /// The states of each edited cell, in declaration order.
    fn histories(&self) -> impl Iterator<Item = (I64Vec2, History<State>)> {
        self.edits.iter().filter_map(|(&[y, x], changes)| {
            let at = I64Vec2::new(x, y);
            let mut state = self.pattern.at(wrap(at, self.size, self.repeat)?);
            let mut states = vec![(0, state)];
            for change in changes {
                state = State {
                    kind: change.kind.unwrap_or(state.kind),
                    height: change.height.unwrap_or(state.height),
                };
                states.pop_if(|(tick, _)| *tick == change.tick);
                states.push((change.tick, state));
            }
            Some((at, History(states)))
        })
    }

    fn cell(&self, at: I64Vec2) -> [i32; 2] {
        (IVec2::from(self.origin) + at.as_ivec2()).into()
    }

    /// 0 for an empty cell.
    fn height(&self, state: State) -> i32 {
        state.kind.map_or(0, |kind| self.own_heights[kind as usize] + state.height)
    }
}

fn row_by_row([columns, rows]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y]))
}
