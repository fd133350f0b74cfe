//! The macros that make hooks from tables of functions.

/// Defines a hook for each function, which `follow`s it as a call of the given kind.
///
/// `A | B(..)` gives one list of arguments to several functions. `name: *const T [count]` points to
/// so many numbers, and `name: Bytes [count]` to so many bytes. An address is a `usize`.
macro_rules! followed {
    ($kind:ident: $($($name:ident)|+ ($($args:tt)*);)*) => {
        $(followed!(@each $kind [$($name)+] ($($args)*));)*
    };
    (@each $kind:ident [$($name:ident)+] $args:tt) => {
        $(followed!(@one $kind $name $args);)+
    };
    (@one $kind:ident $name:ident ($($arg:ident: $type:ty $([$count:expr])?),*)) => {
        // SAFETY: Taking the place of the function with this name is the purpose.
        #[cfg_attr(exported, unsafe(no_mangle))]
        #[allow(dead_code, non_snake_case, reason = "only the shared library exports it")]
        extern "C" fn $name($($arg: $type),*) {
            $crate::opengl::follow::follow(
                $crate::opengl::follow::Kind::$kind,
                stringify!($name),
                &mut || original!($name: extern "C" fn($($type),*))($($arg),*),
                &mut |_arguments| {$(
                    let count = 0 $(+ usize::try_from($count).unwrap_or(0))?;
                    // SAFETY: The table gives each pointer the count that OpenGL's specification does.
                    unsafe { $crate::opengl::stream::Argument::add_to($arg, _arguments, count) };
                )*},
            );
        }
    };
}

/// Defines a hook for each function, which has the game refused if it calls that.
///
/// In a game that is not hooked it passes the call on. No function of OpenGL has more arguments than
/// it takes, in either kind of register or on the stack, and a function ignores those it does not have.
macro_rules! refused {
    ($($name:ident)*) => {$(
        // SAFETY: Taking the place of the function with this name is the purpose.
        #[cfg_attr(exported, unsafe(no_mangle))]
        #[allow(dead_code, non_snake_case, reason = "only the shared library exports it")]
        extern "C" fn $name(
            a: usize, b: usize, c: usize, d: usize, e: usize, f: usize, g: usize, h: usize,
            i: usize, j: usize, k: usize, l: usize, m: usize, n: usize, o: usize,
            p: f64, q: f64, r: f64, s: f64, t: f64, u: f64, v: f64, w: f64,
        ) -> usize {
            $crate::opengl::follow::refuse(stringify!($name));
            original!($name: extern "C" fn(
                usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize,
                usize, usize, usize, f64, f64, f64, f64, f64, f64, f64, f64,
            ) -> usize)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
        }
    )*};
}

/// Gives each hook a second name, for a game that links a function by its name in an extension.
macro_rules! aliases {
    ($($alias:ident => $name:literal,)*) => {$(
        // SAFETY: It only jumps to a function of the same type.
        #[cfg(exported)]
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        extern "C" fn $alias() {
            #[cfg(target_arch = "x86_64")]
            std::arch::naked_asm!(concat!("jmp ", $name, "@PLT"));
            #[cfg(target_arch = "aarch64")]
            std::arch::naked_asm!(concat!("b ", $name));
        }
    )*};
}
