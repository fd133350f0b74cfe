// The report, as a reviewer uses it. `reports.rs` runs this in a temporary folder, with the paths of the
// command and of the browsers in LAIGE_SCENE, CHROMIUM and FIREFOX.

import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ADDED, MARKUP, Project, SWAPPED, TILE } from "./project.mjs";
import { Reviewer, launch } from "./reviewer.mjs";

const project = new Project();
const [BEFORE, AFTER] = ["#stage figure", "#stage figure + figure"];
const [GREEN, BLUE, WHITE, YELLOW] = ["0,160,0", "0,0,255", "255,255,255", "255,255,0"];
/** The middle of a tile of the large map, which sits at its cell's bottom left. */
const middle = (/** @type {number[]} */ [x, y]) => `${x * TILE + 4},${(y + 1) * TILE - 4}`;

/** @typedef {Record<string, (reviewer: Reviewer) => Promise<void>>} Checks */

/** @type {Checks} */
const MAIN_PATH = {
  async "it opens on the causes, with repainted tiles enlarged"(r) {
    await r.open();
    match(await r.text(".card:first-child header"), /ground\.bmp.*repainted.*2 scenes, 1 not edited/);
    await r.page.waitForFunction(() => [...document.querySelectorAll("img")].every((image) => image.width === 80));
    deepEqual([await r.colors("img[alt=before]", 30), await r.colors("img[alt=after]", 30)], [[GREEN], [BLUE]]);
    match(await r.text("#list li"), /field\.tmxnot edited/);
    match(await r.text("#list li"), /yard\.tmx.*\+1 more/);
  },
  async "a cause marks just the scenes that it wholly explains"(r) {
    await r.open();
    await r.click(".card label");
    equal(await r.text("#command code"), "laige-scene accept scenes/field.tmx");
    match(await r.text(".waiting"), /1 scene is not marked yet/);
    await r.click("#list a", "it's");
    await r.press("x");
    equal(await r.text("#deletes"), "It deletes nothing.");
    const written = project.run(`${await r.text("#command code")} --dry-run`).match(/(?<=^would write ).*/gm);
    deepEqual(written, ["goldens/field.tmx/timeline.txt", "goldens/it's/timeline.txt"]);
  },
  async "a large map opens on its first change, and each change can be reached"(r) {
    await r.open("world.tmx");
    ok((await r.camera()).zoom >= 1);
    equal(await r.text("#change"), "change 1 of 6");
    ok((await r.box("#minimap")).width > 50);
    await r.click("#causes button", "L0");
    const seen = [];
    for (let step = 0; step < 4; step++) {
      seen.push((await r.camera()).centre);
      if (step === 3) deepEqual([await r.colors(BEFORE), await r.colors(AFTER)], [[WHITE], [YELLOW]]);
      await r.press("n");
    }
    deepEqual(seen.sort(), SWAPPED.map(middle).sort());
    await r.press("+");
    for (const cell of [...ADDED, ...ADDED]) {
      await r.click("#causes button", `${cell[0]},${cell[1]}`);
      equal((await r.camera()).centre, middle(cell));
    }
    await r.press("4");
    match((await r.colors(BEFORE)).join(" "), /^2\d\d,0,\d\d$/);
  },
  async "a sprite of one tick in 5,000 is shown, and the ticks around it play"(r) {
    await r.open("long.json");
    equal(await r.text("#tick"), "tick 1,203");
    match(await r.text("#tick-note"), /^1 of 5,001 ticks differs: 1,203\..*at most 24/);
    await r.click("#causes button", "ghost");
    ok(!(await r.colors(BEFORE)).includes(YELLOW));
    deepEqual(await r.colors(AFTER), [YELLOW]);
    await r.press("l");
    equal(await r.text("#tick"), "tick 1,204");
    ok(!(await r.colors(AFTER)).includes(YELLOW));
    await r.click("#play");
    await r.page.waitForFunction(() => document.getElementById("tick")?.textContent !== "tick 1,204");
    await r.click("#play");
    equal(await r.text("#play"), "Play");
  },
};

