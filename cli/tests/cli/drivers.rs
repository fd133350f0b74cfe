//! A GPU that is lost, draws wrongly or cannot compile the shader, played by `drivers/vulkan.c`.

use crate::cave;
use crate::sdl::compile;
use crate::support::*;

/// The cave is this many bins wide, and the probe is not.
const AFTER_THE_PROBE: Option<&str> = Some("10");

/// The accepted cave, with the stand-in for the Vulkan loader beside it.
fn project() -> Option<Project> {
    adapters().iter().find(|adapter| adapter.api() == "vulkan")?;
    let (compiler, project) = (program("cc")?, cave::accepted());
    let mut ask = project.program(compiler.to_str().unwrap());
    let loader = Run::of(ask.arg("-print-file-name=libvulkan.so.1")).exits(0).stdout;
    let define = format!("-DLOADER={:?}", loader.trim());
    let flags = ["-shared", "-fPIC", "-D_GNU_SOURCE", &define, "-ldl"];
    compile(&project, &repository("cli/tests/drivers/vulkan.c"), "libvulkan.so.1", &flags);
    Some(project)
}

fn run(project: &Project, fault: &str, width: Option<&str>, arguments: &str) -> Run {
    let mut command = project.command(arguments);
    command.env("LD_LIBRARY_PATH", project.path("")).env("FAULT", fault);
    // Naming a driver makes `auto` look for a GPU on a machine that has no device file.
    command.env("VK_ADD_DRIVER_FILES", project.path("none.json"));
    command.envs(width.map(|width| ("FAULT_WIDTH", width)));
    Run::of(&mut command).omits("panicked")
}

#[test]
fn a_lost_device_exits_3_and_is_in_the_junit_file() {
    let Some(project) = project() else { return };
    run(&project, "lost", None, "verify --adapter vulkan --junit j.xml").exits(3).says("lost");
    let junit = project.text("j.xml");
    assert!(junit.contains("errors=\"1\"") && junit.contains("lost"), "{junit}");

    // So is a device that is gone before the first scene.
    project.run("verify --adapter absent --junit j.xml").exits(3);
    assert!(project.text("j.xml").contains("no wgpu adapter matches"));
}

#[test]
fn auto_does_not_use_a_gpu_that_fails_the_probe() {
    let Some(project) = project() else { return };
    for (fault, reason) in [("blank", "drew the probe unlike"), ("compile", "wgpu failed")] {
        let run = run(&project, fault, None, "render scenes/cave.json --out x.png").exits(0);
        run.says("warning: ").says(reason).says("drawn by the built-in renderer");
        assert!(project.read("x.png") == project.read("goldens/cave/000030.png"));
    }
}

#[test]
fn auto_gives_up_a_gpu_that_fails_after_the_probe() {
    let Some(project) = project() else { return };
    for (fault, reason) in [("lost", "lost"), ("blank", "unlike the built-in renderer")] {
        let run = run(&project, fault, AFTER_THE_PROBE, "verify").exits(0);
        run.says("warning: the built-in renderer took over").says(reason).says("by the built-in");
    }
}
