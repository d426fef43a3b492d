// Sparks, beams, paths and floating words. None of them changes the board.

import { picture, scaled, use } from "../art/picture.js";
import { h, s } from "../dom.js";
import { shift } from "./motion.js";

const MOST_SPARKS = 160;
/** A path outside the board runs this close to it, in cells. */
const RING = 0.27;
export const FLIGHT_MS = 620;
/** What a propeller carries, by the name of its blast. */
const CARGO = { "flying-laser": "booster-rocket", "flying-bomb": "booster-bomb" };
/** The rows and columns that a blast sweeps, counted from its centre. */
const BEAMS = {
  row: [[0], []],
  column: [[], [0]],
  cross: [[0], [0]],
  "flying-laser": [[0], [0]],
  "wide-cross": [
    [-1, 0, 1],
    [-1, 0, 1],
  ],
};
const ROUND_BLASTS = ["bomb", "fuse", "big-bomb", "flying-bomb", "everything"];

export function middleOf(cells) {
  return [0, 1].map((axis) => cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length);
}

export class Effects {
  constructor(board, motion) {
    this.board = board;
    this.motion = motion;
  }

  #flash(className, [row, col], keyframes, milliseconds, { delay, tint, text } = {}) {
    if (this.motion.still) return;
    const inner = h("i", { class: className, "--tint": tint }, text);
    const spot = h("div", { class: "spot", "--r": row, "--c": col }, inner);
    this.board.effects.append(spot);
    const options = { delay, easing: "ease-out", fill: "forwards" };
    this.motion.run(inner, keyframes, milliseconds, options).then(() => spot.remove());
  }

  sparks(at, tint, delay = 0) {
    const count = this.board.effects.childElementCount < MOST_SPARKS ? 5 : 0;
    for (let index = 0; index < count; index += 1) {
      const angle = (2 * Math.PI * (index + Math.random())) / count;
      const reach = 300 + 250 * Math.random();
      const [x, y] = [Math.cos(angle) * reach, Math.sin(angle) * reach + 90];
      const transform = ["none", `translate(${x}%, ${y}%) rotate(200deg) scale(.3)`];
      this.#flash("spark", at, { transform, opacity: [1, 1, 0] }, 520, { delay, tint });
    }
  }

  glow(at, delay = 0) {
    this.#flash("glow", at, { opacity: [0, 0.85, 0] }, 380, { delay });
  }

  shockwave(at, cellsWide, delay = 0) {
    const keyframes = { scale: [0.3, cellsWide * 1.15], opacity: [1, 0.9, 0] };
    this.#flash("shockwave", at, keyframes, 480, { delay });
  }

  /** Where the player tapped. */
  ripple(at) {
    this.#flash("ripple", at, { scale: [0.5, 1.7], opacity: [0.9, 0] }, 360);
  }

  points(at, text, delay = 0) {
    const transform = ["scale(.5)", "translateY(-35%) scale(1.1)", "translateY(-90%)"];
    this.#flash("points", at, { transform, opacity: [0, 1, 1, 0] }, 950, { text, delay });
  }

  /** Large words across the middle of the board. */
  announce(text) {
    this.board.effects.querySelector(".banner")?.remove();
    const at = [(this.board.rows - 1) / 2.6, (this.board.cols - 1) / 2];
    const keyframes = { scale: [0.4, 1.1, 1, 1, 1.15], opacity: [0, 1, 1, 1, 0] };
    this.#flash("banner", at, keyframes, 1100, { text });
  }

  /** A line through the middles of cells, which stays until it is removed. */
  line(cells, className) {
    const { rows, cols, turned, paths } = this.board;
    const along = (index, count) => Math.max(-RING, Math.min(count + RING, index + 0.5));
    const points = cells.map(([row, col]) => [along(col, cols), along(row, rows)]);
    const shape = {
      points: turned ? points.map((point) => point.toReversed()) : points,
      pathLength: 1,
    };
    const line = s("g", { class: className }, s("polyline", shape), s("polyline", shape));
    paths.append(line);
    return line;
  }

  /** A line that draws itself and fades. */
  trace(cells, className, delay = 0) {
    const keyframes = [
      { strokeDashoffset: 1, opacity: 1 },
      { strokeDashoffset: 0, opacity: 1, offset: 0.3 },
      { strokeDashoffset: 0, opacity: 1, offset: 0.65 },
      { strokeDashoffset: 0, opacity: 0 },
    ];
    const line = this.line(cells, className);
    // With reduced motion the path is still worth seeing, so it is shown standing.
    if (this.motion.still) setTimeout(() => line.remove(), className === "link" ? 350 : 0);
    else this.motion.runOut(line, keyframes, 520, { delay });
  }

  /** A propeller lifts off, and swings round to its target. */
  async fly([origin, target], blastName, delay) {
    if (this.motion.still) return;
    const cargo = CARGO[blastName];
    const rotor = picture(use("booster-propeller"));
    const load = cargo && picture(use(cargo, { transform: scaled(0.7, 50, 108) }));
    const place = { class: "spot flight", "--r": target[0], "--c": target[1] };
    const flight = h("div", place, load, rotor);
    this.board.effects.append(flight);
    // It bends toward the board's middle, so that it stays in sight.
    const middle = [(this.board.rows - 1) / 2, (this.board.cols - 1) / 2];
    const aside = [target[1] - origin[1], origin[0] - target[0]];
    const half = middleOf([origin, target]);
    const inward = aside[0] * (middle[0] - half[0]) + aside[1] * (middle[1] - half[1]) < 0 ? -1 : 1;
    const keyframes = Array.from({ length: 13 }, (_, step) => {
      const [share, lift] = [step / 12, Math.sin((Math.PI * step) / 12)];
      const at = origin.map(
        (from, axis) => from + share * (target[axis] - from) + 0.2 * inward * lift * aside[axis],
      );
      return { transform: `${shift(at, target)} scale(${1 + 0.5 * lift})`, opacity: 1 };
    });
    this.motion.run(rotor, { rotate: ["0deg", "1080deg"] }, FLIGHT_MS, { delay });
    const options = { delay, easing: "ease-in-out", fill: "none" };
    await this.motion.runOut(flight, keyframes, FLIGHT_MS, options);
  }

  /** From `start` along an axis, both ways, as far as there are `cells`: a block may stop it. */
  #beams(start, axis, cells, delay) {
    const line = cells.filter((at) => at[1 - axis] === start[1 - axis]);
    for (const way of [-1, 1]) {
      const reach = Math.max(0, ...line.map((at) => way * (at[axis] - start[axis])));
      const end = start.with(axis, start[axis] + way * (reach + 0.3));
      if (reach) this.trace([start, end], "beam", delay);
    }
  }

  /** A blast's size is read from the `cells` that it hit, since a level may set its own. */
  blast(name, centre, cells, delay) {
    const [row, col] = centre;
    const [rows = [], cols = []] = BEAMS[name] ?? [];
    for (const down of rows) this.#beams([row + down, col], 1, cells, delay);
    for (const across of cols) this.#beams([row, col + across], 0, cells, delay);
    if (name === "rainbow") for (const cell of cells) this.trace([centre, cell], "ray", delay);
    if (ROUND_BLASTS.includes(name)) {
      const radius = Math.max(1, ...cells.flatMap(([r, c]) => [r - row, c - col].map(Math.abs)));
      this.shockwave(centre, 2 * radius + 1, delay);
    }
    for (const cell of cells) this.glow(cell, delay);
  }

  confetti() {
    const { rows, cols } = this.board;
    for (let index = 0; index < 70; index += 1) {
      const at = [rows * Math.random() * 0.5 - 1, cols * Math.random() - 0.5];
      const fall = `translate(${600 * Math.random() - 300}%, ${rows * 300}%)`;
      const transform = ["none", `${fall} rotate(${900 * Math.random()}deg)`];
      const options = { delay: 700 * Math.random(), tint: `hsl(${360 * Math.random()} 90% 62%)` };
      this.#flash("spark", at, { transform, opacity: [1, 1, 1, 0] }, 1900, options);
    }
  }
}
