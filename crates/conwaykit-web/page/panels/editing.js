// Undo, clearing, and what can be done to a selection.

import { request } from "../net/api.js";
import { caughtUp, command, replace, status } from "../stage/session.js";
import { define, defineForCells, enable } from "../ui/actions.js";
import { byId, setText } from "../ui/dom.js";
import { showNote, withCancel } from "../ui/notices.js";
import { brief } from "../ui/numbers.js";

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

export function startEditing() {
  define("Tools", "undo", "Undo", ["Ctrl+Z"], () => command("undo"));
  define("Tools", "redo", "Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], () => command("redo"));
  define("Tools", "clear", "Clear everything", ["Shift+N"], () => replace("clear"));
  defineForCells("Selection", "select-all", "Select all", ["Ctrl+A"], () => command("selectAll"));
  defineForCells("Selection", "rotate", "Rotate clockwise", ["R"], () => command("rotate"));
  defineForCells("Selection", "flip-across", "Flip left to right", ["X"], () => command("flipAcross"));
  defineForCells("Selection", "flip-down", "Flip top to bottom", ["Y"], () => command("flipDown"));
  defineForCells("Selection", "copy", "Copy as RLE", ["Ctrl+C"], copy);
  defineForCells("Selection", "cut", "Cut", ["Ctrl+X"], cut);
  defineForCells("Selection", "delete", "Delete", ["Delete"], () => command("delete"));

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
