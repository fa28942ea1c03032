// Paints a 3-D grid as shaded cubes.
//
// There is no perspective, so every cube looks the same. One is worked out as a stamp, which is then printed for each
// live cell, from the back to the front.

/** @import {Volume} from "../net/protocol.js" */

import { channels, mixed, pixelsOf } from "../ui/colours.js";
import { make, onNextPaint, pen } from "../ui/dom.js";
import { colours } from "../ui/theme.js";
import { aim, keyedCell } from "./cursor.js";
import { volume } from "./feed.js";
import { cubeCanvas, cubeSize, pose, wantsCubes } from "./turntable.js";

/** @typedef {{x: number, y: number, depth: number}} Step Where a step along an axis leads, for a cube of side 1. */

const MOST_PIXELS = 1 << 21;
const LARGEST_CUBE = 160;
const SMALLEST_OUTLINED_CUBE = 8;
/** How much lighter or darker the faces across each axis are, and then the outline. */
const TONES = [0.08, 0.38, -0.22, -0.45];
const OUTLINE = 3;
/** Cubes fade into the background in so many steps, and by so much at the back. */
const HAZE = { levels: 16, most: 0.6 };

const screen = pen(cubeCanvas, { alpha: false });
const sheet = pen(make("canvas", {}));
let pixels = new ImageData(1, 1);

/** @returns {Step[]} For slices, rows and columns. */
function steps() {
  const { yaw, pitch } = pose.value;
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [
    { x: sinYaw, y: -cosYaw * sinPitch, depth: cosYaw * cosPitch },
    { x: 0, y: cosPitch, depth: sinPitch },
    { x: cosYaw, y: sinYaw * sinPitch, depth: -sinYaw * cosPitch },
  ];
}

/**
 * The tone that shows so far from the middle of a cube, if any does. The ray through that pixel is inside the cube
 * once it has passed the near face across every axis, and until it passes a far one.
 * @param {Step[]} axes
 * @param {number} side Of the cube, in pixels.
 * @param {number} x
 * @param {number} y
 */
function toneAt(axes, side, x, y) {
  // Cubes are printed at whole pixels, so a little more than half a side keeps gaps from showing between them.
  const half = side / 2 + 0.4;
  const starts = axes.map((step) => x * step.x + y * step.y);
  const passings = axes.map(({ depth }, axis) => [(-half - starts[axis]) / depth, (half - starts[axis]) / depth]);
  const entries = passings.map((pair) => Math.min(...pair));
  const entry = Math.max(...entries);
  if (!(entry <= Math.min(...passings.map((pair) => Math.max(...pair))))) return null;
  const nearFaces = axes.filter(({ depth }, axis) => Math.abs(starts[axis] + entry * depth) > half - 1).length;
  return side >= SMALLEST_OUTLINED_CUBE && nearFaces > 1 ? OUTLINE : entries.indexOf(entry);
}

/**
 * The pixels of a cube, as offsets in a picture whose rows are `width` long, with their tones.
 * @param {Step[]} axes
 * @param {number} side
 * @param {number} reach
 * @param {number} width
 */
function stamp(axes, side, reach, width) {
  const [offsets, tones] = /** @type {number[][]} */ ([[], []]);
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const tone = toneAt(axes, side, x, y);
      if (tone === null) continue;
      offsets.push(y * width + x);
      tones.push(tone);
    }
  }
  return { offsets: new Int32Array(offsets), tones: new Uint8Array(tones) };
}

/**
 * The pixel of each tone at each level of haze, for a cube of one colour.
 * @param {string} colour
 * @param {string} background
 */
function shading(colour, background) {
  const lit = TONES.map((tone) => mixed(channels(colour), tone > 0 ? [255, 255, 255] : [0, 0, 0], Math.abs(tone)));
  const hazes = Array.from({ length: HAZE.levels }, (_, level) => (HAZE.most * level) / HAZE.levels);
  return pixelsOf(hazes.flatMap((haze) => lit.map((tone) => mixed(tone, channels(background), haze))));
}

/**
 * @param {Volume} grid
 * @param {Step[]} axes
 * @param {number} side
 * @param {string} background
 */
