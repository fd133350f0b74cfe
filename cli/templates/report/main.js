// The report's script starts here. It shows what the address names, and joins keys to actions.
//
// `overview` is the page of causes, `scene` that of one scene, and `list` and `decide` are around both.
// A scene's pictures are shown by `viewer`, through a `camera`, and its run by `ticks`.

import { readAddress } from "./address.js";
import { byId, isCompact, onClick } from "./dom.js";
import { onKeys } from "./keys.js";
import { filter, linkInList, listed, markCurrent, narrow } from "./list.js";
import { report } from "./model.js";
import { showOverview } from "./overview.js";
import { closeScene, currentScene, showScene, stepCause, stepChange, toggleMark } from "./scene.js";
import { stepTick, togglePlayback } from "./ticks.js";
import { VIEWS, currentView, panBy, setView, toggleOutlines, zoomBy } from "./viewer.js";

/** The filter and the view stay as they are, unless the address names others. */
function showAddress() {
  const address = readAddress();
  const scene = report.scenes.find(({ name }) => name === address.get("scene"));
  closeScene();
  filter.value = address.get("filter") ?? filter.value;
  narrow(address.get("only"));
  setView(address.get("view") ?? currentView());
  byId("overview").hidden = Boolean(scene);
  byId("scene").hidden = !scene;
  markCurrent(scene);
  if (scene) showScene(scene, address);
  else showOverview();
}

function showAndScroll() {
  showAddress();
  if (isCompact() && currentScene()) byId("scene").scrollIntoView();
}

/** Shows an address at once, so that a quick second key press acts on it. */
function go(/** @type {string} */ address) {
  history.pushState(null, "", address);
  showAndScroll();
}

function stepScene(/** @type {number} */ by) {
  const scenes = listed();
  const next = scenes[scenes.findIndex((scene) => scene === currentScene()) + by];
  if (next) go(linkInList(next));
}

filter.addEventListener("input", () => {
  narrow(readAddress().get("only"));
  const [scene, scenes] = [currentScene(), listed()];
  if (!scene) return showOverview();
  if (!scenes[0] || scenes.includes(scene)) return;
  history.replaceState(null, "", linkInList(scenes[0]));
  showAddress();
});
filter.addEventListener("keydown", ({ key }) => {
  if (key === "Enter" || key === "Escape") filter.blur();
  if (key === "Enter" && !currentScene()) stepScene(1);
});

onKeys({ j: () => stepScene(1), k: () => stepScene(-1), g: () => go("#"), "/": () => filter.select(), x: toggleMark });
onKeys(
  {
    c: () => stepCause(1),
    C: () => stepCause(-1),
    n: () => stepChange(1),
    p: () => stepChange(-1),
    l: () => stepTick(1),
    h: () => stepTick(-1),
    " ": togglePlayback,
    o: toggleOutlines,
    "+": () => zoomBy(1),
    "=": () => zoomBy(1),
    "-": () => zoomBy(-1),
    0: () => zoomBy(0),
    ArrowLeft: () => panBy([-1, 0]),
    ArrowRight: () => panBy([1, 0]),
    ArrowUp: () => panBy([0, -1]),
    ArrowDown: () => panBy([0, 1]),
    ...Object.fromEntries(VIEWS.map((view, index) => [index + 1, () => setView(view)])),
  },
  () => Boolean(currentScene()?.stills.length),
);
onClick("previous-scene", () => stepScene(-1));
onClick("next-scene", () => stepScene(1));
addEventListener("hashchange", showAndScroll);
showAndScroll();
