//! The project's own scenes and goldens, on every backend that there is.

use crate::support::*;

fn verify(flags: &str) -> std::process::Command {
    let mut command = std::process::Command::new(BINARY);
    command
        .arg("verify")
        .args(flags.split(' '))
        .current_dir(repository(""))
        .env_remove("GITHUB_ACTIONS");
    command
}

#[test]
fn our_goldens_pass_on_the_built_in_renderer_and_on_wgpu() {
    Run::of(&mut verify("--backend cpu")).exits(0).says("built-in");
    for api in adapters().iter().map(|adapter| adapter.api()) {
        Run::of(&mut verify(&format!("--adapter {api}"))).exits(0).says(&format!("[{api}]"));
    }
}
