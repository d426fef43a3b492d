// Sparks, beams, paths and floating words. None of them changes the board.

import { h, s } from "../dom.js";

const MOST_SPARKS = 160;
/** A path outside the board runs this close to it, in cells. */
const RING = 0.27;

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

  points(at, text) {
    const transform = ["scale(.5)", "translateY(-35%) scale(1.1)", "translateY(-90%)"];
    this.#flash("points", at, { transform, opacity: [0, 1, 1, 0] }, 950, { text });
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

  blast({ name, path: [origin], cells = [] }, delay) {
    const [row, col] = origin;
    const { rows, cols } = this.board;
    const beam = (end) => this.trace([origin, end], "beam", delay);
    const crosses = name === "cross" || name === "wide-cross";
    if (name === "row" || crosses) for (const end of [-0.3, cols - 0.7]) beam([row, end]);
    if (name === "column" || crosses) for (const end of [-0.3, rows - 0.7]) beam([end, col]);
    if (name === "rainbow") for (const cell of cells) this.trace([origin, cell], "ray", delay);
    const size = { bomb: 3, fuse: 3, "wide-cross": 4, "big-bomb": 5, everything: rows + cols }[
      name
    ];
    if (size) this.shockwave(origin, size, delay);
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
