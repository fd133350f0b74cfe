//! The three ways in which the recorder meets C: it calls a function, hooks one, or learns its caller.

/// The C function of this name and type that the game would reach without the recorder.
macro_rules! original {
    ($name:ident: $type:ty) => {{
        static SYMBOL: $crate::loader::Symbol =
            $crate::loader::Symbol::new(concat!(stringify!($name), "\0"));
        // SAFETY: The address is that of the function with this name. Each use of the macro states
        // its type as the library's header does, or with one that is passed in the same registers.
        unsafe { std::mem::transmute::<usize, $type>(SYMBOL.address()) }
    }};
}

/// Declares functions for the recorder to call.
///
/// One may be declared safe if all its arguments are numbers, references or the game's own handles.
macro_rules! imports {
    ($(fn $name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        pub(crate) fn $name($($arg: $type),*) $(-> $result)? {
            original!($name: extern "C" fn($($type),*) $(-> $result)?)($($arg),*)
        }
    )*};
}

/// Defines hooks. `fn A | B(..)` gives one body to several names, and in it `$real` is the original.
///
/// The body runs only if `$is_wanted` says so. Where SDL2 and SDL3 give one name different integer
/// or pointer arguments, the hook takes the longer list as `usize`: both processors pass each in a
/// register of its own, and a function ignores those that it does not have.
macro_rules! hooks {
    ($real:ident if $is_wanted:path;
     $($(#[$doc:meta])* fn $($name:ident)|+ ($($args:tt)*) -> $result:ty $body:block)*) => {
        $(hooks!(@each $real $is_wanted, [$($name)+] ($($args)*) $result $body);)*
    };
    (@each $real:ident $is_wanted:path, [$($name:ident)+] $args:tt $result:ty $body:block) => {
        $(hooks!(@one $real $is_wanted, $name $args $result $body);)+
    };
    (@one $real:ident $is_wanted:path, $name:ident
     ($($arg:ident: $type:ty),* $(,)?) $result:ty $body:block) => {
        // SAFETY: Taking the place of the function with this name is the purpose.
        #[cfg_attr(exported, unsafe(no_mangle))]
        #[allow(dead_code, non_snake_case, reason = "only the shared library exports it")]
        extern "C" fn $name($($arg: $type),*) -> $result {
            let is_wanted = $is_wanted();
            let $real = original!($name: extern "C" fn($($type),*) -> $result);
            if is_wanted $body else { $real($($arg),*) }
        }
    };
}

/// Defines a hook of at most two arguments, which gives `$handler` the caller's address as a third.
macro_rules! hook_with_caller {
    ($name:ident => $handler:ident) => {
        // SAFETY: On entry the return address is on top of the stack, or in x30. It is copied to
        // the register of the third argument, which is free, and the handler returns to the caller.
        #[unsafe(naked)]
        #[cfg_attr(exported, unsafe(no_mangle))]
        #[allow(dead_code, non_snake_case, reason = "only the shared library exports it")]
        extern "C" fn $name() {
            #[cfg(target_arch = "x86_64")]
            std::arch::naked_asm!("mov rdx, [rsp]", "jmp {}", sym $handler);
            #[cfg(target_arch = "aarch64")]
            std::arch::naked_asm!("mov x2, x30", "b {}", sym $handler);
        }
    };
}
