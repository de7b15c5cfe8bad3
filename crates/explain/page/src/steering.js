// Works the plan by the pointer, the wheel and the keys.

import { byId } from "./dom.js";
import { add, clamp, subtract, times } from "./geometry.js";

/** @import { Vector } from "./geometry.js" */

/**
 * What there is to work. Points are the level's.
 * @typedef {object} Helm
 * @property {() => Vector} centre
 * @property {() => number} pixel
 * @property {(by: Vector) => void} pan
 * @property {(factor: number, fixed: Vector) => void} zoom
 * @property {() => void} fit
 * @property {(point: Vector) => void} aim Hears where a pick would be.
 * @property {(point: Vector) => void} pick
 * @property {(point: Vector) => ((to: Vector) => void) | undefined} grab
 */

/** A press that moves no more pixels than this is a click. It picks a wall from as far. */
export const WOBBLE = 4;

/** In pixels: how far an arrow key pans, and how far with Shift, which can aim at any wall. */
const [STRIDE, NUDGE] = [64, WOBBLE];

/**
 * @param {HTMLElement} element
 * @param {Helm} helm
 */
export function steer(element, helm) {
  /** @param {MouseEvent} event */
  function under({ clientX, clientY }) {
    const { x, y, width, height } = element.getBoundingClientRect();
    const away = [clientX - x - width / 2, y + height / 2 - clientY, 0];
    return add(helm.centre(), times(away, helm.pixel()));
  }

  /** @param {PointerEvent} first */
  function press(first) {
    if (first.button !== 0 || !first.isPrimary) return;
    const start = under(first);
    const drag = helm.grab(start);
    let hasMoved = false;
    element.setPointerCapture(first.pointerId);
    element.onpointermove = (event) => {
      hasMoved ||=
        Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > WOBBLE;
      if (!hasMoved || !event.isPrimary) return;
      if (drag) drag(under(event));
      else helm.pan(subtract(start, under(event)));
      helm.aim(under(event));
    };
    element.onpointerup = element.onpointercancel = ({ type }) => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      if (type === "pointerup" && !hasMoved && !drag) helm.pick(start);
    };
  }

  const [zoomIn, zoomOut] = [2, 0.5].map((factor) => () => helm.zoom(factor, helm.centre()));
  const pick = () => helm.pick(helm.centre());

  /** @param {KeyboardEvent} event */
  function key(event) {
    const reach = (event.shiftKey ? NUDGE : STRIDE) * helm.pixel();
    const action = {
      ArrowLeft: () => helm.pan([-reach, 0, 0]),
      ArrowRight: () => helm.pan([reach, 0, 0]),
      ArrowUp: () => helm.pan([0, reach, 0]),
      ArrowDown: () => helm.pan([0, -reach, 0]),
      "+": zoomIn,
      "=": zoomIn,
      "-": zoomOut,
      0: helm.fit,
      Enter: pick,
      " ": pick,
    }[event.key];
    // With these, a key is the browser's.
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
    helm.aim(helm.centre());
  }

  element.onpointerdown = press;
  element.onkeydown = key;
  element.addEventListener("pointermove", (event) => helm.aim(under(event)));
  element.onwheel = (event) => {
    event.preventDefault();
    helm.zoom(2 ** clamp(-event.deltaY / 300, -1, 1), under(event));
  };
  byId("zoom-in").onclick = zoomIn;
  byId("zoom-out").onclick = zoomOut;
  byId("fit").onclick = helm.fit;
}
