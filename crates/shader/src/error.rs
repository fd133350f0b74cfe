//! Why a shader cannot be compiled or run.

use std::fmt;

use crate::interface::Stage;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub stage: Stage,
    /// Counted from 1.
    pub line: Option<u32>,
    pub message: String,
}

/// A reason in words. Whoever knows the stage and the line adds them.
pub(crate) type Result<T> = std::result::Result<T, String>;

impl Error {
    pub fn new(stage: Stage, message: impl Into<String>) -> Self {
        Self { stage, line: None, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} shader", self.stage)?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vertex => "vertex",
            Self::Geometry => "geometry",
            Self::Fragment => "fragment",
        })
    }
}

/// Fails if a count is past its limit. `what` names the things that were counted.
pub(crate) fn check_limit(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(format!("it is past the limit of {limit} {what}"));
    }
    Ok(())
}
