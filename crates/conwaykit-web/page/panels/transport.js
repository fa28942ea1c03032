// Play, pause, step and speed, and the running figures beside them.

import { Latest } from "../net/latest.js";
import { working } from "../stage/feed.js";
import { command, status } from "../stage/session.js";
import { reveal } from "../stage/viewport.js";
import { define, enable } from "../ui/actions.js";
import { byId, input, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { showError } from "../ui/notices.js";
import { grouped, powerOfTwo, precise } from "../ui/numbers.js";

/** Generations a second at the speeds -1, -2 and so on. From 0 up, a frame is 2^speed generations. */
const SLOW_RATES = [30, 15, 8, 4, 2, 1];

const slider = input("speed");

/** @param {number} speed */
function describeSpeed(speed) {
  return speed < 0 ? `${SLOW_RATES[-speed - 1]} a second` : `${powerOfTwo(speed)} a frame`;
}

function showSpeed() {
  slider.ariaValueText = describeSpeed(slider.valueAsNumber);
  setText(byId("speed-text"), slider.ariaValueText);
}

const sliding = new Latest();

/** @param {number} change */
async function changeSpeed(change) {
  slider.valueAsNumber += change;
  showSpeed();
  await sliding.run(() => command("speed", { speed: slider.valueAsNumber }));
  followSpeed();
}

function followSpeed() {
  // An answer to an earlier change must not pull the slider back while it is being dragged.
  if (sliding.pending) return;
  slider.valueAsNumber = status.value.speed;
  showSpeed();
}

/**
 * @param {string} id
 * @param {string} number
 */
function showFigure(id, number) {
  setText(byId(id), precise(number));
  byId(id).classList.toggle("long", number.length > 8);
  byId(id).title = grouped(number);
}

/** A single long step can be paused too. */
const isBusy = () => status.value.playing || working.value;

function showPlayButton() {
  byId("play").ariaLabel = isBusy() ? "Pause" : "Play";
  byId("play").replaceChildren(icon(isBusy() ? "pause" : "play"));
}

export function startTransport() {
  define("Time", "play", "Play or pause", ["Space"], () => command(isBusy() ? "pause" : "play"));
  define("Time", "step", "Step a generation", ["."], () => command("step", { frame: false }));
  define("Time", "back", "Step back", [","], () => command("back", { frame: false }));
  define("Time", "stride", "Step a frame", [">"], () => command("step", { frame: true }));
  define("Time", "stride-back", "Step back a frame", ["<"], () => command("back", { frame: true }));
  define("Time", "reset", "Reset to the start", ["0"], () => command("reset").then(reveal).catch(showError));
  define("Time", "faster", "Faster", ["]"], () => changeSpeed(1));
  define("Time", "slower", "Slower", ["["], () => changeSpeed(-1));
  slider.addEventListener("input", () => changeSpeed(0));

  status.watchPart(({ speed }) => speed, followSpeed);
  status.watchPart(({ playing }) => playing, showPlayButton);
  working.watch(showPlayButton);
  status.watchPart(
    ({ canGoBack, canReset }) => [canGoBack, canReset],
    ({ canGoBack, canReset }) => {
      enable("back", canGoBack);
      enable("reset", canReset);
    },
  );
  status.watch(({ generation, population }) => {
    showFigure("generation", generation);
    showFigure("population", population);
    byId("welcome").hidden = population !== "0" || generation !== "0";
  });
}
