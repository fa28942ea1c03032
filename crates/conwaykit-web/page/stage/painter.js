// Paints the latest frame through the camera, so panning and zooming never wait for the server.

/** @import {Rect} from "./geometry.js" */
/** @import {Frame} from "../net/protocol.js" */

import { channels, mixed, pixelsOf } from "../ui/colours.js";
import { make, onNextPaint, pen } from "../ui/dom.js";
import { colours } from "../ui/theme.js";
import { keyedCell, marked } from "./cursor.js";
import { frame } from "./feed.js";
import { alone, firstCell, toRect } from "./geometry.js";
import { spotlight } from "./objects.js";
import { outline } from "./pointer.js";
import { status } from "./session.js";
import { addTints, colourBy } from "./tints.js";
import { camera, canvas, copies, density } from "./viewport.js";

/** Smaller cells than this have no lines between them. */
const LINED_CELL = 6;
/** The faintest that a pixel with a live cell in it is drawn, so that a lone glider stays visible. */
const FAINTEST = 0.3;
const LINES_ON_ANY_COLOUR = "#80808038";

const screen = pen(canvas, { alpha: false });
/** The frame at one pixel a shade. */
const picture = pen(make("canvas", {}));
let palette = pixelsOf([]);
let pixels = new ImageData(1, 1);
/** @type {Frame | null} */
let pictured = null;

function mixPalette() {
  const [dead, live] = [channels(colours.value.dead), channels(colours.value.live)];
  const strength = (/** @type {number} */ shade) => shade && FAINTEST + (1 - FAINTEST) * Math.sqrt(shade / 255);
  palette = pixelsOf(Array.from({ length: 256 }, (_, shade) => mixed(dead, live, strength(shade))));
  pictured = null;
}

/** The colour of each byte of a frame. */
function paletteOf(/** @type {Frame} */ { status }) {
  return status.colours.length > 0 ? pixelsOf(status.colours.map(channels)) : palette;
}

/** The colour of empty space. A rule's colours bring their own, against which they were chosen. */
function background() {
  return frame.value?.status.colours[0] ?? colours.value.dead;
}

/** @param {Frame} latest */
function updatePicture(latest) {
  if (latest === pictured) return;
  pictured = latest;
  const { width, height } = latest.view;
  if (pixels.width !== width || pixels.height !== height) {
    pixels = new ImageData(width, height);
    Object.assign(picture.canvas, { width, height });
  }
  const [words, shades, inkOf] = [new Uint32Array(pixels.data.buffer), latest.shades, paletteOf(latest)];
  for (let index = 0; index < shades.length; index++) words[index] = inkOf[shades[index]];
  addTints(latest, words);
  picture.putImageData(pixels, 0, 0);
}

/**
 * Where a rectangle of cells is on the screen, cut off just outside it: canvases mishandle huge numbers.
 * @param {Rect} rect
 * @returns {[number, number, number, number]}
 */
function onScreen({ x, y, width, height }) {
  const eye = camera.value;
  const [left, right] = [x, x + width].map((at) => Math.max(-8, Math.min(eye.screenX(at), eye.width + 8)));
  const [top, bottom] = [y, y + height].map((at) => Math.max(-8, Math.min(eye.screenY(at), eye.height + 8)));
  return [left, top, Math.max(right - left, 1), Math.max(bottom - top, 1)];
}

/**
 * @param {Frame} latest
 * @param {bigint} across Cells to shift it by.
 * @param {bigint} down
 */
function paintCells({ view }, across = 0n, down = 0n) {
  const eye = camera.value;
  const side = eye.cellSize * 2 ** (view.scale - eye.scale);
  const [left, top] = [eye.screenX(view.x + across), eye.screenY(view.y + down)];
  screen.imageSmoothingEnabled = false;
  screen.drawImage(picture.canvas, left, top, view.width * side, view.height * side);
}

/** Shows a selection where it is being dragged to, before the server has moved it. */
function paintDrag(/** @type {Frame} */ latest) {
  const { rect, origin } = outline.value ?? {};
  if (!rect || !origin) return;
  screen.fillStyle = background();
  screen.fillRect(...onScreen(origin));
  screen.save();
  screen.beginPath();
  screen.rect(...onScreen(rect));
  screen.clip();
  paintCells(latest, rect.x - origin.x, rect.y - origin.y);
  screen.restore();
}

function paintLines() {
  const eye = camera.value;
  if (eye.cellSize < LINED_CELL) return;
  const first = eye.cellAt(0, 0);
  screen.fillStyle = frame.value?.status.colours.length ? LINES_ON_ANY_COLOUR : colours.value.lines;
  for (let x = eye.screenX(first.x); x < eye.width; x += eye.cellSize) screen.fillRect(x, 0, 1, eye.height);
  for (let y = eye.screenY(first.y); y < eye.height; y += eye.cellSize) screen.fillRect(0, y, eye.width, 1);
}

/** Covers what lies beyond the grid's edges, or dims it if copies are on show there. */
function paintEdges() {
  const { rows, columns } = status.value.extent;
  if (rows === null && columns === null) return;
  const eye = camera.value;
  const [near, far] = [eye.cellAt(-8, -8), eye.cellAt(eye.width + 8, eye.height + 8)];
  const [x, width] = columns === null ? [near.x, far.x - near.x + 1n] : [firstCell(columns), BigInt(columns)];
  const [y, height] = rows === null ? [near.y, far.y - near.y + 1n] : [firstCell(rows), BigInt(rows)];
  const [left, top, across, down] = onScreen({ x, y, width, height });
  screen.fillStyle = colours.value.outside + (copies.value ? "b0" : "");
  screen.fillRect(0, 0, eye.width, top);
  screen.fillRect(0, top + down + 1, eye.width, eye.height + 8);
  screen.fillRect(0, top, left, down + 1);
  screen.fillRect(left + across + 1, top, eye.width + 8, down + 1);
  screen.strokeStyle = colours.value.muted;
  screen.lineWidth = 1;
  screen.strokeRect(left - 0.5, top - 0.5, across + 2, down + 2);
}

/**
 * @param {Rect} rect
 * @param {string} colour
 */
function highlight(rect, colour) {
  const [left, top, width, height] = onScreen(rect);
  screen.fillStyle = `${colour}22`;
  screen.fillRect(left, top, width, height);
  screen.strokeStyle = colour;
  screen.lineWidth = Math.round(density());
  screen.strokeRect(left + 0.5, top + 0.5, width, height);
}

function paint() {
  screen.fillStyle = background();
  screen.fillRect(0, 0, canvas.width, canvas.height);
  if (frame.value) {
    updatePicture(frame.value);
    paintCells(frame.value);
    paintDrag(frame.value);
  }
  paintLines();
  paintEdges();
  const { selection } = status.value;
  const selected = outline.value?.rect ?? (selection && toRect(selection));
  if (selected) highlight(selected, colours.value.selection);
  if (spotlight.value) highlight(spotlight.value, colours.value.accent);
  if (marked.value && (keyedCell() || camera.value.cellSize >= LINED_CELL)) {
    highlight(alone(marked.value), colours.value.accent);
  }
}

export function startPainter() {
  const schedule = onNextPaint(paint);
  colours.watch(mixPalette);
  colourBy.watch(() => {
    pictured = null;
  });
  for (const signal of [frame, camera, colours, colourBy, status, outline, marked, spotlight]) signal.watch(schedule);
  // Resizing blanks the canvas after this frame's painting, which would flash.
  new ResizeObserver(paint).observe(canvas);
}
