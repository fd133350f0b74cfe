//! The C library's functions that take or give a path, or tell of the user.

mod changes;
mod folders;
mod lookups;
mod opening;
mod user;
