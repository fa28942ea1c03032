// Whether a 3-D grid is shown as cubes, and the controls that turn it.

import { isWheelOurs } from "../net/host.js";
import { buttonsFor, define } from "../ui/actions.js";
import { byId, focusStage, typed } from "../ui/dom.js";
import { showNote } from "../ui/notices.js";
import { remembered, Signal } from "../ui/signal.js";
import { command, status } from "./session.js";

/** The server's limit on a frame. */
const MOST_CELLS = 1 << 23;
const RADIANS_A_PIXEL = 0.008;
const ZOOM = { step: 1.25, least: 0.5, most: 16, wheelPerStep: 100 };
const FIRST_POSE = { yaw: 0.5, pitch: 0.4, zoom: 1 };

export const cubeCanvas = typed("cubes", HTMLCanvasElement);

export const wantsCubes = remembered("cubes", false);

/** The size of the grid while it is shown as cubes. */
export const cubeSize = new Signal(/** @type {number[] | null} */ (null));

/** How far it is turned about the upright and tipped forward, in radians, and magnified. */
export const pose = remembered("pose", FIRST_POSE);

/**
 * @param {number} across Pixels.
 * @param {number} down
 */
export function turn(across, down) {
  const { yaw, pitch, zoom } = pose.value;
  const tipped = Math.max(-Math.PI / 2, Math.min(pitch + down * RADIANS_A_PIXEL, Math.PI / 2));
  pose.value = { yaw: yaw - across * RADIANS_A_PIXEL, pitch: tipped, zoom };
}

/** @param {number} steps */
export function zoomCubes(steps) {
  pose.value = { ...pose.value, zoom: Math.max(ZOOM.least, Math.min(pose.value.zoom * ZOOM.step ** steps, ZOOM.most)) };
}

export function resetPose() {
  pose.value = FIRST_POSE;
}

function canShowCubes() {
  const { size } = status.value;
  return size?.length === 3 && size[0] * size[1] * size[2] <= MOST_CELLS;
}

function update() {
  const isOn = wantsCubes.value && canShowCubes();
  cubeCanvas.hidden = !isOn;
  byId("stage").classList.toggle("solid", isOn);
  for (const button of buttonsFor("cubes")) {
    button.hidden = status.value.size?.length !== 3;
    button.ariaPressed = String(isOn);
  }
  cubeSize.value = isOn ? status.value.size : null;
  // Identify would take a selection that cannot be seen.
  if (isOn && status.value.selection) command("select", { area: null });
}

function toggle() {
  if (!canShowCubes())
    return showNote("The 3-D view is for a grid with three axes and up to 2²³ cells, such as 200x200x200.");
  wantsCubes.value = !wantsCubes.value;
  focusStage();
  if (wantsCubes.value) showNote("Drag or use the arrows to turn the grid. To draw, go back to the slices.");
}

function offerTurning() {
  /** @type {PointerEvent | null} */
  let last = null;
  cubeCanvas.addEventListener("pointerdown", (event) => {
    cubeCanvas.setPointerCapture(event.pointerId);
    last = event;
  });
  cubeCanvas.addEventListener("pointermove", (event) => {
    if (last?.pointerId !== event.pointerId) return;
    turn(event.clientX - last.clientX, event.clientY - last.clientY);
    last = event;
  });
  cubeCanvas.addEventListener("lostpointercapture", () => {
    last = null;
  });
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    if (!isWheelOurs()) return;
    event.preventDefault();
    zoomCubes(Math.max(-1, Math.min(-event.deltaY / ZOOM.wheelPerStep, 1)));
  };
  cubeCanvas.addEventListener("wheel", onWheel, { passive: false });
}

export function startTurntable() {
  status.watchPart(({ size }) => size, update);
  wantsCubes.watch(update);
  offerTurning();
  define("View", "cubes", "Show a 3-D grid as cubes", ["U"], toggle);
}
