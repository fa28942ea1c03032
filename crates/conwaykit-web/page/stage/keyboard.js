// Drawing, selecting, moving and panning with the keys alone.

/** @import {Cell} from "./geometry.js" */

import { areCellsShown, define, defineForCells } from "../ui/actions.js";
import { showNote } from "../ui/notices.js";
import { aim, editable, keyedCell, targetCell, tool } from "./cursor.js";
import { alone, spanning } from "./geometry.js";
import { paint, stateFor } from "./palette.js";
import { caughtUp, command, status } from "./session.js";
import { turn } from "./turntable.js";
import { camera } from "./viewport.js";

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { "←": [-1, 0], "↑": [0, -1], "↓": [0, 1], "→": [1, 0] };
const PAN_PIXELS = 80;
const TURN_PIXELS = 20;

/** The corner from which Shift and the arrows are selecting. */
let anchor = /** @type {Cell | null} */ (null);

/**
 * The cells that an arrow moves by, which are at least a pixel.
 * @param {string} arrow
 * @returns {Cell}
 */
function stride(arrow) {
  const [x, y] = DIRECTIONS[arrow].map((sign) => BigInt(sign) << BigInt(camera.value.scale));
  return { x, y };
}

/** @param {string} arrow */
function moveCursor(arrow) {
  const [from, by] = [targetCell(), stride(arrow)];
  const cell = { x: from.x + by.x, y: from.y + by.y };
  aim.value = { cell };
  if (!camera.value.showsPartOf(alone(cell))) camera.value = camera.value.centred(alone(cell));
  return cell;
}

/**
 * @param {string} arrow
 * @param {boolean} isHeld
 */
function nudge(arrow, isHeld) {
  anchor = null;
  const [x, y] = DIRECTIONS[arrow];
  if (!areCellsShown()) turn(x * TURN_PIXELS, y * TURN_PIXELS);
  else if (status.value.selection) command("move", { ...stride(arrow), continues: isHeld });
  else if (keyedCell()) moveCursor(arrow);
  else camera.value = camera.value.moved(x * PAN_PIXELS, y * PAN_PIXELS);
}

/** @param {string} key */
function extendSelection(key) {
  if (!anchor || !keyedCell()) anchor = targetCell();
  command("select", { area: spanning(anchor, moveCursor(key.replace("Shift+", ""))) });
}

/** Shows the cursor, or if it is there, uses the tool on its cell. */
function useTool() {
  const cell = keyedCell();
  if (!cell) {
    aim.value = { cell: targetCell() };
    return showNote("The arrows move the cursor, Enter uses the tool on its cell, and Esc puts it away.");
  }
  if (tool.value === "select") return command("select", { area: alone(cell) });
  if (tool.value === "pan") return showNote("The Pan tool changes no cell. Press D to draw.");
  if (camera.value.scale > 0) return showNote("Zoom in to draw: a pixel now covers several cells.");
  const target = editable(cell);
  if (!target) return showNote("That cell is outside the grid. Move the cursor inside it.");
  return paint([target], stateFor(cell), false);
}

async function backOut() {
  anchor = null;
  await caughtUp();
  if (status.value.selection) await command("select", { area: null });
  else if (keyedCell()) aim.value = null;
}

export function startKeyboard() {
  const arrows = Object.keys(DIRECTIONS);
  const shifted = arrows.map((arrow) => `Shift+${arrow}`);
  defineForCells("Tools", "use-tool", "Show a cursor; use the tool there", ["Enter"], useTool);
  define("Selection", "nudge", "Move it or the cursor, or pan", arrows, nudge);
  defineForCells("Selection", "extend", "Select", shifted, extendSelection);
  defineForCells("Selection", "deselect", "Deselect, or hide the cursor", ["Esc"], backOut);
}
