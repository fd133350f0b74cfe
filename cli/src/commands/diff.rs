//! `laige-scene diff`.

use std::path::PathBuf;

use clap::Args;
use laige_scene::golden::Comparison;

use crate::args::TextOrJson;
use crate::paths::{lies_within, refuse_input_as_output};
use crate::reports::{Run, html, json, text};
use crate::status::{CommandResult, Status};

/// Compare two images, two dumps, or two folders of them
#[derive(Args)]
#[command(after_help = "Examples:\n  laige-scene diff ours.png engine.png --out diff.png\n  \
                        laige-scene diff ours.json engine.json --ignore uv,groups")]
pub(crate) struct Diff {
    /// What is expected
    #[arg(value_name = "A")]
    expected: PathBuf,

    /// What is held against it
    #[arg(value_name = "B")]
    actual: PathBuf,

    /// Write a picture with the pixels that differ in red
    #[arg(long, value_name = "DIFF.png")]
    out: Option<PathBuf>,

    /// Write an HTML report into this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,

    /// Let each channel differ by this many levels
    #[arg(long, value_name = "N", default_value_t = 0)]
    tolerance: u8,

    /// Let this many pixels of each image differ
    #[arg(long, value_name = "N", default_value_t = 0)]
    max_pixels: u64,

    /// Leave these fields of the dumps out
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    ignore: Vec<String>,

    /// How to print the result
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: TextOrJson,
}

impl Diff {
    pub(crate) fn run(&self) -> CommandResult {
        let mut comparison =
            Comparison::default().tolerance(self.tolerance).max_pixels(self.max_pixels);
        comparison =
            self.ignore.iter().map(|field| field.trim()).fold(comparison, Comparison::ignore);
        if let Some(file) = &self.out {
            refuse_input_as_output(file, &[self.expected.clone(), self.actual.clone()])?;
            comparison = comparison.save_marked(file);
        }
        if let Some(folder) = &self.report {
            // The pictures that are compared may be those of an earlier report.
            if ![&self.expected, &self.actual].iter().any(|path| lies_within(path, folder)) {
                html::clear_evidence(&html::evidence_folder(folder));
            }
            comparison = comparison.save_evidence(html::evidence_folder(folder));
        }
        let run = Run {
            outcomes: comparison.compare(&self.expected, &self.actual)?,
            noun: "pair",
            renderer: None,
            accepting: None,
        };
        match self.format {
            TextOrJson::Text => {
                run.outcomes.iter().try_for_each(text::verdict).and_then(|()| text::totals(&run))?
            }
            TextOrJson::Json => json::print(&run)?,
        }
        self.report.iter().try_for_each(|folder| html::write(&run, folder))?;
        Ok(Status::of_all(&run.outcomes))
    }
}
