//! A tile layer's global ids, in any of their encodings.

use std::borrow::Cow;

use glam::{I64Vec2, IVec2};
use laige_core::error::{Problem, Result};
use laige_core::io::inflate::{Compression, from_base64, inflate};
use laige_core::io::json::Kind;
use laige_core::text::counted;
use laige_engine::cells::CELLS;

use crate::element::{Element, Scalar, about};

/// A rectangle of cells: a whole layer, or one chunk of an infinite one.
pub(super) struct Block<'a> {
    /// The element that holds its ids: the data, or a chunk.
    holder: Element<'a>,
    /// The element with the `encoding` and `compression` fields.
    format: Element<'a>,
    /// Its top left cell.
    first: IVec2,
    size: [u32; 2],
}

impl<'a> Block<'a> {
    /// A layer with no data has no blocks. Tiled takes it for an empty one.
    pub(super) fn of_layer(layer: Element<'a>) -> Result<Vec<Self>, Problem> {
        let format = if layer.is_xml() { layer.child("data")? } else { Some(layer) };
        let Some(format) = format else { return Ok(Vec::new()) };
        let origin = corner(layer, ["x", "y"])?;
        let mut blocks = Vec::new();
        let chunks = format.each("chunk", "chunks")?;
        if chunks.is_empty() && has_ids(format) {
            // Only JSON can say that the data starts at another cell than the layer's first.
            let start =
                if layer.is_xml() { I64Vec2::ZERO } else { corner(layer, ["startx", "starty"])? };
            blocks.push(Self::new(format, format, origin + start, layer)?);
        }
        for chunk in chunks.into_iter().filter(|&chunk| has_ids(chunk)) {
            blocks.push(Self::new(chunk, format, origin + corner(chunk, ["x", "y"])?, chunk)?);
        }
        Ok(blocks)
    }

    fn new(
        holder: Element<'a>,
        format: Element<'a>,
        first: I64Vec2,
        sized: Element<'a>,
    ) -> Result<Self, Problem> {
        let size: [u32; 2] = [sized.need("width")?, sized.need("height")?];
        let end = first + I64Vec2::from(size.map(i64::from));
        if first.min_element() < (*CELLS.start()).into()
            || end.max_element() > (*CELLS.end() + 1).into()
        {
            return Err(sized.problem("its cells reach past the limit of ±32,767"));
        }
        Ok(Self { holder, format, first: first.as_ivec2(), size })
    }

