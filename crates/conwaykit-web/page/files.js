// Getting patterns in and out: open, drop, paste and save.

import { define, explain, isTyping } from "./actions.js";
import { request } from "./api.js";
import { byId, input, make, typed } from "./dom.js";
import { showError, withCancel } from "./notices.js";
import { hovered } from "./pointer.js";
import { about, caughtUp, slowChange } from "./session.js";
import { camera } from "./viewport.js";

/** The server's limit. A browser reports an upload that is cut short only as a lost connection. */
const UPLOAD_LIMIT = 64 << 20;

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Blob} content
 */
function upload(route, query, content) {
  const format = takeFormat();
  if (format) query.format = format;
  if (content.size > UPLOAD_LIMIT) showError(`An upload may hold at most ${UPLOAD_LIMIT >> 20} MiB.`);
  else slowChange("Reading", `${route}?${new URLSearchParams(query)}`, content);
}

/** The format that the user has chosen for the next upload. */
function takeFormat() {
  const choice = typed("read-as", HTMLSelectElement);
  const format = choice.value;
  choice.value = "";
  return format;
}

/** @param {File | undefined} file */
function open(file) {
  if (file) upload("open", { name: file.name }, file);
}

/** Inserts a pattern at the pointer, or else in the middle of the view. */
function paste(/** @type {string} */ text) {
  const { x, y } = hovered.value ?? camera.value.cellAt(camera.value.width / 2, camera.value.height / 2);
  if (text.trim()) upload("paste", { x: String(x), y: String(y) }, new Blob([text]));
}

/** @param {DataTransfer | null} data */
function receive(data) {
  if (data?.files.length) open(data.files[0]);
  else if (data) paste(data.getData("text/plain"));
}

function acceptDrops() {
  let depth = 0;
  /** @param {number} next */
  const setDepth = (next) => {
    depth = Math.max(next, 0);
    byId("drop").hidden = depth === 0;
  };
  addEventListener("dragenter", () => setDepth(depth + 1));
  addEventListener("dragleave", () => setDepth(depth - 1));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    setDepth(0);
    if (isTyping(event) && !event.dataTransfer?.files.length) return;
    event.preventDefault();
    receive(event.dataTransfer);
  });
}

function acceptPastes() {
  addEventListener("paste", (event) => {
    if (!isTyping(event)) receive(event.clipboardData);
  });
  const text = typed("paste-text", HTMLTextAreaElement);
  typed("paste-form", HTMLFormElement).addEventListener("submit", ({ submitter }) => {
    if (submitter?.getAttribute("value") === "open") upload("open", {}, new Blob([text.value]));
    else paste(text.value);
  });
  explain("Pattern", "Paste at the pointer", ["Ctrl+V"]);
  define("Pattern", "paste", "Paste RLE or an apgcode", ["V"], () => {
    typed("paste-dialog", HTMLDialogElement).showModal();
    text.select();
  });
}

/** @param {string} format */
function download(format) {
  const [frames, step, delay] = ["frames", "step", "delay"].map((field) => input(`gif-${field}`).valueAsNumber);
  const message = format === "gif" ? { format, frames, step, delay } : { format };
  const stem = (about.value.name ?? "").replace(/(\.\w{1,5})+$/, "").replace(/[^\p{L}\p{N}]+/gu, "-");
  return withCancel("Saving", async (signal) => {
    await caughtUp();
    const href = URL.createObjectURL(await (await request("save", message, signal)).blob());
    make("a", { href, download: `${stem.replace(/^-|-$/g, "").slice(0, 80) || "pattern"}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

function offerSaving() {
  const form = typed("save-form", HTMLFormElement);
  const format = () => String(new FormData(form).get("format"));
  form.addEventListener("change", () => {
    typed("gif-fields", HTMLFieldSetElement).disabled = format() !== "gif";
  });
  form.addEventListener("submit", () => download(format()));
  define("Pattern", "save", "Save", ["Ctrl+S"], () => typed("save-dialog", HTMLDialogElement).showModal());
}

export function startFiles() {
  const chooser = input("file");
  chooser.addEventListener("change", () => {
    open(chooser.files?.[0]);
    chooser.value = "";
  });
  define("Pattern", "open", "Open a file", ["Ctrl+O"], () => chooser.click());
  acceptDrops();
  acceptPastes();
  offerSaving();
}
