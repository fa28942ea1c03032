// Fetches frames for the current window.
//
// The page asks for one frame at a time, and the server answers with the newest. So nothing queues
// up behind a slow page: it simply never sees the generations in between.

/** @import {Frame, Progress, Volume} from "../net/protocol.js" */

import { fetchFrame } from "../net/api.js";
import { sleep, typed } from "../ui/dom.js";
import { clearErrors, showError } from "../ui/notices.js";
import { Signal } from "../ui/signal.js";
import { accept } from "./session.js";
import { cubeSize } from "./turntable.js";
import { camera, copies } from "./viewport.js";

const RETRY_MS = 500;

/** The latest frame, whose window may lag behind the camera. */
export const frame = new Signal(/** @type {Frame | null} */ (null));

/** What comes in place of frames while the 3-D view is on. */
export const volume = new Signal(/** @type {Volume | null} */ (null));

/** Whether the engine is in a step so long that it reports progress. */
export const working = new Signal(false);

/** @param {Progress | null} progress */
function showWork(progress) {
  working.value = progress !== null;
  const bar = typed("working", HTMLProgressElement);
  bar.hidden = !progress;
  if (progress?.fraction) bar.value = progress.fraction;
  else bar.removeAttribute("value");
}

export async function startFeed() {
  let moved = true;
  let revision = 0;
  let stopWaiting = () => {};
  const onMove = () => {
    moved = true;
    stopWaiting();
  };
  camera.watch(onMove);
  copies.watch(onMove);
  cubeSize.watch(onMove);

  /** @returns {Promise<Frame | Volume | Progress | null>} */
  const next = () => {
    const seen = moved ? null : revision;
    moved = false;
    return new Promise((resolve, reject) => {
      // The wait for a change may be long, so a move of the camera abandons it.
      stopWaiting = seen === null ? () => {} : () => resolve(null);
      fetchFrame(camera.value.view(), copies.value, cubeSize.value, seen).then(resolve, reject);
    });
  };

  let painted = Promise.resolve(0);
  let failing = false;
  for (;;) {
    try {
      const answer = await next();
      if (failing) clearErrors();
      failing = false;
      if (!answer) continue;
      showWork("status" in answer ? null : answer);
      if (!("status" in answer)) continue;
      // One frame is fetched while the last is painted, and no more. A hidden tab stops here.
      await painted;
      if ("view" in answer) frame.value = answer;
      else volume.value = answer;
      revision = answer.status.revision;
      accept(answer.status);
      painted = new Promise(requestAnimationFrame);
    } catch (error) {
      if (!failing) showError(error);
      failing = moved = true;
      await sleep(RETRY_MS);
    }
  }
}
