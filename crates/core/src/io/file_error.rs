//! Why a file cannot be read, as a value.

use std::path::PathBuf;
use std::{fmt, io};

use super::paths::shown;
use crate::text::thousands;

/// It prints as a reason that follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileError {
    NotFound(Missing),
    Folder,
    /// A pipe would block, and a device may never end.
    PipeOrDevice,
    /// The file has more than this many bytes.
    TooLarge(u64),
    /// The file is there, but its bytes cannot be had. The reason is in the words of the system or
    /// of the store: a permission, a Git LFS object that was never fetched, a submodule.
    Unavailable(String),
}

/// What more is known about a path that does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Missing {
    /// This path exists, and differs only in letter case.
    OtherCase(PathBuf),
    /// Words to follow "no such file", which may be none: ` at HEAD`, `; did you mean "a.png"?`.
    Remark(String),
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound(Missing::OtherCase(real)) => {
                write!(f, "no such file; the letter case differs: on disk it is {:?}", shown(real))
            }
            Self::NotFound(Missing::Remark(remark)) => write!(f, "no such file{remark}"),
            Self::Folder => f.write_str("it is a folder, not a file"),
            Self::PipeOrDevice => f.write_str("it is a pipe or a device, not an ordinary file"),
            Self::TooLarge(limit) => {
                write!(f, "the file is past the limit of {} MiB", thousands(limit >> 20))
            }
            Self::Unavailable(reason) => f.write_str(reason),
        }
    }
}

impl From<io::Error> for FileError {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::NotFound(Missing::Remark(String::new())),
            _ => Self::Unavailable(cause.to_string()),
        }
    }
}

impl From<FileError> for String {
    fn from(error: FileError) -> Self {
        error.to_string()
    }
}
