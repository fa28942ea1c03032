// The mouse and the fingers: one draws or moves the view, and two move and zoom it.

/** @import { Pair } from "./data.js" */
/** @import { View } from "./view.js" */
/** @import { World } from "./world.js" */

/** A line that is being drawn. It erases if it starts on a cell that has the state already. */
export class Stroke {
  /** @type {[number, number, number][]} */
  replaced = [];

  /**
   * @param {World} world
   * @param {Pair} place
   * @param {number} state
   */
  constructor(world, place, state) {
    this.world = world;
    this.last = place.map(Math.floor);
    this.state = world.get(this.last[0], this.last[1]) === state ? 0 : state;
    this.reach(place);
  }

  /** @param {Pair} place */
  reach(place) {
    const [from, to] = [this.last, place.map(Math.floor)];
    const length = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]), 1);
    for (let done = 1; done <= length; done++) {
      const [x, y] = from.map((start, axis) => Math.round(start + ((to[axis] - start) * done) / length));
      this.replaced.push([x, y, this.world.get(x, y)]);
      this.world.set(x, y, this.state);
    }
    this.last = to;
  }

  undo() {
    for (const cell of this.replaced.reverse()) this.world.set(...cell);
  }
}

export class Pointers {
  /** @type {Map<number, Pair>} */
  down = new Map();
  /** @type {Stroke | undefined} */
  stroke;

  /**
   * @param {View} view
   * @param {(place: Pair) => Stroke | undefined} begin Starts a stroke, unless a drag is to move the view.
   * @param {() => void} changed
   */
  constructor(view, begin, changed) {
    this.view = view;
    const { canvas } = view;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.down.set(event.pointerId, this.pixelOf(event));
      // A second finger shows that the first was not meant to draw.
      this.stroke?.undo();
      const draws = this.down.size === 1 && event.button === 0 && !event.shiftKey && view.zoom >= 1;
      this.stroke = draws ? begin(view.placeAt(this.pixelOf(event))) : undefined;
      view.cursor = undefined;
      changed();
    };
    canvas.onpointermove = (event) => {
      if (!this.down.has(event.pointerId)) return;
      this.drag(event);
      changed();
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      // The browser cancels a touch with which the reader scrolls the page round this one.
      if (event.type === "pointercancel") this.stroke?.undo();
      this.stroke = undefined;
      this.down.delete(event.pointerId);
      changed();
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !document.body.classList.contains("attended")) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      view.zoomBy(2 ** Math.min(Math.max(-pixels / 300, -0.5), 0.5), this.pixelOf(event));
      changed();
    };
  }

  /** @type {(event: MouseEvent) => Pair} */
  pixelOf({ clientX, clientY }) {
    const { canvas } = this.view;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [((clientX - left) * canvas.width) / width, ((clientY - top) * canvas.height) / height];
  }

  /** The middle of the first two pointers, and their distance. */
  grip() {
    const [first, second = first] = this.down.values();
    const spread = Math.hypot(first[0] - second[0], first[1] - second[1]);
    return { x: (first[0] + second[0]) / 2, y: (first[1] + second[1]) / 2, spread };
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const before = this.grip();
    this.down.set(event.pointerId, this.pixelOf(event));
    const { x, y, spread } = this.grip();
    if (this.stroke) {
      this.stroke.reach(this.view.placeAt([x, y]));
      return;
    }
    this.view.move(x - before.x, y - before.y);
    if (spread && before.spread) this.view.zoomBy(spread / before.spread, [x, y]);
  }
}
