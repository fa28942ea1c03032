// Values that tell their watchers when they change, and that can outlive a reload.

import { identity, storage } from "../net/host.js";

/** @template T */
export class Signal {
  /** @type {T} */
  #value;
  /** @type {((value: T) => void)[]} */
  #watchers = [];

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of this.#watchers) watcher(value);
  }

  /**
   * Calls `watcher` now and after every change.
   * @param {(value: T) => void} watcher
   */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher(this.#value);
  }

  /**
   * Calls `watcher` now, and then only when the part that `pick` takes has changed.
   * @param {(value: T) => unknown} pick
   * @param {(value: T) => void} watcher
   */
  watchPart(pick, watcher) {
    /** @type {string | undefined} */
    let last;
    this.watch((value) => {
      const part = JSON.stringify([pick(value)]);
      if (part === last) return;
      last = part;
      watcher(value);
    });
  }
}

const store = storage("sessionStorage");

/**
 * A signal that this tab remembers across reloads.
 * @template T
 * @param {string} name
 * @param {T} initial
 * @returns {Signal<T>}
 */
export function remembered(name, initial) {
  const key = `${identity} ${name}`;
  const stored = store.getItem(key);
  const signal = new Signal(stored === null ? initial : JSON.parse(stored));
  addEventListener("pagehide", () => store.setItem(key, JSON.stringify(signal.value)));
  return signal;
}
