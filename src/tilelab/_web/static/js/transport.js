// The bar that plays a line of moves on a table: pause, step, speed and the scrubber.

import { h, icon, iconButton, select, show } from "./dom.js";
import { recall, remember } from "./storage.js";
import { spell, t } from "./words.js";

const SPEEDS = [0.5, 1, 2, 4, 8];
const PAUSE_MS = 450;

export class Transport {
  /** All the moves, of which the table has played some. */
  line = [];
  #table;
  #running = false;
  #timer = null;
  /** Where the scrubber has been put, until the table gets there. */
  #sought = null;
  #toggle = iconButton("play", t("run"), () => this.toggle());
  #back = iconButton("back", t("stepBack"), () => this.step(-1));
  #forward = iconButton("forward", t("stepForward"), () => this.step(1));
  #counter = h("output");
  #scrubber = h("input", {
    type: "range",
    min: 0,
    "aria-label": t("scrubber"),
    oninput: () => this.seek(this.#scrubber.valueAsNumber),
  });

  constructor(table) {
    this.#table = table;
    const { motion } = table.animator;
    motion.speed = SPEEDS.find((factor) => factor === recall("speed")) ?? 1;
    const speed = select(
      SPEEDS.map((factor) => [factor, `${factor}×`]),
      motion.speed,
      {
        "aria-label": t("speed"),
        onchange: () => remember("speed", (motion.speed = Number(speed.value))),
      },
    );
    this.#toggle.classList.add("primary");
    const controls = [
      this.#back,
      this.#toggle,
      this.#forward,
      this.#scrubber,
      this.#counter,
      speed,
    ];
    this.element = h("nav", { class: "transport card" }, controls);
  }

  get #played() {
    return this.#table.moves.length;
  }

  toggle() {
    if (this.#running) return this.pause();
    if (this.#played === this.line.length) this.seek(0);
    this.run();
  }

  run() {
    this.#running = true;
    this.#table.inTurn(() => this.#carryOn());
  }

  pause() {
    this.#running = false;
    clearTimeout(this.#timer);
    this.refresh();
  }

  #carryOn() {
    if (!this.#running || this.#played >= this.line.length) return this.pause();
    const advance = () => this.#table.inTurn(() => this.#running && this.#advance());
    clearTimeout(this.#timer);
    this.#timer = setTimeout(advance, PAUSE_MS / this.#table.animator.motion.speed);
    this.refresh();
  }

  async #advance() {
    let played = false;
    try {
      played = this.#played < this.line.length && (await this.#table.play(this.line[this.#played]));
    } finally {
      if (played) this.#carryOn();
      else this.pause();
    }
  }

  step(direction) {
    this.pause();
    const table = this.#table;
    table.next(() => (direction > 0 ? this.#advance() : table.goTo(table.moves.slice(0, -1))));
  }

  /** While the scrubber is dragged, only its latest place is fetched. */
  seek(count) {
    this.#sought = count;
    this.pause();
    return this.#table.next(async () => {
      const sought = this.#sought;
      if (sought === null) return;
      await this.#table.goTo(this.line.slice(0, sought));
      if (this.#sought === sought) this.#sought = null;
    });
  }

  refresh() {
    const [played, total] = [this.#played, this.line.length];
    show(this.#toggle, icon(this.#running ? "pause" : "play"));
    this.#toggle.title = this.#toggle.ariaLabel = t(this.#running ? "pause" : "run");
    this.#toggle.disabled = this.#scrubber.disabled = total === 0;
    this.#back.disabled = played === 0;
    this.#forward.disabled = played >= total;
    this.#scrubber.max = total;
    this.#scrubber.value = this.#sought ?? played;
    this.#counter.value = `${spell(played)} / ${spell(total)}`;
  }
}
