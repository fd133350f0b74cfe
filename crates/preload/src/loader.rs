//! Finding the game's SDL and the original of each hooked function, however they were loaded.
//!
//! A game may link SDL, load a module that links it, or fetch each function with `dlsym`. The
//! dynamic linker sends the first two kinds to the hooks, and the hook on `dlsym` here the third.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// `dlsym`'s handles for the first definition of a name, and for the next after the recorder's.
const DEFAULT: usize = 0;
const NEXT: usize = usize::MAX;

type Dlsym = unsafe extern "C" fn(usize, *const c_char) -> usize;

/// A loaded program or library.
struct Object {
    path: CString,
    addresses: Range<usize>,
}

impl Object {
    fn all() -> Vec<Self> {
        unsafe extern "C" fn visit(
            info: *mut libc::dl_phdr_info,
            _: usize,
            objects: *mut c_void,
        ) -> c_int {
            // SAFETY: The linker gives a string and `dlpi_phnum` headers, which outlive this call, and hands back the vector.
            let (base, path, segments, objects) = unsafe {
                let info = &*info;
                let segments = std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
                (
                    info.dlpi_addr,
                    CStr::from_ptr(info.dlpi_name),
                    segments,
                    &mut *objects.cast::<Vec<Object>>(),
                )
            };
            let loaded = || segments.iter().filter(|segment| segment.p_memsz > 0);
            let start = loaded().map(|segment| segment.p_vaddr).min().unwrap_or(0);
            let end = loaded().map(|segment| segment.p_vaddr + segment.p_memsz).max().unwrap_or(0);
            objects.push(Object {
                path: path.into(),
                addresses: (base + start) as usize..(base + end) as usize,
            });
            0
        }
        let mut objects: Vec<Self> = Vec::new();
        // SAFETY: `visit` takes a pointer to such a vector.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut objects).cast()) };
        objects
    }

    /// The address of a function that this very object defines, unless it is the recorder.
    fn defines(&self, name: &CStr) -> Option<usize> {
        if self.is_recorder() {
            return None;
        }
        // SAFETY: The path is a string, and nothing is loaded. The handle is never closed, so the
        // object stays for as long as its functions' addresses are kept.
        let handle =
            unsafe { libc::dlopen(self.path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) }
                as usize;
        look_up(handle, name).filter(|address| self.addresses.contains(address))
    }

    fn is_recorder(&self) -> bool {
        self.addresses.contains(&(look_up as *const () as usize))
    }
}

fn original_dlsym() -> Dlsym {
    static ORIGINAL: OnceLock<Dlsym> = OnceLock::new();
    *ORIGINAL.get_or_init(|| {
        let version = if cfg!(target_arch = "x86_64") { c"GLIBC_2.2.5" } else { c"GLIBC_2.17" };
        // SAFETY: Every glibc for this processor has `dlsym`, with this type, under that version.
        unsafe {
            std::mem::transmute(libc::dlvsym(libc::RTLD_NEXT, c"dlsym".as_ptr(), version.as_ptr()))
        }
    })
}

fn look_up(handle: usize, name: &CStr) -> Option<usize> {
    // SAFETY: The handle is `dlopen`'s or one of the two constants, and the name is a string.
    let address = unsafe { original_dlsym()(handle, name.as_ptr()) };
    if address == 0 {
        // The game must not find the recorder's failure when it next asks for its own.
        // SAFETY: It has no arguments.
        unsafe { libc::dlerror() };
        return None;
    }
    Some(address)
}

/// The SDL that the game calls.
pub(crate) struct Sdl {
    object: Object,
    pub(crate) major: u8,
}

static SDL: OnceLock<Sdl> = OnceLock::new();

impl Sdl {
    /// Looks for it among the libraries that are loaded by now.
    pub(crate) fn find() -> Option<&'static Self> {
        if let Some(sdl) = SDL.get() {
            return Some(sdl);
        }
        // The oldest comes first, since it may be a layer over a newer one, as sdl2-compat is.
        for (major, own) in
            [(1, c"SDL_SetVideoMode"), (2, c"SDL_RenderCopy"), (3, c"SDL_RenderTexture")]
        {
            if let Some(object) = Object::all().into_iter().find(|it| it.defines(own).is_some()) {
                return Some(SDL.get_or_init(|| Self { object, major }));
            }
        }
        None
    }

    /// The same, if it has been found before.
    pub(crate) fn found() -> Option<&'static Self> {
        SDL.get()
    }

    pub(crate) fn holds(&self, address: usize) -> bool {
        self.object.addresses.contains(&address)
    }
}

