// Playing a turn's events on a board. An event of an unknown kind is still applied, plainly.

import { STEPS } from "../art/marks.js";
import { spell, t } from "../words.js";
import { Effects, FLIGHT_MS, middleOf } from "./effects.js";
import { Motion, shift } from "./motion.js";
import { SETTLING, settle } from "./settling.js";

const SWAP_MS = 170;
/** Between a blast and those that it sets off. */
const CHAIN_MS = 130;
/** However long a chain of blasts, its last starts by then. */
const LATEST_MS = 1500;
/** For the floors and covers whose sparks are not of their tint. */
const SPARKS = { jelly: "#ff8fd0", lock: "#cfd6e8" };
const POP = {
  scale: [1, 1.22, 0],
  opacity: [1, 1, 0.4],
  filter: ["none", "brightness(1.6)", "none"],
};
const GROW = { scale: [0, 1.2, 1] };
/** A block that is hit and still stands gives way to its next picture, which shudders. */
const FADE = { opacity: [1, 0, 0] };
const SHUDDER = { opacity: [0, 1, 1, 1, 1], scale: [1, 0.9, 1.06, 0.97, 1] };

const steps = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);

/** Events in runs that are shown together: a wave's clearing, its settling, or one alone. */
function beats(events) {
  const alone = ["swap", "convert", "collect", "spread", "shuffle", "recolor", "tick"];
  const runs = [];
  for (const event of events) {
    const style = SETTLING.has(event.kind)
      ? "settling"
      : alone.includes(event.kind)
        ? event.kind
        : "";
    const last = runs.at(-1);
    if (last?.style === style && last.wave === event.wave) last.events.push(event);
    else runs.push({ style, wave: event.wave, events: [event] });
  }
  return runs;
}

export class Animator {
  /** Whether pieces are on their way, so that a click could mean either of two. */
  moving = false;

  constructor(board) {
    this.board = board;
    this.motion = new Motion();
    this.effects = new Effects(board, this.motion);
  }

  /** `scored` is called with each event's points as they are made. */
  async play(events, scored) {
    for (const { style, wave, events: run } of beats(events)) {
      this.motion.haste = 1 + Math.max(0, wave - 2) * 0.15;
      this.moving = style !== "" && style !== "tick";
      if (style === "settling") await settle(this.board, this.motion, run);
      else if (style === "") await this.#clear(run, wave, scored);
      else if (style === "tick") for (const event of run) this.#tick(event);
      else for (const event of run) await this.#change(event);
    }
    this.moving = false;
  }

  /** Two pieces try to change places, and go back. */
  bounce(cells) {
    const attempt = (at, index) => {
      const { piece } = this.board.cell(at);
      const toward = at.map((from, axis) => from + 0.7 * (cells[1 - index][axis] - from));
      const transform = ["none", shift(toward, at), "none"];
      return (
        piece && this.motion.run(piece.element, { transform, easing: "ease-in-out" }, 2 * SWAP_MS)
      );
    };
    return Promise.all(cells.map(attempt));
  }

  shake(cells) {
    const rotate = ["0deg", "-9deg", "8deg", "-5deg", "0deg"];
    for (const { piece } of cells.map((at) => this.board.cell(at))) {
      if (piece) this.motion.run(piece.element.firstChild, { rotate }, 280);
    }
  }

