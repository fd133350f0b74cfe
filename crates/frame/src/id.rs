//! Quad ids as values. An id is the same at every tick, and unique in a frame.
//!
//! An id becomes text only to be printed. Text becomes an id only where a dump is read, and where
//! a sprite's name is: so a quad has the same id whether it is live or stored.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use glam::I64Vec2;

/// A quad's layer, and the quad within it. It prints as `LAYER/ITEM`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QuadId {
    /// Absent only in another engine's dump, whose ids need not name a layer.
    pub layer: Option<Arc<str>>,
    pub item: Item,
    /// The number of a scattered copy, printed as `.3`.
    pub copy: Option<u32>,
}

/// What a quad is within its layer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A tile, or a copy of an image: `3,4`. The second tile that is stacked in one cell is `3,4#2`.
    Cell { cell: I64Vec2, stack: u32 },
    /// A sprite that has only a number: its index in a list, or an editor's object id.
    Number(u32),
    /// A sprite with a name.
    Name(Arc<str>),
    /// A further piece of an object that takes several quads: `door#2`.
    Piece { whole: Arc<Item>, number: u32 },
    /// A quad that nothing names.
    None,
}

impl QuadId {
    /// The id that prints as this text. An editor's layer may have `/` in its name, but the rest of
    /// an id has none.
    pub fn parse(text: &str, layer_named: impl FnOnce(&str) -> Arc<str>) -> Self {
        let (layer, rest) = match text.rsplit_once('/') {
            Some((layer, rest)) => (Some(layer_named(layer)), rest),
            None => (None, text),
        };
        let (item, copy) = Item::with_copy(rest);
        Self { layer, item, copy }
    }

    pub fn layer(&self) -> &str {
        self.layer.as_deref().unwrap_or_default()
    }

    /// Its cell, if it is a tile or a copy of an image.
    pub fn cell(&self) -> Option<I64Vec2> {
        match self.item {
            Item::Cell { cell, .. } if self.copy.is_none() => Some(cell),
            _ => None,
        }
    }

    /// The id of what it is one quad of: a copy's sprite, a piece's object, or the lowest tile of a
    /// stack. Any other id stays as it is.
    pub fn whole(&self) -> Self {
        let item = match &self.item {
            Item::Piece { whole, .. } => Item::clone(whole),
            &Item::Cell { cell, .. } => Item::Cell { cell, stack: 1 },
            other => other.clone(),
        };
        Self { layer: self.layer.clone(), item, copy: None }
    }

    /// The id that a tile would have, so many cells away. Any other id stays as it is.
    pub fn shifted(&self, cells: I64Vec2) -> Self {
        let mut shifted = self.clone();
        if let (Item::Cell { cell, .. }, None) = (&mut shifted.item, self.copy) {
            *cell += cells;
        }
        shifted
    }
}

impl Item {
    /// The item that prints as this text.
    pub fn parse(text: &str) -> Self {
        match text.rsplit_once('#').map(|(whole, number)| (whole, canonical(number))) {
            Some((whole, Some(number @ 2..))) => match Self::parse_whole(whole) {
                Self::Cell { cell, .. } => Self::Cell { cell, stack: number },
                whole => Self::Piece { whole: Arc::new(whole), number },
            },
            _ => Self::parse_whole(text),
        }
    }

    /// The item and the number of a copy that print as this text.
    pub fn with_copy(text: &str) -> (Self, Option<u32>) {
        match text.rsplit_once('.').map(|(sprite, copy)| (sprite, canonical(copy))) {
            Some((sprite, Some(copy))) => (Self::parse(sprite), Some(copy)),
            _ => (Self::parse(text), None),
        }
    }

    fn parse_whole(text: &str) -> Self {
        if let Some(number) = canonical(text) {
            return Self::Number(number);
        }
        Self::parse_cell(text).unwrap_or_else(|| Self::Name(text.into()))
    }

    fn parse_cell(text: &str) -> Option<Self> {
        let (x, y) = text.split_once(',')?;
        // Limit the indices, so that adding and subtracting cells cannot overflow.
        let index = |text| canonical::<i64>(text).filter(|index| index.unsigned_abs() < 1 << 48);
        Some(Self::Cell { cell: I64Vec2::new(index(x)?, index(y)?), stack: 1 })
    }
}

/// A number, if it is spelt just as it would be printed: `7`, but not `07` or `+7`.
fn canonical<T: FromStr>(text: &str) -> Option<T> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_plain = text == "0" || digits.starts_with(|first| ('1'..='9').contains(&first));
    text.parse().ok().filter(|_| is_plain)
}

impl fmt::Display for QuadId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(layer) = &self.layer {
            write!(f, "{layer}/")?;
        }
        self.item.fmt(f)?;
        match self.copy {
            Some(copy) => write!(f, ".{copy}"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell { cell, stack: 1 } => write!(f, "{},{}", cell.x, cell.y),
            Self::Cell { cell, stack } => write!(f, "{},{}#{stack}", cell.x, cell.y),
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => f.write_str(name),
            Self::Piece { whole, number } => write!(f, "{whole}#{number}"),
            Self::None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> QuadId {
        QuadId::parse(text, |layer| layer.into())
    }

    #[test]
    fn any_text_prints_as_it_was_written() {
        let texts =
            ["a/b/-3,4#2", "l/03,4", "l/3,4#1", "l/-0,0", "l/+7", "l/7.07", "hero", "/", ""];
        for text in texts {
            assert_eq!(parse(text).to_string(), text);
        }
    }

    #[test]
    fn cells_numbers_and_copies_are_told_apart() {
        let stacked = parse("House/Walls/-3,4#2");
        assert_eq!((stacked.layer(), stacked.cell()), ("House/Walls", Some(I64Vec2::new(-3, 4))));
        assert_eq!(stacked.shifted(I64Vec2::ONE).to_string(), "House/Walls/-2,5#2");
        assert_eq!((parse("l/7.2").item, parse("l/7.2").copy), (Item::Number(7), Some(2)));
        assert_eq!(parse("l/12#3").whole(), parse("l/12"));
        assert_eq!(parse("l/bat.2").whole(), parse("l/bat"));
    }
}
