// The riddle: a census of wrapped grids from one column up, and the oscillators that it finds.

/** @import {Oscillator, Riddle, Width} from "./protocol.js" */

import { ask } from "./api.js";
import { byId, input, make, onSubmit, setText, sleep, typed } from "./dom.js";
import { clearErrors, showError } from "./notices.js";
import { brief, counted } from "./numbers.js";
import { command } from "./session.js";
import { remembered, Signal } from "./signal.js";
import { drawThumbnail, makeThumbnail } from "./thumbnail.js";

const POLL_MS = 150;
const PHASE_MS = 450;

const riddle = new Signal(/** @type {Riddle | null} */ (null));
/** The number of columns whose oscillators are on show; 0 for the widest grid that has any. */
const picked = remembered("width", 0);
/** @type {{picture: HTMLCanvasElement, phases: string[][]}[]} */
let animated = [];
let tick = 0;

/**
 * @param {number} rows
 * @param {number} columns
 */
const states = (rows, columns) => 1n << BigInt(rows * columns);

/** @param {Riddle} state */
function verdict({ rows, columns, widths, running, failure }) {
  const answer = widths.find(({ classes }) => classes > 0);
  const barren = answer ? answer.columns - 1 : widths.length;
  const total = widths.slice(0, barren).reduce((sum, width) => sum + states(rows, width.columns), 0n);
  const proof = `With ${counted(rows, "row")} and up to ${counted(barren, "column")}, all ${brief(total)} states die out or stand still.`;
  const stopped = !running && widths.length < columns ? (failure ?? "The census was cancelled.") : "";
  const details = `${barren > 0 ? proof : ""} ${stopped}`;
  if (answer) return [make("strong", {}, `The answer is ${answer.columns}`), details];
  return running ? [] : [make("strong", {}, "No oscillator yet"), details];
}

/**
 * @param {number} rows
 * @param {Width} width
 * @param {boolean} isShown
 */
function tableRow(rows, { columns, periods }, isShown) {
  const onclick = () => {
    picked.value = columns;
  };
  const title = `Show the oscillators of ${rows}×${columns}`;
  const show = make("button", { type: "button", title, onclick, ariaPressed: String(isShown) }, periods.join(", "));
  const cells = [`${rows}×${columns}`, brief(states(rows, columns)), periods.length > 0 ? show : "none"];
  return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
}

/** @param {Oscillator} oscillator */
function card({ period, phases }) {
  const picture = makeThumbnail();
  animated.push({ picture, phases });
  const onclick = () => command("oscillator", { rows: phases[0], period });
  return make("button", { type: "button", className: "card", title: "Load it", onclick }, picture, `Period ${period}`);
}

function animate() {
  for (const { picture, phases } of animated) drawThumbnail(picture, phases[tick % phases.length], true);
}

function showResults() {
  if (!riddle.value) return;
  const { rows, widths } = riddle.value;
  const fertile = widths.filter(({ classes }) => classes > 0);
  const shown = fertile.find(({ columns }) => columns === picked.value) ?? fertile.at(-1);
  byId("verdict").replaceChildren(...verdict(riddle.value));
  byId("widths").hidden = widths.length === 0;
  byId("width-rows").replaceChildren(...widths.map((width) => tableRow(rows, width, width === shown)));
  byId("reason").hidden = rows !== 3 || !shown;
  byId("oscillators").hidden = !shown;
  animated = [];
  if (!shown) return;
  const some = shown.oscillators.length < shown.classes ? `${shown.oscillators.length} of ` : "";
  const classes = counted(shown.classes, "class", "classes");
  setText(byId("oscillators-heading"), `${some}${classes} of oscillator on ${rows}×${shown.columns}`);
  byId("oscillator-cards").replaceChildren(...shown.oscillators.map(card));
  animate();
}

/** @param {Riddle | null} state */
function showProgress(state) {
  byId("census-running").hidden = !state?.running;
  if (!state?.running) return;
  const { fraction } = state.running;
  const bar = typed("census-progress", HTMLProgressElement);
  if (fraction === null) bar.removeAttribute("value");
  else bar.value = fraction;
  const done = fraction === null ? "" : `: ${Math.floor(fraction * 100)}%`;
  setText(byId("census-activity"), `Following every state of ${state.rows}×${state.widths.length + 1}${done}`);
}

let latestRun = 0;

/** @param {object} [question] Without one, picks up the census that the server has, if any. */
async function follow(question) {
  const run = ++latestRun;
  for (let message = question; ; message = undefined) {
    /** @type {Riddle | null} */
    const state = await ask("riddle", message);
    if (run !== latestRun) return;
    if (state && !riddle.value)
      [input("rows").valueAsNumber, input("columns").valueAsNumber] = [state.rows, state.columns];
    riddle.value = state;
    if (!state?.running) return;
    await sleep(POLL_MS);
  }
}

export async function startRiddle() {
  onSubmit("riddle-form", () => {
    clearErrors();
    picked.value = 0;
    follow({ rows: input("rows").valueAsNumber, columns: input("columns").valueAsNumber }).catch(showError);
  });
  byId("census-cancel").addEventListener("click", () => ask("riddle/cancel", {}).catch(showError));
  riddle.watch(showProgress);
  riddle.watchPart((state) => state && [state.rows, state.columns, state.widths.length, !state.running], showResults);
  picked.watch(showResults);
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  setInterval(() => {
    if (!stillness.matches) tick++;
    if (byId("riddle").offsetParent) animate();
  }, PHASE_MS);
  await follow();
}
