//! A scene while a loader fills it.

use std::path::Path;

use glam::DVec2;

use super::images::Images;
use crate::color::Color;
use crate::engine::KeyMath;
use crate::error::Result;
use crate::scene::camera::Camera;
use crate::scene::layer::Content;
use crate::scene::sheet::{Sheet, SheetFrames};
use crate::scene::sprite::Height;
use crate::scene::view::{DrawOrder, Projection, View};
use crate::scene::{GoldenKinds, Scene};

/// Until [`finish`](Self::finish), the scene has no textures, its layers are in declaration order,
/// and it has one atlas name a sheet.
pub(super) struct Builder {
    pub(super) scene: Scene,
    pub(super) images: Images,
}

impl Builder {
    /// An empty scene, with the format's defaults.
    pub(super) fn new(path: &Path) -> Self {
        let scene = Scene {
            path: path.into(),
            ticks: 0,
            tick_rate: 60.0,
            captures: vec![0],
            key_math: KeyMath::Fixed,
            golden: GoldenKinds { pixels: true, quads: true, timeline: true },
            view: View {
                size: [640, 360],
                background: Color::BLACK,
                projection: Projection::Isometric,
                tile: DVec2::new(64.0, 32.0),
                draw_order: DrawOrder::Depth,
            },
            camera: Camera::fixed_at(DVec2::ZERO),
            atlases: Vec::new(),
            sheets: Vec::new(),
            textures: Vec::new(),
            animations: Vec::new(),
            layers: Vec::new(),
            warnings: Vec::new(),
        };
        Self { scene, images: Images::default() }
    }

    pub(super) fn add_sheet(
        &mut self,
        name: &str,
        atlas: &str,
        frames: SheetFrames,
        has_image: bool,
    ) -> u32 {
        let index = self.scene.sheets.len() as u32;
        self.scene.atlases.push(atlas.into());
        self.scene.sheets.push(Sheet { name: name.into(), atlas: index, frames, has_image });
        index
    }

    /// Decodes the images, and puts atlases and layers in the order that a scene keeps them in.
    pub(super) fn finish(self) -> Result<Scene> {
        let Self { mut scene, images } = self;
        scene.warnings.extend(images.warnings());
        scene.textures = images.decode()?;
        sort_atlases(&mut scene);
        sort_layers(&mut scene);
        Ok(scene)
    }
}

fn sort_atlases(scene: &mut Scene) {
    let of_sheets = scene.atlases.clone();
    scene.atlases.sort_unstable();
    scene.atlases.dedup();
    for (sheet, name) in scene.sheets.iter_mut().zip(&of_sheets) {
        sheet.atlas = scene.atlases.partition_point(|other| other < name) as u32;
    }
}

fn sort_layers(scene: &mut Scene) {
    let mut layers: Vec<_> = std::mem::take(&mut scene.layers).into_iter().enumerate().collect();
    layers.sort_by_key(|(_, layer)| layer.depth);
    let mut moved_to = vec![0; layers.len()];
    for (new, (old, _)) in (0..).zip(&layers) {
        moved_to[*old] = new;
    }
    scene.layers = layers.into_iter().map(|(_, layer)| layer).collect();

    if let Some(follow) = &mut scene.camera.follow {
        follow.layer = moved_to[follow.layer as usize];
    }
    for layer in &mut scene.layers {
        let Content::Sprites(sprites) = &mut layer.content else { continue };
        for sprite in sprites {
            if let Height::Ground(ground) = &mut sprite.height {
                *ground = moved_to[*ground as usize];
            }
        }
    }
}
