// Which part of the plane is on the screen.
//
// The camera keeps its centre in big integers that do not depend on the zoom. So a glider 2^200 cells away
// is as steady as one at home, and zooming out and back in loses nothing.

/** @import {Cell, Rect} from "./geometry.js" */
/** @import {View} from "../net/protocol.js" */

import { floorDivide } from "./geometry.js";

/** Pixels to a cell at zoom 0, 1, 2 and so on. Each zoom below 0 doubles the cells to a pixel. */
const CELL_SIZES = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128];
/** The centre is counted in these parts of a cell. Every cell size divides it, so a pixel is a whole number of them. */
const PARTS = 3840n;
const FURTHEST = -4096;

export class Camera {
  /**
   * @param {bigint} x The centre, in parts of a cell.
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
    /** The side of a pixel, in parts of a cell. */
    this.pixel = (PARTS << BigInt(this.scale)) / BigInt(this.cellSize);
    this.left = floorDivide(x, this.pixel) - BigInt(width >> 1);
    this.top = floorDivide(y, this.pixel) - BigInt(height >> 1);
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
    const [x, y] = [across, down].map((pixels) => BigInt(Math.round(pixels)) * this.pixel);
    return new Camera(this.x + x, this.y + y, this.zoom, this.width, this.height);
  }

  /**
   * Zooms in by `steps`, or out, keeping what is under the pixel (x, y) where it is.
   * @param {number} steps
   */
  zoomed(steps, x = this.width >> 1, y = this.height >> 1) {
    const next = new Camera(0n, 0n, this.zoom + steps, this.width, this.height);
    const offsets = [Math.floor(x) - (this.width >> 1), Math.floor(y) - (this.height >> 1)];
    const [across, down] = offsets.map((offset) => BigInt(offset) * (this.pixel - next.pixel));
    return new Camera(this.x + across, this.y + down, next.zoom, this.width, this.height);
  }

  /** @param {Rect} rect */
  centred({ x, y, width, height }, zoom = this.zoom) {
    const [across, down] = [x * PARTS + (width * PARTS) / 2n, y * PARTS + (height * PARTS) / 2n];
    return new Camera(across, down, zoom, this.width, this.height);
  }

  /** @param {Rect} rect */
  showsPartOf({ x, y, width, height }) {
    const showsColumns = this.screenX(x + width) > 0 && this.screenX(x) < this.width;
    return showsColumns && this.screenY(y + height) > 0 && this.screenY(y) < this.height;
  }

  /**
   * Centres `rect` at the closest zoom that shows all of it with cells no larger than `largestCell`.
   * @param {Rect} rect
   * @param {number} largestCell
   * @param {number} margin Pixels to leave free on each side.
   */
  fitted(rect, largestCell, margin) {
    const [width, height] = [this.width, this.height].map((side) => Math.max(side - 2 * margin, side / 4));
    for (let zoom = CELL_SIZES.findLastIndex((size) => size <= largestCell); ; zoom--) {
      const trial = new Camera(0n, 0n, zoom, this.width, this.height);
      const fits = trial.#toPixels(rect.width) <= width && trial.#toPixels(rect.height) <= height;
      if (fits || zoom === FURTHEST) return this.centred(rect, zoom);
    }
  }
}
