//! The lines of the tick so far, and the keys of the images that they name.

use std::rc::{Rc, Weak};

use glam::I64Vec2;
use laige_core::texture::TexelRect;
use laige_raster::{Binding, Call};
use laige_recording::line::{Key, Line, MeshLine};
use laige_recording::state::{self, State};
use laige_recording::summary::Applied;

use super::cover::covers;
use crate::host::Names;
use crate::image::Image;
use crate::refusal::{Refusal, Result};

pub(crate) struct Canvas {
    lines: Vec<Line>,
    /// For each draw among those, whether it can touch no pixel.
    idle_draws: Vec<bool>,
    /// It follows the lines, so that the game can read pixels back.
    pub(crate) state: State,
    pub(super) keeps_history: bool,
    pub(super) names: Box<dyn Names>,
    /// The images that are in the recording.
    live: Vec<(Key, Weak<Image>)>,
    keys: u64,
    pub(super) target: Option<Key>,
    clip: Option<TexelRect>,
    pub(super) screen: Option<[u32; 2]>,
    /// The frame that was shown last, until it is cleared or a mesh is drawn over it.
    pub(super) shown: Option<Rc<Image>>,
    /// The colour buffer that changed last.
    pub(crate) last_drawn: Option<Rc<Image>>,
}

/// A tick that has ended.
pub struct Drawn {
    /// All but the last, `present`.
    pub lines: Vec<Line>,
    pub applied: Applied,
}

/// The images that one mesh draws into.
pub(crate) struct Planes<'a> {
    pub(crate) target: &'a Rc<Image>,
    pub(crate) depth: Option<&'a Rc<Image>>,
    pub(crate) stencil: Option<&'a Rc<Image>>,
    pub(crate) scissor: Option<TexelRect>,
}

impl Canvas {
    pub(crate) fn new(names: Box<dyn Names>, keeps_history: bool) -> Self {
        let (lines, idle_draws, live, keys, target, clip, screen, shown, last_drawn) =
            Default::default();
        let state = State::new([1; 2], keeps_history);
        Self {
            lines,
            idle_draws,
            state,
            keeps_history,
            names,
            live,
            keys,
            target,
            clip,
            screen,
            shown,
            last_drawn,
        }
    }

    pub(crate) fn push(&mut self, line: Line) -> Result {
        let is_idle =
            self.state.apply(&line).map_err(|state::Refusal(_, why)| Refusal::new(why))?;
        self.idle_draws.extend(line.is_draw().then_some(is_idle));
        self.lines.push(line);
        Ok(())
    }

    /// A key for an image that enters the recording. It is freed once the image has been dropped.
    pub(super) fn new_key(&mut self, image: &Rc<Image>) -> Key {
        self.keys += 1;
        // An SDL renderer in the same game counts its own textures from 1.
        let key = Key::Number(-i128::from(self.keys));
        self.live.push((key.clone(), Rc::downgrade(image)));
        key
    }

    /// Sets the target, which with `None` is the screen, and the clip.
    pub(crate) fn aim(&mut self, target: Option<Key>, clip: Option<TexelRect>) -> Result {
        if self.target != target {
            (self.target, self.clip) = (target.clone(), None);
            self.push(Line::Target(target))?;
        }
        if self.clip != clip {
            self.clip = clip;
            let pair = |x: u32, y: u32| I64Vec2::new(x.into(), y.into());
            self.push(Line::Clip(clip.map(|it| [pair(it.x, it.y), pair(it.width, it.height)])))?;
        }
        Ok(())
    }

    /// Makes an image the target.
    pub(crate) fn aim_at(&mut self, image: &Rc<Image>, scissor: Option<TexelRect>) -> Result {
        if image.uploads.get() == 0 && image.name.get().is_none() {
            image.name.set(Some("target"));
        }
        let key = self.key(image)?;
        self.aim(Some(key), scissor.filter(|&rect| rect != image.whole()))
    }

    pub(crate) fn mesh(
        &mut self,
        planes: &Planes<'_>,
        call: Call,
        textures: &[Binding<Rc<Image>>],
    ) -> Result {
        let is_target = |image: &Rc<Image>| Rc::ptr_eq(image, planes.target);
        if self.shown.take_if(|shown| is_target(shown)).is_some()
            && planes.depth.or(planes.stencil).is_none()
            && planes.scissor.is_none_or(|rect| rect == planes.target.whole())
            && !textures.iter().flat_map(Binding::images).any(is_target)
            && covers(&call, planes.target)
        {
            self.clear(planes.target, [0.0; 4])?;
        }
        for source in textures.iter().flat_map(Binding::images).filter(|it| !is_target(it)) {
            self.start_sampling(source)?;
        }
        let tested = || planes.depth.into_iter().chain(planes.stencil);
        for source in textures.iter().flat_map(Binding::images).chain(tested()) {
            for changed in tested().chain([planes.target]).filter(|it| !Rc::ptr_eq(it, source)) {
                changed.add_taint(source.taint());
            }
        }
        let keys = textures.iter().map(|binding| binding.try_map(|image| self.key(image)));
        let keys = keys.collect::<Result<_>>()?;
        self.note_copying_mesh(planes.target, &call, textures)?;
        let depth = planes.depth.map(|image| self.key(image)).transpose()?;
        let stencil = planes.stencil.map(|image| self.key(image)).transpose()?;
        self.aim_at(planes.target, planes.scissor)?;
        self.push(Line::Mesh(Box::new(MeshLine { call, textures: keys, depth, stencil, id: None })))
    }

    pub(crate) fn finish(&mut self) -> Result<Drawn> {
        self.aim(None, None)?;
        let dropped = Vec::from_iter(self.live.extract_if(.., |(_, it)| it.strong_count() == 0));
        dropped.into_iter().try_for_each(|(key, _)| self.push(Line::Free(key)))?;
        let next = Vec::with_capacity(self.lines.len());
        let (screen, idle_draws) = (self.state.present(), std::mem::take(&mut self.idle_draws));
        let lines = std::mem::replace(&mut self.lines, next);
        Ok(Drawn { lines, applied: Applied { screen, idle_draws } })
    }
}
