//! The functions that the recorder defines in place of OpenGL's, EGL's, GLX's and Vulkan's.

mod aliases;
mod arrays;
mod attributes;
mod buffers;
mod identity;
mod programs;
mod refused;
mod settings;
mod textures;
mod uniforms;
mod vulkan;
mod windows;
