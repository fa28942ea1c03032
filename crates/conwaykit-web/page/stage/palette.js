// The state that drawing gives a cell, and a swatch to choose each under a rule of many states.

/** @import {Cell} from "./geometry.js" */
/** @import {Palette} from "../net/protocol.js" */

import { ask } from "../net/api.js";
import { Latest } from "../net/latest.js";
import { defineForCells } from "../ui/actions.js";
import { channels } from "../ui/colours.js";
import { byId, make } from "../ui/dom.js";
import { showError } from "../ui/notices.js";
import { remembered } from "../ui/signal.js";
import { tool } from "./cursor.js";
import { frame } from "./feed.js";
import { command, status } from "./session.js";

const chosen = remembered("state", 1);
/** The rule under which the state was chosen. */
const chosenUnder = remembered("state's rule", "");
const naming = new Latest();

/** @param {Cell} cell */
function stateOf({ x, y }) {
  if (frame.value?.view.scale !== 0) return 0;
  const { view, shades, status } = frame.value;
  const byte = shades[Number(y - view.y) * view.width + Number(x - view.x)];
  return status.colours.length > 0 ? byte : Math.sign(byte);
}

/**
 * The state of a stroke that starts on this cell. One that starts on a cell of the chosen state rubs out.
 * @param {Cell} cell
 */
export const stateFor = (cell) => (tool.value === "erase" || stateOf(cell) === chosen.value ? 0 : chosen.value);

/**
 * @param {Cell[]} cells
 * @param {number} state
 * @param {boolean} continues Whether it is undone with the last.
 */
export const paint = (cells, state, continues) => command("paint", { cells, alive: state > 0, state, continues });

const liveStates = () => Math.max(status.value.colours.length - 1, 1);

/** @param {number} state */
function choose(state) {
  chosen.value = state;
  tool.value = "draw";
}

/**
 * @param {number} state
 * @param {string | null} name
 */
function swatch(state, name) {
  const [title, onclick] = [`Draw state ${state}${name ? `: ${name}` : ""}`, () => choose(state)];
  const colour = make("i", {});
  colour.style.background = status.value.colours[state];
  const label = make("span", {}, `${state} ${name ?? ""}`.trim());
  return make("button", { type: "button", title, ariaLabel: title, onclick }, colour, label);
}

function markChosen() {
  [...byId("palette").children].forEach((button, index) => {
    button.ariaPressed = String(index + 1 === chosen.value);
  });
}

/** @param {AbortSignal} signal */
async function showSwatches(signal) {
  const states = Array.from({ length: liveStates() }, (_, index) => index + 1);
  if (chosen.value > states.length) chosen.value = 1;
  /** @type {Palette} */
  const { names, first } = states.length > 1 ? await ask("palette", undefined, signal) : { names: [], first: 1 };
  byId("palette").hidden = states.length === 1;
  byId("palette").replaceChildren(...states.map((state) => swatch(state, names[state])));
  if (chosenUnder.value !== status.value.rule) chosen.value = first;
  chosenUnder.value = status.value.rule;
  markChosen();
}

/** Text on the cells must stand out from the rule's own colour for dead ones. */
function suitWelcome() {
  const [dead] = status.value.colours;
  const isDark = dead && channels(dead).reduce((sum, level) => sum + level) < 3 * 128;
  byId("welcome").dataset.on = dead ? (isDark ? "dark" : "light") : "";
}

export function startPalette() {
  status.watchPart(
    ({ rule, colours }) => [rule, colours],
    () => {
      suitWelcome();
      naming.run(showSwatches).catch(showError);
    },
  );
  chosen.watch(markChosen);
  defineForCells("Tools", "next-state", "Draw the next or the last state", ["K", "Shift+K"], (key) => {
    const step = key === "K" ? 1 : liveStates() - 1;
    choose(((chosen.value - 1 + step) % liveStates()) + 1);
  });
}