    pub(super) fn area(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The cell with this ordinal.
    pub(super) fn cell(&self, ordinal: usize) -> IVec2 {
        let (ordinal, width) = (ordinal as u32, self.size[0].max(1));
        self.first + IVec2::new((ordinal % width) as i32, (ordinal / width) as i32)
    }

    /// One id a cell, row by row.
    pub(super) fn ids(&self) -> Result<Vec<u32>, Problem> {
        let encodings = [("", None), ("csv", Some(false)), ("base64", Some(true))];
        let is_base64 = self.format.word("encoding", &encodings)?;
        let ids = match (self.holder, is_base64) {
            (Element::Xml(node), Some(true)) => self.packed(node.content())?,
            (Element::Xml(node), Some(false)) => {
                let text = node.content();
                let text = text.trim().trim_end_matches(',');
                match plain_csv(text, self.area() as usize + 1) {
                    Some(ids) => ids,
                    None => self.listed(text.split(','), |id| {
                        u32::parse(id.trim_ascii()).map_err(|why| node.problem_in(id.trim(), why))
                    })?,
                }
            }
            (Element::Xml(node), None) => {
                let tiles = node.children().filter(|child| child.name() == "tile");
                self.listed(tiles, |tile| Element::Xml(tile).or("gid", 0))?
            }
            (holder, _) => match holder.member("data").ok_or_else(|| holder.missing("data"))? {
                data if data.kind() == Kind::String => {
                    self.packed(data.as_str().unwrap_or_default().into())?
                }
                _ => self.listed(holder.items("data")?, |id| {
                    u32::from_json(id).map_err(|why| id.problem(why))
                })?,
            },
        };
        let (found, [width, height]) = (ids.len(), self.size);
        if found as u64 > self.area() {
            Err(self.problem(format!("the data runs past its {width}×{height} cells")))
        } else if (found as u64) < self.area() {
            let IVec2 { x, y } = self.cell(found);
            let tiles = counted(found as u64, "tile");
            Err(self.problem(format!(
                "cell {x},{y}: the data ends here, with {tiles} for {width}×{height} cells"
            )))
        } else {
            Ok(ids)
        }
    }

    /// Makes an error about one cell's id, and places it as precisely as the encoding allows.
    pub(super) fn problem_with(&self, ordinal: usize, message: String) -> Problem {
        match self.holder {
            Element::Xml(node) => match node.children().nth(ordinal) {
                Some(tile) => tile.problem_at("gid", message),
                None => match node.content().split(',').nth(ordinal) {
                    Some(id) if u32::read(id).is_some() => node.problem_in(id.trim(), message),
                    _ => node.problem(message),
                },
            },
            holder => match holder.member("data").and_then(|data| data.items().nth(ordinal)) {
                Some(id) => id.problem(message),
                None => self.problem(message),
            },
        }
    }

    fn problem(&self, message: String) -> Problem {
        self.holder.problem_at("data", message)
    }

    /// Reads ids that are written one by one. It stops one past the last cell.
    fn listed<T>(
        &self,
        items: impl Iterator<Item = T>,
        read: impl Fn(T) -> Result<u32, Problem>,
    ) -> Result<Vec<u32>, Problem> {
        let read = |(ordinal, item)| {
            read(item).map_err(|problem| {
                let IVec2 { x, y } = self.cell(ordinal);
                about(format_args!("cell {x},{y}"), problem)
            })
        };
        items.take(self.area() as usize + 1).enumerate().map(read).collect()
    }

    /// Reads ids that are in base64, and may be compressed.
    fn packed(&self, text: Cow<'_, str>) -> Result<Vec<u32>, Problem> {
        let compressions = [
            ("", Compression::None),
            ("zlib", Compression::Deflate),
            ("gzip", Compression::Deflate),
            ("zstd", Compression::Zstd),
        ];
        let compression = self.format.word("compression", &compressions)?;
        let bytes = from_base64(&text)
            .and_then(|packed| inflate(&packed, compression, 4 * self.area() as usize))
            .map_err(|why| self.problem(why))?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }
}

/// The fast path for CSV of plain digits, as Tiled writes it. Returns up to `most` ids, or `None`
/// for any other text. The general reader, which takes `1.0` and explains errors, is several times
/// slower.
fn plain_csv(text: &str, most: usize) -> Option<Vec<u32>> {
    let mut ids = Vec::with_capacity(most.min(text.len() / 2 + 1));
    let mut rest = text.as_bytes();
    while ids.len() < most {
        let digits = rest.trim_ascii_start();
        let mut id = 0_u32;
        rest = digits;
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            id = id.checked_mul(10)?.checked_add((digit - b'0').into())?;
            rest = after;
        }
        if rest.len() == digits.len() {
            return None;
        }
        ids.push(id);
        match rest.trim_ascii_start() {
            [] => break,
            [b',', after @ ..] => rest = after,
            _ => return None,
        }
    }
    Some(ids)
}

fn corner(element: Element<'_>, [x, y]: [&str; 2]) -> Result<I64Vec2, Problem> {
    Ok(IVec2::new(element.or(x, 0)?, element.or(y, 0)?).into())
}

/// Whether anything is written where a block's ids belong.
fn has_ids(holder: Element<'_>) -> bool {
    if let Element::Xml(node) = holder {
        return node.children().next().is_some() || !node.content().trim_start().is_empty();
    }
    match holder.member("data") {
        None => false,
        Some(list) if list.kind() == Kind::List => list.items().next().is_some(),
        Some(other) => other.as_str() != Some(""),
    }
}
