//! Why a game could not be recorded, with whatever is left to show for it.

use std::io;

use laige_core::error::{Error, Problem};
use laige_core::picture::Image;

use crate::recording::Recording;

/// A run that did not get to its end.
#[derive(Debug)]
pub struct Failure {
    pub error: Error,
    /// Lines to show under the error, such as the last that the game printed.
    pub details: Vec<String>,
    /// The ticks up to the failure, if any had ended.
    pub recording: Option<Box<Recording>>,
    /// The screen on which a wait or an expect failed.
    pub picture: Option<Box<Image>>,
}

impl Failure {
    /// A fault of the game's, after which it printed these lines.
    pub(crate) fn with_output(mut message: String, output: &[String]) -> Self {
        if !output.is_empty() {
            message.push_str("; its output ends with:");
        }
        let details = output.iter().map(|line| format!("| {line}")).collect();
        Self { details, ..Problem::new(message).into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, details: Vec::new(), recording: None, picture: None }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Error::from(problem).into()
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Error::machine(format!("cannot run the game in a temporary folder: {cause}")).into()
    }
}
