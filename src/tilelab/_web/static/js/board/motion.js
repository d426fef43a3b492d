// The clock of a board's animations.

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Motion {
  /** 2 is twice as fast. */
  speed = 1;
  /** A further factor, with which a long cascade gathers pace. */
  haste = 1;
  #skipping = false;
  #running = new Set();

  /** Whether nothing is animated just now. */
  get still() {
    return this.#skipping || reducedMotion.matches || document.hidden;
  }

  begin() {
    this.#skipping = false;
    this.haste = 1;
  }

  /** Jump to the end of what is running, and of all that follows until `begin`. */
  skip() {
    this.#skipping = true;
    for (const animation of this.#running) animation.finish();
  }

  /** Resolves when the animation is over. */
  async run(element, keyframes, milliseconds, { delay = 0, ...options } = {}) {
    if (this.still) return;
    const pace = this.speed * this.haste;
    const timing = { duration: milliseconds / pace, delay: delay / pace, fill: "backwards" };
    const animation = element.animate(keyframes, { ...timing, ...options });
    this.#running.add(animation);
    await animation.finished.catch(() => {});
    this.#running.delete(animation);
  }

  /** Animate an element, and then remove it. */
  async runOut(element, ...animation) {
    await this.run(element, ...animation);
    element.remove();
  }

  wait(milliseconds) {
    return this.run(document.body, null, milliseconds);
  }
}

/** The transform that shows a piece whose place is `home` at another cell. */
export function shift(at, home) {
  return `translate(${(at[1] - home[1]) * 100}%, ${(at[0] - home[0]) * 100}%)`;
}
