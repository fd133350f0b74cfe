//! Sheets: numbered frames, and the texels behind them.

use std::path::Path;
use std::sync::Arc;

use laige_core::color::Color;
use laige_engine::SheetLayout;
use laige_engine::Uv;
use laige_frame::style::Region;

#[derive(Debug)]
pub enum SheetFrames {
    Grid {
        texture: Option<u32>,
        size: [u32; 2],
        layout: SheetLayout,
    },
    /// `None` stands for a frame that cannot be used.
    List(Vec<Option<Region>>),
}

/// Where a sheet's frames come from.
#[derive(Debug)]
pub enum SheetOrigin {
    /// An image that is cut up, or an editor's tileset.
    Cut,
    /// One file each, by their paths as written.
    Images(Vec<String>),
    Color(Color),
}

#[derive(Debug)]
pub struct Sheet {
    pub name: String,
    /// An index into the scene's atlases.
    pub atlas: u32,
    pub frames: SheetFrames,
    pub origin: SheetOrigin,
    pub has_image: bool,
    /// The file that defines it, if it has one of its own, as a Tiled tileset may.
    pub file: Option<Arc<Path>>,
}

impl Sheet {
    pub fn frame_count(&self) -> u64 {
        match &self.frames {
            SheetFrames::Grid { layout, .. } => layout.frame_count(),
            SheetFrames::List(regions) => regions.len() as u64,
        }
    }

    /// A frame, if the sheet has it and it lies within the sheet.
    pub fn get(&self, frame: u64) -> Option<Region> {
        match self.frames {
            SheetFrames::Grid { texture, size, layout } => {
                let rect = layout.frame_rect(frame, size).ok()?;
                Some(Region { texture, rect, uv: Uv::of(rect, size) })
            }
            SheetFrames::List(ref regions) => *regions.get(usize::try_from(frame).ok()?)?,
        }
    }

    /// A frame that the scene uses.
    pub fn region(&self, frame: u64) -> Region {
        self.get(frame).expect("loaders check every frame that a scene uses")
    }
}