/// Whether one program or library holds both addresses.
pub(crate) fn is_same_object(a: usize, b: usize) -> bool {
    Object::all()
        .iter()
        .any(|object| object.addresses.contains(&a) && object.addresses.contains(&b))
}

/// Whether a function is SDL's, or belongs to a library that games use with it.
fn is_game_library(name: &CStr) -> bool {
    ["SDL_", "IMG_", "TTF_", "PHYSFS_"]
        .iter()
        .any(|start| name.to_bytes().starts_with(start.as_bytes()))
}

/// The function of this name that is not the recorder's.
pub(crate) fn original(name: &CStr) -> Option<usize> {
    if !is_game_library(name) {
        return look_up(NEXT, name);
    }
    let in_sdl = Sdl::find().and_then(|sdl| sdl.object.defines(name));
    in_sdl.or_else(|| Object::all().iter().find_map(|object| object.defines(name)))
}

/// A function's name, and its original's address once that is known.
pub(crate) struct Symbol(&'static CStr, AtomicUsize);

impl Symbol {
    pub(crate) const fn new(name: &'static str) -> Self {
        let Ok(name) = CStr::from_bytes_with_nul(name.as_bytes()) else { panic!("not a C string") };
        Self(name, AtomicUsize::new(0))
    }

    pub(crate) fn address(&self) -> usize {
        if self.1.load(Relaxed) == 0 {
            let Some(address) = original(self.0) else {
                panic!("{:?} was called, but no loaded library has it", self.0)
            };
            self.1.store(address, Relaxed);
        }
        self.1.load(Relaxed)
    }
}

// `dlsym` reads its return address to serve `RTLD_NEXT`, so it must be reached by a jump.
// SAFETY: Both arguments and the return address are saved around the call, on a stack that stays
// aligned to 16 bytes, and the function that `choose_dlsym` returns has `dlsym`'s type.
#[unsafe(naked)]
#[cfg_attr(exported, unsafe(no_mangle))]
#[allow(dead_code, non_snake_case, reason = "only the shared library exports it")]
extern "C" fn dlsym() {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!(
        "push rdi", "push rsi", "push rax", "call {}", "pop rsi", "pop rsi", "pop rdi", "jmp rax",
        sym choose_dlsym
    );
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!(
        "stp x0, x1, [sp, #-32]!", "str x30, [sp, #16]", "bl {}", "mov x16, x0",
        "ldr x30, [sp, #16]", "ldp x0, x1, [sp], #32", "br x16",
        sym choose_dlsym
    );
}

extern "C" fn choose_dlsym(handle: usize, name: *const c_char) -> Dlsym {
    // SAFETY: `dlsym` takes a string.
    let is_hookable = handle != NEXT && is_game_library(unsafe { CStr::from_ptr(name) });
    if is_hookable { dlsym_of_hook } else { original_dlsym() }
}

/// Gives a function's hook in place of the function, and no hook whose function is missing.
extern "C" fn dlsym_of_hook(handle: usize, name: *const c_char) -> usize {
    // SAFETY: `dlsym` takes a string.
    let text = unsafe { CStr::from_ptr(name) };
    let recorder = Object::all().into_iter().find(Object::is_recorder);
    let is_hook =
        |address: &usize| recorder.as_ref().is_some_and(|it| it.addresses.contains(address));
    let hook = look_up(DEFAULT, text).filter(is_hook);
    let hooked = hook.and_then(|_| original(text));
    let handle = if look_up(handle, text) == hook && hook.is_some() { NEXT } else { handle };
    // SAFETY: The arguments are the caller's. It comes last, so that `dlerror` tells of this call.
    let found = unsafe { original_dlsym()(handle, name) };
    match hook {
        Some(hook) if hooked == Some(found) => hook,
        _ => found,
    }
}
