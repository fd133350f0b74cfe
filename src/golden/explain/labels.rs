//! What two timelines say about a difference.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

use glam::DVec2;

use super::ids::layer_of;
use super::quads::is_pan;
use super::stage::{MOST_OUTLINES, followed, polygon};
use super::words::{listed, several};
use crate::base::error::Result;
use crate::base::limits::SIDE;
use crate::frame::PlainFrame;
use crate::frame::source::Source;
use crate::frame::view::{Projection, View};
use crate::golden::outcome::{Capture, Cause, CauseKind, Outcome, at_ticks};
use crate::snapshot::timeline::Timeline;

/// A span whose hashes differ.
struct Mismatch {
    ticks: RangeInclusive<u32>,
    camera: bool,
    layers: Vec<String>,
}

/// The default knows nothing, as when no timeline is kept.
#[derive(Default)]
pub(in crate::golden) struct Labels {
    /// The ticks that were compared are those below this.
    compared: u32,
    mismatches: Vec<Mismatch>,
    /// The last tick of each, if they differ.
    ends: Option<[u32; 2]>,
    /// The name, the old value and the new value of each setting that changed.
    view: Vec<[String; 3]>,
    /// The frames whose texels changed, by sheet.
    art: BTreeMap<String, BTreeSet<u64>>,
    stale: bool,
    /// The sprite that the camera follows.
    followed: Option<String>,
}

impl Labels {
    pub(in crate::golden) fn unchanged(timeline: &Timeline) -> Self {
        Self { compared: timeline.last + 1, ..Self::default() }
    }

    /// With the scene, timelines of different lengths are compared as far as both go.
    pub(in crate::golden) fn between(
        expected: &Timeline,
        actual: &Timeline,
        scene: Option<&dyn Source>,
    ) -> Result<Self> {
        let changed = |(name, old): &(String, String)| {
            let (_, new) = actual.view.iter().find(|(other, new)| other == name && new != old)?;
            Some([name.clone(), old.clone(), new.clone()])
        };
        let repainted = expected.art.iter().filter_map(|(sheet, old)| {
            let new = actual.art.get(sheet)?;
            let frames =
                old.iter().filter(|(frame, label)| new.get(frame).is_some_and(|new| new != *label));
            Some((sheet.clone(), frames.map(|(&frame, _)| frame).collect::<BTreeSet<_>>()))
                .filter(|(_, frames)| !frames.is_empty())
        });
        let mut labels = Self {
            ends: (expected.last != actual.last).then_some([expected.last, actual.last]),
            view: expected.view.iter().filter_map(changed).collect(),
            art: repainted.collect(),
            stale: expected != actual,
            followed: scene.and_then(|scene| followed(scene.hints())),
            ..Self::default()
        };
        match scene.filter(|_| labels.ends.is_some() && expected.step.max(actual.step) > 1) {
            Some(scene) => labels.compare_spans(
                expected,
                &Timeline::until(scene, expected.last.min(actual.last), expected.step)?,
            ),
            None => labels.compare_spans(expected, actual),
        }
        Ok(labels)
    }

    fn compare_spans(&mut self, expected: &Timeline, actual: &Timeline) {
        for (span, (old, new)) in expected.spans.iter().zip(&actual.spans).enumerate() {
            let ticks = expected.ticks_of(span);
            if ticks != actual.ticks_of(span) {
                break;
            }
            self.compared = ticks.end() + 1;
            if old.hash != new.hash {
                let mut before: HashMap<_, _> = expected.layers_in(span).collect();
                let mut layers: Vec<&str> = actual
                    .layers_in(span)
                    .filter(|&(name, label)| before.remove(name) != Some(label))
                    .map(|(name, _)| name)
                    .collect();
                layers.extend(
                    expected
                        .layers_in(span)
                        .map(|(name, _)| name)
                        .filter(|name| before.contains_key(name)),
                );
                self.mismatches.push(Mismatch {
                    ticks,
                    camera: old.camera != new.camera,
                    layers: layers.into_iter().map(Into::into).collect(),
                });
            }
        }
    }

    /// Whether the timeline fails.
    pub(in crate::golden) fn differ(&self) -> bool {
        self.ends.is_some() || !self.view.is_empty() || !self.mismatches.is_empty()
    }

    /// Whether the stored timeline says anything that is no longer so, even if it passes.
    pub(in crate::golden) fn are_stale(&self) -> bool {
        self.stale
    }

    /// Adds what the timeline knows to an outcome that has all its captures.
    pub(in crate::golden) fn conclude(&self, outcome: &mut Outcome) {
        let mut causes = self.view_causes();
        if let Some(first) = self.mismatches.first() {
            (outcome.first_difference, outcome.layers) =
                (Some(first.ticks.clone()), first.layers.clone());
            causes.extend(self.art_causes(None));
            if !first.is_explained_by(&outcome.captures) {
                causes.extend(first.causes(causes.is_empty()));
            }
        }
        if let Some([before, after]) = self.ends {
            causes.push(Cause::new(
                CauseKind::Other,
                "timeline",
                format!("now ends at tick {after}, not {before}"),
            ));
        }
        outcome.gather_causes(causes);
        let leader = self.leader(outcome);
        outcome.causes.splice(..0, leader);
    }

