// The riddle: a census of wrapped grids from one column up, and the oscillators that it finds.

/** @import {Oscillator, Riddle, TaskState, Width} from "../net/protocol.js" */

import { load, status } from "../stage/session.js";
import { byId, facts, input, make, onSubmit, setText } from "../ui/dom.js";
import { showError } from "../ui/notices.js";
import { brief, counted, duration, percentage } from "../ui/numbers.js";
import { remembered } from "../ui/signal.js";
import { drawThumbnail, makeThumbnail } from "../ui/thumbnail.js";
import { Background } from "./background.js";
import { showChart } from "./chart.js";

const PHASE_MS = 450;
/** A census that will take longer than this says so. */
const LONG_SECONDS = 10;

/** @type {Background<Riddle>} */
const census = new Background("riddle", "census");
const riddle = census.standing;
/** The number of columns whose oscillators are on show; 0 for the narrowest grid that has any. */
const picked = remembered("width", 0);
/** @type {{picture: HTMLCanvasElement, phases: string[][]}[]} */
let animated = [];
let tick = 0;

/**
 * @param {number} rows
 * @param {number} columns
 */
const states = (rows, columns) => 1n << BigInt(rows * columns);

/** @param {Width} width */
const oscillating = (width) => width.periods.filter(({ period }) => period > 1);

/** @param {Riddle & TaskState} state */
function verdict({ rows, columns, rule, widths, running, failure }) {
  const answer = widths.find(({ oscillators }) => oscillators.length > 0);
  const barren = answer ? answer.columns - 1 : widths.length;
  const total = widths.slice(0, barren).reduce((sum, width) => sum + states(rows, width.columns), 0n);
  const proof = `With ${counted(rows, "row")} and up to ${counted(barren, "column")}, all ${brief(total)} states die out or stand still.`;
  const stopped = !running && widths.length < columns ? (failure ?? "The census was cancelled.") : "";
  const details = `${barren > 0 ? proof : ""} ${stopped}`;
  if (answer) return [make("strong", {}, `The answer for ${rule} is ${answer.columns}`), details];
  return running ? [] : [make("strong", {}, `No oscillator yet for ${rule}`), details];
}

/**
 * @param {number} rows
 * @param {Width} width
 * @param {boolean} isShown
 */
function tableRow(rows, width, isShown) {
  const { columns } = width;
  const periods = oscillating(width).map(({ period }) => period);
  const onclick = () => {
    picked.value = columns;
  };
  const title = `Show the oscillators of ${rows}×${columns}`;
  const show = make("button", { type: "button", title, onclick, ariaPressed: String(isShown) }, periods.join(", "));
  const cells = [`${rows}×${columns}`, brief(states(rows, columns)), periods.length > 0 ? show : "none"];
  return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
}

/**
 * @param {Oscillator} oscillator
 * @param {string} rule
 */
function card({ period, phases }, rule) {
  const picture = makeThumbnail();
  animated.push({ picture, phases });
  const onclick = () => load("oscillator", { rows: phases[0], period, rule });
  return make("button", { type: "button", className: "card", title: "Load it", onclick }, picture, `Period ${period}`);
}

function animate() {
  for (const { picture, phases } of animated) drawThumbnail(picture, phases[tick % phases.length], true);
}

function showResults() {
  byId("findings").hidden = !riddle.value;
  if (!riddle.value) return;
  const { rows, rule, widths } = riddle.value;
  const fertile = widths.filter(({ oscillators }) => oscillators.length > 0);
  const shown = fertile.find(({ columns }) => columns === picked.value) ?? fertile.at(0);
  byId("verdict").replaceChildren(...verdict(riddle.value));
  byId("widths").hidden = widths.length === 0;
  byId("width-rows").replaceChildren(...widths.map((width) => tableRow(rows, width, width === shown)));
  byId("reason").hidden = rows !== 3 || rule !== "B3/S23" || !shown;
  byId("oscillators").hidden = !shown;
  animated = [];
  if (!shown) return;
  const count = oscillating(shown).reduce((sum, found) => sum + found.classes, 0);
  const some = shown.oscillators.length < count ? `${shown.oscillators.length} of ` : "";
  const classes = counted(count, "class", "classes");
  setText(byId("oscillators-heading"), `${some}${classes} of oscillator on ${rows}×${shown.columns}`);
  byId("oscillator-cards").replaceChildren(...shown.oscillators.map((oscillator) => card(oscillator, rule)));
  const shares = shown.periods.map((found) => [`Period ${found.period}`, percentage(found.states / shown.states)]);
  byId("shares").replaceChildren(facts(Object.fromEntries(shares)));
  animate();
}

/** @param {(Riddle & TaskState) | null} state */
function showProgress(state) {
  if (!state?.running) return;
  const { fraction } = state.running;
  const done = fraction === null ? "" : `: ${Math.floor(fraction * 100)}%`;
  setText(byId("census-activity"), `Following every state of ${state.rows}×${state.widths.length + 1}${done}`);
  const seconds = state.estimate ?? 0;
  byId("census-estimate").hidden = seconds < LONG_SECONDS;
  const advice = `${state.rows}×${state.columns} will take about ${duration(seconds)}. Fewer columns take far less.`;
  setText(byId("census-estimate"), advice);
}

function askQuestion() {
  picked.value = 0;
  census.start({ rows: input("rows").valueAsNumber, columns: input("columns").valueAsNumber }).catch(showError);
}

export async function startRiddle() {
  onSubmit("riddle-form", askQuestion);
  status.watch(({ rule }) => setText(byId("riddle-rule"), rule));
  riddle.watch(showProgress);
  riddle.watchPart(
    (state) => state && [state.rows, state.columns, state.rule, state.widths.length, !state.running],
    showResults,
  );
  riddle.watchPart((state) => state && [state.rows, state.rule], showChart);
  picked.watch(showResults);
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  setInterval(() => {
    if (!stillness.matches) tick++;
    if (byId("riddle").offsetParent) animate();
  }, PHASE_MS);
  await census.resume(({ rows, columns }) => {
    [input("rows").valueAsNumber, input("columns").valueAsNumber] = [rows, columns];
  });
}
