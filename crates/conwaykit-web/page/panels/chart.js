// The riddle's chart of which widths hold which periods.

/** @import {ChartRow, Riddle} from "../net/protocol.js" */

import { ask } from "../net/api.js";
import { Latest } from "../net/latest.js";
import { load } from "../stage/session.js";
import { byId, make, setText } from "../ui/dom.js";
import { counted } from "../ui/numbers.js";

const TICK_EVERY = 10;

const charting = new Latest();

/**
 * @param {ChartRow} row
 * @param {string} rule
 */
function chartRow({ period, summary, holds, families }, rule) {
  const witness = families.at(0)?.cells;
  const marks = holds.map((isHeld) => make("i", { className: isHeld ? "held" : "" }));
  const title = `Period ${period}: ${summary}`;
  const onclick = () => load("oscillator", { rows: witness, period, rule });
  const properties = { type: /** @type {const} */ ("button"), title, ariaLabel: title, disabled: !witness, onclick };
  return make("button", properties, make("span", {}, String(period)), ...marks);
}

/** @param {number} columns */
function scale(columns) {
  const ticks = Array.from({ length: columns / TICK_EVERY }, (_, index) => String((index + 1) * TICK_EVERY));
  return make("div", { ariaHidden: "true" }, ...ticks.map((tick) => make("span", {}, tick)));
}

/**
 * @param {Riddle} riddle
 * @param {AbortSignal} signal
 */
async function draw({ rows, rule }, signal) {
  byId("chart").replaceChildren();
  setText(byId("chart-note"), "Working out every width…");
  /** @type {ChartRow[]} */
  const chart = await ask("riddle/chart", undefined, signal);
  const rest = `“conwaykit widths” looks for longer, and may decide period ${chart.length + 2} too.`;
  if (chart.length === 0)
    return setText(byId("chart-note"), `With ${counted(rows, "row")} this takes too long. ${rest}`);
  byId("chart").replaceChildren(...chart.map((row) => chartRow(row, rule)), scale(chart[0].holds.length));
  setText(
    byId("chart-note"),
    `Each row is a period, and each mark a width that holds it. Click a row for its narrowest grid. ${rest}`,
  );
}

/** @param {Riddle | null} riddle */
export function showChart(riddle) {
  if (!riddle) return charting.abandon();
  charting.run((signal) => draw(riddle, signal)).catch((error) => setText(byId("chart-note"), error.message));
}
