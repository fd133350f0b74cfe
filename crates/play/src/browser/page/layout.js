// What the page shows around its draws: where its canvases lie, and the text and effects that we only guard.

import { send } from "./calls.js";
import { ownMethods } from "./canvas.js";
import { hasContext, plainContext } from "./contexts.js";
import { real } from "./hooks.js";
import { canvasId } from "./images.js";

/** @typedef {{ canvas: HTMLCanvasElement, box: number[], opacity: number, order: number[], effects: string[] }} Layer */

/** The properties of a canvas and of what holds it that change its look, each with its usual value. */
const EFFECTS = { filter: "none", "backdrop-filter": "none", "mix-blend-mode": "normal", "clip-path": "none", "mask-image": "none" };
const VISIBLE = { opacityProperty: true, visibilityProperty: true };
/** What these elements hold is not shown. */
const UNREAD = new Set(["canvas", "script", "style", "noscript", "head", "audio", "video"]);

/** @type {Layer[]} */
let layers = [];
let lastFacts = "";

/** @type {(canvas: HTMLCanvasElement) => Layer} */
const layerOf = (canvas) => {
  const [own, rect] = [getComputedStyle(canvas), canvas.getBoundingClientRect()];
  const [left = 0, top = 0, right = 0, bottom = 0] = ["left", "top", "right", "bottom"].map((side) => parseFloat(own.getPropertyValue(`border-${side}-width`)) + parseFloat(own.getPropertyValue(`padding-${side}`)));
  /** @type {Layer} */
  const layer = { canvas, box: [rect.x + left, rect.y + top, rect.width - left - right, rect.height - top - bottom], opacity: 1, order: [], effects: [] };
  if (own.backgroundColor !== "rgba(0, 0, 0, 0)") layer.effects.push(`background ${own.backgroundColor}`);
  for (let element = /** @type {Element | null} */ (canvas); element; element = element.parentElement ?? Reflect.get(element.getRootNode(), "host")) {
    const style = getComputedStyle(element);
    layer.opacity *= Number(style.opacity);
    // What is positioned is painted over what is not, unless its index is negative.
    if (style.position !== "static") layer.order.unshift((parseInt(style.zIndex) || 0) + 0.5);
    for (const [name, usual] of Object.entries(EFFECTS)) {
      if (style.getPropertyValue(name) !== usual) layer.effects.push(`${name} ${style.getPropertyValue(name)}`);
    }
    const { a, b, d } = new DOMMatrix(style.transform);
    if (b !== 0 || a < 0 || d < 0) layer.effects.push(`transform ${style.transform}`);
  }
  return layer;
};

/** @type {(a: Layer, b: Layer) => number} */
const byPaintOrder = (a, b) => {
  const steps = Array.from({ length: Math.max(a.order.length, b.order.length) }, (_, depth) => (a.order[depth] ?? 0) - (b.order[depth] ?? 0));
  return steps.find(Boolean) ?? 0;
};

/**
 * Adds the elements and texts within a node to a list, in order, with those in open shadow trees.
 * @param {Node} parent
 * @param {Node[]} nodes
 */
function nodesIn(parent, nodes = []) {
  if (parent instanceof Element && parent.shadowRoot) nodesIn(parent.shadowRoot, nodes);
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    nodes.push(node);
    if (node instanceof Element && !UNREAD.has(node.localName)) nodesIn(node, nodes);
  }
  return nodes;
}

/** @type {(node: Node) => string} What a player reads of one node. */
const textOf = (node) => {
  const isField = node instanceof HTMLInputElement && !["checkbox", "radio", "range", "hidden", "password"].includes(node.type);
  const text = (node instanceof Text ? node.data : isField ? node.value : "").trim();
  return text && (isField ? node : node.parentElement)?.checkVisibility(VISIBLE) ? text.replace(/\s+/g, " ") : "";
};

/** Tells the command how the tick ends. */
export function sendLayout() {
  /** @type {Record<string, string>} */
  const facts = {};
  layers = [];
  for (const node of nodesIn(document)) {
    if (node instanceof HTMLCanvasElement && hasContext.has(node) && node.checkVisibility(VISIBLE)) layers.push(layerOf(node));
    const text = textOf(node);
    if (!text) continue;
    const holder = (node instanceof Element ? node : node.parentElement)?.closest("[id]");
    const name = holder ? `text of #${holder.id}` : "text of the page";
    facts[name] = name in facts ? `${facts[name]} ${text}` : text;
  }
  layers.sort(byPaintOrder);
  layers.forEach(({ effects }, index) => effects.length > 0 && (facts[`CSS of canvas ${index + 1}`] = effects.join(", ")));
  send("page.layers", layers.flatMap(({ canvas, box, opacity }) => [canvasId(canvas), ...box, opacity]));
  if (lastFacts !== (lastFacts = real.stringify(facts))) send("page.facts", [], lastFacts);
}

/** @type {() => string[]} */
export const pageTexts = () => nodesIn(document).map(textOf).filter(Boolean);

/**
 * A pixel of the window where an element shows a part of a text, with nothing over it.
 * @param {string} part
 */
export function findText(part) {
  for (const node of nodesIn(document)) {
    if (!textOf(node).includes(part)) continue;
    const [range, element] = [document.createRange(), node instanceof Element ? node : node.parentElement];
    range.selectNode(node);
    const { x, y, width, height } = range.getClientRects()[0] ?? new DOMRect();
    const middle = /** @type {const} */ ([Math.floor(x + width / 2), Math.floor(y + height / 2)]);
    // An element that lets clicks through is never hit, and may show all the same.
    const top = document.elementFromPoint(...middle);
    if (width > 0 && element && top && (top.contains(element) || element.contains(top) || getComputedStyle(element).pointerEvents === "none")) return middle;
  }
  return null;
}

/**
 * The browser's own picture of the canvases, as RGBA.
 * @param {[number, number]} size
 * @param {DOMMatrixInit} toPicture
 */
export function ownPicture(size, toPicture) {
  const context = plainContext(...size);
  context.fillRect(0, 0, ...size);
  context.setTransform(toPicture);
  context.imageSmoothingEnabled = false;
  for (const { canvas, box, opacity } of layers.filter((it) => it.canvas.width * it.canvas.height > 0)) {
    context.globalAlpha = opacity;
    Reflect.apply(ownMethods.drawImage, context, [canvas, ...box]);
  }
  return new Uint8Array(ownMethods.getImageData.call(context, 0, 0, ...size).data.buffer);
}
