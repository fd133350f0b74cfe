//! Putting our methods into the tables of pygame's extension modules.

use std::ffi::CStr;
use std::sync::Mutex;

use super::methods;
use super::python::{Call, FASTCALL, Function, KEYWORDS, Object, VARARGS, unlocked};
use crate::loader::{Access, Library};
use crate::sdl::gate::wants_draw_call;
use crate::session::{self, locked};

type Method = fn(&Call) -> Option<Object>;

/// Each module, some of its functions, and what takes their place.
const METHODS: [(&str, &str, Method); 8] = [
    ("surface", "blit", methods::blit),
    ("surface", "blits fblits", methods::blits),
    ("surface", "fill", methods::fill),
    ("surface", "scroll", methods::scroll),
    (
        "transform",
        "flip scale scale_by scale2x smoothscale smoothscale_by rotate rotozoom chop grayscale \
         invert hsl solid_overlay pixelate box_blur gaussian_blur laplacian",
        methods::transform,
    ),
    ("draw", "rect polygon circle aacircle ellipse arc line lines aaline aalines", methods::draw),
    ("_freetype", "render", methods::render),
    ("_freetype", "render_to", methods::render_to),
];

#[derive(Clone, Copy)]
struct Hooked {
    name: &'static str,
    original: Function,
    flags: usize,
    method: Method,
}

/// Python tells a C function nothing about itself, so each hooked one needs an entry point of its own.
static HOOKED: Mutex<Vec<Hooked>> = Mutex::new(Vec::new());

macro_rules! entries {
    ($($index:literal)*) => { [$(entry::<$index>),*] };
}
const ENTRIES: [Function; 36] = entries!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
);

extern "C" fn entry<const INDEX: usize>(this: usize, a: usize, b: usize, c: usize) -> usize {
    let Hooked { name, original, flags, method } = locked(&HOOKED, |hooked| hooked[INDEX]);
    let call = Call { name, original, flags, this, arguments: [a, b, c] };
    let result = if wants_draw_call() { method(&call) } else { call.make() };
    result.map_or(0, Object::into_address)
}

/// Ends a tick so that Python's other threads can run. Some of pygame's ways to present keep the
/// interpreter's lock, and a thread that waits for it would seem to be at rest.
pub(crate) fn letting_threads_run(end_tick: fn()) {
    if locked(&HOOKED, |hooked| hooked.is_empty()) { end_tick() } else { unlocked(end_tick) }
}

/// Hooks the extension module that holds this address, if it is one of pygame's.
pub(crate) fn hook_module(address: usize) {
    let Some(library) = Library::holding(address).filter(|_| session::wants_system_call()) else {
        return;
    };
    let path = library.path.to_string_lossy();
    let Some((module, version)) =
        path.rsplit_once("/pygame/").and_then(|(_, it)| it.split_once(".cpython-3"))
    else {
        return;
    };
    // A letter after the version marks a build whose objects are laid out in another way.
    if !version.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('-') {
        return;
    }
    for (_, names, method) in METHODS.into_iter().filter(|(owner, ..)| *owner == module) {
        names.split_whitespace().for_each(|name| hook(&library, name, method));
    }
}

/// Finds a `PyMethodDef` in the library's data by its name. The tables are not exported, and the
/// module that would lead to them does not exist yet.
fn hook(library: &Library, name: &'static str, method: Method) {
    const CONVENTIONS: [usize; 4] = [VARARGS, VARARGS | KEYWORDS, FASTCALL, FASTCALL | KEYWORDS];
    let segments = library.segments.iter().filter(|segment| segment.access == Access::Write);
    let places = segments.flat_map(|segment| {
        let addresses = &segment.addresses;
        (addresses.start.next_multiple_of(8)..addresses.end.saturating_sub(24)).step_by(8)
    });
    for place in places.filter(|&place| library.access(place) == Some(Access::Write)) {
        // SAFETY: The three words lie in a segment that is loaded.
        let [text, function, flags] = unsafe { *(place as *const [usize; 3]) };
        let is_method = CONVENTIONS.contains(&flags)
            && library.access(function) == Some(Access::Execute)
            && library.access(text).is_some();
        // SAFETY: A pointer into the library, before a function and such flags, is a method's name.
        if !is_method || unsafe { CStr::from_ptr(text as *const _) }.to_bytes() != name.as_bytes() {
            continue;
        }
        locked(&HOOKED, |hooked| {
            let Some(&entry) = ENTRIES.get(hooked.len()) else { return };
            // SAFETY: With these flags it takes at most four words. The table is writable, and Python
            // has not read it yet.
            unsafe {
                let original = std::mem::transmute::<usize, Function>(function);
                hooked.push(Hooked { name, original, flags, method });
                *(place as *mut Function).add(1) = entry;
            }
        });
    }
}
