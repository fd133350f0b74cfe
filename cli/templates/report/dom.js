// Finding and making elements. Text only ever becomes a text node, so no name can be markup.

/** @import { Scene } from "./model.js" */

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | false | undefined)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** @type {(className: string, text: string) => HTMLElement} */
export const span = (className, text) => element("span", { className }, text);

/** @type {(id: string, act: () => void) => void} */
export const onClick = (id, act) => byId(id).addEventListener("click", act);

/** @type {(button: Element, isPressed: boolean) => void} */
export const press = (button, isPressed) => button.setAttribute("aria-pressed", String(isPressed));

/** @type {(scene: Scene) => HTMLElement} */
export const badge = (scene) => span(`badge ${scene.state}`, scene.state);

/** @type {(scene: Scene) => HTMLElement | false} */
export function uneditedTag(scene) {
  const title = "Its own file is as it was. It changed through something that it uses.";
  return scene.edited === false && element("span", { className: "tag", title }, "not edited");
}

/** Scrolls a list, and never the page, until an item shows. @type {(item: HTMLElement, list: HTMLElement) => void} */
export function reveal(item, list) {
  const [inner, outer] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollBy(
    Math.min(inner.left - outer.left, Math.max(0, inner.right - outer.right)),
    Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom)),
  );
}

/** Whether the page is one long column, as `layout.css` makes it on a small screen. */
export const isCompact = () => getComputedStyle(document.body).display === "block";
