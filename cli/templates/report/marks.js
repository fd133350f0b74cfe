// What the reader has marked as right. It lasts as long as the tab, and never passes to another run's report.

/** @import { Scene } from "./model.js" */
import { members, report } from "./model.js";

const KEY = `laige-scene ${location.pathname} ${document.lastModified} ${report.title}`;

/** @type {{ scenes: string[], groups: number[] }} */
let stored = { scenes: [], groups: [] };
try {
  stored = JSON.parse(sessionStorage.getItem(KEY) ?? "null") ?? stored;
} catch {
  // A page in a sandbox has no storage, and its marks last until it is loaded again.
}
const [scenes, groups] = [new Set(stored.scenes), new Set(stored.groups)];

/** @type {(() => void)[]} */
const listeners = [];

/** @type {(listener: () => void) => void} */
export const onMarks = (listener) => void listeners.push(listener);

function changed() {
  listeners.forEach((listener) => listener());
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ scenes: [...scenes], groups: [...groups] }));
  } catch {
    // As above.
  }
}

/** @type {(scene: Scene) => boolean} */
export const canMark = (scene) => scene.accept !== null || !["error", "same", "pass"].includes(scene.state);

/** @type {(scene: Scene) => boolean} */
export const isMarked = (scene) => scenes.has(scene.name);

/** @type {(group: number) => boolean} */
export const isGroupMarked = (group) => groups.has(group) || (members[group] ?? []).every(isMarked);

/** @type {(chosen: Scene[], isRight: boolean) => void} */
export function markScenes(chosen, isRight) {
  for (const scene of chosen.filter(canMark)) {
    if (isRight) {
      scenes.add(scene.name);
    } else {
      scenes.delete(scene.name);
      // A cause that alone explains a scene that is not right cannot be right.
      if (scene.groups.every((group) => groups.has(group))) scene.groups.forEach((group) => groups.delete(group));
    }
  }
  changed();
}

/**
 * Accepting a scene accepts all its changes, so a scene is marked only once each of its causes is.
 * @type {(chosen: number[], isRight: boolean) => void}
 */
export function markGroups(chosen, isRight) {
  chosen.forEach((group) => (isRight ? groups.add(group) : groups.delete(group)));
  for (const scene of new Set(chosen.flatMap((group) => members[group] ?? []).filter(canMark))) {
    if (!isRight) scenes.delete(scene.name);
    else if (scene.groups.every((group) => groups.has(group))) scenes.add(scene.name);
  }
  changed();
}

export function clearMarks() {
  scenes.clear();
  groups.clear();
  changed();
}
