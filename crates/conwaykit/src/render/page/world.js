// Cells that run by a look-up table. They lie in square tiles, of which only those with a live cell exist.

/** @import { Box, Numbers, Pair, Visit, WorldSettings } from "./data.js" */
/** @typedef {{left: number, top: number, cells: Uint8Array}} Tile */
/** @typedef {{kinds: Int32Array, order: Int32Array, branches: Int32Array, root: number}} Table */

const SIDE = 32;
const PADDED = SIDE + 2;
const MIDDLE = 4;
/** With more, a generation would hold the page for too long. */
const MOST_TILES = 20_000;

/** @type {(x: number, y: number) => number} */
const tileKey = (x, y) => (y >> 5) * 2 ** 23 + (x >> 5);

export class World {
  /** @type {Map<number, Tile>} */
  tiles = new Map();
  /** For each place just outside a grid, the state of the wall there, or else 2 more than the index of a cell. */
  rim = new Map();
  steps = 0;
  /** A tile with a border of one cell. */
  block = new Uint8Array(PADDED * PADDED);

  /**
   * @param {WorldSettings} space
   * @param {Numbers} numbers
   */
  constructor(space, numbers) {
    this.space = space;
    this.numbers = numbers;
    this.isFinite = space.ends[0] && space.ends[1];
    /** @type {Table[]} */
    this.tables = Array.from({ length: numbers.next() }, () => {
      return { kinds: numbers.list(), order: numbers.list(), branches: numbers.list(), root: numbers.next() };
    });
    this.start = numbers.at;
    this.reset();
    if (this.isFinite) this.readRim();
  }

  readRim() {
    const [width, height] = this.space.size;
    const seen = this.numbers.list();
    for (let y = -1; y <= height; y++) {
      for (let x = -1; x <= width; x += y < 0 || y === height ? 1 : width + 1) {
        this.rim.set(y * (width + 2) + x, seen[this.rim.size]);
      }
    }
  }

  reset() {
    const [width] = this.space.size;
    this.tiles.clear();
    this.steps = 0;
    this.numbers.at = this.start;
    this.numbers.sparse((place, state) => this.set(place % width, Math.floor(place / width), state));
  }

  /** The cells that exist. Where they are endless, it reaches as far as any could get. */
  get walls() {
    const { size, ends } = this.space;
    const [left, top] = ends.map((end) => (end ? 0 : -(2 ** 26)));
    const [width, height] = ends.map((end, axis) => (end ? size[axis] : 2 ** 27));
    return /** @type {Box} */ ([left, top, width, height]);
  }

  /** @type {(x: number, y: number) => boolean} */
  has(x, y) {
    const { size, ends } = this.space;
    return !(ends[0] && (x < 0 || x >= size[0])) && !(ends[1] && (y < 0 || y >= size[1]));
  }

  /** @type {(x: number, y: number) => number} */
  get(x, y) {
    return this.tiles.get(tileKey(x, y))?.cells[(y & 31) * SIDE + (x & 31)] ?? 0;
  }

  /** @type {Visit} */
  set(x, y, state) {
    if (!this.has(x, y)) return;
    const tile = this.tiles.get(tileKey(x, y)) ?? { left: x & -SIDE, top: y & -SIDE, cells: new Uint8Array(SIDE ** 2) };
    tile.cells[(y & 31) * SIDE + (x & 31)] = state;
    this.tiles.set(tileKey(x, y), tile);
  }

  /**
   * In endless space, the cell that a place stands for, unless that is beyond a wall.
   * @type {(x: number, y: number) => Pair | undefined}
   */
  wrapped(x, y) {
    const { size, ends, wraps } = this.space;
    if (this.has(x, y)) return [x, y];
    if (wraps) return ends[0] ? [(x + size[0]) % size[0], y] : [x, (y + size[1]) % size[1]];
  }

  /**
   * The state that is seen at a place, which may be just outside.
   * @type {(x: number, y: number) => number}
   */
  seen(x, y) {
    if (this.has(x, y)) return this.get(x, y);
    if (this.isFinite) {
      const [width] = this.space.size;
      const seen = this.rim.get(y * (width + 2) + x);
      return seen < 2 ? seen : this.get((seen - 2) % width, Math.floor((seen - 2) / width));
    }
    const place = this.wrapped(x, y);
    return place ? this.get(...place) : 0;
  }

