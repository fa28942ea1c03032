// What the mouse, a pen or fingers do on the cells: draw, erase, select, move, pan and zoom.

/** @import {Point} from "./cursor.js" */
/** @import {Cell, Rect} from "./geometry.js" */

import { isWheelOurs } from "../net/host.js";
import { showNote } from "../ui/notices.js";
import { Signal } from "../ui/signal.js";
import { aim, editable, keyedCell, movableAt, tool } from "./cursor.js";
import { line, spanning } from "./geometry.js";
import { paint, stateFor } from "./palette.js";
import { command } from "./session.js";
import { camera, canvas, density } from "./viewport.js";

/** @typedef {{move: (to: Point) => void, end?: () => void, isTentative?: () => boolean}} Gesture */

const WHEEL_PER_STEP = 60;
const PINCH_PER_STEP = 1.25;
/** Few enough cells for one message, even where coordinates are long. */
const CELLS_PER_MESSAGE = 256;
/** How far a finger moves, in CSS pixels, before it is taken for a stroke and not for half of a pinch. */
const FINGER_SLACK = 10;

/** A selection as it is being drawn out, or moved from `origin`. */
export const outline = new Signal(/** @type {{rect: Rect, origin?: Rect} | null} */ (null));

/** @param {MouseEvent} event */
function pointOf({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: (clientX - left) * density(), y: (clientY - top) * density() };
}

/** @param {Point} point */
const cellAt = ({ x, y }) => camera.value.cellAt(x, y);

/**
 * @param {Point} start
 * @returns {Gesture}
 */
function panning(start) {
  let last = start;
  return {
    move(to) {
      const [across, down] = [Math.round(last.x - to.x), Math.round(last.y - to.y)];
      last = { x: last.x - across, y: last.y - down };
      camera.value = camera.value.moved(across, down);
    },
  };
}

/**
 * @param {Point} start
 * @param {number} state
 * @returns {Gesture}
 */
function painting(start, state) {
  let last = cellAt(start);
  /** @type {Cell[]} */
  const unsent = [];
  let [sending, continues] = [false, false];
  const sendSome = () => {
    const sent = paint(unsent.splice(0, CELLS_PER_MESSAGE), state, continues);
    continues = true;
    return sent;
  };
  /** @param {Cell[]} cells */
  const add = async (cells) => {
    unsent.push(...cells.flatMap((cell) => editable(cell) ?? []));
    if (sending) return;
    sending = true;
    while (unsent.length > 0) await sendSome();
    sending = false;
  };
  add([last]);
  return {
    move(to) {
      add(line(last, cellAt(to)));
      last = cellAt(to);
    },
    // The rest must be in line before whatever the user does next.
    end() {
      while (unsent.length > 0) sendSome();
    },
  };
}

/**
 * @param {Point} start
 * @returns {Gesture}
 */
function selecting(start) {
  const corner = cellAt(start);
  return {
    move(to) {
      outline.value = { rect: spanning(corner, cellAt(to)) };
    },
    async end() {
      await command("select", { area: outline.value?.rect ?? null });
      outline.value = null;
    },
  };
}

/**
 * @param {Point} start
 * @param {Rect} origin
 * @returns {Gesture}
 */
function moving(start, origin) {
  const from = cellAt(start);
  let [x, y] = [0n, 0n];
  return {
    move(to) {
      [x, y] = [cellAt(to).x - from.x, cellAt(to).y - from.y];
      outline.value = { rect: { ...origin, x: origin.x + x, y: origin.y + y }, origin };
    },
    async end() {
      if (x || y) await command("move", { x, y });
      outline.value = null;
    },
  };
}

/**
 * @param {PointerEvent} event
 * @returns {Gesture}
 */
function begin(event) {
  const start = pointOf(event);
  const selection = movableAt(cellAt(start));
  if (event.button !== 0) return panning(start);
  if (event.shiftKey) return selecting(start);
  if (tool.value === "pan") return panning(start);
  if (selection) return moving(start, selection);
  if (tool.value === "select") return selecting(start);
  if (camera.value.scale === 0) return painting(start, stateFor(cellAt(start)));
  showNote("Zoom in to draw: a pixel now covers several cells.");
  return panning(start);
}

/**
 * A first finger does nothing until it moves or lifts, since a second may follow.
 * @param {PointerEvent} event
 * @returns {Gesture}
 */
function touching(event) {
  const start = pointOf(event);
  /** @type {Gesture | null} */
  let gesture = null;
  return {
    isTentative: () => gesture === null,
    move(to) {
      if (Math.hypot(to.x - start.x, to.y - start.y) > FINGER_SLACK * density()) gesture ??= begin(event);
      gesture?.move(to);
    },
    end: () => (gesture ?? begin(event)).end?.(),
  };
}

/**
 * Two fingers pan by their midpoint and zoom by their spread.
 * @param {Map<number, Point>} fingers
 * @returns {Gesture}
 */
function pinching(fingers) {
  const measure = () => {
    const [a, b] = fingers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1) };
  };
  const pan = panning(measure());
  let { spread } = measure();
  return {
    move() {
      const now = measure();
      const steps = Math.trunc(Math.log(now.spread / spread) / Math.log(PINCH_PER_STEP));
      spread *= PINCH_PER_STEP ** steps;
      pan.move(now);
      if (steps) camera.value = camera.value.zoomed(steps, now.x, now.y);
    },
  };
}

export function startPointer() {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  /** @type {Gesture | null} */
  let gesture = null;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    // Selected text would otherwise keep Ctrl+C from the cells.
    getSelection()?.removeAllRanges();
    if (!gesture?.isTentative?.()) gesture?.end?.();
    if (pressed.size > 1) gesture = pinching(pressed);
    else gesture = event.pointerType === "touch" ? touching(event) : begin(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (pressed.has(event.pointerId)) pressed.set(event.pointerId, pointOf(event));
    gesture?.move(pointOf(event));
    aim.value = { point: pointOf(event) };
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    pressed.delete(event.pointerId);
    gesture?.end?.();
    gesture = null;
  });
  canvas.addEventListener("pointerleave", () => {
    if (!keyedCell()) aim.value = null;
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  let turned = 0;
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    if (!isWheelOurs()) return;
    event.preventDefault();
    if (gesture) return;
    // A pinch on a trackpad arrives as a slow wheel with Ctrl held.
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20) * (event.ctrlKey ? 4 : 1);
    turned = Math.max(-WHEEL_PER_STEP, Math.min(turned - pixels, WHEEL_PER_STEP));
    if (Math.abs(turned) < WHEEL_PER_STEP) return;
    const point = pointOf(event);
    camera.value = camera.value.zoomed(Math.sign(turned), point.x, point.y);
    turned = 0;
    aim.value = { point };
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
