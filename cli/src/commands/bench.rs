//! `laige-scene bench`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use laige_scene::budget::{Budget, Meter, Metric, Reading};
use laige_scene::{Problem, Renderer};
use serde::Serialize;
use serde_json::Number;

use crate::allocations;
use crate::args::{BackendArgs, TableOrJson};
use crate::json::{ProblemJson, print_json};
use crate::status::{CommandResult, Failure, Status};
use crate::terminal::{self, BAD, GOOD, counted, plain, say_anyway, shown};

/// Measure scenes against their budgets
#[derive(Args)]
#[command(after_help = "Examples:\n  laige-scene bench --counts-only\n  \
                        laige-scene bench sprites_50k_cpu --format json")]
pub(crate) struct Bench {
    /// The budgets to measure [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// The file that lists them
    #[arg(long, value_name = "FILE", default_value = "budgets.json")]
    budgets: PathBuf,

    /// How the results are printed
    #[arg(long, value_enum, ignore_case = true, default_value = "table")]
    format: TableOrJson,

    /// Leave out the times, so that the verdict is the same on every machine
    #[arg(long)]
    counts_only: bool,

    #[command(flatten)]
    pub(super) backend: BackendArgs,
}

/// What a run has found so far.
#[derive(Default)]
struct Findings<'a> {
    measured: Vec<Measured<'a>>,
    /// Each is shown once, however many budgets a scene has.
    errors: Vec<Problem>,
    unmeasured: usize,
    renderer: Option<String>,
}

struct Measured<'a> {
    budget: &'a Budget,
    reading: Reading,
}

impl Bench {
    pub(crate) fn run(&self) -> CommandResult {
        let backend = self.backend.backend()?;
        let budgets = self.chosen()?;
        let mut findings = Findings::default();
        let mut meter = Meter::new().with_allocation_counter(allocations::count);
        if budgets.iter().any(|budget| budget.metric() == Metric::RenderMs) {
            meter = meter.with_renderer(Renderer::new(&backend)?);
        }
        let statuses = budgets.iter().map(|budget| findings.measure(budget, &mut meter));
        let status = statuses.fold(Status::Done, Status::max);
        if let Some(renderer) = meter.renderer() {
            terminal::warnings(renderer.warnings());
            findings.renderer = Some(renderer.to_string());
        }
        match self.format {
            TableOrJson::Table => findings.print_table()?,
            TableOrJson::Json => findings.print_json()?,
        }
        Ok(status)
    }

    /// The budgets that the arguments ask for. There is at least one.
    fn chosen(&self) -> CommandResult<Vec<Budget>> {
        let (mut budgets, file) = (Budget::load_all(&self.budgets)?, shown(&self.budgets));
        let known: Vec<&str> = budgets.iter().map(Budget::name).collect();
        if let Some(name) = self.names.iter().find(|name| !known.contains(&name.as_str())) {
            let known = plain(known.join(", "));
            return Err(Failure::Usage(format!(
                "{file} has no budget named {name:?}; it has {known}"
            )));
        }
        budgets.retain(|budget| {
            (self.names.is_empty() || self.names.iter().any(|name| name == budget.name()))
                && (budget.metric().is_count() || !self.counts_only)
        });
        if budgets.is_empty() {
            let message =
                format!("--counts-only leaves nothing of {file} to measure: all are times");
            return Err(Failure::Usage(message));
        }
        Ok(budgets)
    }
}

impl<'a> Findings<'a> {
    fn measure(&mut self, budget: &'a Budget, meter: &mut Meter) -> Status {
        let reading = budget.load_scene().and_then(|scene| {
            terminal::warnings(scene.warnings());
            meter.measure(&scene, budget.metric())
        });
        match reading {
            Ok(reading) => {
                let measured = Measured { budget, reading };
                let status = if measured.is_ok() { Status::Done } else { Status::Differs };
                self.measured.push(measured);
                status
            }
            Err(error) => {
                for problem in add_new(&mut self.errors, error.problems()) {
                    terminal::error(format_args!("{problem:#}"));
                }
                self.unmeasured += 1;
                Status::of(&error)
            }
        }
    }

