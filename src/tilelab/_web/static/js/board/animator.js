// Playing a turn's events on a board. An event of an unknown kind is still applied, plainly.

import { spell, t } from "../words.js";
import { Effects, middleOf } from "./effects.js";
import { Motion, shift } from "./motion.js";
import { SETTLING, settle } from "./settling.js";

const SWAP_MS = 170;
/** Between a blast and those that it sets off. */
const CHAIN_MS = 130;
/** For the floors and covers whose sparks are not of their tint. */
const SPARKS = { jelly: "#ff8fd0", lock: "#cfd6e8" };
const POP = {
  scale: [1, 1.22, 0],
  opacity: [1, 1, 0.4],
  filter: ["none", "brightness(1.6)", "none"],
};

/** Events in runs that are shown together: a wave's clearing, its settling, or one alone. */
function beats(events) {
  const alone = ["swap", "convert", "collect", "spread", "shuffle", "recolor"];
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
      this.moving = style !== "";
      if (style === "settling") await settle(this.board, this.motion, run);
      else if (style === "") await this.#clear(run, wave, scored);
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
  #replace({ cells, tiles }, exit, milliseconds, delayAt = () => 0) {
    const replace = (at, index) => {
      const old = this.board.put(at, tiles[index]);
      const { piece } = this.board.cell(at);
      const delay = delayAt(at);
      const growth = { delay: delay + milliseconds / 3, easing: "ease-out" };
      if (old) old.element.className = "piece leaving";
      return [
        old &&
          this.motion
            .run(old.element.firstChild, exit, milliseconds, { delay })
            .then(() => old.element.remove()),
        piece &&
          this.motion.run(piece.element.firstChild, { scale: [0, 1.2, 1] }, milliseconds, growth),
      ];
    };
    return Promise.all(cells.flatMap(replace));
  }

  #change(event) {
    const { kind, cells } = event;
    if (kind === "shuffle" || kind === "recolor") this.effects.announce(t("shuffled"));
    if (event.to) return this.#glide(event, kind === "swap" ? SWAP_MS : 600);
    if (kind === "collect") {
      for (const at of cells) this.effects.sparks(at, "#51e08a");
      return this.#replace(event, { translate: ["0 0", "0 90%"], opacity: [1, 1, 0] }, 380);
    }
    const sweep = ([row, col]) =>
      cells.length > 1 ? (300 * (row + col)) / (this.board.rows + this.board.cols) : 0;
    return this.#replace(event, { scale: [1, 0], rotate: ["0deg", "120deg"] }, 340, sweep);
  }

  async #clear(events, wave, scored) {
    const { board, effects } = this;
    const isLink = board.look.family === "link";
    const hitAt = new Map();
    const delayAt = (at) => hitAt.get(`${at}`) ?? (isLink ? 130 : 0);
    const running = [];
    let cleared = [];
    if (wave > 1) effects.announce(t("combo", { n: wave }));
    for (const event of events) {
      const { kind, cells = [], amount = 0 } = event;
      if (kind === "link") {
        effects.trace(event.path, "link");
      } else if (kind === "fire") {
        const delay = Math.min(amount - 1, 6) * CHAIN_MS;
        effects.blast(event, delay);
        for (const at of cells) hitAt.set(`${at}`, delay + CHAIN_MS);
      } else if (kind === "score") {
        scored(amount);
        const at = cleared.length
          ? middleOf(cleared)
          : [(board.rows - 1) / 2, (board.cols - 1) / 2];
        if (amount) effects.points(at, (amount > 0 ? "+" : "") + spell(amount));
      } else if (event.to) {
        running.push(this.#glide(event, SWAP_MS));
      } else if (event.tiles) {
        if (kind === "clear") cleared = cells;
        for (const at of kind === "place" ? [] : cells) {
          effects.sparks(at, board.look.tint(board.cell(at).text), delayAt(at) + 90);
        }
        running.push(this.#replace(event, POP, 250, delayAt));
      } else {
        for (const at of cells) {
          const piece = board.peel(at, kind);
          if (piece) effects.sparks(at, SPARKS[piece.name] ?? piece.tint);
        }
      }
    }
    // A link's last sparks need not hold up the next move.
    await (isLink ? this.motion.wait(140) : Promise.all(running));
  }
}
