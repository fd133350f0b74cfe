// Which part of a picture the panes show. All of them share one camera.

/** @import { Box, Point } from "./model.js" */
import { centreOf, clamp } from "./geometry.js";

const ZOOMS = [1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 3 / 4, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
/** Going to a change zooms no further in than this, so that its surroundings show. */
const CLOSEST = 4;

export class Camera {
  /** The picture's pixel at the middle of a pane. @type {Point} */
  centre = [0, 0];
  zoom = 1;
  /** @type {Point} */
  picture = [1, 1];
  /** In CSS pixels. @type {Point} */
  pane = [1, 1];
  /** Whether the reader chose the zoom, which is then kept wherever a change fits in it. */
  isZoomChosen = false;

  /** The largest zoom at which this much fits. From 2 it is whole, so that pixels stay square. */
  zoomToHold(/** @type {Point} */ [width, height]) {
    const most = Math.min(this.pane[0] / width, this.pane[1] / height);
    if (most >= 2) return Math.min(32, Math.floor(most));
    return most >= 1 ? Math.floor(2 * most) / 2 : most;
  }

  fit() {
    this.zoom = this.zoomToHold(this.picture);
    this.centre = centreOf([0, 0, ...this.picture]);
    this.isZoomChosen = false;
  }

  /** Shows a picture for the first time: all of it if that needs no shrinking, and else its first change. */
  open(/** @type {Box | undefined} */ first) {
    this.fit();
    if (this.zoom >= 1 || (!first && this.zoom < 1 / 2)) return;
    const isLarge = this.zoom < 1 / 2;
    if (first) this.goTo(first);
    this.zoom = isLarge ? Math.min(this.zoom, 2) : 1;
    // No pane is left partly empty to have the change at its very middle.
    const inside = (/** @type {0 | 1} */ axis) => {
      const half = Math.min(this.pane[axis] / this.zoom, this.picture[axis]) / 2;
      return clamp(this.centre[axis], half, this.picture[axis] - half);
    };
    this.centre = [inside(0), inside(1)];
  }

  goTo(/** @type {Box} */ box) {
    const [whole, roomy] = [this.zoomToHold(this.picture), this.zoomToHold([1.2 * box[2] + 8, 1.2 * box[3] + 8])];
    const wanted = this.isZoomChosen ? this.zoom : CLOSEST;
    this.zoom = Math.max(Math.min(wanted, roomy), Math.min(whole, this.isZoomChosen ? this.zoom : Infinity));
    this.centre = centreOf(box);
  }

  /** The next zoom in or out. @param {number} direction */
  nextZoom(direction) {
    const next = direction > 0 ? ZOOMS.find((zoom) => zoom > this.zoom) : ZOOMS.findLast((zoom) => zoom < this.zoom);
    return next ?? this.zoom;
  }

  /** Zooms, and keeps what is at a point of the pane there. @param {number} zoom @param {Point} [point] */
  zoomTo(zoom, point = [this.pane[0] / 2, this.pane[1] / 2]) {
    const held = this.pixelAt(point);
    this.zoom = clamp(zoom, 1 / 64, 32);
    this.isZoomChosen = true;
    const now = this.pixelAt(point);
    this.moveTo([this.centre[0] + held[0] - now[0], this.centre[1] + held[1] - now[1]]);
  }

  /** By CSS pixels. */
  pan(/** @type {Point} */ [x, y]) {
    this.moveTo([this.centre[0] + x / this.zoom, this.centre[1] + y / this.zoom]);
  }

  moveTo(/** @type {Point} */ [x, y]) {
    this.centre = [clamp(x, 0, this.picture[0]), clamp(y, 0, this.picture[1])];
  }

  /** @type {(point: Point) => Point} */
  pixelAt([x, y]) {
    return [this.centre[0] + (x - this.pane[0] / 2) / this.zoom, this.centre[1] + (y - this.pane[1] / 2) / this.zoom];
  }

  /** The part of the picture's plane that a pane shows. @returns {Box} */
  window() {
    return [...this.pixelAt([0, 0]), this.pane[0] / this.zoom, this.pane[1] / this.zoom];
  }
}
