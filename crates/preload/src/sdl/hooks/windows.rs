//! Hooks for windows, displays, renderers and presenting, and those that turn the GPU away.

use std::ffi::{CStr, c_int};

use super::array::Array;
use crate::geometry::Rect;
use crate::link;
use crate::protocol::Report;
use crate::sdl::abi::{self, Renderer, Status, Window};
use crate::sdl::gate::wants_sdl_call;
use crate::sdl::window::{plain_flags, plain_size};
use crate::sdl::{input, pad, surfaces, tick, window};
use crate::session::{self, inside};
use crate::text::Text;

fn opened(window: Window) -> Window {
    if window != Window::NULL {
        session::claim_game_thread();
        window::opened(window);
        input::start(window, crate::tick::current());
    }
    window
}

/// Replaces a new window's width, height and flags, which start at `index` among the arguments.
fn plain(mut arguments: [usize; 6], index: usize) -> [usize; 6] {
    let [width, height] = plain_size(arguments[index] as c_int, arguments[index + 1] as c_int);
    let flags = plain_flags(arguments[index + 2] as u64);
    arguments[index..index + 3].copy_from_slice(&[width as usize, height as usize, flags as usize]);
    arguments
}

/// The same for SDL3's properties.
fn make_plain(properties: u32) {
    const FLAGS: Text = Text::of(c"SDL.window.create.flags");
    const DROPPED: [&CStr; 6] = [
        c"SDL.window.create.fullscreen",
        c"SDL.window.create.hidden",
        c"SDL.window.create.high_pixel_density",
        c"SDL.window.create.maximized",
        c"SDL.window.create.resizable",
        c"SDL.window.create.vulkan",
    ];
    DROPPED.iter().for_each(|name| abi::SDL_ClearProperty(properties, Text::of(name)));
    if !window::has_opengl() {
        abi::SDL_ClearProperty(properties, Text::of(c"SDL.window.create.opengl"));
    }
    let flags = abi::SDL_GetNumberProperty(properties, FLAGS, 0);
    abi::SDL_SetNumberProperty(properties, FLAGS, plain_flags(flags as u64) as i64);
}

hooks! {
    real if wants_sdl_call;

    fn SDL_Init | SDL_InitSubSystem(flags: u32) -> Status {
        // How long SDL takes to find its devices differs between machines, so that is real time.
        let status = inside(|| real(flags));
        pad::refresh();
        status
    }

    fn SDL_CreateWindow(a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> Window {
        let [a, b, c, d, e, f] = plain([a, b, c, d, e, f], abi::window_size_index());
        opened(inside(|| real(a, b, c, d, e, f)))
    }

    fn SDL_CreateWindowWithProperties(properties: u32) -> Window {
        inside(|| make_plain(properties));
        opened(inside(|| real(properties)))
    }

    fn SDL_CreateWindowAndRenderer(
        a: usize, b: usize, c: usize, d: usize, e: usize, f: usize,
    ) -> Status {
        let index = abi::window_and_renderer_size_index();
        let arguments @ [a, b, c, d, e, f] = plain([a, b, c, d, e, f], index);
        let status = inside(|| real(a, b, c, d, e, f));
        if status.is_success() {
            // SAFETY: SDL has just written the window there.
            let window = opened(unsafe { *(arguments[index + 3] as *const Window) });
            inside(|| abi::with_texture_limit(abi::SDL_GetRenderer(window)));
        }
        status
    }

    /// SDL's own calls to EGL reach the hooks of OpenGL, which do the rest.
    fn SDL_GL_CreateContext | SDL_GL_LoadLibrary(argument: usize) -> usize {
        if !window::has_opengl() {
            link::stop(Report::NeedsOpenGl);
        }
        real(argument)
    }

    /// On a player's X server SDL fetches GLX's functions within our hooks, so those are not followed.
    fn SDL_GL_SwapWindow(window: Window) -> usize {
        if !session::is_played() {
            return real(window);
        }
        let result = inside(|| real(window));
        tick::played_swap(window);
        result
    }

    fn SDL_DestroyWindow(window: Window) -> () {
        if window::focused() == Some(window) {
            surfaces::set_window(abi::Surface::NULL);
        }
        window::closed(Some(window));
        real(window);
    }

    fn SDL_Quit | SDL_VideoQuit() -> () {
        surfaces::set_window(abi::Surface::NULL);
        window::closed(None);
        real();
        pad::refresh();
    }

    fn SDL_QuitSubSystem(flags: u32) -> () {
        const VIDEO: u32 = 0x20;
        real(flags);
        pad::refresh();
        if inside(|| abi::SDL_WasInit(VIDEO)) == 0 {
            surfaces::set_window(abi::Surface::NULL);
            window::closed(None);
        }
    }

    fn SDL_GetWindowFlags(window: Window) -> u64 {
        window::focused_flags(real(window))
    }


    /// Whichever renderer the game asks for, it gets the software one, with no wait for the display.
    fn SDL_CreateRenderer(window: Window, _driver: usize, _flags: u32) -> Renderer {
        let (driver, flags) = abi::software_renderer();
        inside(|| abi::with_texture_limit(real(window, driver, flags)))
    }

    fn SDL_CreateRendererWithProperties(properties: u32) -> Renderer {
        inside(|| {
            abi::SDL_ClearProperty(properties, Text::of(c"SDL.renderer.create.name"));
            abi::SDL_ClearProperty(properties, Text::of(c"SDL.renderer.create.present_vsync"));
            abi::with_texture_limit(real(properties))
        })
    }

    fn SDL_RenderPresent(renderer: Renderer) -> Status {
        let status = inside(|| real(renderer));
        tick::renderer_presented(renderer);
        status
    }

    fn SDL_UpdateWindowSurface(window: Window) -> Status {
        let status = inside(|| real(window));
        if status.is_success() {
            tick::surface_presented(window, None);
        }
        status
    }
    fn SDL_UpdateWindowSurfaceRects(window: Window, rects: Array<Rect>, count: c_int) -> Status {
        let status = inside(|| real(window, rects, count));
        if status.is_success() {
            tick::surface_presented(window, Some(rects.items(count)));
        }
        status
    }
    /// The game is told of a GPU's renderer.
    fn SDL_GetRendererInfo(renderer: Renderer, info: Option<&mut abi::RendererInfo>) -> Status {
        let Some(info) = info else { return real(renderer, None) };
        let status = real(renderer, Some(info));
        if status.is_success() && window::of_renderer(renderer).is_some() {
            info.accelerate();
        }
        status
    }
}

hooks! {
    _real if wants_sdl_call;

    /// A window's size is the game's to choose, and the clock's pace the recorder's.
    fn SDL_SetWindowFullscreen | SDL_SetWindowResizable | SDL_MaximizeWindow
        | SDL_RenderSetVSync | SDL_SetRenderVSync(_of: usize, _value: usize) -> Status {
        Status::success()
    }

    fn SDL_GetKeyboardFocus | SDL_GetMouseFocus() -> Window {
        window::focused().unwrap_or(Window::NULL)
    }

    /// A game that is refused here may well fall back to OpenGL or to SDL's renderer.
    fn SDL_CreateGPUDevice | SDL_CreateGPUDeviceWithProperties
        | SDL_Vulkan_GetInstanceExtensions | SDL_Vulkan_CreateSurface(
        _a: usize, _b: usize, _c: usize, _d: usize,
    ) -> usize {
        link::report(Report::AskedForGpu);
        0
    }

    fn SDL_GL_BindTexture(_a: usize, _b: usize, _c: usize) -> Status {
        link::stop(Report::DrawsOnGpu)
    }
}
