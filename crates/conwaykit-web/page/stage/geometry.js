// Cells and rectangles of the plane, whose coordinates can be of any size.

/** @import {Area, Status} from "../net/protocol.js" */

/** @typedef {{x: bigint, y: bigint}} Cell */
/** @typedef {{x: bigint, y: bigint, width: bigint, height: bigint}} Rect */

/**
 * @param {bigint} number
 * @param {bigint} divisor Positive.
 */
export function floorDivide(number, divisor) {
  return number / divisor - (number % divisor < 0n ? 1n : 0n);
}

/**
 * @param {Area} area
 * @returns {Rect}
 */
export function toRect({ x, y, width, height }) {
  return { x: BigInt(x), y: BigInt(y), width: BigInt(width), height: BigInt(height) };
}

/**
 * The rectangle of one cell.
 * @param {Cell} cell
 * @returns {Rect}
 */
export const alone = ({ x, y }) => ({ x, y, width: 1n, height: 1n });

/**
 * The rectangle with these opposite corners.
 * @param {Cell} a
 * @param {Cell} b
 * @returns {Rect}
 */
export function spanning(a, b) {
  const [left, right] = a.x < b.x ? [a.x, b.x] : [b.x, a.x];
  const [top, bottom] = a.y < b.y ? [a.y, b.y] : [b.y, a.y];
  return { x: left, y: top, width: right - left + 1n, height: bottom - top + 1n };
}

/**
 * @param {Rect} rect
 * @param {Cell} cell
 */
export function contains({ x, y, width, height }, cell) {
  return cell.x >= x && cell.x < x + width && cell.y >= y && cell.y < y + height;
}

/**
 * The coordinate of the first cell on an axis of a grid, which is centred on the origin.
 * @param {number} extent
 */
export function firstCell(extent) {
  return -BigInt(Math.floor(extent / 2));
}

/**
 * The cell of the grid that shows at `cell`: itself, the one that it is a copy of, or none.
 * @param {Cell} cell
 * @param {Status["extent"]} extent
 * @param {boolean} wrapped
 * @returns {Cell | null}
 */
export function onGrid(cell, { rows, columns }, wrapped) {
  /**
   * @param {bigint} at
   * @param {number | null} extent
   */
  const along = (at, extent) => {
    if (extent === null) return at;
    const turns = floorDivide(at - firstCell(extent), BigInt(extent));
    return turns === 0n || wrapped ? at - turns * BigInt(extent) : null;
  };
  const [x, y] = [along(cell.x, columns), along(cell.y, rows)];
  return x === null || y === null ? null : { x, y };
}

/**
 * The cells on the straight line after `from`, up to and including `to`. Both are on the screen.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Cell[]}
 */
export function line(from, to) {
  const [across, down] = [Number(to.x - from.x), Number(to.y - from.y)];
  const length = Math.max(Math.abs(across), Math.abs(down));
  return Array.from({ length }, (_, index) => ({
    x: from.x + BigInt(Math.round((across * (index + 1)) / length)),
    y: from.y + BigInt(Math.round((down * (index + 1)) / length)),
  }));
}
