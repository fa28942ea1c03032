// What differs between a browser's tab, which talks to a server, and a frame in a notebook.

/** @import {Send} from "./protocol.js" */

/** `widget.js` leaves this on the frame that holds the page. */
const sendThroughNotebook = /** @type {{send?: Send} | null} */ (frameElement)?.send;

const isInNotebook = sendThroughNotebook !== undefined;

/** Tells this explorer from others with the same origin, such as another run of the server on the same port. */
export const identity = isInNotebook ? window.name : location.search;

/** A larger upload would only be reported as a lost connection. A notebook's server takes messages of up to 10 MiB. */
export const uploads = isInNotebook
  ? { limit: 8 << 20, instead: "ck.explore(FILE)" }
  : { limit: 64 << 20, instead: "conwaykit explore FILE" };

/** The wheel scrolls a notebook until the user has clicked on the page. */
export const isWheelOurs = () => !isInNotebook || document.hasFocus();

const authorization = `Bearer ${new URLSearchParams(location.search).get("token")}`;

const NO_ANSWER = isInNotebook
  ? "The kernel has gone, or has been restarted. Run the cell again."
  : "The server does not answer. Is “conwaykit explore” still running?";

/** @type {Send} */
function sendToServer(path, { method, type, body, signal }) {
  return fetch(path, { method, headers: { authorization, "content-type": type }, body, signal });
}

/** @type {Send} */
export function send(path, request) {
  return (sendThroughNotebook ?? sendToServer)(path, request).catch((error) => {
    throw request.signal?.aborted ? error : new Error(NO_ANSWER);
  });
}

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