  /**
   * Visits the live cells of each tile that meets a box.
   * @param {Box} box
   * @param {Visit} visit
   */
  each([left, top, width, height], visit) {
    for (const { left: x, top: y, cells } of this.tiles.values()) {
      if (x + SIDE <= left || x >= left + width || y + SIDE <= top || y >= top + height) continue;
      for (let at = 0; at < cells.length; at++) {
        if (cells[at]) visit(x + (at & 31), y + (at >> 5), cells[at]);
      }
    }
  }

  /** The box round the live cells, widened to any walls. */
  bounds() {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    this.each(this.walls, (x, y) => {
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    });
    const box = left > right ? [0, 0, 1, 1] : [left, top, right + 1 - left, bottom + 1 - top];
    return /** @type {Box} */ (box.map((own, at) => (this.space.ends[at % 2] ? this.walls[at] : own)));
  }

  get status() {
    let population = 0;
    this.each(this.walls, () => population++);
    const generation = (BigInt(this.space.generation) + BigInt(this.steps)).toLocaleString("en");
    return `generation ${generation}, ${population.toLocaleString("en")} alive`;
  }

  /** A cell of each tile that could have life in the next generation. */
  candidates() {
    /** @type {Map<number, Pair>} */
    const places = new Map();
    const [width, height] = this.space.size;
    if (this.isFinite) {
      for (let y = 0; y < height; y += SIDE) {
        for (let x = 0; x < width; x += SIDE) places.set(tileKey(x, y), [x, y]);
      }
      return places;
    }
    /** @type {(x: number, y: number) => void} */
    const add = (x, y) => {
      const place = this.wrapped(x, y);
      if (place) places.set(tileKey(...place), place);
    };
    for (const { left, top, cells } of this.tiles.values()) {
      let columns = 0;
      let rows = 0;
      for (let at = 0; at < cells.length; at++) {
        if (!cells[at]) continue;
        columns |= 1 << (at & 31);
        rows |= 1 << (at >> 5);
      }
      const reach = (/** @type {number} */ bits) => [
        30 - Math.clz32(bits & -bits),
        31 - Math.clz32(bits),
        32 - Math.clz32(bits),
      ];
      for (const y of rows ? reach(rows) : []) {
        for (const x of reach(columns)) add(left + x, top + y);
      }
    }
    return places;
  }

  step() {
    const places = this.candidates();
    if (places.size > MOST_TILES) throw new RangeError("The cells have outgrown this page.");
    const table = this.tables[this.steps % this.tables.length];
    const tiles = new Map();
    for (const [key, [x, y]] of places) {
      const tile = this.nextTile(x & -SIDE, y & -SIDE, table);
      if (tile) tiles.set(key, tile);
    }
    this.tiles = tiles;
    this.steps++;
  }

  /** @type {(left: number, top: number, table: Table) => Tile | undefined} */
  nextTile(left, top, { kinds, order, branches, root }) {
    const { block, space } = this;
    const [width, height] = [left, top].map((start, axis) => {
      return space.ends[axis] ? Math.min(SIDE, space.size[axis] - start) : SIDE;
    });
    const own = this.tiles.get(tileKey(left, top))?.cells;
    block.fill(0);
    for (let y = -1; y <= height; y++) {
      const isInside = y >= 0 && y < height;
      const start = (y + 1) * PADDED + 1;
      if (isInside && own) block.set(own.subarray(y * SIDE, y * SIDE + width), start);
      for (let x = -1; x <= width; x += isInside ? width + 1 : 1) block[start + x] = this.seen(left + x, top + y);
    }
    const offsets = order.map((place) => Math.floor(place / 3) * PADDED + (place % 3));
    const ofEmpty = order.reduce((node) => branches[node], root);
    const cells = new Uint8Array(SIDE * SIDE);
    const column = (/** @type {number} */ at) => block[at] | block[at + PADDED] | block[at + 2 * PADDED];
    let any = 0;
    for (let y = 0; y < height; y++) {
      for (let x = 0, at = y * PADDED; x < width; x++, at++) {
        let node = ofEmpty;
        if (column(at) | column(at + 1) | column(at + 2)) {
          node = root;
          for (let level = 0; level < order.length; level++) {
            const state = block[at + offsets[level]];
            node = branches[node + (order[level] === MIDDLE ? state : kinds[state])];
          }
        }
        cells[y * SIDE + x] = node;
        any |= node;
      }
    }
    return any ? { left, top, cells } : undefined;
  }
}
