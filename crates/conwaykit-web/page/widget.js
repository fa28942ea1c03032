// Shows the page in a notebook, and carries its requests in the notebook's own messages. `_widget.py` is the other half.
//
// The page stands in a frame, which gives each widget its own state and styles, and the keys only while it has the
// focus. This module runs outside the frame, and imports nothing.

/** @import {Send} from "./net/protocol.js" */

/** @typedef {{kind: string, id: string, status: number, type: string}} Message */
/** @typedef {(message: Message, buffers: DataView<ArrayBuffer>[]) => void} Listener */

/**
 * @typedef {object} Model
 * @property {(name: string) => unknown} get
 * @property {(message: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 * @property {(event: string, listener: Listener) => void} on
 * @property {(event: string, listener: Listener) => void} off
 */

/** After so long with no message the kernel is asked whether it is there, and after as long again the user is told. */
const PATIENCE_MS = 1500;
/** The pauses between polls, where those are needed. They lengthen while nothing happens. */
const POLL_MS = { least: 10, growth: 1.5, most: 1000 };
const SILENCE = "The explorer is waiting for the kernel, which is busy. If it has been restarted, run the cell again.";
/** @type {Record<string, string>} */
const MEDIA_TYPES = { js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

const randomName = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * Sends a message that does not matter if the kernel has gone, in which case sending throws.
 * @param {Model} model
 * @param {object} message
 */
function mention(model, message) {
  try {
    model.send(message);
  } catch {}
}

/** One view's line to the kernel. Every view hears every answer, and takes its own. */
class Line {
  /** @type {Map<string, (response: Response) => void>} */
  #waiting = new Map();
  #timer = 0;
  #pause = POLL_MS.least;
  #model;
  #showSilence;

  /**
   * @param {Model} model
   * @param {(isSilent: boolean) => void} showSilence
   */
  constructor(model, showSilence) {
    this.#model = model;
    this.#showSilence = showSilence;
    model.on("msg:custom", this.#hear);
  }

  /** @type {Send} */
  send = async (path, { method, type, body, signal }) => {
    const content = typeof body === "string" ? new TextEncoder().encode(body).buffer : await body?.arrayBuffer();
    signal?.throwIfAborted();
    const id = randomName();
    return new Promise((resolve, reject) => {
      const abort = () => {
        this.#abort(id);
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", abort);
      this.#waiting.set(id, (response) => {
        signal?.removeEventListener("abort", abort);
        resolve(response);
      });
      this.#model.send({ kind: "request", id, method, path: `/${path}`, type }, undefined, content ? [content] : []);
      this.#pause = POLL_MS.least;
      this.#awaitMessage();
    });
  };

  close() {
    for (const id of this.#waiting.keys()) this.#abort(id);
    clearTimeout(this.#timer);
    this.#model.off("msg:custom", this.#hear);
  }

  /** @param {string} id */
  #abort(id) {
    this.#waiting.delete(id);
    mention(this.#model, { kind: "abort", id });
  }

  /** @type {Listener} */
  #hear = ({ kind, id, status, type }, [body]) => {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#showSilence(false);
    if (kind === "answer") {
      this.#waiting.get(id)?.(
        new Response(body?.byteLength ? body : null, { status, headers: { "content-type": type } }),
      );
      this.#waiting.delete(id);
    }
    if (this.#model.get("_polls") && this.#waiting.size > 0) this.#awaitMessage();
  };

  #awaitMessage() {
    const poll = () => {
      this.#pause = Math.min(this.#pause * POLL_MS.growth, POLL_MS.most);
      this.#timer = setTimeout(() => this.#showSilence(true), PATIENCE_MS);
      mention(this.#model, { kind: "poll" });
    };
    this.#timer ||= setTimeout(poll, this.#model.get("_polls") ? this.#pause : PATIENCE_MS);
  }
}

/**
 * Gives each file an address in memory. Such an address has no folder, so modules find each other by an import map.
 * @param {Record<string, string>} files
 */
function assemble(files) {
  /** @type {Record<string, string>} */
  const addresses = {};
  for (const [name, text] of Object.entries(files)) {
    const type = MEDIA_TYPES[name.slice(name.lastIndexOf(".") + 1)];
    const fromTop = (/** @type {string} */ path) => new URL(path, `file:///${name}`).pathname.slice(1);
    const content = text.replace(/(?<= from ")\.[^"]+/g, fromTop);
    if (type) addresses[name] = URL.createObjectURL(new Blob([content], { type }));
  }
  const page = new DOMParser().parseFromString(files["index.html"], "text/html");
  for (const attribute of ["src", "href"]) {
    for (const element of page.querySelectorAll(`[${attribute}]`)) {
      element.setAttribute(attribute, addresses[element.getAttribute(attribute) ?? ""]);
    }
  }
  const textContent = JSON.stringify({ imports: addresses });
  page.head.prepend(Object.assign(page.createElement("script"), { type: "importmap", textContent }));
  return { markup: `<!doctype html>${page.documentElement.outerHTML}`, addresses: Object.values(addresses) };
}

export default () => {
  const name = `conwaykit ${randomName()}`;
  let views = 0;
  return {
    /** @param {{model: Model, el: HTMLElement}} view */
    render({ model, el }) {
      const notice = Object.assign(document.createElement("p"), { role: "status", textContent: SILENCE, hidden: true });
      const line = new Line(model, (isSilent) => {
        notice.hidden = !isSilent;
      });
      const frame = document.createElement("iframe");
      Object.assign(frame, { name, title: "conwaykit explorer", allow: "clipboard-write", send: line.send });
      frame.style.cssText = "display: block; box-sizing: border-box; width: 100%; border: 1px solid #8886";
      frame.style.height = `${model.get("_height")}px`;
      /** @type {string[]} */
      const addresses = [];
      line.send("files", { method: "GET", type: "" }).then(async (response) => {
        const page = assemble(await response.json());
        addresses.push(...page.addresses);
        frame.srcdoc = page.markup;
        el.prepend(frame);
      });
      el.append(notice);
      views++;
      return () => {
        line.close();
        for (const address of addresses) URL.revokeObjectURL(address);
        views--;
        if (views === 0) mention(model, { kind: "request", id: name, method: "POST", path: "/api/stop", type: "" });
      };
    },
  };
};
