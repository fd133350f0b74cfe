//! Following pygame, which blends, scrolls, transforms and draws with code of its own.
//!
//! No Python code is added to the game. As each of pygame's extension modules is loaded, `table` puts
//! our `methods` into its table of C functions. They read their arguments through `python`.

mod methods;
mod python;
mod table;

pub(crate) use table::{hook_module, letting_threads_run};
