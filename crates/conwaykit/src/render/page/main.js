// The controls, the keys and the clock.

import { element, Numbers, settings } from "./data.js";
import { Pointers, Stroke } from "./pointer.js";
import { Recording } from "./recording.js";
import { View } from "./view.js";
import { World } from "./world.js";

/** @import { Pair } from "./data.js" */

/** Outlines on a square of 24 units. @type {Record<string, string>} */
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  back: "M17 6v12l-9-6zM6 6v12",
  step: "M7 6v12l9-6zM18 6v12",
  reset: "M4 4v5h5M4.5 9A8 8 0 114 13",
  draw: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  clear: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  out: "M6 12h12",
  in: "M6 12h12M12 6v12",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M10 10h4v4h-4z",
  theme: "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
  help: "M12 3a9 9 0 100 18 9 9 0 000-18M9.5 9.5a2.5 2.5 0 113.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.7v.1",
};
const SPEED_FACTORS = [0.1, 0.2, 0.5, 1, 2, 6, 20, 100];
/** The milliseconds for which steps may keep the page from being drawn. */
const LONGEST_WORK = 25;
/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const numbers = await Numbers.unpack();
const world = settings.world && new World(settings.world, numbers);
const recording = settings.recording && new Recording(settings.recording, numbers);
const cells = /** @type {World | Recording} */ (world ?? recording);
const view = new View();
/** @type {HTMLInputElement} */
const slider = element("frame");
/** @type {HTMLSelectElement} */
const speed = element("speed");
/** @type {HTMLSelectElement} */
const state = element("state");
const wishes = location.hash.slice(1).split(",");

let isPlaying = false;
let isDrawing = Boolean(world);
let isTickDue = false;
let isStale = false;
/** When the next step is due. */
let due = 0;
/** The view as it was last fitted. It is fitted anew to another size of window, unless the reader has changed it. */
let fitted = "";

function show() {
  isStale = false;
  element("status").textContent = cells.status;
  slider.valueAsNumber = recording?.frame ?? 0;
  view.paint(cells);
}

function askForTick() {
  if (!isTickDue) requestAnimationFrame(tick);
  isTickDue = true;
}

function changed() {
  isStale = true;
  askForTick();
}

function tick() {
  isTickDue = false;
  const start = performance.now();
  const isDue = () => isPlaying && !pointers.stroke && due <= start;
  while (isDue() && performance.now() - start < LONGEST_WORK) {
    step();
    due += Number(speed.value) * (recording?.frame === 0 ? 1 + (settings.recording?.hold ?? 0) : 1);
  }
  // Steps for which there was no time are not made up for.
  due = Math.max(due, start);
  if (isStale) show();
  if (isPlaying) askForTick();
}

function step() {
  isStale = true;
  element("notice").hidden = true;
  try {
    cells.step();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    Object.assign(element("notice"), { textContent: error.message, hidden: false });
    play(false);
  }
}

/** @type {(id: string, icon: string, title?: string) => void} */
function label(id, icon, title = element(id).title) {
  const innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  Object.assign(element(id), { innerHTML, title, ariaLabel: title });
}

/** @param {boolean} plays */
function play(plays) {
  [isPlaying, due] = [plays, performance.now()];
  label("play", plays ? "pause" : "play", plays ? "Pause" : "Play");
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  view.palette = settings.palettes[Number(isDark)] ?? settings.palettes[0];
  changed();
}

/** Shows what the author chose. Endless cells get room to grow, unless the window was chosen too. */
function firstView() {
  const [left, top, width, height] = settings.window;
  const [right, down] = [0, 1].map((axis) => {
    const grows = world && !world.space.ends[axis] && !settings.isWindowChosen;
    return grows ? 8 + settings.window[2 + axis] / 8 : 0;
  });
  const chosen = settings.recording?.areCells === false ? undefined : settings.cellSize;
  const side = chosen ?? (settings.longerSide && settings.longerSide / Math.max(width, height));
  view.fit([left - right, top - down, width + 2 * right, height + 2 * down], side && side * devicePixelRatio);
  fitted = `${view.centre} ${view.wanted}`;
}

/** @param {Pair} place */
const strokeFrom = (place) => world && new Stroke(world, place, Number(state.value));

/** @type {Record<string, () => void>} */
const ACTIONS = {
  play: () => play(!isPlaying),
  back() {
    play(false);
    recording?.seek(recording.frame - 1);
  },
  step() {
    play(false);
    step();
  },
  reset() {
    play(false);
    cells.reset();
    element("notice").hidden = true;
    firstView();
  },
  draw() {
    isDrawing = Boolean(world) && !isDrawing;
    element("draw")?.setAttribute("aria-pressed", String(isDrawing));
    view.canvas.classList.toggle("drawing", isDrawing);
  },
  clear() {
    if (!world) return;
    play(false);
    world.tiles.clear();
  },
  out: () => view.zoomBy(1 / 2),
  in: () => view.zoomBy(2),
  fit: () => view.fit(cells.bounds()),
  theme: () => setTheme(document.documentElement.dataset.theme !== "dark"),
  help() {
    element("about").hidden = !element("about").hidden;
    element("help").ariaExpanded = String(!element("about").hidden);
  },
};

