//! Recording games in Chromium. Its own picture of the same run is the right answer.

use std::os::unix::fs::symlink;
use std::process::Stdio;

use laige_scene::Image;

use crate::sdl::{agreement, wait_until};
use crate::support::*;

const GAME: &str = r#"<button>Start</button><br><canvas width=128 height=64 style="width: 256px"></canvas>
<script type=module src=game.js></script>"#;

fn art(blue: u8) -> Image {
    picture([16, 16], |x, y| {
        let alpha = if x < 12 { 255 } else { 40 + 12 * y as u8 };
        [16 * x as u8, 16 * y as u8, if (x / 4 + y / 4) % 2 == 1 { blue } else { 0 }, alpha]
    })
}

/// A project with this `index.html`, the scripts of `tests/pages`, and `art.png`.
fn site(page: &str) -> Option<Project> {
    program("chromium")?;
    let project = Project::new();
    project.copy("cli/tests/pages", ".").write("index.html", format!("<!doctype html>{page}"));
    art(255).save_png(project.path("art.png")).unwrap();
    Some(project)
}

/// A page that runs a script once, with `pen` for its canvas of 64×64 pixels.
fn scripted(script: &str) -> Option<Project> {
    site(&format!(
        "<canvas width=64 height=64></canvas><p id=score></p><script type=module>
         const canvas = document.querySelector('canvas'), pen = canvas.getContext('2d');
         pen.fillStyle = 'white'; pen.fillRect(0, 0, 2, 2);\n{script}</script>"
    ))
}

fn record(project: &Project, name: &str, flags: &str) -> Run {
    project.run(&format!("record --out {name}.jsonl --page index.html {flags}"))
}

/// Our pictures of some ticks in `ours`, and the browser's in `own`.
fn record_both(project: &Project, page: &str, ticks: &str, last: u32) {
    let flags = format!("--ticks {last} --own-pixels own --at {ticks}");
    project.run(&format!("record --out run.jsonl --page {page} {flags}")).exits(0);
    project.run(&format!("render run.jsonl --at {ticks} --out ours/")).exits(0);
}

/// The recording's `fact` lines with this name, as their values.
fn facts(project: &Project, file: &str, name: &str) -> Vec<String> {
    let text = project.text(file);
    let lines = text.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    lines
        .filter(|line| line["fact"] == name)
        .map(|line| line["value"].as_str().unwrap().into())
        .collect()
}

#[test]
fn a_2d_canvas_draws_what_the_browser_draws() {
    let page = "<canvas width=480 height=336></canvas><script type=module src=canvas.js></script>";
    let Some(project) = site(page) else { return };
    record_both(&project, "index.html", "0", 0);
    let [ours, own] =
        ["ours", "own"].map(|it| Image::open(project.path(&format!("{it}/000000.png"))).unwrap());
    let mut drawn = 0;
    for cell in 0..70 {
        let pixels =
            (0..48 * 48).map(|index| [cell % 10 * 48 + index % 48, cell / 10 * 48 + index / 48]);
        let pairs =
            Vec::from_iter(pixels.map(|[x, y]| [&ours, &own].map(|it| it.pixel(x, y).unwrap())));
        let beyond = |levels| {
            pairs.iter().filter(|[a, b]| (0..3).any(|it| a[it].abs_diff(b[it]) > levels)).count()
        };
        // The cells from 50 on have smoothed edges. The browser takes four samples of a pixel there.
        let (far, wrong) = if cell < 50 { (0, 4) } else { (4, 260) };
        assert!(
            beyond(110) <= far && beyond(3) <= wrong,
            "cell {cell}: {} and {}",
            beyond(110),
            beyond(3)
        );
        drawn += usize::from(pairs.iter().any(|pair| pair[0] != [0x22, 0x33, 0x44, 255]));
    }
    assert_eq!(drawn, 58);
}

#[test]
fn webgl_draws_what_the_browser_draws() {
    let page = "<canvas width=320 height=128></canvas><script type=module src=webgl.js></script>";
    let Some(project) = site(page) else { return };
    for version in ["webgl", "webgl2"] {
        record_both(&project, &format!("index.html?{version}"), "0,1", 1);
        for file in ["000000.png", "000001.png"] {
            let [ours, own] = ["ours", "own"].map(|it| project.path(&format!("{it}/{file}")));
            assert_eq!(agreement(&ours, &own), 1.0, "{version}: {file}");
        }
        assert!(
            agreement(&project.path("ours/000000.png"), &project.path("ours/000001.png")) < 0.8
        );
    }
}

