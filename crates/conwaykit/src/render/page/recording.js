// Recorded frames. Each is the exclusive-or of its squares with those of the last, so it also serves to go back.

/** @import { Box, Numbers, RecordingSettings, Visit } from "./data.js" */

export class Recording {
  frame = -1;
  /** @type {{status: string, start: number}[]} */
  frames = [];

  /**
   * @param {RecordingSettings} settings
   * @param {Numbers} numbers
   */
  constructor({ size, frames }, numbers) {
    this.numbers = numbers;
    /** @type {Box} */
    this.walls = [0, 0, ...size];
    this.squares = new Uint8Array(size[0] * size[1]);
    while (this.frames.length < frames) {
      const status = new TextDecoder().decode(Uint8Array.from(numbers.list()));
      this.frames.push({ status, start: numbers.at });
      numbers.sparse(() => {});
    }
    this.reset();
  }

  /** @param {number} frame It goes round after the last. */
  seek(frame) {
    const { squares, frames, numbers } = this;
    const goal = (frame + frames.length) % frames.length;
    if (goal < this.frame - goal) {
      squares.fill(0);
      this.frame = -1;
    }
    while (this.frame !== goal) {
      numbers.at = frames[goal > this.frame ? ++this.frame : this.frame--].start;
      numbers.sparse((place, change) => {
        squares[place] ^= change;
      });
    }
  }

  reset() {
    this.seek(0);
  }

  step() {
    this.seek(this.frame + 1);
  }

  get status() {
    return this.frames[this.frame].status;
  }

  bounds() {
    return this.walls;
  }

  /**
   * Visits the squares in a box that are not dead.
   * @param {Box} box
   * @param {Visit} visit
   */
  each([left, top, width, height], visit) {
    const [, , columns, rows] = this.walls;
    for (let y = Math.max(top, 0); y < Math.min(top + height, rows); y++) {
      for (let x = Math.max(left, 0); x < Math.min(left + width, columns); x++) {
        const index = this.squares[y * columns + x];
        if (index) visit(x, y, index);
      }
    }
  }
}
