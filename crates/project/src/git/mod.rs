//! Reading a Git repository through the `git` program, so that LFS, partial clones and worktrees
//! work as they do for the user.
//!
//! Only commands that read are run. Nothing here writes to the working tree, the index or a ref, and
//! no hook runs. [`Repository`] answers questions about commits, and [`Revision`] is the files of one
//! commit, for loaders to read in place of the disk. [`Checkout`] is the working tree.

mod blobs;
mod checkout;
mod command;
mod objects;
mod repository;
mod revision;

pub(crate) use checkout::Checkout;
pub(crate) use command::GitError;
pub(crate) use objects::ObjectId;
pub(crate) use repository::Repository;
pub(crate) use revision::{Listing, Revision};
