//! The HTML report, and the output for CI.

use insta::assert_snapshot;

use crate::cave::{self, PATH, SCENE};
use crate::support::*;

/// One scene that fails for two causes, one that passes and one that is broken.
fn mixed() -> Project {
    let project = cave::accepted();
    project.write("scenes/calm.json", "{}").run("accept").exits(0);
    project.edit(PATH, "[4, 2] }", "[4.125, 2] }").edit(
        PATH,
        "[4, 2.0625]",
        "[4, 2.0625], \"until\": 5, \"flip\": \"x\"",
    );
    project.write("scenes/wrong.json", "{ \"ticks\": -1 }");
    project
}

#[test]
fn ci_gets_json_junit_annotations_and_a_summary() {
    let project = mixed();
    project.write("summary.md", "Earlier steps.\n\n");
    let under_actions = |arguments| {
        Run::of(
            project
                .command(arguments)
                .env("GITHUB_ACTIONS", "true")
                .env("GITHUB_STEP_SUMMARY", "summary.md"),
        )
    };
    assert_snapshot!("annotations", under_actions("verify --backend cpu --junit out/junit.xml"));
    assert_snapshot!("summary", project.text("summary.md"));
    assert_snapshot!("junit", project.text("out/junit.xml"));
    let run = under_actions("verify --backend cpu --format json")
        .exits(2)
        .says("::error file=scenes/cave.json");
    assert_snapshot!("json", run.stdout);
}

/// Loads the report in Chromium with `script` added, and gives the page's title afterwards.
fn browse(project: &Project, script: &str) -> Option<String> {
    let page = project
        .text("report/index.html")
        .replace("</body>", &format!("<script type=module>{script}</script></body>"));
    let mut browser = project.program(program("chromium")?.to_str().unwrap());
    browser.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    browser.args([
        "--disable-sync",
        "--disable-quic",
        "--window-size=1280,800",
        "--virtual-time-budget=20000",
        "--dump-dom",
    ]);
    // Chromium's sandbox does not start as root.
    if Run::of(project.program("id").arg("-u")).stdout.trim() == "0" {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", project.path("profile").display()));
    let dom =
        Run::of(browser.arg(project.write("report/driven.html", page).path("report/driven.html")))
            .exits(0)
            .stdout;
    Some(dom.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0.into())
}

const DRIVER: &str = r#"
    const seen = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
    const texts = (selector) => seen(selector).map((node) => node.textContent.trim()).join('+');
    const press = (...keys) => keys.forEach((key) => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true })));
    const type = (input, value) => { input.value = value; input.dispatchEvent(new Event('input', { bubbles: true })); };
    const widths = () => Promise.all(seen('img').map((img) => { img.loading = 'eager'; return img.decode().then(() => img.naturalWidth, () => 0); }));
    const log = [];
"#;

#[test]
fn the_report_works_from_a_file_by_keyboard() {
    let project = mixed();
    project.run("verify --report report").exits(2).says("Report: report/index.html");
    assert!(!project.text("report/index.html").contains("http"));
    project.run("accept").exits(2);
    assert_eq!(
        project.read("report/files/cave/000030.actual.png"),
        project.read("goldens/cave/000030.png")
    );
    assert_eq!(
        project.read("report/files/cave/000030.actual.json"),
        project.read("goldens/cave/000030.json")
    );
    project.run("verify --report other").exits(2);
    project.write("other/files/cave/000000.actual.png", "old").write("other/files/mine.txt", "");
    project.run("verify --report other").exits(2);
    assert_eq!(project.tree("other").keys().collect::<Vec<_>>(), ["files/mine.txt", "index.html"]);
    let script = r#"
        log.push(texts('h2'), texts('article code'), texts('figcaption'), await widths());
        press('l');
        const outline = () => seen('.expected .before')[0].getAttribute('d');
        log.push(texts('.ticks [aria-pressed=true]'), texts('.causes [aria-pressed=true] b'), outline());
        press('n');
        log.push(texts('.causes [aria-pressed=true] b'), outline());
        press('4'); log.push(texts('figcaption'));
        press('3'); log.push(getComputedStyle(seen('.actual')[0]).animationName);
        press('2'); type(seen('.split')[0], 20); log.push(getComputedStyle(seen('.actual .canvas')[0]).clipPath);
        press('0'); const fitted = seen('.canvas')[0].offsetWidth;
        press('+'); log.push(seen('.canvas')[0].offsetWidth > fitted, getComputedStyle(seen('img')[0]).imageRendering);
        press('j'); log.push(texts('h2'), seen('.problem').length);
        type(seen('#filter')[0], 'CALM'); log.push(texts('nav li b'), texts('h2'));
        document.title = log.join(' | ');
    "#;
    if let Some(title) = browse(&project, &format!("{DRIVER}{script}")) {
        assert_snapshot!(title.replace(" | ", "\n"));
    }
}

#[cfg(unix)]
#[test]
fn names_stay_text_everywhere() {
    const FILE: &str = "scenes/-a b'$(touch pwned)<i>#%41&[x]\n::warning::.json";
    const LAYER: &str =
        r"::error::<img src=x onerror=document.title='pwned'>]]>\u001b[2J\n::stop|`[a](b)##[error]";
    let project = Project::with_art();
    project
        .write(FILE, SCENE.replace("\"props\"", &format!("\"{LAYER}\"")))
        .write("scenes/other.json", "{}")
        .run("accept --goldens g*")
        .exits(0);
    project.edit(FILE, "[4, 2.0625]", "[4, 3]").write("scenes/other.json", "{ \"ticks\": 1 }");

    let mut verify =
        project.command("verify scenes/-* --goldens g* --report report --junit junit.xml");
    let run =
        Run::of(verify.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md"))
            .exits(1);
    let commands: Vec<&str> =
        run.stdout.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert!(
        commands.len() == 1
            && commands[0].starts_with("::error file=scenes/-a b'$(touch pwned)<i>#%2541"),
        "{run}"
    );
    assert!(
        !run.stdout.contains('\x1b') && !run.stdout.replace(commands[0], "").contains("##["),
        "{run}"
    );
    for name in ["junit.xml", "summary.md", "report/index.html"] {
        let text = project.text(name);
        assert!(
            ["<img src=x", "<i>", "\x1b", "]]>"].iter().all(|markup| !text.contains(markup)),
            "{text}"
        );
    }
    assert!(!project.text("summary.md").contains("[a](b)"));
    if let Some(title) = browse(&project, &format!("{DRIVER} document.title = await widths();")) {
        assert_eq!(title, "160,160");
    }

    let accept = run
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("If the changes are right: laige-scene"))
        .unwrap();
    Run::of(project.program("bash").args(["-c", &format!("'{BINARY}'{accept}")]))
        .exits(0)
        .says("1 scene: wrote");
    project.run("verify --goldens g*").exits(1).says("1 passed, 1 failed");
    assert!(!project.path("pwned").exists());
}
