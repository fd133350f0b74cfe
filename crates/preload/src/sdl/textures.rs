//! The recorder's copy of a texture. It enters the recording when it is first used, so that art
//! which is loaded and never drawn costs nothing. After that, only the texels that change do.

use super::writer::Writer;
use crate::geometry::Rect;
use crate::names::Lineage;
use crate::protocol::Key;

pub(crate) struct Texels {
    pub(crate) size: [i32; 2],
    /// Empty while every texel is as it was made.
    rgba: Vec<u8>,
    pub(crate) has_alpha: bool,
    pub(crate) lineage: Lineage,
    /// Its key, once it is in the recording.
    pub(crate) key: Option<Key>,
    /// Whether it has been drawn into, so that `rgba` no longer tells what it holds.
    pub(crate) is_target: bool,
}

impl Texels {
    pub(crate) fn blank(size: [i32; 2], has_alpha: bool) -> Self {
        Self {
            size,
            rgba: Vec::new(),
            has_alpha,
            lineage: Lineage::default(),
            key: None,
            is_target: false,
        }
    }

    pub(crate) fn of(size: [i32; 2], rgba: Vec<u8>, lineage: Lineage) -> Self {
        Self { rgba, lineage, ..Self::blank(size, true) }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::of_size(self.size)
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.rgba.is_empty()
    }

    pub(crate) fn is_opaque(&self) -> bool {
        let is_known = !self.is_target && !self.rgba.is_empty();
        !self.has_alpha
            || (is_known && self.rgba.as_chunks::<4>().0.iter().all(|texel| texel[3] == 255))
    }

    /// Gives `rgba` the texels of a new texture: black, and transparent if the format can be.
    fn allocate(&mut self) {
        if self.rgba.is_empty() {
            let texel = [0, 0, 0, if self.has_alpha { 0 } else { 255 }];
            self.rgba = texel.repeat(self.size[0] as usize * self.size[1] as usize);
        }
    }

    /// Writes it into the recording under `key`.
    pub(crate) fn declare(&mut self, key: Key, writer: &mut Writer) {
        if !self.has_alpha && !self.is_target {
            self.allocate();
        }
        // A target is named when its first tick ends, after what was drawn into it.
        let name = self.lineage.name().filter(|_| !self.is_target);
        writer.texture(key, name, self.size, &self.rgba);
        self.key = Some(key);
    }

    /// Replaces the texels in `rect`, which lies within the texture.
    pub(crate) fn update(
        &mut self,
        rect: Rect,
        rgba: &[u8],
        lineage: Lineage,
        writer: &mut Writer,
    ) {
        if let (Some(key), true) = (self.key, self.is_target) {
            return writer.update(key, rect, rgba.into());
        }
        self.allocate();
        let changed = self.store(rect, rgba);
        if rect == self.bounds() && !lineage.is_empty() && lineage != self.lineage {
            // A texture that is filled again from another file or text takes that name.
            self.lineage = lineage;
            self.key.into_iter().for_each(|key| self.declare(key, writer));
            return;
        }
        match self.key {
            Some(key) => {
                changed.into_iter().for_each(|rect| writer.update(key, rect, self.read(rect)))
            }
            None => self.lineage.add(&lineage),
        }
    }

    /// Copies texels in, and gives a box round the changes in each run of rows that has some.
    fn store(&mut self, rect: Rect, rgba: &[u8]) -> Vec<Rect> {
        let mut changed: Vec<Rect> = Vec::new();
        for (y, new) in (rect.y..).zip(rgba.chunks_exact(rect.w as usize * 4)) {
            let start = self.offset(rect.x, y);
            let old = &mut self.rgba[start..start + new.len()];
            if old == new {
                continue;
            }
            let mut pairs = old.iter().zip(new);
            let left = rect.x + pairs.clone().position(|(a, b)| a != b).unwrap_or(0) as i32 / 4;
            let right = rect.x + pairs.rposition(|(a, b)| a != b).unwrap_or(0) as i32 / 4 + 1;
            old.copy_from_slice(new);
            match changed.last_mut() {
                Some(run) if run.y + run.h == y => {
                    let x = run.x.min(left);
                    *run = Rect { x, y: run.y, w: right.max(run.x + run.w) - x, h: run.h + 1 };
                }
                _ => changed.push(Rect { x: left, y, w: right - left, h: 1 }),
            }
        }
        changed
    }

    fn read(&self, rect: Rect) -> Vec<u8> {
        let row = |y| &self.rgba[self.offset(rect.x, y)..self.offset(rect.x + rect.w, y)];
        (rect.y..rect.y + rect.h).map(row).collect::<Vec<_>>().concat()
    }

    fn offset(&self, x: i32, y: i32) -> usize {
        (y as usize * self.size[0] as usize + x as usize) * 4
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Command;

    #[test]
    fn only_the_texels_that_change_are_written() {
        let (mut texels, mut writer) = (Texels::blank([4, 4], true), Writer::new());
        texels.declare(1, &mut writer);
        let mut rgba = [0; 64];
        [1, 6, 15].into_iter().for_each(|texel| rgba[texel * 4] = 255);
        for _ in 0..2 {
            texels.update(texels.bounds(), &rgba, Lineage::default(), &mut writer);
        }
        let commands = writer.finish(String::new(), |_| None);
        let updates = commands.iter().filter_map(|command| match command {
            Command::Update { rect, rgba, .. } => Some((*rect, rgba.len())),
            _ => None,
        });
        assert_eq!(Vec::from_iter(updates), [([1, 0, 2, 2], 16), ([3, 3, 1, 1], 4)]);
    }
}
