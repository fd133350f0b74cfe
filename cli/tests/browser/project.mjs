// A small game in a git repository, whose changes give the report something of every kind to show.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** A layer's name that would run as a script, if it were taken for markup. */
export const MARKUP = "<!--<script><img src=x onerror=document.title='pwned'>";
/** The cells of the large map where tiles are added, and where four like tiles are swapped. */
export const ADDED = [[2, 3], [72, 70]];
export const SWAPPED = [[10, 10], [60, 12], [12, 60], [55, 50]];
export const TILE = 64;

/** A bitmap of 8×8 tiles in a row, each of one colour. @param {number[][]} colors */
function tiles(colors) {
  const [width, height] = [8 * colors.length, 8];
  const header = Buffer.alloc(54);
  header.write("BM");
  [54 + 3 * width * height, 0, 54, 40, width, height, 1 | (24 << 16)].forEach((field, at) => header.writeUInt32LE(field, 2 + 4 * at));
  const row = colors.flatMap((color) => Array(8).fill(color.toReversed()).flat());
  return Buffer.concat([header, Buffer.from(Array(height).fill(row).flat())]);
}

/** A Tiled map whose layers are given cell by cell. @type {(image: string, side: number, tile: number, layers: ((x: number, y: number) => number)[]) => string} */
function map(image, side, tile, layers) {
  const cells = (/** @type {(x: number, y: number) => number} */ at) => Array.from({ length: side * side }, (_, index) => at(index % side, Math.floor(index / side)));
  const layer = (/** @type {(x: number, y: number) => number} */ at, /** @type {number} */ index) =>
    `<layer id="${index + 1}" name="L${index}" width="${side}" height="${side}"><data encoding="csv">${cells(at)}</data></layer>`;
  return `<map version="1.8" orientation="orthogonal" width="${side}" height="${side}" tilewidth="${tile}" tileheight="${tile}">
    <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="2" columns="2"><image source="${image}" width="16" height="8"/></tileset>
    ${layers.map(layer).join("")}</map>`;
}

/** @type {(size: number[], sprites: object[], more?: object, layer?: string) => string} */
function scene(size, sprites, more = {}, layer = "actors") {
  const sheets = { dots: { image: "dots.bmp", frame: 8 } };
  const layers = [{ name: layer, sprites: sprites.map((sprite) => ({ sheet: "dots", ...sprite })) }];
  return JSON.stringify({ view: { size, background: "#123" }, sheets, layers, ...more });
}

export class Project {
  folder = mkdtempSync(join(process.cwd(), "game-"));
  page = join(this.folder, "report/index.html");

  /** Commits the game with its goldens, changes it, and writes the report. */
  constructor() {
    this.write(false);
    this.run("laige-scene accept");
    const git = "git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false";
    execFileSync("sh", ["-c", `git init -q && git add -A && ${git} commit -qm Start`], { cwd: this.folder });
    this.write(true);
    execFileSync("git", ["rm", "-q", "scenes/gone.json"], { cwd: this.folder });
    this.run("laige-scene verify --report report");
  }

  /** Runs a command as a user would paste it, and gives its output. @param {string} command */
  run(command) {
    const script = `laige-scene() { LAIGE_SCENE_BACKEND=cpu "$LAIGE_SCENE" "$@"; }; ${command}`;
    const { stdout, stderr, status } = spawnSync("bash", ["-c", script], { cwd: this.folder, encoding: "utf8" });
    if (status !== 0 && status !== 1) throw new Error(`${command} exited with ${status}: ${stdout}${stderr}`);
    return stdout;
  }

  /** @param {boolean} isChanged */
  write(isChanged) {
    const shift = Number(isChanged);
    const at = (/** @type {number[][]} */ cells) => (/** @type {number} */ x, /** @type {number} */ y) => Number(cells.some((cell) => cell[0] === x && cell[1] === y));
    const hero = (/** @type {number} */ x) => ({ name: "hero", position: [x, 0] });
    const ghost = { name: "ghost", frame: 1, position: [0.5, 0], from: 1203, until: 1204 };
    const files = {
      "laige-scene.toml": 'version = 1\n[[suite]]\nkeep = ["timeline"]\n',
      "scenes/dots.bmp": tiles([[255, 255, 255], [255, 255, 0]]),
      "scenes/ground.bmp": tiles([isChanged ? [0, 0, 255] : [0, 160, 0], [90, 90, 90]]),
      "scenes/field.tmx": map("ground.bmp", 20, 8, [() => 1]),
      "scenes/yard.tmx": map("ground.bmp", 12, 8, [(x) => (x < 3 ? 1 : 2), (x, y) => shift * at([[9, 9]])(x, y)]),
      "scenes/world.tmx": map("dots.bmp", 75, TILE, [(x, y) => (1 + shift) * at(SWAPPED)(x, y), (x, y) => shift * at(ADDED)(x, y)]),
      "scenes/wide.json": scene([640, 360], [hero(shift)]),
      "scenes/it's.json": scene([64, 48], [hero(shift / 2)], {}, MARKUP),
      "scenes/grown.json": scene([64 + 8 * shift, 40], [hero(0)]),
      "scenes/long.json": scene([48, 32], isChanged ? [hero(0), ghost] : [hero(0)], { ticks: 5000 }),
      "scenes/late.json": scene([48, 32], [hero(0), { ...ghost, from: 7 + 90 * (1 - shift), until: 200 }], { ticks: 60, captures: [0, 30, 60] }),
      ...(isChanged
        ? { "scenes/fresh.json": scene([80, 24], [{ name: "bat", frame: 1 }], { ticks: 20, captures: [...Array(21).keys()], golden: { pixels: true, quads: true } }, "air") }
        : { "scenes/gone.json": scene([16, 16], [], { ticks: 3 }, "void") }),
    };
    for (const [name, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), contents);
    }
  }
}
