// Falls, slides and new tiles. The engine tells them one after another; here they overlap, each
// starting as soon as its piece is free and its way is clear.

import { shift } from "./motion.js";

export const SETTLING = new Set(["fall", "slide", "spawn"]);
const GRAVITY = "cubic-bezier(.33, 0, .67, .33)";
const SLIDE_MS = 85;
const BOUNCE_MS = 130;

const fallTime = (cells) => 135 * Math.sqrt(cells);

class Schedule {
  /** The legs of each piece's way: from, to, start and end. */
  ways = new Map();
  /** When each cell's last occupant set off. */
  #left = new Map();

  earliest(piece, to) {
    return Math.max(this.ways.get(piece)?.at(-1).end ?? 0, this.#left.get(`${to}`) ?? 0);
  }

  add(piece, from, to, start, milliseconds) {
    const leg = { from, to, start, end: start + milliseconds };
    this.ways.set(piece, [...(this.ways.get(piece) ?? []), leg]);
    this.#left.set(`${from}`, start);
  }
}

function planMoves(board, schedule, { kind, cells, to }) {
  const pieces = board.move(cells, to);
  // From the bottom up, so that no piece sets off before the one in its way.
  for (let index = pieces.length - 1; index >= 0; index -= 1) {
    const [from, target] = [cells[index], to[index]];
    const distance = Math.hypot(target[0] - from[0], target[1] - from[1]);
    const start = schedule.earliest(pieces[index], target);
    schedule.add(
      pieces[index],
      from,
      target,
      start,
      kind === "slide" ? SLIDE_MS : fallTime(distance),
    );
  }
}

/** New tiles come in as a stack, and each appears as it passes the top of the stack's place. */
function planSpawns(board, motion, schedule, { cells, tiles }) {
  const stacks = [];
  cells.forEach((at, index) => {
    board.put(at, tiles[index]);
    const stack = stacks.find((found) => `${found.at(-1)}` === `${[at[0] - 1, at[1]]}`);
    if (stack) stack.push(at);
    else stacks.push([at]);
  });
  for (const stack of stacks) {
    const start = Math.max(...stack.map((at) => schedule.earliest(null, at)));
    stack.forEach((at, depth) => {
      const { piece } = board.cell(at);
      schedule.add(piece, [at[0] - stack.length, at[1]], at, start, fallTime(stack.length));
      const [enters, entered] = [0.6, 0].map((early) => fallTime(stack.length - depth - early));
      motion.run(piece.element, { opacity: [0, 1] }, entered - enters, { delay: start + enters });
    });
  }
}

function travel(motion, piece, legs) {
  const total = legs.at(-1).end + BOUNCE_MS;
  const frame = (at, time, easing) => ({
    transform: shift(at, piece.at),
    offset: time / total,
    easing,
  });
  const keyframes = legs.flatMap(({ from, to, start, end }) => [
    frame(from, start, from[0] !== to[0] && from[1] !== to[1] ? "linear" : GRAVITY),
    frame(to, end, "ease-out"),
  ]);
  const { from, to } = legs.at(-1);
  const rebound = to.map((index, axis) => index - 0.07 * Math.sign(index - from[axis]));
  keyframes.unshift(frame(legs[0].from, 0, "linear"));
  keyframes.push(frame(rebound, total - BOUNCE_MS / 2, "ease-in"), frame(to, total, "linear"));
  return motion.run(piece.element, keyframes, total);
}

export function settle(board, motion, events) {
  const schedule = new Schedule();
  for (const event of events) {
    if (event.kind === "spawn") planSpawns(board, motion, schedule, event);
    else planMoves(board, schedule, event);
  }
  return Promise.all([...schedule.ways].map(([piece, legs]) => travel(motion, piece, legs)));
}
