// Long work that the server does for a panel. It outlives a reload, so the page only follows it.

/** @import {TaskState} from "../net/protocol.js" */

import { ask } from "../net/api.js";
import { NoAnswer } from "../net/host.js";
import { Latest } from "../net/latest.js";
import { caughtUp } from "../stage/session.js";
import { byId, sleep, typed } from "../ui/dom.js";
import { clearErrors, showError } from "../ui/notices.js";
import { Signal } from "../ui/signal.js";

const POLL_MS = 150;

/** @template Findings */
export class Background {
  standing = new Signal(/** @type {(Findings & TaskState) | null} */ (null));
  #following = new Latest();
  #route;

  /**
   * @param {string} route
   * @param {string} name The start of the ids of its progress bar, the box round that, and its Cancel button.
   */
  constructor(route, name) {
    this.#route = route;
    byId(`${name}-cancel`).addEventListener("click", () => ask(`${route}/cancel`, {}).catch(showError));
    this.standing.watch((standing) => {
      byId(`${name}-running`).hidden = !standing?.running;
      const [bar, fraction] = [typed(`${name}-progress`, HTMLProgressElement), standing?.running?.fraction ?? null];
      if (fraction === null) bar.removeAttribute("value");
      else bar.value = fraction;
    });
  }

  /**
   * A refusal leaves running work on show, but not finished work, which would pass for the answer.
   * @param {object} question
   */
  async start(question) {
    clearErrors();
    await caughtUp();
    try {
      await ask(this.#route, question);
    } catch (error) {
      // If only the answer was lost, the work has begun.
      if (error instanceof NoAnswer) this.#follow().catch(showError);
      else if (!this.standing.value?.running) this.standing.value = null;
      throw error;
    }
    await this.#follow();
  }

  /**
   * Takes up any work that an earlier page started.
   * @param {(findings: Findings) => void} restore Puts its question back in the form.
   */
  async resume(restore) {
    const earlier = await ask(this.#route);
    if (!earlier) return;
    restore(earlier);
    await this.#follow();
  }

  #follow() {
    return this.#following.run(async (signal) => {
      for (;;) {
        this.standing.value = await ask(this.#route, undefined, signal);
        if (!this.standing.value?.running) return;
        await sleep(POLL_MS);
      }
    });
  }
}
