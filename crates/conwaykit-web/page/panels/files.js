// Getting patterns in: open, drop and paste.

import { uploads } from "../net/host.js";
import { targetCell } from "../stage/cursor.js";
import { slowChange } from "../stage/session.js";
import { areCellsShown, define, explain, isTyping } from "../ui/actions.js";
import { byId, input, showDialog, typed } from "../ui/dom.js";
import { showError, showNote, showWarning } from "../ui/notices.js";

/** @typedef {Record<string, string>} Reading How an upload is to be read, where its content does not say. */

const chooser = input("file");
/** For the file that is being chosen. */
let chosenReading = /** @type {Reading} */ ({});

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Blob} content
 */
async function upload(route, query, content) {
  if (content.size > uploads.limit)
    showError(`An upload may hold at most ${uploads.limit >> 20} MiB. Open a larger file with “${uploads.instead}”.`);
  else await slowChange("Reading", `${route}?${new URLSearchParams(query)}`, content, route === "open");
}

/** Takes the dialog's settings, which hold for one text or file. */
function dialogReading() {
  const [format, member, salvage] = [typed("read-as", HTMLSelectElement), input("read-member"), input("read-salvage")];
  const reading = { format: format.value, member: member.value.trim(), salvage: salvage.checked ? "true" : "" };
  [format.value, member.value, salvage.checked] = ["", "", false];
  return Object.fromEntries(Object.entries(reading).filter(([, value]) => value));
}

/**
 * @param {File[]} files
 * @param {Reading} [reading]
 */
async function open([file, ...others], reading) {
  if (!file) return;
  await upload("open", { name: file.name, ...reading }, file);
  const names = others.map(({ name }) => name).join(", ");
  if (names) showWarning(`The explorer shows one pattern at a time, so it has not opened ${names}.`);
}

/** @param {Reading} reading */
function chooseFile(reading) {
  chosenReading = reading;
  chooser.click();
}

/**
 * Inserts a pattern at the pointer, or else in the middle of the view.
 * @param {string} text
 * @param {Reading} [reading]
 */
function paste(text, reading) {
  const { x, y } = targetCell();
  if (!areCellsShown()) showNote("To paste into the grid, press U to go back to the slices.");
  else if (text.trim()) upload("paste", { x: String(x), y: String(y), ...reading }, new Blob([text]));
}

/** @param {DataTransfer | null} data */
function receive(data) {
  if (data?.items[0]?.webkitGetAsEntry()?.isDirectory) showError("That is a folder. Drop one of the files in it.");
  else if (data?.files.length) open([...data.files]);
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
    const [choice, reading] = [submitter?.getAttribute("value"), dialogReading()];
    if (choice === "file") chooseFile(reading);
    else if (choice === "open") upload("open", reading, new Blob([text.value]));
    else paste(text.value, reading);
  });
  byId("paste-dialog").addEventListener("close", dialogReading);
  explain("Pattern", "Paste at the pointer", ["Ctrl+V"]);
  define("Pattern", "paste", "Paste RLE or an apgcode", ["V"], () => {
    showDialog("paste-dialog");
    text.select();
  });
}

export function startFiles() {
  chooser.addEventListener("change", () => {
    open([...(chooser.files ?? [])], chosenReading);
    chosenReading = {};
    chooser.value = "";
  });
  define("Pattern", "open", "Open a file", ["Ctrl+O"], () => chooseFile({}));
  acceptDrops();
  acceptPastes();
}
