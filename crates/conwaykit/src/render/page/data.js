// What the file says of its cells: settings as JSON, and a compressed stream of numbers.

/**
 * @typedef {[number, number]} Pair
 * @typedef {[number, number, number, number]} Box The left, top, width and height.
 * @typedef {{text: string, x: number, y: number, height: number}} Label
 * @typedef {{size: Pair, ends: [boolean, boolean], wraps: boolean, generation: string}} WorldSettings
 * @typedef {{size: Pair, frames: number, hold: number, delay: number, labels: Label[], areCells: boolean}} RecordingSettings
 * @typedef {(x: number, y: number, index: number) => void} Visit
 * @typedef {object} Settings
 * @property {WorldSettings} [world]
 * @property {RecordingSettings} [recording]
 * @property {string[][]} palettes The colours of the light theme, and of the dark if they differ.
 * @property {Box} window
 * @property {boolean} [isWindowChosen]
 * @property {boolean} lines
 * @property {number} [cellSize]
 * @property {number} [longerSide]
 */

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @returns {T}
 */
export function element(id) {
  return /** @type {T} */ (document.getElementById(id));
}

/** @type {Settings} */
export const settings = JSON.parse(element("settings").textContent);

/** Whole numbers, seven bits to a byte. */
export class Numbers {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  static async unpack() {
    const text = atob(element("numbers").textContent);
    const packed = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Numbers(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  next() {
    let number = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * weight;
      if (!(byte & 128)) return number;
    }
  }

  /** Each number is a difference from the last, with the sign as the lowest bit. */
  list() {
    let number = 0;
    return Int32Array.from({ length: this.next() }, () => {
      const difference = this.next();
      number += difference & 1 ? -(difference >> 1) : difference >> 1;
      return number;
    });
  }

  /**
   * Each number is twice the distance to the next place, plus 1 if a new byte follows.
   * @param {(place: number, byte: number) => void} visit
   */
  sparse(visit) {
    let [place, byte] = [-1, 0];
    for (let number = this.next(); number > 0; number = this.next()) {
      if (number % 2) byte = this.next();
      place += Math.floor(number / 2);
      visit(place, byte);
    }
  }
}
