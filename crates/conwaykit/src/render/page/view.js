// The part of the cells that is in sight, and its picture. All lengths on the screen are in the device's own pixels.

import { element, settings } from "./data.js";

/** @import { Box, Pair } from "./data.js" */
/** @import { Recording } from "./recording.js" */
/** @import { World } from "./world.js" */

const LARGEST_FITTED_CELL = 24;
const LARGEST_CELL = 96;
const SMALLEST_LINED_CELL = 6;

export class View {
  /** @type {HTMLCanvasElement} */
  canvas = element("cells");
  /** It has a pixel for each cell in sight, or for each block of them. */
  small = document.createElement("canvas");
  /** @type {Pair} */
  centre = [0, 0];
  /** The side of a cell that was asked for. */
  wanted = 1;
  /** @type {Pair | undefined} */
  cursor;
  palette = settings.palettes[0];

  /** The side of a cell: whole pixels if it is larger than one, so that all cells are alike, or else a power of two. */
  get zoom() {
    return this.wanted >= 1 ? Math.floor(this.wanted) : 2 ** Math.floor(Math.log2(this.wanted));
  }

  /** Where the corner of the cell at (0, 0) is. */
  get origin() {
    const { width, height } = this.canvas;
    return [width, height].map((length, axis) => Math.floor(length / 2 - this.centre[axis] * this.zoom));
  }

  /** @type {(pixel: Pair) => Pair} */
  placeAt([x, y]) {
    const [left, top] = this.origin;
    return [(x - left) / this.zoom, (y - top) / this.zoom];
  }

  /**
   * @param {Box} box
   * @param {number} [side] The side of a cell, in place of the largest at which the box fits.
   */
  fit([left, top, width, height], side) {
    const fitting = Math.min(this.canvas.width / width, this.canvas.height / height);
    this.wanted = side ?? Math.min(fitting, LARGEST_FITTED_CELL * devicePixelRatio);
    this.centre = [left + width / 2, top + height / 2];
  }

  /** @type {(right: number, down: number) => void} */
  move(right, down) {
    this.centre = [this.centre[0] - right / this.zoom, this.centre[1] - down / this.zoom];
  }

  /** @type {(factor: number, pixel?: Pair) => void} */
  zoomBy(factor, [x, y] = [this.canvas.width / 2, this.canvas.height / 2]) {
    const [right, down] = [this.canvas.width / 2 - x, this.canvas.height / 2 - y];
    this.move(right, down);
    this.wanted = Math.min(Math.max(this.wanted * factor, 2 ** -18), LARGEST_CELL * devicePixelRatio);
    this.move(-right, -down);
  }

  /** @param {World | Recording} cells */
  paint(cells) {
    const { canvas, small, zoom, palette } = this;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const [originX, originY] = this.origin;
    const [block, side] = zoom < 1 ? [1 / zoom, 1] : [1, zoom];
    const [firstColumn, firstRow] = [originX, originY].map((origin) => Math.floor(-origin / side));
    const [columns, rows] = [canvas.width, canvas.height].map((length) => Math.ceil(length / side) + 1);

    const image = new ImageData(columns, rows);
    const pixels = new Uint32Array(image.data.buffer);
    const bytes = palette.flatMap((colour) =>
      [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255),
    );
    const colours = new Uint32Array(Uint8Array.from(bytes).buffer);
    const counts = new Float64Array(block > 1 ? pixels.length : 0);
    cells.each([firstColumn * block, firstRow * block, columns * block, rows * block], (x, y, index) => {
      const column = Math.floor(x / block) - firstColumn;
      const row = Math.floor(y / block) - firstRow;
      if (column < 0 || column >= columns || row < 0 || row >= rows) return;
      pixels[row * columns + column] = colours[index];
      if (block > 1) counts[row * columns + column]++;
    });
    // Blocks are shaded by density. The larger they are, the more help a lone glider needs to show.
    const faintest = 0.1 * Math.min(Math.log2(block) + 1, 6);
    counts.forEach((count, at) => {
      if (count) image.data[4 * at + 3] = 255 * (faintest + ((1 - faintest) * count) / block ** 2);
    });
    [small.width, small.height] = [columns, rows];
    small.getContext("2d")?.putImageData(image, 0, 0);

    const [wallX, wallY, across, down] = cells.walls;
    const [left, right] = [wallX, wallX + across].map((x) => clamp(Math.ceil(originX + x * zoom), canvas.width));
    const [top, bottom] = [wallY, wallY + down].map((y) => clamp(Math.ceil(originY + y * zoom), canvas.height));
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.fillStyle = palette[0];
    pen.fillRect(left, top, right - left, bottom - top);
    const [startX, startY] = [originX + firstColumn * side, originY + firstRow * side];
    if (settings.lines && zoom >= SMALLEST_LINED_CELL * devicePixelRatio) {
      pen.fillStyle = "#80808038";
      for (let x = startX; x <= right; x += side) if (x >= left) pen.fillRect(x, top, 1, bottom - top);
      for (let y = startY; y <= bottom; y += side) if (y >= top) pen.fillRect(left, y, right - left, 1);
    }
    pen.imageSmoothingEnabled = false;
    pen.drawImage(small, startX, startY, columns * side, rows * side);

    pen.fillStyle = palette[1];
    pen.textAlign = "center";
    for (const { text, x, y, height } of settings.recording?.labels ?? []) {
      pen.font = `${0.7 * height * zoom}px monospace`;
      pen.fillText(text, originX + x * zoom, originY + (y + 0.75 * height) * zoom);
    }
    if (this.cursor) {
      pen.strokeStyle = "#f57314";
      pen.lineWidth = 2 * devicePixelRatio;
      pen.strokeRect(originX + this.cursor[0] * zoom, originY + this.cursor[1] * zoom, side, side);
    }
  }
}

/** @type {(pixel: number, end: number) => number} */
const clamp = (pixel, end) => Math.min(Math.max(pixel, 0), end);
