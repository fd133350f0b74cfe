//! The variables that a game gets. Of the caller's, only a few are passed on: the rest may be secrets,
//! or may change its pictures.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::Path;

use laige_preload::protocol::USER;

pub(super) type Variables = BTreeMap<OsString, OsString>;

/// The variables that find programs and libraries.
const PASSED: &str = "PATH LD_LIBRARY_PATH LD_PRELOAD DYLD_LIBRARY_PATH DYLD_FRAMEWORK_PATH \
    DYLD_FALLBACK_LIBRARY_PATH NIX_LD NIX_LD_LIBRARY_PATH SDL_DYNAMIC_API SDL3_DYNAMIC_API \
    PYTHONPATH PYTHONHOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION PYSDL2_DLL_PATH \
    JAVA_HOME CLASSPATH DOTNET_ROOT MONO_PATH LUA_PATH LUA_CPATH NODE_PATH RUBYLIB GEM_HOME GEM_PATH \
    PERL5LIB RUSTUP_TOOLCHAIN CARGO_TARGET_DIR SystemRoot windir ComSpec PATHEXT";

/// More of those, which by default name a folder in the real home.
const IN_REAL_HOME: [(&str, &str); 3] =
    [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup"), ("PYTHONUSERBASE", ".local")];

/// The variables that find the display and the sound server.
const DISPLAY: &str = "DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR XDG_SESSION_TYPE PULSE_SERVER \
    SDL_VIDEODRIVER SDL_VIDEO_DRIVER SDL_AUDIODRIVER SDL_AUDIO_DRIVER";

const FIXED: [(&str, &str); 10] = [
    // A cache would only fill the fresh home.
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("USER", USER),
    ("LOGNAME", USER),
    ("LANG", "C.UTF-8"),
    ("LC_ALL", "C.UTF-8"),
    ("TZ", "UTC"),
    ("SDL_RENDER_DRIVER", "software"),
    ("SDL_RENDER_VSYNC", "0"),
    ("SDL_FRAMEBUFFER_ACCELERATION", "0"),
    // A window with no display never has the focus, without which SDL drops the gamepad's events.
    ("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1"),
];

/// No window and no sound, in the spellings of SDL2, SDL3 and OpenAL.
const HEADLESS: [(&str, &str); 6] = [
    // No server has this number. Some games ask for one only if the variable is set.
    ("DISPLAY", ":59999"),
    ("SDL_VIDEODRIVER", "dummy"),
    ("SDL_VIDEO_DRIVER", "dummy"),
    ("SDL_AUDIODRIVER", "dummy"),
    ("SDL_AUDIO_DRIVER", "dummy"),
    ("ALSOFT_DRIVERS", "null"),
];

/// The variables that name a folder in the game's home.
pub(super) const IN_HOME: [(&str, &str); 4] = [
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
    ("XDG_CACHE_HOME", ".cache"),
];

/// The variables of a game with this home.
pub(super) fn variables(home: &Path, has_display: bool) -> Variables {
    let mut variables = Variables::new();
    let mut set = |name: &str, value: OsString| _ = variables.insert(name.into(), value);
    let display = if has_display { DISPLAY } else { "" };
    for name in PASSED.split_whitespace().chain(display.split_whitespace()) {
        env::var_os(name).into_iter().for_each(|value| set(name, value));
    }
    let authority = has_display.then_some(("XAUTHORITY", ".Xauthority"));
    for (name, entry) in IN_REAL_HOME.into_iter().chain(authority) {
        let usual = env::home_dir().map(|home| home.join(entry)).filter(|path| path.exists());
        env::var_os(name).or(usual.map(Into::into)).into_iter().for_each(|value| set(name, value));
    }
    let headless = if has_display { &[][..] } else { &HEADLESS };
    FIXED.iter().chain(headless).for_each(|(name, value)| set(name, value.into()));
    set("HOME", home.into());
    IN_HOME.iter().for_each(|(name, folder)| set(name, home.join(folder).into()));
    variables
}

/// Puts a value at the head of a list with colons.
pub(super) fn prepend(variables: &mut Variables, name: &str, mut value: OsString) {
    if let Some(others) = variables.get(&OsString::from(name)) {
        value.extend([":".as_ref(), others.as_os_str()]);
    }
    variables.insert(name.into(), value);
}