    fn print_table(&self) -> io::Result<()> {
        let mut table = Vec::new();
        let header = ["budget", "metric", "value", "max", "tick", "result"];
        terminal::table(&mut table, header, self.measured.iter().map(Measured::row))?;
        say_anyway(String::from_utf8_lossy(&table))?;

        let exceeded = self.measured.iter().filter(|measured| !measured.is_ok());
        for measured @ Measured { budget, reading } in exceeded.clone() {
            let (name, metric, max) = (plain(budget.name()), budget.metric(), budget.max());
            let (value, tick) = (measured.value(), reading.tick());
            say_anyway(format_args!(
                "{BAD}exceeded{BAD:#} {name}: {metric} is {value} at tick {tick}, and the limit is {max}"
            ))?;
        }
        let (all, exceeded) = (self.measured.len() + self.unmeasured, exceeded.count());
        let verdict = match (exceeded, self.unmeasured) {
            (0, 0) => format!("{GOOD}none exceeded{GOOD:#}"),
            (_, 0) => format!("{BAD}{exceeded} exceeded{BAD:#}"),
            (_, unmeasured) => {
                format!("{BAD}{exceeded} exceeded, {unmeasured} not measured{BAD:#}")
            }
        };
        let drawn = self.renderer.as_ref().map(|name| format!("; drawn by {}", plain(name)));
        say_anyway(format_args!(
            "{}, {verdict}{}",
            counted(all, "budget"),
            drawn.unwrap_or_default()
        ))
    }

    fn print_json(&self) -> io::Result<()> {
        print_json(&FindingsJson {
            results: self.measured.iter().map(Measured::json).collect(),
            errors: ProblemJson::all(&self.errors),
            renderer: self.renderer.as_deref(),
        })
    }
}

/// Adds the problems that are not yet `known`, and gives those.
fn add_new<'a>(known: &'a mut Vec<Problem>, problems: &[Problem]) -> &'a [Problem] {
    let old = known.len();
    let new: Vec<_> = problems.iter().filter(|problem| !known.contains(problem)).cloned().collect();
    known.extend(new);
    &known[old..]
}

impl Measured<'_> {
    fn is_ok(&self) -> bool {
        self.reading.value() <= self.budget.max()
    }

    /// The value to three places, or in full if those would put it on the wrong side of the limit.
    fn value(&self) -> f64 {
        let rounded = (self.reading.value() * 1e3).round() / 1e3;
        if (rounded <= self.budget.max()) == self.is_ok() { rounded } else { self.reading.value() }
    }

    fn row(&self) -> [String; 6] {
        [
            plain(self.budget.name()),
            self.budget.metric().to_string(),
            self.value().to_string(),
            self.budget.max().to_string(),
            self.reading.tick().to_string(),
            if self.is_ok() { "ok" } else { "exceeded" }.into(),
        ]
    }

    fn json(&self) -> ResultJson<'_> {
        // A whole number has no point, so that it can be read as an integer.
        let number = |value: f64| match value.fract() {
            0.0 => Some((value as u64).into()),
            _ => Number::from_f64(value),
        };
        ResultJson {
            name: self.budget.name(),
            metric: self.budget.metric().to_string(),
            value: number(self.reading.value()),
            max: number(self.budget.max()),
            ok: self.is_ok(),
            tick: self.reading.tick(),
        }
    }
}

#[derive(Serialize)]
struct FindingsJson<'a> {
    results: Vec<ResultJson<'a>>,
    errors: Vec<ProblemJson>,
    renderer: Option<&'a str>,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    name: &'a str,
    metric: String,
    value: Option<Number>,
    max: Option<Number>,
    ok: bool,
    tick: u32,
}
