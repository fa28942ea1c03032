// Colouring cells by age, or by the trail that they leave.
//
// It rests on the generations that the page has shown. So whatever happens between two frames, or off the screen,
// leaves no mark.

/** @import {Frame, View} from "../net/protocol.js" */

import { buttonsFor, defineForCells, enable } from "../ui/actions.js";
import { channels, mixed, pixelsOf } from "../ui/colours.js";
import { showNote } from "../ui/notices.js";
import { remembered } from "../ui/signal.js";
import { colours } from "../ui/theme.js";
import { frame } from "./feed.js";
import { status } from "./session.js";

/** @type {Record<string, {next: string, note: string}>} */
const WAYS = {
  plain: { next: "age", note: "All live cells have one colour." },
  age: { next: "trail", note: "Colour by age: from now on a cell is born orange, and fades as it lives." },
  trail: { next: "plain", note: "Colour by trail: from now on a cell that dies leaves an orange mark." },
};
/** The greatest mark, which a tint reaches after 256 generations. */
const OLDEST = 257;

export const colourBy = remembered("colour by", "plain");

/**
 * For each pixel of a frame, 1 more than the generations since it was born (for ages) or last alive (for trails).
 * It is 0 if the pixel is dead, or has never been alive.
 * @type {{frame: Frame, marks: Uint16Array} | null}
 */
let memory = null;

/**
 * The marks of another window of the same scale, with `unknown` where there is none.
 * @param {{frame: Frame, marks: Uint16Array}} earlier
 * @param {View} to
 * @param {number} unknown
 */
function carried({ frame: { view: from }, marks }, to, unknown) {
  const [across, down] = [to.x - from.x, to.y - from.y].map((cells) => Number(cells >> BigInt(to.scale)));
  if (across === 0 && down === 0 && from.width === to.width && from.height === to.height) return marks;
  const moved = new Uint16Array(to.width * to.height).fill(unknown);
  const [left, right] = [Math.max(0, -across), Math.min(to.width, from.width - across)];
  for (let y = Math.max(0, -down); left < right && y < Math.min(to.height, from.height - down); y++) {
    const start = (y + down) * from.width + across;
    moved.set(marks.subarray(start + left, start + right), y * to.width + left);
  }
  return moved;
}

/** @param {Frame} shown */
const subject = ({ view, status }) => [view.scale, status.document, status.slice, status.rule, status.size].join(" ");

/** @param {Frame | null} latest */
function record(latest) {
  const earlier = memory;
  memory = null;
  if (!latest || colourBy.value === "plain" || latest.status.colours.length > 0) return;
  const isAge = colourBy.value === "age";
  // A cell whose birth was not seen counts as old, unless the run starts here.
  const unknown = isAge && latest.status.canReset ? OLDEST : 0;
  const elapsed = earlier ? Number(BigInt(latest.status.generation) - BigInt(earlier.frame.status.generation)) : 0;
  const follows = earlier && elapsed >= 0 && subject(earlier.frame) === subject(latest);
  const marks = follows ? carried(earlier, latest.view, unknown) : new Uint16Array(latest.shades.length).fill(unknown);
  const [shades, ageing] = [latest.shades, follows ? Math.min(elapsed, OLDEST) : 0];
  for (let index = 0; index < shades.length; index++) {
    const aged = marks[index] && Math.min(marks[index] + ageing, OLDEST);
    if (isAge) marks[index] = shades[index] && (aged || 1);
    else marks[index] = shades[index] ? 1 : aged;
  }
  memory = { frame: latest, marks };
}

/** The pixel of each mark. Young cells differ most from one another, so the scale is logarithmic. */
function ramp() {
  const [orange, live, dead] = [colours.value.selection, colours.value.live, colours.value.dead].map(channels);
  const tint = (/** @type {number} */ mark) => {
    const time = Math.log(Math.max(mark, 1)) / Math.log(OLDEST);
    return colourBy.value === "age" ? mixed(orange, live, time) : mixed(orange, dead, 0.15 + 0.65 * time);
  };
  return pixelsOf(Array.from({ length: OLDEST + 1 }, (_, mark) => tint(mark)));
}

/**
 * Tints the pixels of a frame that has been painted plainly.
 * @param {Frame} shown
 * @param {Uint32Array} pixels
 */
export function addTints(shown, pixels) {
  if (memory?.frame !== shown) return;
  // Under a trail, the mark 1 is on a live cell, or on one that was rubbed out before it could die.
  const [{ marks }, tints, least] = [memory, ramp(), colourBy.value === "age" ? 1 : 2];
  for (let index = 0; index < marks.length; index++) if (marks[index] >= least) pixels[index] = tints[marks[index]];
}

export function startTints() {
  frame.watch(record);
  colourBy.watch((way) => {
    memory = null;
    record(frame.value);
    for (const button of buttonsFor("tint")) button.ariaPressed = String(way !== "plain");
  });
  status.watchPart(
    ({ colours }) => colours.length,
    ({ colours }) => enable("tint", colours.length === 0),
  );
  defineForCells("View", "tint", "Colour by age or by trail", ["C"], () => {
    if (status.value.colours.length > 0) return showNote("Under this rule the colours show the states.");
    colourBy.value = WAYS[colourBy.value].next;
    showNote(WAYS[colourBy.value].note);
  });
}