function paintCubes({ size, states, status }, axes, side, background) {
  // The picture has a margin, so that a cube which shows at all fits in it whole.
  const reach = Math.ceil(0.87 * (side + 1));
  const [width, height] = [cubeCanvas.width + 4 * reach, cubeCanvas.height + 4 * reach];
  if (pixels.width !== width || pixels.height !== height) {
    pixels = new ImageData(width, height);
    Object.assign(sheet.canvas, { width, height });
  }
  const words = new Uint32Array(pixels.data.buffer).fill(0);
  const { offsets, tones } = stamp(axes, side, reach, width);
  /** @type {Uint32Array[]} */
  const shadings = [];
  const span = axes.reduce((sum, { depth }, axis) => sum + Math.abs(depth) * size[axis], 0);
  const strides = [size[1] * size[2], size[2], 1];
  // For each axis, what each place adds to a cube's index and position, from the farthest place to the nearest.
  const [slices, rows, columns] = axes.map(({ x, y, depth }, axis) =>
    Array.from({ length: size[axis] }, (_, order) => {
      const place = depth > 0 ? size[axis] - 1 - order : order;
      const offset = place - (size[axis] - 1) / 2;
      return { index: place * strides[axis], x: offset * side * x, y: offset * side * y, far: (offset * depth) / span };
    }),
  );
  for (const slice of slices) {
    for (const row of rows) {
      for (const column of columns) {
        const state = states[slice.index + row.index + column.index];
        if (state === 0) continue;
        const x = Math.round(width / 2 + slice.x + row.x + column.x);
        const y = Math.round(height / 2 + slice.y + row.y + column.y);
        if (x < reach || x >= width - reach || y < reach || y >= height - reach) continue;
        shadings[state] ??= shading(status.colours[state] ?? colours.value.accent, background);
        const [shades, middle] = [shadings[state], y * width + x];
        const first = TONES.length * Math.floor((0.5 + slice.far + row.far + column.far) * HAZE.levels);
        for (let at = 0; at < offsets.length; at++) words[middle + offsets[at]] = shades[first + tones[at]];
      }
    }
  }
  sheet.putImageData(pixels, 0, 0);
  screen.drawImage(sheet.canvas, -2 * reach, -2 * reach);
}

/**
 * Outlines the grid, and the slice that its slider is at.
 * @param {Volume} grid
 * @param {Step[]} axes
 * @param {number} side
 */
function paintFrame({ size, status }, axes, side) {
  /** @param {number[]} shares Of each axis. */
  const onScreen = (shares) => {
    const along = (/** @type {"x" | "y"} */ way) =>
      axes.reduce((sum, step, axis) => sum + (shares[axis] - 0.5) * size[axis] * side * step[way], 0);
    return { x: cubeCanvas.width / 2 + along("x"), y: cubeCanvas.height / 2 + along("y") };
  };
  /** @param {number[][]} corners */
  const trace = (corners) => {
    screen.beginPath();
    for (const { x, y } of corners.map(onScreen)) screen.lineTo(x, y);
    screen.closePath();
    screen.stroke();
  };
  const rim = (/** @type {number} */ deep) => [0, 1, 3, 2].map((corner) => [deep, corner >> 1, corner & 1]);
  screen.strokeStyle = colours.value.muted;
  for (const deep of [0, 1]) trace(rim(deep));
  for (const [, down, across] of rim(0)) trace([0, 1].map((deep) => [deep, down, across]));
  screen.strokeStyle = colours.value.selection;
  trace(rim((status.slice[0] + 0.5) / size[0]));
}

function resize() {
  const { clientWidth, clientHeight } = cubeCanvas;
  const ratio = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (clientWidth * clientHeight)));
  const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * ratio), 1));
  if (width !== cubeCanvas.width || height !== cubeCanvas.height) Object.assign(cubeCanvas, { width, height });
}

function paint() {
  if (!cubeSize.value) return;
  resize();
  const grid = volume.value;
  const background = grid?.status.colours[0] ?? colours.value.dead;
  screen.fillStyle = background;
  screen.fillRect(0, 0, cubeCanvas.width, cubeCanvas.height);
  if (!grid || String(grid.size) !== String(cubeSize.value)) return;
  const [axes, fitting] = [steps(), Math.min(cubeCanvas.width, cubeCanvas.height) / Math.hypot(...grid.size)];
  const side = Math.min(Math.min(fitting, LARGEST_CUBE / 2) * pose.value.zoom, LARGEST_CUBE);
  paintFrame(grid, axes, side);
  paintCubes(grid, axes, side, background);
  // The lines show faintly through the cubes.
  screen.globalAlpha = 0.3;
  paintFrame(grid, axes, side);
  screen.globalAlpha = 1;
}

export function startCubes() {
  const schedule = onNextPaint(paint);
  for (const signal of [volume, cubeSize, pose, colours]) signal.watch(schedule);
  new ResizeObserver(paint).observe(cubeCanvas);
  // The keys' cursor works on a slice, so asking for it goes back to that.
  aim.watch(() => {
    if (keyedCell()) wantsCubes.value = false;
  });
}
