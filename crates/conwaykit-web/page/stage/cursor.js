// The cell that the user points at, with the mouse or the keys, and the tool that would act on it.

/** @import {Cell} from "./geometry.js" */

import { buttonsFor, defineForCells } from "../ui/actions.js";
import { byId, setText } from "../ui/dom.js";
import { brief } from "../ui/numbers.js";
import { remembered, Signal } from "../ui/signal.js";
import { contains, onGrid, toRect } from "./geometry.js";
import { status } from "./session.js";
import { camera, canvas, copies } from "./viewport.js";

/** @typedef {{x: number, y: number}} Point In the canvas's pixels. */

export const tool = remembered("tool", "draw");

/** The mouse holds on to a point of the screen as the cells move under it, and the keys hold on to a cell. */
export const aim = new Signal(/** @type {{point: Point} | {cell: Cell} | null} */ (null));

/** The cell to mark, because a click or a key would change it. */
export const marked = new Signal(/** @type {Cell | null} */ (null));

/** The cell at the keys' cursor, if they have one. */
export const keyedCell = () => (aim.value && "cell" in aim.value ? aim.value.cell : null);

export function pointedCell() {
  if (aim.value && "point" in aim.value) return camera.value.cellAt(aim.value.point.x, aim.value.point.y);
  return keyedCell();
}

/** The cell that is pointed at, or else the one in the middle of the view. */
export const targetCell = () => pointedCell() ?? camera.value.cellAt(camera.value.width / 2, camera.value.height / 2);

/** @param {Cell} cell */
export const editable = (cell) => onGrid(cell, status.value.extent, copies.value);

/**
 * The selection, if a drag from this cell would move it.
 * @param {Cell} cell
 */
export function movableAt(cell) {
  const rect = tool.value === "select" && status.value.selection && toRect(status.value.selection);
  return rect && contains(rect, cell) ? rect : null;
}

function show() {
  const cell = pointedCell();
  const position = byId("position");
  position.hidden = !cell;
  if (cell) setText(position, `x ${brief(cell.x)} \u2002y ${brief(cell.y)}`);
  const isMarked = cell && (keyedCell() || (["draw", "erase"].includes(tool.value) && editable(cell)));
  if (!isMarked) marked.value = null;
  else if (cell.x !== marked.value?.x || cell.y !== marked.value?.y) marked.value = cell;
  canvas.style.cursor = cell && movableAt(cell) ? "move" : tool.value === "pan" ? "grab" : "crosshair";
}

export function startCursor() {
  for (const [name, label, key] of [
    ["draw", "Draw", "D"],
    ["erase", "Erase", "E"],
    ["select", "Select", "S"],
    ["pan", "Pan", "H"],
  ]) {
    defineForCells("Tools", name, label, [key], () => {
      tool.value = name;
    });
    tool.watch((chosen) => {
      for (const button of buttonsFor(name)) button.ariaPressed = String(chosen === name);
    });
  }
  for (const signal of [aim, camera, tool]) signal.watch(show);
  status.watchPart(({ selection, extent }) => [selection, extent], show);
}
