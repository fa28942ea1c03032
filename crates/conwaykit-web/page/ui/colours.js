// Colours as numbers, for pictures that are made a pixel at a time.

/** @typedef {number[]} Channels Red, green and blue. */

/** @param {string} hex As #rrggbb. */
export const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/**
 * @param {Channels} from
 * @param {Channels} to
 * @param {number} share
 */
export const mixed = (from, to, share) => from.map((level, at) => Math.round(level + (to[at] - level) * share));

/**
 * Opaque pixels, as an `ImageData` holds them.
 * @param {Channels[]} colours
 */
export const pixelsOf = (colours) => new Uint32Array(new Uint8Array(colours.flatMap((rgb) => [...rgb, 255])).buffer);
