// Quads and boxes, in a picture's pixels, and the places where a cause can be seen.

/** @import { Box, Cause, Point, Sighting, Still } from "./model.js" */

/** The library outlines at most this many quads of one cause. */
export const MAX_OUTLINES = 256;
/** Quads that are at most this many pixels apart are looked at together. */
const REACH = 24;

/** @type {(quad: number[]) => Point[]} */
function cornersOf(quad) {
  const [x = 0, y = 0, width = 0, height = 0] = quad;
  if (quad.length === 4) return [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
  return [0, 2, 4, 6].map((at) => [quad[at] ?? 0, quad[at + 1] ?? 0]);
}

/** @type {(points: Point[]) => Box} */
function around(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

/** @type {(box: Box) => Point} */
export const centreOf = ([x, y, width, height]) => [x + width / 2, y + height / 2];

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {(a: Box, b: Box, gap?: number) => boolean} */
function touch(a, b, gap = 0) {
  return a[0] < b[0] + b[2] + gap && b[0] < a[0] + a[2] + gap && a[1] < b[1] + b[3] + gap && b[1] < a[1] + a[3] + gap;
}

/** The edges of some quads, less those that two of them share: an outline that leaves the art clear. */
export function outerEdges(/** @type {number[][]} */ quads) {
  /** @type {Map<string, [Point, Point]>} */
  const edges = new Map();
  for (const corners of new Map(quads.map((quad) => [String(quad), cornersOf(quad)])).values()) {
    corners.forEach((from, index) => {
      const to = corners[(index + 1) % 4] ?? from;
      const key = [String(from), String(to)].sort().join(" ");
      if (!edges.delete(key)) edges.set(key, [from, to]);
    });
  }
  return [...edges.values()];
}

/** @type {(cause: Cause | undefined, still: Still) => Sighting | undefined} */
export const sightingAt = (cause, still) => cause?.sightings.find(({ tick }) => tick === still.tick);

/** @type {(sighting: Sighting) => boolean} */
export const isCapped = ({ before, after }) => Math.max(before.length, after.length) >= MAX_OUTLINES;

/** The parts of its quads' boxes that lie in the picture. @type {(sighting: Sighting | undefined, size: Point) => Box[]} */
export function boxesOf(sighting, [width, height]) {
  const inside = (/** @type {Point} */ [x, y]) => /** @type {Point} */ ([clamp(x, 0, width), clamp(y, 0, height)]);
  const quads = [...(sighting?.after ?? []), ...(sighting?.before ?? [])];
  return quads.map((quad) => around(cornersOf(quad).map(inside))).filter((box) => box[2] > 0 && box[3] > 0);
}

/** @type {(boxes: Box[]) => Box[]} */
function gathered(boxes) {
  /** @type {Box[]} */
  const groups = [];
  for (let box of boxes) {
    for (let near; (near = groups.findIndex((group) => touch(group, box, REACH))) >= 0; ) {
      box = around([box, ...groups.splice(near, 1)].flatMap(cornersOf));
    }
    groups.push(box);
  }
  return groups;
}

/**
 * The places that "next" steps through: those of one cause, or else every region of pixels that differ.
 * @type {(still: Still, chosen: Cause | undefined, causes: Cause[]) => Box[]}
 */
export function changesOf(still, chosen, causes) {
  const boxes = (/** @type {Cause | undefined} */ cause) => boxesOf(sightingAt(cause, still), still.size);
  const [sighting, own] = [sightingAt(chosen, still), boxes(chosen)];
  if (own.length === 0) return still.regions.length > 0 ? still.regions : gathered(causes.flatMap(boxes));

  const meets = (/** @type {Box} */ box, /** @type {Box[]} */ others) => others.some((other) => touch(box, other));
  if (sighting && isCapped(sighting) && still.regions.length > 0) {
    // Its other quads are wherever pixels differ and no cause has an outline.
    const outlined = causes.flatMap(boxes);
    return still.regions.filter((region) => meets(region, own) || !meets(region, outlined));
  }
  // A quad that is hidden behind others changed nothing, and is not worth a stop.
  const showing = own.filter((box) => meets(box, still.regions));
  return gathered(showing.length > 0 ? showing : own).sort((a, b) => a[1] - b[1] || a[0] - b[0]);
}
