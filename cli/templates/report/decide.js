// The command that accepts just some scenes, what it deletes, and the bar that shows it for those marked.

/** @import { Scene } from "./model.js" */
import { byId, element, onClick } from "./dom.js";
import { canMark, clearMarks, isMarked, onMarks } from "./marks.js";
import { counted, report } from "./model.js";

/** Scenes that were checked with other flags, as in a merged report, need a call each. @type {(scenes: Scene[]) => string} */
function commandFor(scenes) {
  /** @type {Map<string, string[]>} */
  const byFlags = new Map();
  for (const { word, flags } of scenes.flatMap((scene) => scene.accept ?? [])) {
    byFlags.set(flags, [...(byFlags.get(flags) ?? []), word]);
  }
  return [...byFlags].map(([flags, words]) => `laige-scene accept ${words.join(" ")} ${flags}`.trimEnd()).join(" && ");
}

/** Puts the last "Copied" back to "Copy". */
let reset = () => {};

/** @type {(code: HTMLElement, button: HTMLElement) => Promise<void>} */
async function copy(code, button) {
  reset();
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(code);
    button.textContent = "Copy by hand";
  }
  const timer = setTimeout(() => reset(), 2500);
  reset = () => {
    clearTimeout(timer);
    button.textContent = "Copy";
  };
}

/** Nothing, if none of the scenes can be accepted: a bare `accept` would take them all. @type {(scenes: Scene[]) => HTMLElement[]} */
export function commandBox(scenes) {
  const command = commandFor(scenes);
  if (command === "") return [];
  const code = element("code", { title: command }, command);
  const button = element("button", { type: "button", className: "copy", ariaLive: "polite" }, "Copy");
  button.addEventListener("click", () => copy(code, button));
  return [element("div", { className: "command" }, code, button)];
}

/** The files that accepting these scenes deletes, if any. @type {(scenes: Scene[], subject: string) => HTMLElement | undefined} */
export function deletions(scenes, subject) {
  const files = scenes.flatMap((scene) => scene.accept?.deletes ?? []);
  if (files.length === 0) return undefined;
  const folders = [...new Set(files.map((file) => file.replace(/[^/]*$/, "")))];
  const where = folders.slice(0, 3).join(", ") + (folders.length > 3 ? ", …" : "");
  const summary = element("summary", {}, `${subject} deletes ${counted(files.length, "golden")} in ${where}`);
  return element("details", { className: "deletes" }, summary, element("pre", {}, files.join("\n")));
}

function showDecision() {
  const [all, marked] = [report.scenes.filter(canMark), report.scenes.filter(isMarked)];
  const box = commandBox(marked);
  byId("decision").hidden = all.length === 0;
  byId("marked").textContent = `${marked.length} of ${all.length} marked as right`;
  byId("unmark").toggleAttribute("disabled", marked.length === 0);
  byId("command").replaceChildren(...box);
  const canAccept = all.some((scene) => scene.accept);
  const hint = canAccept ? "Mark scenes, or causes, for the command that accepts just those." : "No goldens were checked, so the marks only keep your place.";
  byId("deletes").replaceChildren(box.length === 0 ? hint : (deletions(marked, "It") ?? "It deletes nothing."));
}

onClick("unmark", clearMarks);
onMarks(showDecision);
showDecision();
