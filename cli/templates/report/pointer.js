// Dragging, pinching and the wheel, for a mouse and for fingers alike.

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./model.js" */
import { isCompact } from "./dom.js";

/** @type {(event: MouseEvent, target: Element) => Point} */
export function pointIn({ clientX, clientY }, target) {
  const { left, top } = target.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** Calls `act` when an element is pressed, and as it is dragged. @type {(target: HTMLElement, act: (event: PointerEvent) => void) => void} */
export function onDrag(target, act) {
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    act(event);
  });
  target.addEventListener("pointermove", (event) => {
    if (target.hasPointerCapture(event.pointerId)) act(event);
  });
}

/** Lets a pane move the camera. @type {(pane: HTMLElement, camera: Camera, moved: () => void) => void} */
export function steer(pane, camera, moved) {
  /** Where each pointer that is down was last. @type {Map<number, Point>} */
  const pointers = new Map();
  onDrag(pane, (event) => {
    const now = pointIn(event, pane);
    const last = pointers.get(event.pointerId) ?? now;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, now);
    if (other) {
      const apart = (/** @type {Point} */ [x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
      camera.zoomTo((camera.zoom * apart(now)) / apart(last), other);
    } else {
      camera.pan([last[0] - now[0], last[1] - now[1]]);
    }
    moved();
  });
  pane.addEventListener("lostpointercapture", ({ pointerId }) => pointers.delete(pointerId));

  // A touchpad sends many small turns, which add up to one step.
  let turned = 0;
  pane.addEventListener("wheel", (event) => {
    if (isCompact() && !event.ctrlKey) return;
    event.preventDefault();
    turned += event.ctrlKey ? 4 * event.deltaY : event.deltaY;
    if (Math.abs(turned) < 50) return;
    camera.zoomTo(camera.nextZoom(-turned), pointIn(event, pane));
    turned = 0;
    moved();
  }, { passive: false });
}