#[test]
fn the_picture_is_the_largest_canvas_with_those_over_and_under_it() {
    let page = r#"<style>canvas { position: absolute }</style>
        <canvas width=8 height=8 style="left: 30px; top: 30px; width: 16px; z-index: 2; opacity: 0.5"></canvas>
        <canvas width=32 height=32 style="left: 10px; top: 10px; width: 64px"></canvas>
        <canvas width=40 height=40 style="left: 0; top: 0; z-index: -1"></canvas>
        <canvas width=99 height=99 style="display: none"></canvas>
        <script>document.querySelectorAll("canvas").forEach((canvas, index) => {
          const pen = canvas.getContext("2d");
          pen.fillStyle = ["white", "red", "blue", "lime"][index];
          pen.fillRect(0, index == 1 ? 8 : 0, 99, 99);
        })</script>"#;
    let Some(project) = site(page) else { return };
    record_both(&project, "index.html", "0", 0);
    let ours = Image::open(project.path("ours/000000.png")).unwrap();
    assert_eq!(ours.size(), [32, 32]);
    let expected = [[0, 0, 255, 255], [0, 0, 0, 255], [255, 128, 128, 255], [255, 0, 0, 255]];
    assert_eq!(
        [[2, 2], [30, 2], [12, 12], [30, 30]].map(|[x, y]| ours.pixel(x, y).unwrap()),
        expected
    );
    assert_eq!(agreement(&project.path("ours/000000.png"), &project.path("own/000000.png")), 1.0);
}

