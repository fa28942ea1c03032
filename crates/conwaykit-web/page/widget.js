// Shows the page in a notebook, and carries its requests in the notebook's own messages. `widget.py` is the other half.
//
// The page stands in a frame, which gives each widget its own state and styles, and the keys only while it has the
// focus. This module runs outside the frame, and imports nothing.

/** @import {Send} from "./net/protocol.js" */

/** @typedef {{kind: "answer", id: string, status: number, type: string}} Answer */
/** @typedef {{kind: "heard", view: string, missing: string[]}} Receipt Lists the requests that never came. */
/** @typedef {(message: Answer | Receipt, buffers: DataView<ArrayBuffer>[]) => void} Listener */
/** @typedef {{head: string[], content: ArrayBuffer[], resolve: (response: Response) => void}} Call */

/**
 * @typedef {object} Model
 * @property {(name: string) => unknown} get
 * @property {(message: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 * @property {(event: string, listener: Listener) => void} on
 * @property {(event: string, listener: Listener) => void} off
 */

/** The pauses between polls, which lengthen while nothing happens. Where only a poll can bring answers, they are short. */
const PAUSE_MS = { checking: { least: 500, most: 3000 }, fetching: { least: 10, most: 1000 } };
/** How long a poll may go unanswered. A busy kernel queues them all, so that lengthens too. */
const PATIENCE_MS = { least: 1000, most: 30_000 };
const GROWTH = 1.5;
const NOTICES = {
  silent: "The explorer is waiting for the kernel, which is busy or out of reach. It will catch up by itself.",
  gone: "The kernel has been restarted or shut down. Run the cell again.",
};
/** @type {Record<string, string>} */
const MEDIA_TYPES = { js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

const randomName = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * One view's line to the kernel. Every view hears every answer, and takes its own.
 *
 * A message may be lost either way, so each lists all the requests that have no answer yet, and while there are any
 * the line keeps polling. The kernel then repeats its answers, and says which requests to repeat.
 */
class Line {
  #view = randomName();
  /** @type {Map<string, Call>} */
  #waiting = new Map();
  #timer = 0;
  #pollDue = Number.POSITIVE_INFINITY;
  #unansweredPolls = 0;
  #pause = 0;
  #pauses;
  #model;
  #showSilence;

  /**
   * @param {Model} model
   * @param {(isSilent: boolean) => void} showSilence
   */
  constructor(model, showSilence) {
    this.#model = model;
    this.#showSilence = showSilence;
    this.#pauses = model.get("_polls") ? PAUSE_MS.fetching : PAUSE_MS.checking;
    model.on("msg:custom", this.#hear);
  }

  /** @type {Send} */
  send = async (path, { method, type, body, signal }) => {
    const content = typeof body === "string" ? new TextEncoder().encode(body).buffer : await body?.arrayBuffer();
    signal?.throwIfAborted();
    const id = randomName();
    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => {
        if (this.#waiting.delete(id)) this.#tell("poll");
        reject(signal.reason);
      });
      const call = { head: [id, method, `/${path}`, type], content: content ? [content] : [], resolve };
      this.#waiting.set(id, call);
      this.#tell("request", call);
      this.#pause = this.#pauses.least;
      this.#pollWithin(PAUSE_MS.checking.least);
    });
  };

  /** @param {boolean} isLast Whether no other view is left, so that the kernel can put the explorer away. */
  close(isLast) {
    this.#waiting.clear();
    this.#tell(isLast ? "leave" : "poll");
    clearTimeout(this.#timer);
    this.#model.off("msg:custom", this.#hear);
  }

  /**
   * @param {string} kind
   * @param {Call} [call]
   */
  #tell(kind, call) {
    const message = { kind, view: this.#view, waiting: [...this.#waiting.keys()], request: call?.head };
    try {
      this.#model.send(message, undefined, call?.content);
    } catch {
      // Sending throws if the kernel has gone, which is only one more lost message.
    }
  }

  /** @type {Listener} */
  #hear = (message, [body]) => {
    this.#unansweredPolls = 0;
    this.#showSilence(false);
    if (message.kind === "answer") {
      const { id, status, type } = message;
      const headers = { "content-type": type };
      this.#waiting.get(id)?.resolve(new Response(body?.byteLength ? body : null, { status, headers }));
      this.#waiting.delete(id);
    } else if (message.view === this.#view) {
      for (const [id, call] of this.#waiting) if (message.missing.includes(id)) this.#tell("request", call);
      this.#pause = message.missing.length > 0 ? this.#pauses.least : Math.min(this.#pause * GROWTH, this.#pauses.most);
      this.#pollDue = Number.POSITIVE_INFINITY;
      this.#pollWithin(this.#pause);
    }
  };

  #poll = () => {
    this.#pollDue = Number.POSITIVE_INFINITY;
    if (this.#waiting.size === 0) return;
    if (this.#unansweredPolls > 0) this.#showSilence(true);
    this.#tell("poll");
    this.#pollWithin(Math.min(PATIENCE_MS.least * GROWTH ** this.#unansweredPolls++, PATIENCE_MS.most));
  };

  /** @param {number} milliseconds */
  #pollWithin(milliseconds) {
    if (performance.now() + milliseconds >= this.#pollDue) return;
    clearTimeout(this.#timer);
    this.#pollDue = performance.now() + milliseconds;
    this.#timer = setTimeout(this.#poll, milliseconds);
  }
}

/**
 * Tells the page whenever the notebook turns light or dark, which shows in the colour of its text.
 * @param {HTMLElement} output
 * @param {HTMLIFrameElement} frame
 */
function followTheme(output, frame) {
  let last = "";
  const update = () => {
    const [red, green, blue] = (getComputedStyle(output).color.match(/[\d.]+/g) ?? []).map(Number);
    const theme = red + green + blue > 3 * 128 ? "dark" : "light";
    // The user may have chosen the other theme in the page.
    if (theme !== last) frame.dataset.theme = theme;
    last = theme;
  };
  const observer = new MutationObserver(update);
  for (const element of [document.documentElement, document.body]) observer.observe(element, { attributes: true });
  frame.addEventListener("load", update);
  return observer;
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
      const notice = Object.assign(document.createElement("p"), { role: "status", hidden: true });
      const frame = document.createElement("iframe");
      let isGone = false;
      const line = new Line(model, (isSilent) => {
        isGone &&= isSilent;
        // A busy kernel matters only to somebody who is using this widget, or waiting for it to appear.
        const isInUse = !frame.isConnected || document.activeElement === frame;
        notice.hidden = !(isGone || (isSilent && isInUse));
        notice.textContent = isGone ? NOTICES.gone : NOTICES.silent;
      });
      const showEnd = () => {
        isGone = true;
        Object.assign(notice, { hidden: false, textContent: NOTICES.gone });
      };
      model.on("comm_live_update", showEnd);
      const themes = followTheme(el, frame);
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
        line.close(--views === 0);
        themes.disconnect();
        model.off("comm_live_update", showEnd);
        for (const address of addresses) URL.revokeObjectURL(address);
      };
    },
  };
};
