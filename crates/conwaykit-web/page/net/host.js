// What differs between a browser's tab, which talks to a server, and a frame in a notebook.

/** @import {Send} from "./protocol.js" */

/** `widget.js` leaves this on the frame that holds the page. */
const sendThroughNotebook = /** @type {{send?: Send} | null} */ (frameElement)?.send;

const isInNotebook = sendThroughNotebook !== undefined;

/** A notebook's line delivers requests in the order in which they were made, where a browser's may overtake each other. */
export const keepsOrder = isInNotebook;

/** In a notebook, the element whose `data-theme` is the notebook's. */
export const themeHolder = isInNotebook ? /** @type {HTMLElement} */ (frameElement) : null;

/** Tells this explorer from others with the same origin, such as another run of the server on the same port. */
export const identity = isInNotebook ? window.name : location.search;

/** A larger upload would only be reported as a lost connection. A notebook's server takes messages of up to 10 MiB. */
export const uploads = isInNotebook
  ? { limit: 8 << 20, instead: "ck.explore(FILE)" }
  : { limit: 64 << 20, instead: "conwaykit explore FILE" };

/** The wheel scrolls a notebook until the user has clicked on the page. */
export const isWheelOurs = () => !isInNotebook || document.hasFocus();

const authorization = `Bearer ${new URLSearchParams(location.search).get("token")}`;

/** The server answers sooner than this to all but work that the user can cancel. */
const LONGEST_WAIT_MS = 30_000;

/** A request or its answer has been lost. */
export class NoAnswer extends Error {
  message = "The server did not answer. Is “conwaykit explore” still running?";
}

/** @type {Send} */
async function sendToServer(path, { method, type, body, signal }) {
  const limits = method === "GET" || !signal ? [AbortSignal.timeout(LONGEST_WAIT_MS)] : [];
  const headers = { authorization, "content-type": type };
  try {
    return await fetch(path, { method, headers, body, signal: AbortSignal.any(signal ? [signal, ...limits] : limits) });
  } catch (error) {
    throw signal?.aborted ? error : new NoAnswer();
  }
}

export const send = sendThroughNotebook ?? sendToServer;

/**
 * A browser may deny storage to a notebook's frames, and then things are kept only until a reload.
 * @param {"localStorage" | "sessionStorage"} name
 * @returns {Pick<Storage, "getItem" | "setItem">}
 */
export function storage(name) {
  try {
    return window[name];
  } catch {
    const items = new Map();
    return { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
  }
}
