//! Turning the frame numbers and legend names in a tile layer's rows into kinds of tile.

use std::collections::{HashMap, HashSet};

use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::io::json::Node;
use laige_core::io::json::decode::Either;
use laige_core::limits::{TILE_ANIMATIONS, TILE_RUN_FRAMES};
use laige_engine::animation::Frames;
use laige_model::appearance::{Appearance, Art};

use crate::native::appearance::{SheetChoice, appearance_fields};
use crate::native::model;
use crate::native::names::Names;
use crate::native::resolver::Resolver;
use crate::native::values::FrameNumber;

/// An appearance, and the height that comes with it.
type Entry = (Appearance, i32);

/// Numbers the kinds of tile that cells use, as they are met.
pub(super) struct Palette<'r, 'a> {
    resolver: &'r Resolver<'r>,
    sheet: SheetChoice,
    legend: Names<'a, Entry>,
    /// `None` stands for an empty cell, or one that has been reported.
    by_name: HashMap<&'a str, Option<u32>>,
    by_frame: HashMap<u64, Option<u32>>,
    used: Vec<Entry>,
}

impl<'r, 'a> Palette<'r, 'a> {
    pub(super) fn new(resolver: &'r Resolver<'r>, tiles: &model::Tiles<'a>) -> Self {
        let mut palette = Self {
            resolver,
            sheet: resolver.sheet_choice(&tiles.sheet, SheetChoice::Absent),
            legend: Names::new("legend entry"),
            by_name: HashMap::new(),
            by_frame: HashMap::new(),
            used: Vec::new(),
        };
        for (member, entry) in tiles.legend.as_ref().into_iter().flat_map(|table| table.iter()) {
            let entry = entry.and_then(|entry| match entry {
                Either::Left(frame) => palette.plain(member.value, frame),
                Either::Right(tile) => palette.described(&tile),
            });
            palette.legend.define(member.name, entry);
        }
        palette
    }

    /// The kinds in a row that is written as a string.
    pub(super) fn row(&mut self, node: Node<'_>, text: &'a str) -> Vec<Option<u32>> {
        text.char_indices().map(|(at, c)| self.named(node, &text[at..at + c.len_utf8()])).collect()
    }

    /// A cell's kind, unless it is empty or wrong.
    pub(super) fn cell(&mut self, node: Node<'_>, cell: model::Cell<'a>) -> Option<u32> {
        match cell {
            Either::Left(number) => self.numbered(node, number.0.try_into().ok()?),
            Either::Right(Either::Left(name)) => self.named(node, name),
            Either::Right(Either::Right(())) => None,
        }
    }

    /// The kinds, by number.
    pub(super) fn finish(self, tiles: Node<'_>) -> Vec<Entry> {
        let arts = self.used.iter().map(|(appearance, _)| appearance.art);
        let slots =
            arts.filter(|art| matches!(art, Art::Animated { .. })).collect::<HashSet<_>>().len();
        if slots > TILE_ANIMATIONS as usize {
            tiles.report(format!(
                "the layer plays {slots} animations, each phase counted: past the limit of {TILE_ANIMATIONS}"
            ));
        }
        self.used
    }

    fn numbered(&mut self, node: Node<'_>, frame: u64) -> Option<u32> {
        if let Some(&kind) = self.by_frame.get(&frame) {
            return kind;
        }
        let kind =
            self.plain(node, Either::Left(FrameNumber(frame))).map(|entry| self.number(entry));
        self.by_frame.insert(frame, kind);
        kind
    }

    fn named(&mut self, node: Node<'_>, name: &'a str) -> Option<u32> {
        if let Some(&kind) = self.by_name.get(name) {
            return kind;
        }
        let entry = match name {
            _ if self.legend.has(name) => self.legend.find((node, name)),
            " " | "." => None,
            _ if self.resolver.has_frame_named(self.sheet, name) => {
                self.plain(node, Either::Right(name))
            }
            _ if name.parse::<u64>().is_ok() => node.refuse(format!(
                "no legend entry named {name:?}; for frame {name}, add it to \"legend\", or write \
                 the row as a list of numbers without quotes"
            )),
            _ => self.legend.find((node, name)),
        };
        let kind = entry.map(|entry| self.number(entry));
        self.by_name.insert(name, kind);
        kind
    }

    fn number(&mut self, entry: Entry) -> u32 {
        self.used.push(entry);
        self.used.len() as u32 - 1
    }

    fn plain(&self, node: Node<'_>, frame: model::FrameId<'_>) -> Option<Entry> {
        let art = self.resolver.still(node, self.sheet, frame)?;
        Some((Appearance { art, flip: Flip::default(), tint: Color::WHITE }, 0))
    }

    fn described(&self, tile: &model::Tile<'_>) -> Option<Entry> {
        let appearance = self.resolver.appearance(&appearance_fields!(tile), self.sheet)?;
        if let Art::Animated { animation, .. } = appearance.art
            && let Frames::Run { count, .. } =
                self.resolver.builder.scene.animations[animation as usize].animation.frames()
            && *count > TILE_RUN_FRAMES
        {
            tile.animation.report(format!(
                "the animation is a run of {count} frames, past the limit of {TILE_RUN_FRAMES} for a tile"
            ));
        }
        Some((appearance, tile.height.get().map_or(0, |steps| steps.0)))
    }
}
