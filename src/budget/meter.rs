//! Measuring one metric over a scene's run.

use std::time::Instant;

use super::metric::Metric;
use crate::api::Frame;
use crate::api::Scene;
use laige_core::error::{Error, Result};
use laige_core::picture::Image;
use laige_render::{Renderer, covered_pixels};

/// Ticks that are run before any is timed, to fill buffers and caches and to compile shaders.
const WARM_UP: usize = 8;
/// A shorter run is repeated, so that its median means something.
const FEWEST_TIMES: u32 = 31;

type AllocationCounter = fn(&mut dyn FnMut()) -> u64;

/// A metric's value, and the tick that had it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    value: f64,
    tick: u32,
}

impl Reading {
    /// The value.
    pub fn value(self) -> f64 {
        self.value
    }

    /// The first of the worst ticks for a count, and the median one for a time.
    pub fn tick(self) -> u32 {
        self.tick
    }
}

/// Measures scenes, each from tick 0 to its last.
#[derive(Debug, Default)]
pub struct Meter {
    renderer: Option<Renderer>,
    count_allocations: Option<AllocationCounter>,
}

impl Meter {
    /// A meter that times the built-in renderer, and cannot count allocations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Times this renderer instead.
    #[must_use]
    pub fn with_renderer(self, renderer: Renderer) -> Self {
        Self { renderer: Some(renderer), ..self }
    }

    /// The renderer that it times, once it has one.
    pub fn renderer(&self) -> Option<&Renderer> {
        self.renderer.as_ref()
    }

    /// Counts allocations with a function that runs the work that it is given, and returns how many
    /// one run made. Only a program can do that, since only it picks the allocator.
    #[must_use]
    pub fn with_allocation_counter(self, count: fn(&mut dyn FnMut()) -> u64) -> Self {
        Self { count_allocations: Some(count), ..self }
    }

    /// Measures one metric of a scene.
    pub fn measure(&mut self, scene: &Scene, metric: Metric) -> Result<Reading> {
        let frame = &mut scene.simulate(0)?;
        match metric {
            Metric::Quads => worst_frame(frame, |frame| Ok(frame.quads().len() as f64)),
            Metric::VisibleQuads => worst_frame(frame, |frame| {
                frame.check()?;
                Ok(frame.quads().filter(|quad| quad.is_visible()).count() as f64)
            }),
            Metric::DrawCalls => worst_frame(frame, |frame| {
                let mut last = None;
                let groups = frame.as_ref().quads().map(|quad| quad.style.group);
                Ok(groups.filter(|&group| last.replace(group) != Some(group)).count() as f64)
            }),
            Metric::Overdraw => {
                let pixels: f64 = scene.size().map(f64::from).iter().product();
                worst_frame(frame, |frame| Ok(covered_pixels(frame.as_ref())? as f64 / pixels))
            }
            Metric::Allocations => {
                let count = self.count_allocations.ok_or_else(|| {
                    Error::machine(
                        "allocations are counted only by a meter with an allocation counter",
                    )
                })?;
                (0..=scene.ticks()).try_for_each(|tick| frame.seek(tick))?;
                worst(scene, |tick| {
                    let mut sought = Ok(());
                    let allocations = count(&mut || sought = frame.seek(tick));
                    sought.map(|()| allocations as f64)
                })
            }
            Metric::DeclareMs => median(scene, |tick| milliseconds(|| frame.seek(tick))),
            Metric::RenderMs => {
                let renderer = self.renderer.get_or_insert_with(Renderer::cpu);
                let mut image = Image::default();
                median(scene, |tick| {
                    frame.seek(tick)?;
                    milliseconds(|| renderer.render_into(frame, &mut image))
                })
            }
        }
    }
}

fn worst(scene: &Scene, mut count: impl FnMut(u32) -> Result<f64>) -> Result<Reading> {
    (0..=scene.ticks()).try_fold(Reading { value: 0.0, tick: 0 }, |worst, tick| {
        let value = count(tick)?;
        Ok(if value > worst.value { Reading { value, tick } } else { worst })
    })
}

fn worst_frame(
    frame: &mut Frame<'_>,
    count: impl Fn(&Frame<'_>) -> Result<f64>,
) -> Result<Reading> {
    worst(frame.scene(), |tick| frame.seek(tick).and_then(|()| count(frame)))
}

fn median(scene: &Scene, mut time: impl FnMut(u32) -> Result<f64>) -> Result<Reading> {
    let (ticks, run) = ((0..=scene.ticks()).cycle(), scene.ticks() + 1);
    ticks.clone().take(WARM_UP).try_for_each(|tick| time(tick).map(drop))?;
    let mut readings = (ticks.take(FEWEST_TIMES.next_multiple_of(run) as usize))
        .map(|tick| Ok(Reading { value: time(tick)?, tick }))
        .collect::<Result<Vec<_>>>()?;
    let middle = readings.len() / 2;
    Ok(*readings.select_nth_unstable_by(middle, |a, b| a.value.total_cmp(&b.value)).1)
}

fn milliseconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_nanos() as f64 / 1e6)
}