/** @type {Checks} */
const DETAILS = {
  async "only the pictures on view are loaded, and a large map keeps one whole"(r) {
    /** @type {string[]} */
    const loaded = [];
    r.page.on("request", (request) => void (request.url().endsWith(".png") && loaded.push(request.url().replace(/.*files\//, ""))));
    await r.open("world.tmx");
    r.page.removeAllListeners("request");
    deepEqual(loaded.sort(), ["world.tmx/000000.actual.png", "world.tmx/000000.patch.png"]);
    const folder = join(project.folder, "report/files/world.tmx");
    const bytes = (/** @type {string} */ name) => statSync(join(folder, name)).size;
    ok(readdirSync(folder).reduce((sum, name) => sum + bytes(name), 0) < 1.1 * bytes("000000.actual.png"));
  },
  async "the filter searches every cause, and a link holds the scene, tick, cause and view"(r) {
    await r.open("wide.json");
    await r.press("/");
    await r.page.keyboard.type("9,9");
    deepEqual(await r.texts("#list b"), ["yard.tmx"]);
    await r.open(r.page.url());
    match(await r.text("#name"), /yard\.tmx/);
    await r.open("late.json");
    deepEqual(await r.texts("#key-ticks button"), ["7", "30", "60"]);
    await r.click("#key-ticks button", "30");
    await r.press("c", "3");
    await r.open(r.page.url());
    match(await r.text("#causes [aria-pressed=true], #views [aria-pressed=true], #tick"), /ghost.*\nBlink\ntick 30/);
  },
  async "dragging and the arrows pan, and zoom and view keep the spot"(r) {
    await r.open("wide.json");
    const [stage, opened] = [await r.box("#stage"), await r.camera()];
    equal(opened.zoom, 1);
    await r.drag(BEFORE, 40, 0);
    deepEqual(await r.box("#stage"), stage);
    match(await r.text("#pixel"), /^\d+, \d+$/);
    const dragged = await r.camera();
    equal(parseInt(dragged.centre ?? ""), parseInt(opened.centre ?? "") - 40);
    await r.press("ArrowDown");
    const { centre } = await r.camera();
    notEqual(centre, dragged.centre);
    await r.press("+", "2", "+", "+", "+", "+", "+");
    deepEqual(await r.camera(), { zoom: 12, centre });
    await r.drag("#divider", 100, 0);
    const { x } = await r.box("#divider");
    ok(x > stage.x + stage.width / 2 + 50 && x < stage.x + stage.width);
  },
  async "a few Tabs reach the pictures, which get a ring"(r) {
    await r.open("wide.json");
    let tabs = 0;
    for (; tabs < 30 && !(await r.page.$("#stage:focus")); tabs++) await r.page.keyboard.press("Tab");
    ok(tabs <= 20, `${tabs} Tabs`);
    equal(await r.page.$eval("#stage", (stage) => getComputedStyle(stage).outlineStyle), "solid");
  },
  async "outlines leave repainted art clear, say where they stop, and can be turned off"(r) {
    await r.open("field.tmx");
    deepEqual(await r.colors(AFTER, 100), [BLUE]);
    await r.press("c");
    match(await r.text("#legend"), /was is pixels differ.*first 256/);
    ok((await r.colors(AFTER, 100)).length > 1);
    await r.click("#outlines");
    deepEqual(await r.colors(AFTER, 100), [BLUE]);
  },
  async "a small screen has a list that works"(r) {
    for (const [width, height] of [[375, 600], [720, 360]]) {
      await r.open("", width, height);
      ok((await r.box("#list")).height >= 150);
      await r.click("#list a", "wide");
      ok(Math.abs((await r.box("#scene")).y) < 2);
      equal(await r.page.evaluate(() => document.documentElement.scrollWidth), width);
    }
  },
  async "Copied is true, and resets"(r) {
    await r.open("wide.json");
    await r.press("x");
    for (const [button, labels] of [["#own-command .copy", "Copied\nCopy"], ["#command .copy", "Copy\nCopied"]]) {
      await r.click(button);
      await r.page.waitForSelector(`${button}::-p-text(Copied)`);
      equal(await r.text(".copy"), labels);
    }
    await r.click("#filter");
    await r.page.keyboard.press("v", { commands: ["Paste"] });
    equal(await r.page.$eval("input#filter", (input) => input.value), "laige-scene accept scenes/wide.json");
    await r.page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
    await r.click("#own-command .copy");
    equal(await r.text(".copy"), "Copy by hand\nCopy");
  },
  async "a new scene has its picture, a new size no levels, and a name is only text"(r) {
    await r.open("fresh.json");
    match(await r.text("#headline"), /^New/);
    equal(await r.text("#notes"), "");
    ok((await r.colors(BEFORE, 100)).includes("17,34,51"));
    await r.click("#list a", "grown");
    equal(await r.text("#summary"), "the size changed, 64×40 → 72×40");
    await r.click("#list a", "it's");
    ok((await r.text("#causes")).includes(MARKUP));
    equal(await r.page.$("img[src=x]"), null);
  },
  async "without git, the sprite of one tick is still shown"(r) {
    project.run("mkdir ../bare && cp -r scenes goldens laige-scene.toml ../bare && cd ../bare && laige-scene verify scenes/long.json --report report");
    await r.open(`${new URL("../../bare/report/index.html", r.url)}#scene=scenes/long.json`);
    equal(await r.text("#tick"), "tick 1,203");
    match(await r.text("#tick-note"), /^Some of ticks 1,200–1,204 differ/);
    ok((await r.colors(BEFORE, 200)).includes(YELLOW));
  },
  async "merged reports have one card for a cause that both found"(r) {
    project.run("laige-scene verify scenes/field.tmx --report one; laige-scene verify scenes/yard.tmx --report two");
    project.run("laige-scene merge one two --out all");
    await r.open(r.url.replace("/report/index.html", "/all/index.html"));
    match(await r.text(".card:first-child header"), /ground\.bmp.*repainted.*2 scenes/);
    await r.click(".chips a", "field");
    await r.press("o");
    deepEqual([await r.colors(BEFORE), await r.colors(AFTER)], [[GREEN], [BLUE]]);
  },
  async "an orphan is explained, and its command removes it and stores nothing"(r) {
    await r.open();
    await r.click("#list a", "gone");
    match(await r.text("#headline"), /stored for a scene that is gone/);
    await r.click("#mark");
    equal(await r.text("#deletes summary"), "It deletes 1 golden in goldens/gone/");
    match(project.run(`${await r.text("#own-command code")} --dry-run`), /^would remove goldens\/gone\/timeline.txt\n.*write 0 goldens/);
    ok(existsSync(join(project.folder, "goldens/gone")));
  },
};

for (const [name, checks] of /** @type {const} */ ([["chrome", { ...MAIN_PATH, ...DETAILS }], ["firefox", MAIN_PATH]])) {
  test(name, async (suite) => {
    const browser = await launch(name);
    suite.after(() => browser.close());
    const reviewer = new Reviewer(await browser.newPage(), project.page);
    for (const [title, check] of Object.entries(checks)) await suite.test(title, () => check(reviewer));
    deepEqual(reviewer.errors, []);
  });
}
