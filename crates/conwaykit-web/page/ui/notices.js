// Errors, notes and cancellable work, shown over the cells.

import { byId, make } from "./dom.js";
import { icon } from "./icons.js";

const NOTE_MS = 5000;
/** Work that ends sooner than this would only make a notice flicker. */
const PATIENCE_MS = 250;

const list = byId("notices");

/**
 * @param {string} role
 * @param {string} text
 */
function show(role, text) {
  for (const old of [...list.children]) if (old.textContent === text) old.remove();
  const close = make("button", { type: "button", ariaLabel: "Dismiss" }, icon("close"));
  const notice = make("div", { className: "notice", role }, make("span", {}, text), close);
  close.addEventListener("click", () => notice.remove());
  list.append(notice);
  return notice;
}

export function clearErrors() {
  for (const notice of list.querySelectorAll("[role=alert]")) notice.remove();
}

/** @param {unknown} error */
export function showError(error) {
  clearErrors();
  show("alert", error instanceof Error ? error.message : String(error));
}

/** @param {string} text */
export function showNote(text) {
  const notice = show("status", text);
  setTimeout(() => notice.remove(), NOTE_MS);
}

/** Shows a remark on a file, which stays until it is dismissed or another pattern is opened. */
export function showWarning(/** @type {string} */ text) {
  show("status", text).dataset.warning = "";
}

export function clearWarnings() {
  for (const notice of list.querySelectorAll("[data-warning]")) notice.remove();
}

/**
 * Runs `work`, with a Cancel button if it takes long, and shows its error if it fails.
 * @param {string} label
 * @param {(signal: AbortSignal) => Promise<void>} work
 * @param {AbortSignal} [outdated] Cancels it too.
 */
export async function withCancel(label, work, outdated) {
  const controller = new AbortController();
  const signal = AbortSignal.any(outdated ? [controller.signal, outdated] : [controller.signal]);
  const cancel = make("button", { type: "button", className: "outlined", onclick: () => controller.abort() }, "Cancel");
  const bar = make("progress", { ariaLabel: label });
  const notice = make("div", { className: "notice", role: "status" }, make("span", {}, label), bar, cancel);
  const timer = setTimeout(() => list.append(notice), PATIENCE_MS);
  clearErrors();
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) showError(error);
  } finally {
    clearTimeout(timer);
    notice.remove();
  }
}