#[test]
fn whatever_ends_in_its_own_time_ends_in_the_same_order_and_tick() {
    let page = "<canvas width=64 height=64></canvas><p id=log></p><script type=module src=order.js></script>";
    let Some(project) = site(page) else { return };
    // A tenth of a second of silence: 800 bytes at 8,000 a second.
    let wave = b"RIFF\x44\x03\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x20\x03\0\0";
    let functions = (0..40_000).map(|index| format!("var f{index} = () => {index};\n"));
    project
        .write("tenth.wav", [&wave[..], &[128; 800]].concat())
        .write("empty.wasm", b"\0asm\x01\0\0\0");
    project.write("large.bin", vec![0; 4 << 20]).write("large.js", String::from_iter(functions));
    // `accept` runs it twice in one browser, and `record` once more in another.
    project
        .write("laige-scene.toml", "[[play]]\nname = \"a\"\npage = \"index.html\"\nticks = 12\n");
    project.run("accept").exits(0).says("the page played without wss://game.invalid/");
    project.run("verify").exits(0);
    record(&project, "a", "--ticks 12").exits(0);
    let log = facts(&project, "a.jsonl", "text of #log").pop().unwrap();
    let expected = "1 2024-03-01T12:00:00.016Z 1,234.5 en-US@0 database@2 request@2 image@2 missing@2 \
        reader@2 socket@2 resize@2 fetch@2 wasm@2 worker@2 module@2 script@2 modular@4 animation@7 media@7 sound@7";
    assert_eq!(log, expected);
    assert!(project.text("a.jsonl").contains(r#""name":"art.png""#));
}

#[test]
fn a_script_waits_for_names_and_texts_and_works_each_device() {
    let Some(project) = site(GAME) else { return };
    let script = r#"expect gone "GEMS"
        click "Start"
        wait "GEMS 10"
        hold Right 10
        expect "x 18"
        click art.png
        wait "GEMS 11" within 5
        wheel 0 1
        wait "GEMS 12" within 5
        type "Ab!"
        pad down DpRight
        +3 pad up DpRight
        +1 expect "x 21 Ab!"
        capture end"#;
    project.write("a.input", script);
    for query in ["", "?webgl"] {
        let arguments = format!("record --out a.jsonl --input a.input --page index.html{query}");
        project.run(&arguments).exits(0).says("end is tick");
    }
    project.write("a.input", "wait \"GAME OVER\" within 2");
    record(&project, "b", "--input a.input")
        .exits(2)
        .says("did not show")
        .says(r#"elements: ["Start"]"#);
    project.write("a.input", "tap Enter");
    record(&project, "b", "--input a.input").exits(2).says("did you mean \"Return\"");
}

#[test]
fn a_moved_sprite_a_repainted_one_and_a_changed_text_are_named() {
    let Some(project) = site(GAME) else { return };
    let play = |name: &str, query: &str| {
        format!(
            "[[play]]\nname = \"{name}\"\npage = \"index.html{query}\"\ninput = \"a.input\"\nticks = 4\n"
        )
    };
    project.write("laige-scene.toml", play("flat", "") + &play("gl", "?webgl"));
    project.write("a.input", "click \"Start\"").run("accept").exits(0);
    let assert_cause = |words: [&str; 2]| {
        let run = project.run("verify").exits(1);
        let causes = Vec::from_iter(run.stdout.lines().filter(|line| line.starts_with("  ")));
        let is_named = |cause: &&str| words.iter().all(|word| cause.contains(word));
        // One for each play, and one for both.
        assert!(causes.len() == 3 && causes.iter().all(is_named), "{run}");
    };
    project.edit("game.js", "hero, x, 40", "hero, x, 41");
    assert_cause(["art.png", "moved by (0, 1)"]);
    project.edit("game.js", "hero, x, 41", "hero, x, 40").edit("game.js", "8, 10,", "8, 70,");
    assert_cause(["GEMS 10", "GEMS 70"]);
    project.edit("game.js", "8, 70,", "8, 10,");
    art(200).save_png(project.path("art.png")).unwrap();
    assert_cause(["art.png", "art changed"]);
}

#[test]
fn art_that_is_only_drawn_off_the_canvas_is_not_stored() {
    let script = "const sky = new Image(); sky.src = 'sky.png'; await sky.decode();
        pen.drawImage(sky, 90, 0);";
    let Some(project) = scripted(script) else { return };
    picture([300, 300], |x, _| [x as u8, 0, 9, 255]).save_png(project.path("sky.png")).unwrap();
    project.write("laige-scene.toml", "[[play]]\nname = \"a\"\npage = \"index.html\"\nticks = 4\n");
    project.run("accept").exits(0).omits(".texels.png");
    project.edit("index.html", "90, 0", "9, 0").run("accept").exits(0).says(".texels.png");
}

#[test]
fn what_is_not_drawn_is_guarded() {
    let script = "setTimeout(() => { throw new Error('no sound card') }, 10);
        score.textContent = 'Score 7';
        pen.filter = 'blur(1px)'; pen.fillText('好', 9, 20);";
    let Some(project) = scripted(script) else { return };
    record(&project, "old", "--ticks 2").exits(0);
    let more =
        "Promise.reject(new TypeError('no saves')); canvas.style.filter = 'sepia(1)'; pen.filter";
    project.edit("index.html", "Score 7", "Score 12").edit("index.html", "pen.filter", more);
    project.edit("index.html", "1px", "2px").edit("index.html", "好", "你");
    record(&project, "new", "--ticks 2").exits(0);
    let run = project.run("diff old.jsonl new.jsonl").exits(1);
    assert!(!run.stdout.contains("no sound card"), "{run}");
    let words = ["Score 7", "Score 12", "TypeError: no saves", "sepia(1)", "blur(2px)", "\"你\""];
    words.into_iter().fold(run, Run::says);
}

#[test]
fn a_pages_own_font_is_used_and_one_font_stands_for_the_systems() {
    let script = "const face = new FontFace('Made', await (await fetch('font.ttf')).arrayBuffer());
        document.fonts.add(face); await document.fonts.load('9px Declared');
        const width = (family) => ((pen.font = `20px ${family}`), pen.measureText('Wi').width);
        score.textContent = ['Arial', 'serif', 'monospace', 'Made', 'Declared, serif'].map(width).join(' ');";
    let Some(project) = scripted(script) else { return };
    project.edit("index.html", "<canvas", "<style>@font-face { font-family: Declared; src: url(no.eot), url(font.ttf) }</style><canvas");
    project.write("font.ttf", dejavu::sans_mono::regular());
    record(&project, "a", "--ticks 0").exits(0);
    // In DejaVu Sans the two letters take 2,025 and 569 of 2,048 units, less 45 of kerning. In Mono each takes 1,233.
    let [sans, mono] = [2_549.0, 2_466.0].map(|units| units * 20.0 / 2_048.0);
    assert_eq!(
        facts(&project, "a.jsonl", "text of #score"),
        [format!("{sans} {sans} {sans} {mono} {mono}")]
    );
}

#[test]
fn a_page_gets_only_its_own_files_and_those_of_urls() {
    let Some(project) = site("") else { return };
    let page = r#"<canvas></canvas><p id=got></p><script type=module>
        import { side } from "https://cdn.invalid/engine.js";
        for (const address of ["/.env", "/link", "/%2e%2e%2fsecret", "file:///etc/passwd", "/open"]) {
          got.textContent += await fetch(address).then((it) => it.text(), () => "");
        }
        document.querySelector("canvas").getContext("2d").fillRect(0, 0, side, side)</script>"#;
    project.write("web/index.html", page).write("engine.js", "export const side = 4;");
    project.write("web/.env", "hidden").write("secret", "outside").write("web/open", "plain");
    symlink("../secret", project.path("web/link")).unwrap();
    let run =
        record(&project, "a", "--ticks 1 --root web").exits(2).says("drew on no visible canvas");
    run.says("refused: https://cdn.invalid/engine.js");
    assert!(!project.path("a.jsonl").exists());
    record(&project, "a", "--ticks 1 --root web --url http://cdn.invalid/engine.js=engine.js")
        .exits(0);
    assert_eq!(facts(&project, "a.jsonl", "text of #got"), ["plain"]);
}

#[test]
fn a_built_page_names_its_images_after_their_sources() {
    let Some(project) = site("") else { return };
    let page = "<canvas></canvas><img src=art-1f3a.png onload=\"document.querySelector('canvas').getContext('2d').drawImage(this, 0, 0)\">";
    project
        .write("page.txt", page)
        .write("make", "mkdir -p dist; cp page.txt dist/index.html; cp art.png dist/art-1f3a.png");
    let play = "[[play]]\nname = \"a\"\nbuild = [\"sh\", \"make\"]\npage = \"index.html\"\nroot = \"dist\"\nticks = 0\n";
    project.write("laige-scene.toml", play).run("record --name a --out a.jsonl").exits(0);
    assert!(project.text("a.jsonl").contains(r#""name":"art.png""#));
}

#[test]
fn a_page_may_take_the_names_of_the_browsers_classes_and_lack_a_style_sheet() {
    let page =
        "<link rel=stylesheet href=https://fonts.invalid/a.css><canvas></canvas><p id=score>7</p>
        <style>@font-face { font-family: Own; src: url(font.ttf) } p { font-family: Own }</style>
        <script>var Text = {}, Map = {}, DOMMatrix; class Element {}
        document.querySelector('canvas').getContext('2d').fillText('a', 9, 9)</script>";
    let Some(project) = site(page) else { return };
    project.write("font.ttf", dejavu::sans_mono::regular());
    record(&project, "a", "--ticks 1").exits(0);
    assert_eq!(facts(&project, "a.jsonl", "text of #score"), ["7"]);
}

#[test]
fn a_page_reads_back_what_it_drew_long_ago() {
    let script = "let ticks = 0; requestAnimationFrame(function frame() {
        pen.fillRect(9 + ticks % 9, 9, 1, 1); requestAnimationFrame(frame);
        if (++ticks == 80) score.textContent = pen.getImageData(1, 1, 2, 1).data.join() })";
    let Some(project) = scripted(script) else { return };
    record(&project, "a", "--ticks 80").exits(0);
    assert_eq!(facts(&project, "a.jsonl", "text of #score"), ["255,255,255,255,0,0,0,0"]);
}

#[test]
fn a_page_may_go_on_to_another() {
    let Some(project) = scripted("setTimeout(() => (location = 'next.html'), 40)") else { return };
    project.write("next.html", "<canvas width=8 height=9></canvas><script>document.querySelector('canvas').getContext('2d').fillRect(0, 0, 1, 1)</script>");
    record(&project, "a", "--ticks 4").exits(0);
    let text = project.text("a.jsonl");
    assert_eq!(text.split_once(r#"{"screen":[8,9]}"#).unwrap().0.matches("present").count(), 2);
}

#[test]
fn what_cannot_be_recorded_is_refused_by_name() {
    for (script, name) in [
        ("document.createElement('canvas').getContext('webgpu')", "WebGPU"),
        ("pen.drawImage(document.createElement('video'), 0, 0)", "video"),
        (
            "new Worker('data:text/javascript,new OffscreenCanvas(1, 1).getContext(`2d`)')",
            "a canvas in a worker",
        ),
    ] {
        let Some(project) = scripted(script) else { return };
        record(&project, "a", "--ticks 1").exits(2).says(&format!("at tick 0: it uses {name}"));
    }
}

#[test]
fn a_page_that_hangs_or_is_not_there_exits_2() {
    let script =
        "setTimeout(() => { throw new Error('no level') }); setTimeout(() => { for (;;); }, 40)";
    let Some(project) = scripted(script) else { return };
    record(&project, "a", "--ticks 9 --timeout 8")
        .exits(2)
        .says("hung at tick 2")
        .says("uncaught Error: no level");
    project.run("render a.jsonl --at 1 --out a.png").exits(0);
    project.run("record --out b.jsonl --ticks 1 --page indx.html").exits(2).says("index.html");
    project.write("web/a.txt", "");
    record(&project, "b", "--ticks 1 --root web").exits(2).says("outside the root");
    record(&project, "b", "--ticks 1 --window 0x9").exits(2).says("800x600");
    for (keys, words) in [
        ("page = \"index.html\"\ncommand = [\"a\"]", "a play with a page has no command"),
        ("command = [\"a\"]\nroot = \"web\"", "only a play with a page"),
        ("page = \"index.html\"\nwindow = \"big\"", "laige-scene.toml:5:10"),
    ] {
        project.write("laige-scene.toml", format!("[[play]]\nname = \"a\"\nticks = 1\n{keys}\n"));
        project.run("verify").exits(2).says(words);
    }
}

#[test]
fn no_browser_exits_3_and_says_what_to_install() {
    let project = Project::new();
    project.write("index.html", "");
    for browser in ["./gone", "false"] {
        let mut command = project.command("record --out a.jsonl --ticks 1 --page index.html");
        Run::of(command.env("LAIGE_SCENE_BROWSER", browser))
            .exits(3)
            .says("install Chrome or Chromium");
    }
}

/// The ids of the processes whose command line holds a text.
fn processes_with(text: &str) -> Vec<String> {
    let entries = std::fs::read_dir("/proc").unwrap().flatten();
    let holds = |entry: &std::fs::DirEntry| {
        String::from_utf8_lossy(&std::fs::read(entry.path().join("cmdline")).unwrap_or_default())
            .contains(text)
    };
    entries.filter(holds).map(|entry| entry.file_name().to_string_lossy().into()).collect()
}

#[test]
fn the_browser_writes_nothing_into_the_games_folder() {
    let Some(project) = scripted("score.textContent = 'GEMS 10';") else { return };
    let before = project.tree(".");
    record(&project, "a", "--ticks 1").exits(0);
    let added = project.tree(".").into_keys().filter(|name| !before.contains_key(name));
    assert_eq!(Vec::from_iter(added), ["a.jsonl"]);
}

#[test]
fn nothing_is_left_after_a_signal_or_a_crash() {
    let Some(project) = scripted("") else { return };
    let temporary = tempfile::tempdir().unwrap();
    let profile = format!("--user-data-dir={}", temporary.path().display());
    for (signal, is_for_browser) in [("INT", false), ("KILL", false), ("KILL", true)] {
        let mut command = project.command("record --out a.jsonl --ticks 9000000 --page index.html");
        let child = command.env("TMPDIR", temporary.path()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until("the page runs", || {
            processes_with(&profile).iter().any(|id| processes_with("--type=renderer").contains(id))
        });
        let ids =
            if is_for_browser { processes_with(&profile) } else { vec![child.id().to_string()] };
        project.program("kill").args(["-s", signal]).args(ids).output().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(!is_for_browser || output.status.code() == Some(3), "{output:?}");
        wait_until("all is gone", || {
            processes_with(&profile).is_empty() && temporary.path().read_dir().unwrap().count() == 0
        });
    }
}

#[test]
fn a_person_plays_in_a_window_and_the_script_repeats_it() {
    let (Some(project), Some(_), Some(_)) = (site(GAME), program("xvfb-run"), program("xdotool"))
    else {
        return;
    };
    // The button fills the window, and the title tells when the page runs.
    let button = "<button style='position: fixed; inset: 0; width: 100%' onfocus=\"document.title = 'pressed'\">";
    project.edit(
        "index.html",
        "<button>",
        &format!("<script>setTimeout(() => (document.title = 'running'), 50)</script>{button}"),
    );
    let player = r#""$0" record --play --input a.input --page index.html --window 400x300 & game=$!
        window=$(timeout 100 xdotool search --sync --onlyvisible --name running)
        xdotool windowfocus --sync "$window" mousemove --window "$window" 200 250 click 1 keydown Right sleep 1 keyup Right
        for _ in $(seq 100); do grep -qs 'up Right' a.input && break; sleep 0.2; done
        kill $game; wait $game"#;
    Run::of(project.program("xvfb-run").args(["-a", "sh", "-c", player, BINARY]))
        .exits(0)
        .says("wrote a.input");
    let script = project.text("a.input");
    assert!(
        ["press 1", "release 1", "down Right", "up Right"]
            .iter()
            .all(|it| script.matches(it).count() == 1),
        "{script}"
    );
    project.write("a.input", script + "+1 expect \"GEMS 10\"\nexpect gone \"x 8 \"");
    record(&project, "a", "--input a.input --window 400x300").exits(0);
}
