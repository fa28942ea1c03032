// Small pictures of cells, for the cards in the sidebar.

import { make, pen } from "./dom.js";
import { colours } from "./theme.js";

const [WIDTH, HEIGHT, MARGIN] = [168, 128, 10];

export function makeThumbnail() {
  return make("canvas", { width: WIDTH, height: HEIGHT, ariaHidden: "true" });
}

/** @type {WeakMap<HTMLCanvasElement, string[]>} */
const themed = new WeakMap();

/**
 * A picture of some cells on the plane, which follows the theme while it is in the page.
 * @param {string[]} rows
 */
export function themedThumbnail(rows) {
  const canvas = makeThumbnail();
  themed.set(canvas, rows);
  drawThumbnail(canvas, rows, false);
  return canvas;
}

colours.watch(() => {
  for (const canvas of document.getElementsByTagName("canvas")) {
    const rows = themed.get(canvas);
    if (rows) drawThumbnail(canvas, rows, false);
  }
});

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string[]} rows With `O` for alive.
 * @param {boolean} isGrid Whether the dead cells are part of the picture.
 */
export function drawThumbnail(canvas, rows, isGrid) {
  const context = pen(canvas);
  const [across, down] = [rows[0]?.length ?? 0, rows.length];
  const fitting = Math.floor(Math.min((WIDTH - 2 * MARGIN) / across, (HEIGHT - 2 * MARGIN) / down));
  const side = Math.max(1, Math.min(fitting, isGrid ? 36 : 18));
  const gap = side >= 12 ? 2 : side >= 5 ? 1 : 0;
  const [left, top] = [(WIDTH - side * across + gap) >> 1, (HEIGHT - side * down + gap) >> 1];
  context.clearRect(0, 0, WIDTH, HEIGHT);
  rows.forEach((row, y) => {
    [...row].forEach((cell, x) => {
      if (cell === "." && !isGrid) return;
      context.fillStyle = cell === "." ? colours.value.outside : colours.value.live;
      context.fillRect(left + x * side, top + y * side, side - gap, side - gap);
    });
  });
}
