// The page's address says what is on screen, by names that outlast a run: a link opens the same view.

/** @import { Cause, Scene } from "./model.js" */
import { lineOf } from "./model.js";

export const readAddress = () => new URLSearchParams(location.hash.slice(1));

/**
 * Changes these parts of the address, with no new step in the history. An empty value removes a part.
 * @param {Record<string, string | number | null | undefined>} parts
 */
export function remember(parts) {
  const address = readAddress();
  for (const [name, value] of Object.entries(parts)) {
    if ((value ?? "") === "") address.delete(name);
    else address.set(name, String(value));
  }
  if (`#${address}` !== (location.hash || "#")) history.replaceState(null, "", `#${address}`);
}

/**
 * @param {Scene} scene
 * @param {Cause} [cause]
 * @param {string} [only] The line of the group that the list is narrowed to.
 */
export function linkTo(scene, cause, only) {
  const address = new URLSearchParams({ scene: scene.name });
  if (cause) address.set("cause", lineOf(cause));
  if (only) address.set("only", only);
  return `#${address}`;
}
