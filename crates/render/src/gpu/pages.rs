//! Textures' texels on the device.
//!
//! All texels are numbered in one run, which is cut into pages that the adapter can hold. A texture
//! gets its numbers when it is first drawn, after all the others, so a new or changed texture
//! uploads only itself. Once most of the run belongs to textures that are gone, it starts afresh.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use laige_core::texture::Texture;

use super::context::Context;
use super::plan::Numbering;
use super::table::Table;
use crate::draw_list::DrawList;

/// The pages are not rebuilt until this many texels have been added, since that uploads all again.
const SPARE_TEXELS: usize = 1 << 22;

struct Placed {
    start: usize,
    texels: usize,
    /// This keeps the texture's address from being given to another.
    texture: Weak<Texture>,
}

#[derive(Default)]
struct Page {
    table: Option<Table>,
    /// How many of its texels are on the device.
    uploaded: usize,
}

#[derive(Default)]
pub(super) struct Pages {
    /// A power of two.
    pub(super) side: usize,
    /// In the order of their numbers.
    placed: Vec<Placed>,
    /// Each texture's first number, by its address.
    starts: HashMap<usize, usize>,
    end: usize,
    /// What `end` was when the unused texels were last counted.
    counted: usize,
    pages: Vec<Page>,
}

impl Pages {
    pub(super) fn new(side: usize) -> Self {
        Self { side, ..Self::default() }
    }

    /// Gives numbers to the textures that a list uses.
    pub(super) fn hold(&mut self, list: &DrawList) -> Numbering {
        if self.end > self.counted + SPARE_TEXELS {
            self.counted = self.end;
            let gone = self.placed.iter().filter(|placed| placed.texture.strong_count() == 0);
            if 2 * gone.map(|placed| placed.texels).sum::<usize>() > self.end {
                *self = Self::new(self.side);
            }
        }
        let starts =
            list.paints.iter().map(|paint| self.place(&list.textures[paint.texture as usize]));
        Numbering { starts: starts.collect(), page_texels: self.side * self.side }
    }

    fn place(&mut self, texture: &Arc<Texture>) -> usize {
        *self.starts.entry(Arc::as_ptr(texture).addr()).or_insert_with(|| {
            let (start, texels) = (self.end, texture.texels().len());
            self.placed.push(Placed { start, texels, texture: Arc::downgrade(texture) });
            self.end += texels;
            start
        })
    }

    /// A page, with whatever it has gained uploaded.
    pub(super) fn get(&mut self, context: &Context, index: usize) -> &Table {
        if self.pages.len() <= index {
            self.pages.resize_with(index + 1, Page::default);
        }
        let (side, page) = (self.side, &mut self.pages[index]);
        let first = index * side * side;
        let wanted = (self.end - first).min(side * side);
        let mut rows = wanted.div_ceil(side);
        if page.table.take_if(|table| table.rows() < rows).is_some() {
            // It is growing, so it gets room to grow further.
            (rows, page.uploaded) = (side.min(2 * rows), 0);
        }
        let table = (page.table)
            .get_or_insert_with(|| Table::new(context, wgpu::TextureFormat::R32Uint, side, rows));
        if page.uploaded < wanted {
            let row = page.uploaded / side;
            table.write(
                context,
                row,
                &mut texels_in(&self.placed, first + row * side, first + wanted),
            );
            page.uploaded = wanted;
        }
        table
    }
}

/// The texels with the numbers from `start` up to `end`. Those of a texture that is gone are 0.
fn texels_in(placed: &[Placed], start: usize, end: usize) -> Vec<u32> {
    let mut texels = vec![0; end - start];
    let first = placed.partition_point(|placed| placed.start + placed.texels <= start);
    for placed in placed[first..].iter().take_while(|placed| placed.start < end) {
        if let Some(texture) = placed.texture.upgrade() {
            let (from, to) = (start.max(placed.start), end.min(placed.start + placed.texels));
            let part = &texture.texels()[from - placed.start..to - placed.start];
            texels[from - start..to - start].copy_from_slice(part);
        }
    }
    texels
}
