// Requests to the server.

/** @import {Frame, Progress, View, Volume} from "./protocol.js" */

import { NoAnswer, send } from "./host.js";

const RETRY_MS = 500;

/**
 * Sends a message, or a file as it is, and throws the server's reason if it refuses.
 * @param {string} route
 * @param {object | Blob} [message] Without one, the request only reads, and so is repeated until it is answered.
 * @param {AbortSignal} [signal] Aborting also stops the work on the server.
 */
export async function request(route, message, signal) {
  const body = message instanceof Blob ? message : JSON.stringify(message, bigAsText);
  const type = message instanceof Blob ? "application/octet-stream" : "application/json";
  const method = message ? "POST" : "GET";
  for (;;) {
    try {
      const response = await send(`api/${route}`, { method, type, body, signal });
      if (!response.ok) throw new Error(await response.text());
      return response;
    } catch (error) {
      if (message || !(error instanceof NoAnswer)) throw error;
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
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
 * The cells in a window, or all those of a 3-D grid of size `whole`, once there is a revision later than `seen`.
 * In their place may come the progress of a long step, or nothing, which means "ask again".
 * @param {View} view
 * @param {boolean} copies
 * @param {number[] | null} whole
 * @param {number | null} seen
 * @returns {Promise<Frame | Volume | Progress | null>}
 */
export async function fetchFrame(view, copies, whole, seen) {
  const response = await request("frame", { view, copies, whole, seen });
  if (response.status === 204) return null;
  if (response.status === 202) return response.json();
  const bytes = await response.arrayBuffer();
  const count = (whole ?? [view.width, view.height]).reduce((product, extent) => product * extent);
  const status = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, count)));
  const cells = new Uint8Array(bytes, 0, count);
  return whole ? { size: whole, states: cells, status } : { view, shades: cells, status };
}

/**
 * @param {string} _key
 * @param {unknown} value
 */
function bigAsText(_key, value) {
  return typeof value === "bigint" ? String(value) : value;
}