  #glide({ cells, to }, milliseconds) {
    const glide = (piece, index) => {
      const transform = [shift(cells[index], piece.at), "none"];
      return this.motion.run(piece.element, { transform }, milliseconds, { easing: "ease-in-out" });
    };
    return Promise.all(this.board.move(cells, to).map(glide));
  }

  /** Put an event's tiles on the board: the old pieces leave by `exit`, and the new ones grow. */
  #replace({ kind, cells, tiles }, exit, milliseconds, delayAt = () => 0) {
    const replace = (at, index) => {
      const delay = delayAt(at);
      const old = this.board.put(at, tiles[index]);
      if (kind === "clear" || kind === "spread") this.board.setTimer(at, 0);
      const { piece } = this.board.cell(at);
      const stands = kind === "damage" && piece;
      const growth = { delay: delay + (stands ? 0 : milliseconds / 3), easing: "ease-out" };
      old?.element.classList.add("leaving");
      return [
        old &&
          this.motion
            .run(old.element.firstChild, stands ? FADE : exit, milliseconds, { delay })
            .then(() => old.element.remove()),
        piece &&
          this.motion.run(piece.element.firstChild, stands ? SHUDDER : GROW, milliseconds, growth),
      ];
    };
    const running = cells.flatMap(replace);
    this.board.joinBlocks();
    return Promise.all(running);
  }

  /** Timers count down, which need not hold up the next move. */
  #tick({ cells }) {
    for (const at of cells) {
      const { timer, piece } = this.board.cell(at);
      this.board.setTimer(at, timer - 1);
      const clock = piece.element.querySelector(".timer");
      if (clock) this.motion.run(clock, { scale: [1, 1.4, 1] }, 380);
      else this.effects.shockwave(at, 3);
    }
  }

  /** A piece leaves by its exit, the way that its cell flows. */
  #collect(at, tile) {
    const [down, across] = STEPS[this.board.cell(at).layers.arrow];
    const exit = { translate: ["0 0", `${45 * across}% ${45 * down}%`], opacity: [1, 1, 0] };
    this.effects.sparks(at, "#51e08a");
    return this.#replace({ cells: [at], tiles: [tile] }, exit, 380);
  }

  /** Show a blast and the `flights` that belong to it, and note in `hitAt` when it hits each cell. */
  #fire({ name, path: [origin], cells = [] }, flights, hitAt) {
    const delay = Math.min(hitAt.get(`${origin}`) ?? 0, LATEST_MS);
    const strike = (blastName, centre, struck, time) => {
      this.effects.blast(blastName, centre, struck, time);
      for (const at of struck) hitAt.set(`${at}`, time + CHAIN_MS);
    };
    const targets = flights.map((path) => path[1]);
    // What lies next to a propeller is hit as it takes off, and the rest when it lands.
    const isFar = (at) =>
      targets.length > 0 && (steps(at, origin) > 1 || targets.some((to) => steps(at, to) === 0));
    const near = cells.filter((at) => !isFar(at));
    strike(targets.length ? "splash" : name, origin, near, delay);
    if (targets.length) strike(name, targets[0], cells.filter(isFar), delay + FLIGHT_MS);
    for (const at of targets) this.effects.shockwave(at, 1.6, delay + FLIGHT_MS);
    return flights.map((path) => this.effects.fly(path, name, delay));
  }

  /** A floor or cover loses a layer, or a cell gets carpet. */
  async #changeLayer(at, kind, delay) {
    if (delay) await this.motion.wait(delay);
    if (kind === "carpet") {
      this.board.layCarpet(at);
      const carpet = this.board.cell(at).element.querySelector(".carpet > *");
      this.motion.run(carpet, { scale: [0.2, 1], opacity: [0, 1] }, 300, { easing: "ease-out" });
    } else {
      const piece = this.board.peel(at, kind);
      if (piece) this.effects.sparks(at, (!piece.declared && SPARKS[piece.name]) || piece.tint);
    }
  }

  #change(event) {
    const { kind, cells } = event;
    if (kind === "shuffle" || kind === "recolor") this.effects.announce(t("shuffled"));
    if (event.to) return this.#glide(event, kind === "swap" ? SWAP_MS : 600);
    if (kind === "collect") {
      return Promise.all(cells.map((at, index) => this.#collect(at, event.tiles[index])));
    }
    const sweep = ([row, col]) =>
      cells.length > 1 ? (300 * (row + col)) / (this.board.rows + this.board.cols) : 0;
    return this.#replace(event, { scale: [1, 0], rotate: ["0deg", "120deg"] }, 340, sweep);
  }

  async #clear(events, wave, scored) {
    const { board, effects } = this;
    const isLink = board.look.family === "link";
    const hitAt = new Map();
    const delayAt = (at) => {
      // A large block changes when the first of its cells is hit.
      const times = (board.cell(at).piece?.spans ?? [at]).flatMap((one) => hitAt.get(`${one}`) ?? []);
      return times.length ? Math.min(...times) : isLink ? 130 : 0;
    };
    const running = [];
    const flights = [];
    let cleared = [];
    if (wave > 1) effects.announce(t("combo", { n: wave }));
    for (const event of events) {
      const { kind, cells = [], amount = 0 } = event;
      if (kind === "link") {
        effects.trace(event.path, "link");
      } else if (kind === "tap") {
        effects.ripple(cells[0]);
      } else if (kind === "fly") {
        flights.push(event.path);
      } else if (kind === "fire") {
        running.push(...this.#fire(event, flights.splice(0), hitAt));
      } else if (kind === "score") {
        scored(amount);
        const at = cleared.length
          ? middleOf(cleared)
          : [(board.rows - 1) / 2, (board.cols - 1) / 2];
        const delay = Math.max(0, ...hitAt.values());
        if (amount) effects.points(at, (amount > 0 ? "+" : "") + spell(amount), delay);
      } else if (event.to) {
        running.push(this.#glide(event, SWAP_MS));
      } else if (event.tiles) {
        if (kind === "clear") cleared = cells;
        for (const at of kind === "place" ? [] : cells) {
          effects.sparks(at, board.look.tint(board.cell(at).text), delayAt(at) + 90);
        }
        running.push(this.#replace(event, POP, 250, delayAt));
      } else if (kind !== "match") {
        running.push(...cells.map((at) => this.#changeLayer(at, kind, delayAt(at))));
      }
    }
    // A link's last sparks need not hold up the next move.
    await (isLink ? this.motion.wait(140) : Promise.all(running));
  }
}
