// Repainted art, before and after, enlarged.

/** @import { Group, Scene } from "./model.js" */
import { element, span } from "./dom.js";
import { boxesOf, sightingAt } from "./geometry.js";
import { causeIn, hasOld } from "./model.js";

/** A report holds at most this many tiles of one cause. */
const MAX_TILES = 48;

/** A whole zoom that makes a tile about `side` pixels large. @type {(length: number, side: number) => number} */
const zoomFor = (length, side) => (length <= side ? Math.floor(side / length) : Math.min(1, (2 * side) / length));

/** @type {(caption: string, before: HTMLElement, after: HTMLElement, difference?: HTMLElement) => HTMLElement} */
function pair(caption, before, after, difference) {
  return element("figure", {}, before, span("quiet", "→"), after, difference, element("figcaption", {}, caption));
}

/** @type {(src: string | null, alt: string) => HTMLElement} */
function tile(src, alt) {
  const image = element("img", { loading: "lazy", src: src ?? "", alt, width: 64, height: 64 });
  image.addEventListener("load", () => {
    const zoom = zoomFor(Math.max(image.naturalWidth, image.naturalHeight), 80);
    Object.assign(image, { width: image.naturalWidth * zoom, height: image.naturalHeight * zoom });
  });
  return image;
}

/**
 * Without the old art, the first place that shows it is cut from a scene's two pictures.
 * @type {(scene: Scene, group: number) => HTMLElement | undefined}
 */
function fromPictures(scene, group) {
  const cause = causeIn(scene, group);
  for (const still of scene.stills.filter((it) => it.is_key && it.actual && hasOld(it))) {
    const [box] = boxesOf(sightingAt(cause, still), still.size);
    if (!box) continue;
    const zoom = zoomFor(Math.max(box[2], box[3]), 80);
    const crop = (/** @type {string | null} */ src, /** @type {string} */ alt) => {
      const image = element("img", { loading: "lazy", src: src ?? "", alt });
      image.style.transform = `scale(${zoom}) translate(${-box[0]}px, ${-box[1]}px)`;
      const frame = element("div", { className: "crop" }, image);
      Object.assign(frame.style, { width: `${box[2] * zoom}px`, height: `${box[3] * zoom}px` });
      return frame;
    };
    // A patch has only the pixels that differ, so it cannot stand in for the old picture.
    if (still.expected) return pair("as it is drawn", crop(still.expected, "before"), crop(still.actual, "after"));
  }
  return undefined;
}

/** @type {(group: Group, index: number, scenes: Scene[]) => HTMLElement | false} */
export function repaintsOf(group, index, scenes) {
  const pairs = group.repaints.map(({ frame, before, after }) => {
    const difference = element("div", { className: "subtracted" }, tile(before, ""), tile(after, ""));
    return pair(`${frame}: before, after, and what differs`, tile(before, "before"), tile(after, "after"), difference);
  });
  if (pairs.length >= MAX_TILES) pairs.push(element("p", { className: "quiet" }, `Only the first ${MAX_TILES} are shown.`));
  if (pairs.length === 0 && group.kind === "art") {
    pairs.push(...scenes.slice(0, 1).flatMap((scene) => fromPictures(scene, index) ?? []));
  }
  return pairs.length > 0 && element("div", { className: "repaints" }, ...pairs);
}
