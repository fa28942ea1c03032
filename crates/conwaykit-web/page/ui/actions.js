// Each action is defined once, and from that gets its buttons, its keys and its line of help.

import { byId, make, showDialog } from "./dom.js";

const GROUPS = /** @type {const} */ (["Time", "Tools", "Selection", "View", "Pattern"]);
const ARROWS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** @type {Map<string, (key: string, isHeld: boolean) => unknown>} */
const byKey = new Map();

const sections = new Map(GROUPS.map((group) => [group, make("section", {}, make("h3", {}, group))]));

/** @param {string} name */
export function buttonsFor(name) {
  return [...document.getElementsByTagName("button")].filter((button) => button.dataset.action === name);
}

/** @param {string} key */
function keyLabel(key) {
  return isApple ? key.replace("Ctrl+", "⌘") : key;
}

/**
 * @param {typeof GROUPS[number]} group Its heading in the help.
 * @param {string} name It runs for each button with this `data-action`.
 * @param {string} label
 * @param {string[]} keys As `keyName` spells them.
 * @param {(key: string, isHeld: boolean) => unknown} run
 */
export function define(group, name, label, keys, run) {
  for (const key of keys) byKey.set(key, run);
  for (const button of buttonsFor(name)) {
    button.title = `${label} (${keyLabel(keys[0])})`;
    button.addEventListener("click", () => run("", false));
  }
  explain(group, label, keys);
}

/** Whether the flat cells are on show, and not put away for the 3-D view. */
export const areCellsShown = () => byId("cubes").hidden;

/**
 * As `define`, for what acts on the flat cells or their view, and so does nothing while they are put away.
 * @type {typeof define}
 */
export function defineForCells(group, name, label, keys, run) {
  define(group, name, label, keys, (key, isHeld) => areCellsShown() && run(key, isHeld));
}

/**
 * Adds a line to the help.
 * @param {typeof GROUPS[number]} group
 * @param {string} label
 * @param {string[]} keys
 */
export function explain(group, label, keys) {
  const caps = keys.map((key) => make("kbd", {}, keyLabel(key)));
  sections.get(group)?.append(make("p", {}, make("span", {}, label), ...caps));
}

/**
 * @param {string} name
 * @param {boolean} enabled
 */
export function enable(name, enabled) {
  for (const button of buttonsFor(name)) button.disabled = !enabled;
}

/**
 * Such as `F`, `?`, `Space`, `←` or `Ctrl+Shift+Z`. Shift is not named where it chose the symbol.
 * @param {KeyboardEvent} event
 */
function keyName({ key, code, ctrlKey, metaKey, shiftKey }) {
  // A layout without Latin letters has its shortcuts where a QWERTY keyboard has.
  const isForeign = /^[\p{L}\p{M}]$/u.test(key) && !/\p{Script=Latin}/u.test(key) && code.startsWith("Key");
  const symbol = isForeign ? code.slice("Key".length) : key;
  const isLetter = /^[a-z]$/i.test(symbol);
  /** @type {Record<string, string>} */
  const names = { ...ARROWS, " ": "Space", Escape: "Esc", Backspace: "Delete", "=": "+" };
  const name = isLetter ? symbol.toUpperCase() : (names[symbol] ?? symbol);
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey && (isLetter || key in ARROWS) ? "Shift+" : ""}${name}`;
}

/**
 * Whether the user is typing, or in a dialog, so that keys and pastes are not meant for the cells.
 * @param {Event} event
 */
export function isTyping({ target }) {
  const fields = "input:not([type=range], [type=checkbox]), textarea, select";
  // A dialog's field keeps the focus for a moment after it has closed.
  const isInField = target instanceof Element && target.matches(fields) && !target.closest("dialog");
  return isInField || document.querySelector("dialog[open]") !== null;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.defaultPrevented || event.altKey || isTyping(event)) return;
  const key = keyName(event);
  const focused = event.target instanceof Element ? event.target : document.body;
  const belongsToBrowser =
    (["Space", "Enter"].includes(key) && focused.matches("button, [type=checkbox]")) ||
    (event.key in ARROWS && focused.matches("[type=range]")) ||
    (key === "Ctrl+C" && getSelection()?.isCollapsed === false);
  const run = byKey.get(key);
  if (!run || belongsToBrowser) return;
  event.preventDefault();
  run(key, event.repeat);
}

export function startActions() {
  addEventListener("keydown", onKey);
  // A button that kept the focus after a mouse click would take the next Space, which should play.
  addEventListener("click", ({ detail }) => {
    const focused = document.activeElement;
    if (detail > 0 && focused instanceof HTMLButtonElement && !focused.closest("dialog")) focused.blur();
  });
  for (const button of document.querySelectorAll("[data-close]")) {
    button.addEventListener("click", () => button.closest("dialog")?.close());
  }
  byId("shortcuts").append(...sections.values());
  define("View", "help", "This help", ["?"], () => showDialog("help-dialog"));
}
