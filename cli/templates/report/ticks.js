// The strip of a run's ticks, the buttons that step through those that are pictured, and playback.

/** @import { Point, Scene, Still } from "./model.js" */
import { byId, element, onClick, press, reveal } from "./dom.js";
import { clamp } from "./geometry.js";
import { thousands } from "./model.js";
import { picturesOf } from "./pictures.js";
import { onDrag, pointIn } from "./pointer.js";

/** Playback is slowed to this, as the few ticks that are pictured would pass in a blink. */
const TICKS_A_SECOND = 8;
/** The library pictures at most this many ticks for playback. */
const MAX_PLAYED = 24;

/** The stills that have a tick, in order. @type {Still[]} */
let stills = [];
/** The unbroken run of them that is played. @type {Still[]} */
let played = [];
/** @type {Still | undefined} */
let current;
/** @type {(still: Still) => void} */
let choose = () => {};
/** @type {ReturnType<typeof setInterval> | undefined} */
let timer;
/** How many ticks the strip stands for. */
let length = 1;

const tickOf = (/** @type {Still | undefined} */ still) => still?.tick ?? 0;
const cursor = element("b", {});

/** Joins stretches that have at most `gap` ticks between them. @type {(stretches: Point[], gap: number) => Point[]} */
function joined(stretches, gap) {
  /** @type {Point[]} */
  const all = [];
  for (const [first, last] of stretches) {
    const previous = all.at(-1);
    if (previous && first - previous[1] - 1 <= gap) previous[1] = last;
    else all.push([first, last]);
  }
  return all;
}

/** @type {(bar: HTMLElement, stretch: Point) => HTMLElement} */
function placed(bar, [first, last]) {
  bar.style.left = `${(100 * first) / length}%`;
  bar.style.width = `${(100 * (last - first + 1)) / length}%`;
  return bar;
}

/** @type {(scene: Scene) => string} */
function note({ strip }) {
  const range = (/** @type {Point} */ [first, last]) => (first === last ? thousands(first) : `${thousands(first)}–${thousands(last)}`);
  const sentences = [];
  if (strip && strip.differing.length > 0) {
    const count = strip.differing.reduce((sum, [first, last]) => sum + last - first + 1, 0);
    const list = strip.differing.slice(0, 3).map(range).join(", ") + (strip.differing.length > 3 ? ", …" : "");
    sentences.push(
      strip.precision > 1
        ? `Some of ticks ${list} differ; the timeline tells only to within ${strip.precision}.`
        : `${thousands(count)} of ${thousands(length)} ticks ${count === 1 ? "differs" : "differ"}: ${list}.`,
    );
  }
  if (played.length > 1) {
    const ticks = range([tickOf(played[0]), tickOf(played.at(-1))]);
    sentences.push(`Ticks ${ticks} play, slowed; at most ${MAX_PLAYED} are pictured besides the captures.`);
  }
  return sentences.join(" ");
}

/** @type {(scene: Scene, onChoice: (still: Still) => void) => void} */
export function showTicks(scene, onChoice) {
  stop();
  [stills, choose] = [scene.stills.filter((still) => still.tick !== null), onChoice];
  length = Math.max(scene.strip?.last ?? 0, tickOf(stills.at(-1))) + 1;
  const pictured = joined(stills.map((still) => [tickOf(still), tickOf(still)]), 0);
  const around = tickOf(stills.find((still) => !still.is_key));
  const [first = 0, last = 0] = pictured.find(([, end]) => around <= end) ?? [];
  played = stills.filter((still) => first <= tickOf(still) && tickOf(still) <= last);

  byId("ticks").hidden = stills.length === 0 || length === 1;
  byId("play").hidden = played.length < 2;
  byId("tick-note").textContent = note(scene);
  const bars = (/** @type {string} */ className, /** @type {Point[]} */ stretches) =>
    joined(stretches, length / 1000).map((stretch) => placed(element("span", { className }), stretch));
  byId("strip").replaceChildren(...bars("differs", scene.strip?.differing ?? []), ...bars("pictured", pictured), cursor);
  const button = (/** @type {Still} */ still) =>
    element("button", { type: "button", value: String(still.tick), onclick: () => pick(still) }, thousands(tickOf(still)));
  byId("key-ticks").replaceChildren(...stills.filter((still) => still.is_key).map(button));
}

export function markTick(/** @type {Still} */ still) {
  current = still;
  byId("tick").textContent = `tick ${thousands(tickOf(still))}`;
  placed(cursor, [tickOf(still), tickOf(still)]);
  for (const button of byId("key-ticks").querySelectorAll("button")) {
    const isCurrent = button.value === String(still.tick);
    press(button, isCurrent);
    if (isCurrent) reveal(button, byId("key-ticks"));
  }
}

function pick(/** @type {Still | undefined} */ still) {
  stop();
  if (still && still !== current) choose(still);
}

export function stepTick(/** @type {number} */ by) {
  if (current) pick(stills[clamp(stills.indexOf(current) + by, 0, stills.length - 1)]);
}

export function stop() {
  clearInterval(timer);
  timer = undefined;
  byId("play").textContent = "Play";
}

export function togglePlayback() {
  if (timer !== undefined || played.length < 2) return stop();
  played.forEach((still) => picturesOf(still));
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    const next = played[(played.findIndex((still) => still === current) + 1) % played.length];
    if (next && byId("stage").ariaBusy !== "true") choose(next);
  }, 1000 / TICKS_A_SECOND);
}

onDrag(byId("strip"), (event) => {
  const tick = (pointIn(event, byId("strip"))[0] / byId("strip").clientWidth) * length - 0.5;
  pick(stills.toSorted((a, b) => Math.abs(tickOf(a) - tick) - Math.abs(tickOf(b) - tick))[0]);
});
onClick("previous-tick", () => stepTick(-1));
onClick("next-tick", () => stepTick(1));
onClick("play", togglePlayback);
