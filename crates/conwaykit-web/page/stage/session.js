// The page's copy of the server's state, and the commands that change it.

/** @import {About, Reply, Status} from "../net/protocol.js" */

import { ask } from "../net/api.js";
import { keepsOrder } from "../net/host.js";
import { Latest } from "../net/latest.js";
import { focusStage } from "../ui/dom.js";
import { clearErrors, clearWarnings, showError, showNote, showWarning, withCancel } from "../ui/notices.js";
import { Signal } from "../ui/signal.js";

/** @type {Signal<Status>} */
export const status = new Signal(await ask("status"));

/** @type {Signal<About>} */
export const about = new Signal(await ask("about"));

const describing = new Latest();
/** Whatever replaces the whole pattern. */
const opening = new Latest();

for (const warning of about.value.warnings) showWarning(warning);

/**
 * Takes a status unless a later one has overtaken it.
 * @param {Status} next
 */
export function accept(next) {
  if (next.revision <= status.value.revision) return;
  if (next.failure && next.failure !== status.value.failure) showError(next.failure);
  const isDescribed = next.described === status.value.described;
  status.value = next;
  if (!isDescribed) describing.run(describe).catch(showError);
}

/** @param {AbortSignal} signal */
async function describe(signal) {
  clearWarnings();
  about.value = await ask("about", undefined, signal);
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Runs `work` after all that was asked before. Where the line keeps the order it starts at once, so that clicks reach a
 * busy kernel before the cells that are queued after them.
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const result = keepsOrder ? work() : queue.then(work);
  queue = Promise.allSettled([queue, result]).then(() => {});
  return result;
}

/** Waits until the server has every command so far, so that what is read from it next is up to date. */
export const caughtUp = () => queue;

/** @param {Reply} reply */
function applyReply(reply) {
  clearErrors();
  accept(reply.status);
  for (const note of reply.notes) showWarning(note);
  if (reply.remark) showNote(reply.remark);
}

/**
 * Sends a command. A refusal is shown in the page, and changes nothing.
 * @param {string} type
 * @param {object} [details]
 */
export function command(type, details) {
  return inTurn(() => ask("command", { type, ...details })).then(applyReply, showError);
}

/**
 * Sends a command that replaces the pattern, and so outdates any that is still being read.
 * @param {string} type
 * @param {object} [details]
 */
export function replace(type, details) {
  opening.abandon();
  return command(type, details);
}

/**
 * Replaces the pattern with one that was chosen in a panel. The next Space should play it, and not choose it again.
 * @param {string} type
 * @param {object} details
 */
export function load(type, details) {
  focusStage();
  return replace(type, details);
}

/**
 * Sends a change that may take long, and so can be cancelled and holds up no command.
 * @param {string} label
 * @param {string} route
 * @param {object | Blob} message
 * @param {boolean} replaces Whether it replaces the pattern, rather than adding to it.
 */
export async function slowChange(label, route, message, replaces) {
  if (replaces) opening.abandon();
  const { signal: outdated } = opening;
  await caughtUp();
  await withCancel(label, async (signal) => applyReply(await ask(route, message, signal)), outdated);
}
