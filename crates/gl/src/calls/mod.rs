//! What each call does to a machine, by its subject.

mod buffers;
mod clears;
mod dispatch;
mod framebuffers;
mod immediate;
mod lists;
mod programs;
mod settings;
mod textures;
mod transfers;
mod vertices;
mod windows;
