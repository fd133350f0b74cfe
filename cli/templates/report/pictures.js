// Loading pictures when they are needed. Only those of the scene on screen are kept.

/** @import { Still } from "./model.js" */
import { element } from "./dom.js";

/**
 * @typedef {HTMLImageElement | HTMLCanvasElement | undefined} Picture
 * @typedef {{ before: Picture, after: Picture, diff?: Picture }} Pictures
 */

/** @type {Map<string, Promise<Picture>>} */
const kept = new Map();

export const forgetPictures = () => kept.clear();

/** @type {(address: string | null, make: (address: string) => Promise<Picture>) => Promise<Picture> | undefined} */
function once(address, make) {
  if (address === null) return undefined;
  if (!kept.has(address)) kept.set(address, make(address));
  return kept.get(address);
}

/** A file that cannot be read gives no picture. @type {(src: string) => Promise<Picture>} */
function load(src) {
  return new Promise((resolve) => {
    const image = element("img", { onload: () => resolve(image), onerror: () => resolve(undefined), src });
  });
}

/** A large scene's old picture is its new one, with the regions that differ patched. They lie below each other in one file. */
async function patched(/** @type {Still} */ still, /** @type {string} */ address) {
  const [after, patch] = await Promise.all([once(still.actual, load), load(address)]);
  if (!after || !patch) return undefined;
  const canvas = element("canvas", { width: after.width, height: after.height });
  const context = canvas.getContext("2d");
  context?.drawImage(after, 0, 0);
  let top = 0;
  for (const region of still.regions) {
    const [, , width, height] = region;
    context?.clearRect(...region);
    context?.drawImage(patch, 0, top, width, height, ...region);
    top += height;
  }
  return canvas;
}

/** @type {(still: Still, withDiff?: boolean) => Promise<Pictures>} */
export async function picturesOf(still, withDiff = false) {
  const [before, after, diff] = await Promise.all([
    once(still.expected, load) ?? once(still.patch, (address) => patched(still, address)),
    once(still.actual, load),
    withDiff ? once(still.diff, load) : undefined,
  ]);
  return { before, after, diff };
}
