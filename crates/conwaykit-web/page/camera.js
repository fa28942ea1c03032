// Which part of the plane is on the screen.
//
// Picture the whole plane drawn at the current zoom. The camera is the pixel of that picture at the
// middle of the canvas. It is a big integer, so a glider 2^200 cells away is as steady as one at home.

/** @import {Cell, Rect} from "./geometry.js" */
/** @import {View} from "./protocol.js" */

import { floorDivide } from "./geometry.js";

/** Pixels to a cell at zoom 0, 1, 2 and so on. Each zoom below 0 doubles the cells to a pixel. */
const CELL_SIZES = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128];
const FURTHEST = -4096;
const FIT_MARGIN = 0.92;

export class Camera {
  /**
   * @param {bigint} x
   * @param {bigint} y
   * @param {number} zoom
   * @param {number} width Of the canvas, in its own pixels.
   * @param {number} height
   */
  constructor(x, y, zoom, width, height) {
    this.x = x;
    this.y = y;
    this.zoom = Math.max(FURTHEST, Math.min(zoom, CELL_SIZES.length - 1));
    this.width = width;
    this.height = height;
    /** The side of a cell in pixels, or 1 if it is smaller. */
    this.cellSize = CELL_SIZES[Math.max(this.zoom, 0)];
    /** A pixel covers a square of 2^scale cells. */
    this.scale = Math.max(-this.zoom, 0);
    this.left = x - BigInt(width >> 1);
    this.top = y - BigInt(height >> 1);
  }

  /** @param {bigint} cells */
  #toPixels(cells) {
    return (cells * BigInt(this.cellSize)) >> BigInt(this.scale);
  }

  /** @param {bigint} pixels */
  #toCells(pixels) {
    return floorDivide(pixels << BigInt(this.scale), BigInt(this.cellSize));
  }

  /** @param {bigint} x */
  screenX(x) {
    return Number(this.#toPixels(x) - this.left);
  }

  /** @param {bigint} y */
  screenY(y) {
    return Number(this.#toPixels(y) - this.top);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Cell}
   */
  cellAt(x, y) {
    const [across, down] = [BigInt(Math.floor(x)), BigInt(Math.floor(y))];
    return { x: this.#toCells(this.left + across), y: this.#toCells(this.top + down) };
  }

  /**
   * The window to ask the server for: a shade for each cell on the screen, or each pixel if that is fewer.
   * @returns {View}
   */
  view() {
    const [first, last] = [this.cellAt(0, 0), this.cellAt(this.width - 1, this.height - 1)];
    const count = (/** @type {bigint} */ span) => Number(span >> BigInt(this.scale)) + 1;
    return { ...first, scale: this.scale, width: count(last.x - first.x), height: count(last.y - first.y) };
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resized(width, height) {
    return new Camera(this.x, this.y, this.zoom, width, height);
  }

  /**
   * @param {number} across Pixels.
   * @param {number} down
   */
  moved(across, down) {
    const [x, y] = [this.x + BigInt(Math.round(across)), this.y + BigInt(Math.round(down))];
    return new Camera(x, y, this.zoom, this.width, this.height);
  }

  /**
   * Zooms in by `steps`, or out, keeping what is under the pixel (x, y) where it is.
   * @param {number} steps
   */
  zoomed(steps, x = this.width >> 1, y = this.height >> 1) {
    const next = new Camera(0n, 0n, this.zoom + steps, this.width, this.height);
    const numerator = BigInt(next.cellSize) << BigInt(this.scale);
    const denominator = BigInt(this.cellSize) << BigInt(next.scale);
    /**
     * @param {bigint} middle
     * @param {number} fromMiddle
     */
    const rescale = (middle, fromMiddle) => {
      const offset = BigInt(Math.floor(fromMiddle));
      return floorDivide((2n * (middle + offset) + 1n) * numerator, 2n * denominator) - offset;
    };
    const [across, down] = [rescale(this.x, x - (this.width >> 1)), rescale(this.y, y - (this.height >> 1))];
    return new Camera(across, down, next.zoom, this.width, this.height);
  }

  /**
   * Centres `rect` at the closest zoom that shows all of it with cells no larger than `largestCell`.
   * @param {Rect} rect
   * @param {number} largestCell
   */
  fitted(rect, largestCell) {
    for (let zoom = CELL_SIZES.findLastIndex((size) => size <= largestCell); ; zoom--) {
      const trial = new Camera(0n, 0n, zoom, this.width, this.height);
      const [width, height] = [trial.#toPixels(rect.width), trial.#toPixels(rect.height)];
      if (zoom === FURTHEST || (width <= this.width * FIT_MARGIN && height <= this.height * FIT_MARGIN)) {
        const [x, y] = [trial.#toPixels(rect.x) + width / 2n, trial.#toPixels(rect.y) + height / 2n];
        return new Camera(x, y, zoom, this.width, this.height);
      }
    }
  }
}