    /// What a camera follows may have strayed between captures, and left the camera alone to blame.
    fn leader(&self, Outcome { causes, captures, .. }: &Outcome) -> Option<Cause> {
        let first = self.mismatches.first().filter(|first| !first.holds_one_of(captures))?;
        let followed = self.followed.as_ref()?;
        let layer = layer_of(followed);
        let is_blamed = is_pan(causes.first()?) && !layers_named(causes).contains(layer);
        (is_blamed && first.layers.iter().any(|name| name == layer)).then(|| {
            let detail =
                format!("differs {}, and the camera follows {followed}", at_ticks(&first.ticks));
            Cause::new(CauseKind::Layer, format!("layer {layer}"), detail)
        })
    }

    /// What differs at a tick, if the timelines cover it.
    pub(super) fn causes_at(&self, tick: u32) -> Option<Vec<Cause>> {
        let mismatch = self.mismatches.iter().find(|mismatch| mismatch.ticks.contains(&tick));
        (tick < self.compared)
            .then(|| mismatch.map(|mismatch| mismatch.causes(true)).unwrap_or_default())
    }

    pub(super) fn view_causes(&self) -> Vec<Cause> {
        let settings: Vec<String> =
            self.view.iter().map(|[name, old, new]| format!("{name} {old} → {new}")).collect();
        Vec::from_iter(
            (!settings.is_empty())
                .then(|| Cause::new(CauseKind::View, "view", settings.join(", "))),
        )
    }

    /// The view as it was, as far as it places quads.
    pub(super) fn view_before(&self, mut view: View) -> View {
        for [name, old, _] in &self.view {
            let pair = old
                .split_once('x')
                .and_then(|(x, y)| Some(DVec2::new(x.parse().ok()?, y.parse().ok()?)));
            let within = |most: f64| {
                pair.filter(|pair| {
                    pair.is_finite() && pair.min_element() >= 1.0 && pair.max_element() <= most
                })
            };
            match name.as_str() {
                "size" => {
                    view.size = within(SIDE.into()).map_or(view.size, |size| size.as_uvec2().into())
                }
                "tile" => view.tile = within(4096.0).unwrap_or(view.tile),
                "projection" if old == "isometric" => view.projection = Projection::Isometric,
                "projection" => view.projection = Projection::Orthogonal,
                _ => {}
            }
        }
        view
    }

    /// One cause for each repainted sheet. With a frame, only what it shows counts, and is outlined.
    pub(super) fn art_causes(&self, frame: Option<&PlainFrame>) -> Vec<Cause> {
        let of_sheet = |(sheet, frames): (&String, &BTreeSet<u64>)| {
            let mut cause = Cause::new(
                CauseKind::Art,
                format!("sheet {sheet}"),
                format!("art changed in {}", several("frame", frames)),
            );
            if let Some(frame) = frame {
                let showing = frame.quads().filter(|quad| {
                    &*quad.sheet().name == sheet
                        && frames.contains(&quad.style.frame)
                        && quad.is_visible()
                });
                cause.after = showing
                    .clone()
                    .take(MOST_OUTLINES)
                    .map(|quad| polygon(quad.corners()))
                    .collect();
                cause.detail += &format!(", shown by {}", listed(showing.map(|quad| quad.id())));
            }
            (frame.is_none() || !cause.after.is_empty()).then_some(cause)
        };
        self.art.iter().filter_map(of_sheet).collect()
    }
}

fn layers_named<'a>(causes: impl IntoIterator<Item = &'a Cause>) -> HashSet<&'a str> {
    let subjects = causes.into_iter().map(|cause| cause.subject.as_str());
    subjects
        .flat_map(|subject| [subject.strip_prefix("layer "), Some(layer_of(subject))])
        .flatten()
        .collect()
}

impl Mismatch {
    fn holds_one_of(&self, captures: &[Capture]) -> bool {
        captures.iter().any(|capture| capture.tick.is_some_and(|tick| self.ticks.contains(&tick)))
    }

    /// Whether a capture lies in it, or their causes speak of each of its layers or of the whole view.
    fn is_explained_by(&self, captures: &[Capture]) -> bool {
        let mut causes = captures.iter().flat_map(|capture| &capture.causes);
        let named = layers_named(causes.clone());
        self.holds_one_of(captures)
            || causes.any(|cause| cause.kind <= CauseKind::Art)
            || (!captures.is_empty()
                && self.layers.iter().all(|layer| named.contains(layer.as_str())))
    }

    /// If `must_explain`, there is at least one.
    fn causes(&self, must_explain: bool) -> Vec<Cause> {
        let when = at_ticks(&self.ticks);
        if self.camera {
            let layers = Some(&self.layers).filter(|layers| !layers.is_empty());
            let with_it = layers
                .map(|layers| format!(", and with it {}", several("layer", layers)))
                .unwrap_or_default();
            vec![Cause::new(
                CauseKind::Camera,
                "camera",
                format!("moved or zoomed {when}{with_it}"),
            )]
        } else if self.layers.is_empty() && must_explain {
            vec![Cause::new(
                CauseKind::Reordered,
                "layers",
                format!("reordered among each other {when}"),
            )]
        } else {
            self.layers
                .iter()
                .map(|layer| {
                    Cause::new(
                        CauseKind::Layer,
                        format!("layer {layer}"),
                        format!("differs {when}"),
                    )
                })
                .collect()
        }
    }
}
