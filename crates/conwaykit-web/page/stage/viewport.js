// The canvas, its camera, and the controls that pan, zoom and fit.

/** @import {Rect} from "./geometry.js" */
/** @import {Area} from "../net/protocol.js" */

import { ask } from "../net/api.js";
import { Latest } from "../net/latest.js";
import { define, defineForCells } from "../ui/actions.js";
import { byId, input, setText, showDialog, typed } from "../ui/dom.js";
import { showError } from "../ui/notices.js";
import { powerOfTwo } from "../ui/numbers.js";
import { remembered, Signal } from "../ui/signal.js";
import { Camera } from "./camera.js";
import { alone, firstCell, toRect } from "./geometry.js";
import { caughtUp, status } from "./session.js";
import { cubeSize, resetPose, zoomCubes } from "./turntable.js";

/** A larger canvas is drawn at a lower resolution, to stay within the server's limit on a window. */
const MOST_PIXELS = 3840 * 2160;
/** The width of a floating bar with its margin, in CSS pixels. */
const BAR = 56;
/** A pattern narrower and lower than this, in CSS pixels, is a speck. */
const SPECK = 12;

export const canvas = typed("cells", HTMLCanvasElement);

const saved = remembered("camera", { x: "0", y: "0", zoom: 9, subject: "" });
const wantsCopies = remembered("copies", false);
const fitting = new Latest();

export const camera = new Signal(new Camera(BigInt(saved.value.x), BigInt(saved.value.y), saved.value.zoom, 1, 1));

/** Whether wrapped copies of the grid are on show. */
export const copies = new Signal(false);

/** Canvas pixels to a CSS pixel. */
export function density() {
  return canvas.width / Math.max(canvas.clientWidth, 1);
}

function resize() {
  const { clientWidth, clientHeight } = canvas;
  const ratio = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (clientWidth * clientHeight)));
  const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * ratio), 1));
  if (width === camera.value.width && height === camera.value.height) return;
  Object.assign(canvas, { width, height });
  camera.value = camera.value.resized(width, height);
}

/**
 * The bounding box of the live cells, if there are any.
 * @param {AbortSignal} [signal]
 */
async function liveBounds(signal) {
  await caughtUp();
  /** @type {Area | null} */
  const area = await ask("bounds", undefined, signal);
  return area && toRect(area);
}

/**
 * Moves the camera as `choose` says once the live cells have been found, unless the user has chosen a view by then.
 * @param {(live: Rect | null) => Camera} choose
 */
function aimAtLiveCells(choose) {
  const { x, y, zoom } = camera.value;
  return fitting.run(async (signal) => {
    const live = await liveBounds(signal);
    if (x === camera.value.x && y === camera.value.y && zoom === camera.value.zoom) camera.value = choose(live);
  });
}

/** All of a finite grid, with the copies next to it if those are on show; or the origin. */
function fittedToSpace() {
  const { rows, columns } = status.value.extent;
  if (!rows || !columns) return fittedTo(alone({ x: 0n, y: 0n }));
  const around = copies.value ? 3 : 1;
  const [width, height] = [BigInt(columns), BigInt(rows)];
  const [x, y] = [firstCell(columns) - (around > 1 ? width : 0n), firstCell(rows) - (around > 1 ? height : 0n)];
  const shown = { x, y, width: width * BigInt(around), height: height * BigInt(around) };
  return camera.value.fitted(shown, 64 * density(), BAR * density());
}

/** @param {boolean} wholeGrid Whether to show all of a finite grid, and not only its live cells. */
async function fit(wholeGrid) {
  const { rows, columns } = status.value.extent;
  if (!wholeGrid || !rows || !columns) return aimAtLiveCells((live) => (live ? fittedTo(live) : fittedToSpace()));
  fitting.abandon();
  camera.value = fittedToSpace();
}

/** @param {Rect} rect */
export const fittedTo = (rect) => camera.value.fitted(rect, 16 * density(), BAR * density());

/** Fits the live cells to the screen if they are off it, or too small to make out. */
export function reveal() {
  return aimAtLiveCells((live) => {
    const eye = camera.value;
    if (!live) return eye;
    const width = eye.screenX(live.x + live.width) - eye.screenX(live.x);
    const height = eye.screenY(live.y + live.height) - eye.screenY(live.y);
    const isSpeck = Math.max(width, height) < SPECK * density() && fittedTo(live).zoom > eye.zoom;
    return isSpeck || !eye.showsPartOf(live) ? fittedTo(live) : eye;
  });
}

function offerGoingTo() {
  const fields = [input("go-x"), input("go-y")];
  byId("go-form").addEventListener("submit", () => {
    const [x, y] = fields.map(({ value }) => BigInt(value.replaceAll(",", "")));
    camera.value = camera.value.centred(alone({ x, y }));
  });
  defineForCells("View", "go-to", "Go to a cell", ["G"], () => {
    showDialog("go-dialog");
    fields[0].select();
  });
  defineForCells("View", "origin", "Go to the origin", ["O"], () => {
    camera.value = camera.value.centred(alone({ x: 0n, y: 0n }));
  });
}

/** Another pattern or another space is fitted to the screen, but a reload keeps the view. */
function fitNewSubjects() {
  status.watch(({ document, extent }) => {
    const subject = `${document} ${extent.rows} ${extent.columns}`;
    if (subject === saved.value.subject) return;
    saved.value = { ...saved.value, subject };
    fit(true).catch(showError);
  });
}

function offerCopies() {
  const box = typed("copies", HTMLInputElement);
  const update = () => {
    box.disabled = !status.value.tiles;
    box.checked = wantsCopies.value;
    copies.value = status.value.tiles && wantsCopies.value;
  };
  status.watchPart(({ tiles }) => tiles, update);
  wantsCopies.watch(update);
  box.addEventListener("change", () => {
    wantsCopies.value = box.checked;
    fit(true).catch(showError);
  });
}

/** @param {number} steps */
function zoom(steps) {
  if (cubeSize.value) zoomCubes(steps);
  else camera.value = camera.value.zoomed(steps);
}

export function startViewport() {
  resize();
  new ResizeObserver(resize).observe(canvas);
  camera.watch(({ x, y, zoom, cellSize, scale }) => {
    saved.value = { ...saved.value, x: String(x), y: String(y), zoom };
    setText(byId("zoom"), `${cellSize}:${powerOfTwo(scale)}`);
  });
  offerCopies();
  offerGoingTo();
  fitNewSubjects();
  define("View", "zoom-in", "Zoom in", ["+"], () => zoom(1));
  define("View", "zoom-out", "Zoom out", ["-"], () => zoom(-1));
  define("View", "fit", "Fit to the pattern", ["F"], () =>
    cubeSize.value ? resetPose() : fit(false).catch(showError),
  );
}
