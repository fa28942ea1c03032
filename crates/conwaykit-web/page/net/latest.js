// Requests of which only the newest counts, so that a late answer to an older one changes nothing.

export class Latest {
  #controller = new AbortController();
  /** Whether the newest work is still under way. */
  pending = false;

  /** Aborted as soon as newer work starts. */
  get signal() {
    return this.#controller.signal;
  }

  /** Gives up all work that has begun. */
  abandon() {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.pending = false;
  }

  /**
   * Runs `work` in place of any before it.
   * @param {(signal: AbortSignal) => Promise<unknown>} work
   */
  async run(work) {
    this.abandon();
    const { signal } = this;
    this.pending = true;
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (!signal.aborted) this.pending = false;
    }
  }
}
