// Requests to the server, each with the token from the page's address.

/** @import {Frame, Progress, View} from "./protocol.js" */

const authorization = `Bearer ${new URLSearchParams(location.search).get("token")}`;

/**
 * Sends a message, or a file as it is, and throws the server's reason if it refuses.
 * @param {string} route
 * @param {object | Blob} [message] Without one, the request only reads.
 * @param {AbortSignal} [signal] Aborting also stops the work on the server.
 */
export async function request(route, message, signal) {
  const body = message instanceof Blob ? message : JSON.stringify(message, bigAsText);
  const type = message instanceof Blob ? "application/octet-stream" : "application/json";
  const method = message ? "POST" : "GET";
  const headers = { authorization, "content-type": type };
  const response = await fetch(`api/${route}`, { method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is “conwaykit explore” still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} route
 * @param {object | Blob} [message]
 * @param {AbortSignal} [signal]
 */
export async function ask(route, message, signal) {
  return (await request(route, message, signal)).json();
}

/**
 * The cells in a window, once there is a revision later than `seen`. In their place may come the
 * progress of a long step, or nothing, which means "ask again".
 * @param {View} view
 * @param {boolean} copies
 * @param {number | null} seen
 * @returns {Promise<Frame | Progress | null>}
 */
export async function fetchFrame(view, copies, seen) {
  const response = await request("frame", { view, copies, seen });
  if (response.status === 204) return null;
  if (response.status === 202) return response.json();
  const bytes = await response.arrayBuffer();
  const area = view.width * view.height;
  const status = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, area)));
  return { view, shades: new Uint8Array(bytes, 0, area), status };
}

/**
 * @param {string} _key
 * @param {unknown} value
 */
function bigAsText(_key, value) {
  return typeof value === "bigint" ? String(value) : value;
}
