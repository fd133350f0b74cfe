//! Resolving a scene's `animations`, and naming those that its sheets bring.

use laige_core::io::json::Node;
use laige_core::io::json::decode::Either;
use laige_core::limits::ANIMATION_FRAMES;
use laige_core::text::{counted, thousands};
use laige_engine::animation::{Animation, Frames, TimeUnit};
use laige_model::appearance::SheetAnimation;

use super::model;
use super::resolver::Resolver;
use super::values::word;

impl<'a> Resolver<'a> {
    pub(super) fn add_animations(&mut self, file: &model::Scene<'a>) {
        for (member, written) in file.animations.as_ref().into_iter().flat_map(|table| table.iter())
        {
            let index = written
                .and_then(|written| self.animation(&written))
                .map(|animation| self.builder.add_animation(animation));
            self.animations.define(member.name, index);
        }
        // A name keeps its first meaning, so the scene's own animations win over its sheets'.
        for (name, animation) in std::mem::take(&mut self.sheet_animations) {
            match animation {
                Ok(it) => _ = self.animations.define(name, Some(self.builder.add_animation(it))),
                Err(problem) => {
                    if self.animations.define(name.clone(), None) {
                        self.unplayable.insert(name, problem);
                    }
                }
            }
        }
    }

    /// The animation that is named at `node`. A sheet that did not load may have had any tag, so a
    /// missing `SHEET:TAG` of one is not reported too.
    pub(super) fn find_animation(&self, (node, name): (Node<'_>, &str)) -> Option<u32> {
        let is_broken = |(sheet, _)| self.sheets.has(sheet) && self.sheets.get(sheet).is_none();
        if let Some(problem) = self.unplayable.get(name) {
            node.refuse(format!("{name:?} cannot be played: {problem}"))
        } else if name.split_once(':').is_some_and(is_broken) {
            self.animations.get(name)
        } else {
            self.animations.find((node, name))
        }
    }

    fn animation(&self, written: &model::Animation<'_>) -> Option<SheetAnimation> {
        written.first.excludes(&written.frames);
        written.frame_count.excludes(&written.frames);
        let sheet = self.sheets.find(written.sheet.placed()?)?;
        let frames = if written.frames.is_set() {
            self.listed(written, sheet)
        } else {
            self.run(written, sheet)
        }?;
        let mode = word(&written.mode).unwrap_or_default();
        let animation = match written.frame_ticks.as_ref()? {
            Either::Left(ticks) => Animation::even(frames, ticks.0, mode),
            Either::Right(list) => {
                let durations: Vec<u32> = list.all()?.iter().map(|ticks| ticks.0).collect();
                if durations.len() != frames.count() {
                    let durations = counted(durations.len() as u64, "duration");
                    let frames = counted(frames.count() as u64, "frame");
                    return list.node.refuse(format!("the list has {durations}, for {frames}"));
                }
                Animation::uneven(frames, &durations, TimeUnit::TICK, mode)
            }
        };
        Some(SheetAnimation { sheet, tile: None, animation })
    }

    fn listed(&self, written: &model::Animation<'_>, sheet: u32) -> Option<Frames> {
        let list = written.frames.as_ref()?;
        if !(1..=ANIMATION_FRAMES as usize).contains(&list.len()) {
            let limit = thousands(ANIMATION_FRAMES);
            return list
                .node
                .refuse(format!("an animation has from 1 frame to the limit of {limit}"));
        }
        let frames: Vec<u64> =
            list.iter().filter_map(|(node, frame)| self.frame(node, sheet, frame?)).collect();
        (frames.len() == list.len()).then_some(Frames::List(frames))
    }

    fn run(&self, written: &model::Animation<'_>, sheet: u32) -> Option<Frames> {
        if written.first.is_wrong() || written.frame_count.is_wrong() {
            return None;
        }
        let first = match written.first.placed() {
            Some((node, first)) => self.frame(node, sheet, first)?,
            None => self.used_frame(written.node, sheet, 0)?,
        };
        let rest = self.builder.scene.sheets[sheet as usize].frame_count() - first;
        let count = written.frame_count.get().map_or(rest, |count| count.0.into());
        let node = written.frame_count.node.unwrap_or(written.node);
        if count > ANIMATION_FRAMES.into() {
            let (rest, limit) = (thousands(rest), thousands(ANIMATION_FRAMES));
            return node.refuse(format!(
                "the rest of the sheet is {rest} frames, past the limit of {limit}; set \"frame_count\""
            ));
        }
        // The last frame is the likeliest to be past the end, and so makes the best message.
        for frame in (first..first + count).rev() {
            self.used_frame(node, sheet, frame)?;
        }
        Some(Frames::Run { first, count: count as u32 })
    }
}
