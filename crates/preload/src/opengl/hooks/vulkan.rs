//! Hooks that turn Vulkan away. Many engines then fall back to OpenGL.

use std::ffi::c_int;

use crate::link;
use crate::protocol::Report;
use crate::session::wants_system_call;
use crate::text::Text;

const INCOMPATIBLE_DRIVER: c_int = -9;

extern "C" fn create_instance() -> c_int {
    link::report(Report::AskedForGpu);
    INCOMPATIBLE_DRIVER
}

hooks! { _real if wants_system_call;
    fn vkCreateInstance(_info: usize, _allocator: usize, _out: usize) -> c_int {
        create_instance()
    }
}

hooks! { real if wants_system_call;
    fn vkGetInstanceProcAddr(instance: usize, name: Text) -> usize {
        match name.bytes() {
            b"vkCreateInstance" => create_instance as *const () as usize,
            _ => real(instance, name),
        }
    }
}
