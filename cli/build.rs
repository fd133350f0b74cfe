//! Compiles `recorder/` into the shared library that `laige-scene record` preloads into a game.
//!
//! Cargo cannot yet give one package's shared library to another, and `cargo install` would not
//! install it. So it is compiled here, and the command embeds it. On other systems it is left empty.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=recorder");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let library = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("recorder.so");

    let is_supported = variable("CARGO_CFG_TARGET_OS") == "linux"
        && variable("CARGO_CFG_TARGET_ENV") == "gnu"
        && ["x86_64", "aarch64"].contains(&&*variable("CARGO_CFG_TARGET_ARCH"));
    if !is_supported {
        return std::fs::write(library, []).expect("cannot write to OUT_DIR");
    }

    let mut rustc = Command::new(env::var_os("RUSTC").expect("Cargo sets it"));
    rustc.args(["recorder/lib.rs", "--crate-name=laige_scene_recorder", "--crate-type=cdylib"]);
    rustc.args(["--edition=2024", "--cap-lints=allow", "--target", &variable("TARGET")]);
    rustc.args(["-Copt-level=1", "-Ccodegen-units=1", "-Cstrip=symbols"]);
    // A panic must not unwind into the game.
    rustc.args(["-Cpanic=abort", "-o"]).arg(library);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    assert!(rustc.status().expect("cannot start rustc").success(), "the recorder did not compile");
}
