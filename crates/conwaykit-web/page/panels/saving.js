// The Save dialog and its downloads.

/** @import {Choice} from "../net/protocol.js" */

import { ask, request } from "../net/api.js";
import { about, caughtUp } from "../stage/session.js";
import { define } from "../ui/actions.js";
import { byId, input, make, showDialog, typed } from "../ui/dom.js";
import { withCancel } from "../ui/notices.js";

/** The formats of cells that have a button of their own. */
const USUAL = ["rle", "mc"];

const form = typed("save-form", HTMLFormElement);
const others = typed("other-format", HTMLSelectElement);
/** @type {Choice[]} */
let choices = [];

function chosen() {
  const format = String(new FormData(form).get("format"));
  return format === "other" ? others.value : format;
}

/** Says what the chosen format would lose, and asks for frames if it records them. */
function showNotes() {
  const isLivePage = choices.some(({ extension }) => extension === "html");
  typed("gif-fields", HTMLFieldSetElement).disabled = !(chosen() === "gif" || (chosen() === "html" && !isLivePage));
  const notes = choices.find(({ extension }) => extension === chosen())?.notes ?? [];
  byId("save-notes").textContent = notes.map(({ message }) => `Note: ${message}.`).join(" ");
  byId("save-notes").hidden = notes.length === 0;
}

/** The pattern's name, without what a file system might refuse. An extension starts with a letter, unlike `.1`. */
function stem() {
  const name = (about.value.name ?? "").replace(/(\.[a-z][a-z\d]{0,4})+$/i, "");
  const safe = name.replace(/[^\p{L}\p{M}\p{N}._]+/gu, "-").replace(/^[-.]+|[-.]+$/g, "");
  return [...safe].slice(0, 80).join("") || "pattern";
}

/** @param {string} format */
function download(format) {
  const [frames, step, delay] = ["frames", "step", "delay"].map((field) => input(`gif-${field}`).valueAsNumber);
  const message = ["gif", "html"].includes(format) ? { format, frames, step, delay } : { format };
  return withCancel("Saving", async (signal) => {
    await caughtUp();
    const href = URL.createObjectURL(await (await request("save", message, signal)).blob());
    make("a", { href, download: `${stem()}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

/** Offers the formats that can hold the present cells. */
async function offerFormats(/** @type {AbortSignal} */ signal) {
  await caughtUp();
  choices = await ask("formats", undefined, signal);
  const rest = choices.filter(({ extension }) => ![...USUAL, "html"].includes(extension));
  const [before, earlier] = [others.value, chosen()];
  others.replaceChildren(
    ...rest.map(({ extension, label }) => new Option(label, extension, false, extension === before)),
  );
  input("save-other").disabled = rest.length === 0;
  for (const usual of USUAL) input(`save-${usual}`).disabled = !choices.some(({ extension }) => extension === usual);
  const buttons = [...form.getElementsByTagName("input")].filter(({ type, disabled }) => type === "radio" && !disabled);
  const isStillOffered = buttons.some(({ checked }) => checked) && chosen() === earlier;
  if (!isStillOffered) buttons[0].checked = true;
  showNotes();
  showDialog("save-dialog");
}

export function startSaving() {
  others.addEventListener("change", () => {
    input("save-other").checked = true;
  });
  form.addEventListener("change", showNotes);
  form.addEventListener("submit", () => download(chosen()));
  define("Pattern", "save", "Save", ["Ctrl+S"], () => withCancel("Looking at the cells", offerFormats));
}
