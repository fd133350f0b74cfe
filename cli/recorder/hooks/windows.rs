//! Hooks for windows, displays, renderers and presenting, and those that turn the GPU away.

use std::ffi::{CStr, c_int};

use crate::geometry::Rect;
use crate::link::is_sdl3;
use crate::protocol::Report;
use crate::sdl::{self, Renderer, Status, Text, Window};
use crate::session::{self, inside, wants_sdl_call};
use crate::window::{DISPLAY, plain_flags, plain_size};
use crate::{input, tick, window};

const SOFTWARE: Text = Text::of(c"software");

fn opened(window: Window) -> Window {
    if window != Window::NULL {
        session::claim_game_thread();
        window::opened(window);
        input::start(window, tick::current());
    }
    window
}

/// The width, height and flags of a new window, as the recorder would have them.
fn plain([width, height, flags]: [usize; 3]) -> [usize; 3] {
    let [width, height] = plain_size(width as c_int, height as c_int);
    [width as usize, height as usize, plain_flags(flags as u64) as usize]
}

/// The same for SDL3's properties.
fn make_plain(properties: u32) {
    const FLAGS: Text = Text::of(c"SDL.window.create.flags");
    const DROPPED: [&CStr; 7] = [
        c"SDL.window.create.fullscreen",
        c"SDL.window.create.hidden",
        c"SDL.window.create.high_pixel_density",
        c"SDL.window.create.maximized",
        c"SDL.window.create.opengl",
        c"SDL.window.create.resizable",
        c"SDL.window.create.vulkan",
    ];
    DROPPED.iter().for_each(|name| sdl::SDL_ClearProperty(properties, Text::of(name)));
    let flags = sdl::SDL_GetNumberProperty(properties, FLAGS, 0);
    sdl::SDL_SetNumberProperty(properties, FLAGS, plain_flags(flags as u64) as i64);
}

/// Answers for SDL2, which fills in a mode, or SDL3, which returns one: the display is always the same.
fn fixed_mode(result: usize, sdl2_mode: *mut [c_int; 4]) -> usize {
    /// SDL3's `SDL_DisplayMode`: the display, format, size, density, rate, and the rate as a ratio.
    static MODE: [u32; 10] = {
        let [width, height] = [DISPLAY[0] as u32, DISPLAY[1] as u32];
        [1, 0x1616_1804, width, height, 1f32.to_bits(), 60f32.to_bits(), 60, 1, 0, 0]
    };
    if is_sdl3() {
        return if result == 0 { 0 } else { MODE.as_ptr() as usize };
    }
    // SAFETY: SDL2 has just written an `SDL_DisplayMode` there: the format, the size and the rate.
    if let (0, Some([_, rest @ ..])) = (result as c_int, unsafe { sdl2_mode.as_mut() }) {
        *rest = [DISPLAY[0], DISPLAY[1], 60];
    }
    result
}

hooks! {
    real if wants_sdl_call;

    /// These two only let the recorder see the game early.
    fn SDL_Init | SDL_InitSubSystem(flags: u32) -> Status {
        real(flags)
    }

    /// SDL2 takes a position before the size, and SDL3 takes none.
    fn SDL_CreateWindow(title: usize, a: usize, b: usize, c: usize, d: usize, e: usize) -> Window {
        let [width, height, flags] = plain(if is_sdl3() { [a, b, c] } else { [c, d, e] });
        opened(inside(|| match is_sdl3() {
            true => real(title, width, height, flags, 0, 0),
            false => real(title, a, b, width, height, flags),
        }))
    }

    fn SDL_CreateWindowWithProperties(properties: u32) -> Window {
        inside(|| make_plain(properties));
        opened(inside(|| real(properties)))
    }

    /// SDL3 takes a title first. Both then take the size, the flags and where the results go.
    fn SDL_CreateWindowAndRenderer(
        a: usize, b: usize, c: usize, d: usize, e: usize, f: usize,
    ) -> Status {
        let [width, height, flags] = plain(if is_sdl3() { [b, c, d] } else { [a, b, c] });
        let status = inside(|| match is_sdl3() {
            true => real(a, width, height, flags, e, f),
            false => real(width, height, flags, d, e, 0),
        });
        if status.is_success() {
            // SAFETY: SDL has just written the window there.
            opened(unsafe { *((if is_sdl3() { e } else { d }) as *const Window) });
        }
        status
    }

    fn SDL_DestroyWindow(window: Window) -> () {
        window::closed(Some(window));
        real(window);
    }

    fn SDL_Quit | SDL_VideoQuit() -> () {
        window::closed(None);
        real();
    }

    fn SDL_QuitSubSystem(flags: u32) -> () {
        const VIDEO: u32 = 0x20;
        real(flags);
        if inside(|| sdl::SDL_WasInit(VIDEO)) == 0 {
            window::closed(None);
        }
    }

    fn SDL_GetWindowFlags(window: Window) -> u64 {
        window::focused_flags(real(window))
    }

    fn SDL_GetDesktopDisplayMode | SDL_GetCurrentDisplayMode(
        display: u32, mode: *mut [c_int; 4],
    ) -> usize {
        fixed_mode(real(display, mode), mode)
    }

    fn SDL_GetDisplayBounds | SDL_GetDisplayUsableBounds(display: u32, rect: *mut Rect) -> Status {
        let status = real(display, rect);
        if status.is_success() {
            // SAFETY: SDL has just written a rectangle there.
            unsafe { rect.write(Rect::of_size(DISPLAY)) }
        }
        status
    }

    /// Whichever renderer the game asks for, it gets the software one, with no wait for the display.
    fn SDL_CreateRenderer(window: Window, _driver: usize, _flags: u32) -> Renderer {
        const SDL2_SOFTWARE: u32 = 1;
        let driver = if is_sdl3() { SOFTWARE.bytes().as_ptr() as usize } else { usize::MAX };
        inside(|| real(window, driver, SDL2_SOFTWARE))
    }

    fn SDL_CreateRendererWithProperties(properties: u32) -> Renderer {
        inside(|| {
            sdl::SDL_ClearProperty(properties, Text::of(c"SDL.renderer.create.name"));
            sdl::SDL_ClearProperty(properties, Text::of(c"SDL.renderer.create.present_vsync"));
            real(properties)
        })
    }

    fn SDL_RenderPresent(renderer: Renderer) -> Status {
        let status = inside(|| real(renderer));
        tick::renderer_presented(renderer);
        status
    }

    fn SDL_UpdateWindowSurface | SDL_UpdateWindowSurfaceRects(
        window: Window, rects: usize, count: usize,
    ) -> Status {
        let status = inside(|| real(window, rects, count));
        if status.is_success() {
            tick::surface_presented(window);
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

    /// A game that is refused here may well fall back to SDL's renderer.
    fn SDL_GL_CreateContext | SDL_CreateGPUDevice | SDL_CreateGPUDeviceWithProperties
        | SDL_Vulkan_GetInstanceExtensions | SDL_Vulkan_CreateSurface(
        _a: usize, _b: usize, _c: usize, _d: usize,
    ) -> usize {
        session::report(Report::AskedForGpu);
        0
    }

    fn SDL_GL_SwapWindow | SDL_GL_BindTexture(_a: usize, _b: usize, _c: usize) -> Status {
        session::stop(Report::DrawsOnGpu)
    }
}
