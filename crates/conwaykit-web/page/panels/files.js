// Getting patterns in: open, drop and paste.

import { uploads } from "../net/host.js";
import { targetCell } from "../stage/cursor.js";
import { slowChange } from "../stage/session.js";
import { define, explain, isTyping } from "../ui/actions.js";
import { byId, input, typed } from "../ui/dom.js";
import { showError } from "../ui/notices.js";

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Blob} content
 */
function upload(route, query, content) {
  Object.assign(query, takeReading());
  if (content.size > uploads.limit)
    showError(`An upload may hold at most ${uploads.limit >> 20} MiB. Open a larger file with “${uploads.instead}”.`);
  else slowChange("Reading", `${route}?${new URLSearchParams(query)}`, content, route === "open");
}

/** How the user wants the next upload to be read. */
function takeReading() {
  const [format, member, salvage] = [typed("read-as", HTMLSelectElement), input("read-member"), input("read-salvage")];
  const reading = { format: format.value, member: member.value.trim(), salvage: salvage.checked ? "true" : "" };
  [format.value, member.value, salvage.checked] = ["", "", false];
  return Object.fromEntries(Object.entries(reading).filter(([, value]) => value));
}

/** @param {File | undefined} file */
function open(file) {
  if (file) upload("open", { name: file.name }, file);
}

/** Inserts a pattern at the pointer, or else in the middle of the view. */
function paste(/** @type {string} */ text) {
  const { x, y } = targetCell();
  if (text.trim()) upload("paste", { x: String(x), y: String(y) }, new Blob([text]));
}

/** @param {DataTransfer | null} data */
function receive(data) {
  if (data?.items[0]?.webkitGetAsEntry()?.isDirectory) showError("That is a folder. Drop one of the files in it.");
  else if (data?.files.length) open(data.files[0]);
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

export function startFiles() {
  const chooser = input("file");
  chooser.addEventListener("change", () => {
    open(chooser.files?.[0]);
    chooser.value = "";
  });
  define("Pattern", "open", "Open a file", ["Ctrl+O"], () => chooser.click());
  acceptDrops();
  acceptPastes();
}