/** @param {number} change */
function changeSpeed(change) {
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + change, 0), speed.length - 1);
  due = performance.now();
}

/** @type {Record<string, () => void>} */
const KEYS = {
  " ": ACTIONS.play,
  n: ACTIONS.step,
  r: ACTIONS.reset,
  d: ACTIONS.draw,
  c: ACTIONS.clear,
  "-": ACTIONS.out,
  "+": ACTIONS.in,
  "=": ACTIONS.in,
  f: ACTIONS.fit,
  t: ACTIONS.theme,
  "?": ACTIONS.help,
  "[": () => changeSpeed(-1),
  "]": () => changeSpeed(1),
  enter: () => (view.cursor ? strokeFrom(view.cursor) : moveCursor([0, 0])),
};

/** The cursor appears in the middle, and takes the view along if it leaves that. @param {Pair} direction */
function moveCursor([right, down]) {
  if (!world) return;
  const [x, y] = view.cursor ? [view.cursor[0] + right, view.cursor[1] + down] : view.centre.map(Math.floor);
  if (view.cursor && !world.has(x, y)) return;
  view.cursor = [x, y];
  view.canvas.focus();
  const [left, top] = view.placeAt([0, 0]);
  const [end, foot] = view.placeAt([view.canvas.width, view.canvas.height]);
  if (x < left || x + 1 > end || y < top || y + 1 > foot) view.centre = [x + 0.5, y + 0.5];
}

/** @param {KeyboardEvent} event */
function press({ key, shiftKey, target }) {
  const arrow = ARROWS[key];
  const isControlsOwn = arrow ? "select, input" : key === " " || key === "Enter" ? "button, select" : undefined;
  if (isControlsOwn && target instanceof Element && target.matches(isControlsOwn)) return false;
  if (arrow && shiftKey) view.move(-40 * devicePixelRatio * arrow[0], -40 * devicePixelRatio * arrow[1]);
  else if (arrow && world) moveCursor(arrow);
  else if (arrow?.[0]) (arrow[0] < 0 ? ACTIONS.back : ACTIONS.step)();
  else if (Object.hasOwn(KEYS, key.toLowerCase())) KEYS[key.toLowerCase()]();
  else return false;
  return true;
}

const pointers = new Pointers(view, (place) => (isDrawing ? strokeFrom(place) : undefined), changed);
view.canvas.classList.toggle("drawing", isDrawing);

for (const [id, action] of Object.entries(ACTIONS)) {
  label(id, id);
  element(id).onclick = (event) => {
    action();
    // After a click, as opposed to a key, Space should play and not press the same button again.
    if (event.detail > 0) view.canvas.focus({ preventScroll: true });
    changed();
  };
}
for (const factor of SPEED_FACTORS) {
  const delay = (settings.recording?.delay ?? 100) / factor;
  speed.add(new Option(`${Number((1000 / delay).toPrecision(2))}/s`, String(delay), false, factor === 1));
}
speed.onchange = () => changeSpeed(0);
for (let index = 1; world && index < view.palette.length; index++) state.add(new Option(`State ${index}`, `${index}`));
state.hidden = state.length < 2;
slider.max = String((recording?.frames.length ?? 1) - 1);
slider.oninput = () => {
  play(false);
  recording?.seek(slider.valueAsNumber);
  changed();
};
for (const unused of document.querySelectorAll(world ? ".recorded" : ".live")) unused.remove();

window.onkeydown = (event) => {
  const isShortcut = event.metaKey || (event.ctrlKey !== event.altKey && !event.getModifierState("AltGraph"));
  if (isShortcut || !press(event)) return;
  event.preventDefault();
  changed();
};

// Within another page, the wheel and a swipe go on scrolling that until the reader turns to this one.
const attend = () => document.body.classList.toggle("attended", window === parent || document.hasFocus());
window.onfocus = window.onblur = attend;
attend();

const darkness = matchMedia("(prefers-color-scheme: dark)");
const followTheme = () => setTheme(wishes.includes("dark") || (darkness.matches && !wishes.includes("light")));
darkness.onchange = followTheme;

function resize() {
  const { width, height } = view.canvas.getBoundingClientRect();
  view.canvas.width = Math.max(Math.round(width * devicePixelRatio), 1);
  view.canvas.height = Math.max(Math.round(height * devicePixelRatio), 1);
  if (!fitted || fitted === `${view.centre} ${view.wanted}`) firstView();
  show();
}

followTheme();
play(wishes.includes("play") && !matchMedia("(prefers-reduced-motion: reduce)").matches);
resize();
new ResizeObserver(resize).observe(view.canvas);
