// Drawing pictures, their difference and their outlines on a pane's canvas, and the minimap.

/** @import { Camera } from "./camera.js" */
/** @import { Box, Point } from "./model.js" */
/** @import { Picture, Pictures } from "./pictures.js" */
import { element } from "./dom.js";

/** @typedef {{ was: [Point, Point][], is: [Point, Point][], regions: Box[] }} Outlines */

/** The legend has the same colours, in `viewer.css`. */
const [WAS, IS, DIFFERS] = ["#ff9f1a", "#00e0ff", "#ff0040"];

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** What shows through a picture where it is clear. */
const checkers = element("canvas", { width: 16, height: 16 });
for (const [x, y] of /** @type {Point[]} */ ([[0, 0], [8, 0], [0, 8], [8, 8]])) {
  Object.assign(contextOf(checkers), { fillStyle: x === y ? "#8c8c8c" : "#a0a0a0" }).fillRect(x, y, 8, 8);
}

/** A canvas of a pane's size, in the screen's own pixels, and cleared. */
export class Painter {
  /** @param {HTMLCanvasElement} canvas @param {Camera} camera */
  constructor(canvas, camera) {
    canvas.width = Math.max(1, Math.round(camera.pane[0] * devicePixelRatio));
    canvas.height = Math.max(1, Math.round(camera.pane[1] * devicePixelRatio));
    this.canvas = canvas;
    this.camera = camera;
    this.context = contextOf(canvas);
    this.scale = camera.zoom * devicePixelRatio;
    const [left, top] = camera.pixelAt([0, 0]);
    /** Where the picture's corner lies. It is whole, so that enlarged pixels are all of one size. @type {Point} */
    this.origin = [Math.round(-left * this.scale), Math.round(-top * this.scale)];
  }

  /** @type {(point: Point) => Point} */
  place([x, y]) {
    return [this.origin[0] + x * this.scale, this.origin[1] + y * this.scale];
  }

  /** Draws a picture, from a share of the pane's width onwards. @param {Picture} picture */
  picture(picture, from = 0) {
    const { context, canvas, scale } = this;
    const start = Math.round(from * canvas.width);
    context.save();
    context.beginPath();
    context.rect(start, 0, canvas.width, canvas.height);
    context.clip();
    context.clearRect(0, 0, canvas.width, canvas.height);
    if (picture) {
      const box = /** @type {Box} */ ([...this.origin, picture.width * scale, picture.height * scale]);
      context.fillStyle = context.createPattern(checkers, "repeat") ?? "#999";
      context.fillRect(...box);
      Object.assign(context, { imageSmoothingEnabled: scale < 1, imageSmoothingQuality: "medium" });
      context.drawImage(picture, ...box);
    }
    context.restore();
  }

  /** @type {(operation: GlobalCompositeOperation, paint: string | HTMLCanvasElement) => void} */
  blend(operation, paint) {
    this.context.globalCompositeOperation = operation;
    if (typeof paint === "string") {
      this.context.fillStyle = paint;
      this.context.fillRect(...this.origin, this.camera.picture[0] * this.scale, this.camera.picture[1] * this.scale);
    } else {
      this.context.drawImage(paint, 0, 0);
    }
    this.context.globalCompositeOperation = "source-over";
  }

  /**
   * The pixels that differ in red, on a pale picture. Where no file has them, they are found by blending,
   * since a page that is opened from a file may not read a picture's pixels.
   */
  difference(/** @type {Pictures} */ { before, after, diff }) {
    if (diff) return this.picture(diff);
    const mask = new Painter(element("canvas", {}), this.camera);
    const saturate = () => {
      for (let bit = 0; bit < 8; bit++) mask.blend("lighter", mask.canvas);
    };
    this.picture(after);
    mask.picture(before);
    mask.blend("difference", this.canvas);
    saturate();
    mask.blend("saturation", "#000");
    saturate();
    mask.blend("difference", "#fff");
    mask.blend("lighten", DIFFERS);
    this.blend("saturation", "#000");
    this.blend("source-over", "#ffffffb0");
    this.blend("multiply", mask.canvas);
  }

  outlines(/** @type {Outlines} */ { was, is, regions }) {
    const boxes = new Path2D();
    const margin = 4 * devicePixelRatio;
    for (const [x, y, width, height] of regions) {
      const [left, top] = this.place([x, y]);
      boxes.rect(left - margin, top - margin, width * this.scale + 2 * margin, height * this.scale + 2 * margin);
    }
    this.stroke(boxes, DIFFERS, [4, 4]);
    this.stroke(this.path(is), IS, []);
    this.stroke(this.path(was), WAS, [5, 3]);
  }

  path(/** @type {[Point, Point][]} */ edges) {
    const path = new Path2D();
    for (const [from, to] of edges) {
      path.moveTo(...this.place(from));
      path.lineTo(...this.place(to));
    }
    return path;
  }

  /** A line with a dark rim, which shows on any art. @type {(path: Path2D, color: string, dashes: number[]) => void} */
  stroke(path, color, dashes) {
    this.context.setLineDash(dashes.map((length) => length * devicePixelRatio));
    Object.assign(this.context, { strokeStyle: "#0006", lineWidth: 4 * devicePixelRatio }).stroke(path);
    Object.assign(this.context, { strokeStyle: color, lineWidth: 2 * devicePixelRatio }).stroke(path);
  }
}

/** Each picture, shrunk once to the minimap's size. @type {WeakMap<object, HTMLCanvasElement>} */
const thumbnails = new WeakMap();

/**
 * Draws the whole picture small, with its changes and the part that the panes show.
 * @type {(canvas: HTMLCanvasElement, picture: NonNullable<Picture>, camera: Camera, changes: Box[], current: number) => void}
 */
export function paintMinimap(canvas, picture, camera, changes, current) {
  const side = Math.min(140, Math.max(...camera.pane) / 3.5);
  const scale = (side * devicePixelRatio) / Math.max(...camera.picture);
  const [width, height] = camera.picture.map((length) => Math.max(1, Math.round(length * scale)));
  Object.assign(canvas, { width, height });
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  let small = thumbnails.get(picture);
  if (small?.width !== canvas.width) {
    small = element("canvas", { width: canvas.width, height: canvas.height });
    contextOf(small).imageSmoothingQuality = "medium";
    contextOf(small).drawImage(picture, 0, 0, picture.width * scale, picture.height * scale);
    thumbnails.set(picture, small);
  }
  const context = contextOf(canvas);
  context.globalAlpha = 0.6;
  context.drawImage(small, 0, 0);
  Object.assign(context, { globalAlpha: 1, lineWidth: 1.5 * devicePixelRatio });
  /** @type {(box: Box, color: string) => void} */
  const frame = ([x, y, across, down], strokeStyle) => {
    Object.assign(context, { strokeStyle }).strokeRect(x * scale - 1, y * scale - 1, across * scale + 2, down * scale + 2);
  };
  frame(camera.window(), "#fff");
  changes.forEach((change, index) => frame(change, index === current ? IS : DIFFERS));
}
