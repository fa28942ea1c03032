// Undo, clearing, and what can be done to a selection.

import { define, enable } from "./actions.js";
import { request } from "./api.js";
import { byId, setText } from "./dom.js";
import { showError, showNote, withCancel } from "./notices.js";
import { brief } from "./numbers.js";
import { caughtUp, command, status } from "./session.js";
import { camera, liveBounds } from "./viewport.js";

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { "←": [-1, 0], "↑": [0, -1], "↓": [0, 1], "→": [1, 0] };
const PAN_PIXELS = 80;

/** @param {string} key */
function nudge(key) {
  const [x, y] = DIRECTIONS[key];
  const scale = BigInt(camera.value.scale);
  if (status.value.selection) command("move", { x: BigInt(x) << scale, y: BigInt(y) << scale });
  else camera.value = camera.value.moved(x * PAN_PIXELS, y * PAN_PIXELS);
}

/** Copies the selection, or everything if there is none. */
async function copy() {
  let copied = false;
  await withCancel("Copying", async (signal) => {
    await caughtUp();
    const response = await request("save", { format: "rle", selection: true }, signal);
    await navigator.clipboard.writeText(await response.text());
    showNote("Copied as RLE.");
    copied = true;
  });
  return copied;
}

async function cut() {
  if (status.value.selection && (await copy())) await command("delete");
}

async function selectAll() {
  await command("select", { area: await liveBounds() });
}

export function startEditing() {
  define("Tools", "undo", "Undo", ["Ctrl+Z"], () => command("undo"));
  define("Tools", "redo", "Redo", ["Ctrl+Shift+Z"], () => command("redo"));
  define("Tools", "clear", "Clear everything", ["Shift+N"], () => command("clear"));
  define("Selection", "select-all", "Select all", ["Ctrl+A"], () => selectAll().catch(showError));
  define("Selection", "nudge", "Move, or pan", Object.keys(DIRECTIONS), nudge);
  define("Selection", "rotate", "Rotate clockwise", ["R"], () => command("rotate"));
  define("Selection", "flip-across", "Flip left to right", ["X"], () => command("flipAcross"));
  define("Selection", "flip-down", "Flip top to bottom", ["Y"], () => command("flipDown"));
  define("Selection", "copy", "Copy as RLE", ["Ctrl+C"], copy);
  define("Selection", "cut", "Cut", ["Ctrl+X"], cut);
  define("Selection", "delete", "Delete", ["Delete"], () => command("delete"));
  define("Selection", "deselect", "Deselect", ["Esc"], () => command("select", { area: null }));

  status.watchPart(
    ({ canUndo, canRedo, selection }) => [canUndo, canRedo, selection],
    ({ canUndo, canRedo, selection }) => {
      enable("undo", canUndo);
      enable("redo", canRedo);
      byId("selection").hidden = !selection;
      if (selection) setText(byId("selection-size"), `${brief(selection.height)} × ${brief(selection.width)}`);
    },
  );
}
