// Falls, slides and new tiles. The engine tells them one after another; here they overlap, each
// starting as soon as its piece is free and its way is clear.

import { shift } from "./motion.js";

export const SETTLING = new Set(["fall", "slide", "spawn", "timer"]);
const SLIDE_MS = 85;
const BOUNCE_MS = 130;

const fallTime = (cells) => 135 * Math.sqrt(cells);

/** The easing of the part of a fall that lies between two times. */
function gravity(start, end) {
  const slope = end > start ? (2 * start) / (start + end) : 1;
  return `cubic-bezier(.33, ${slope / 3}, .67, ${(1 + slope) / 3})`;
}

class Schedule {
  /** The points of each piece's way, each with its time and the easing that follows it. */
  ways = new Map();
  /** When each cell's last occupant set off. */
  #left = new Map();

  earliest(piece, to) {
    return Math.max(this.ways.get(piece)?.at(-1).time ?? 0, this.#left.get(`${to}`) ?? 0);
  }

  #add(piece, points) {
    this.ways.set(piece, [...(this.ways.get(piece) ?? []), ...points]);
    this.#left.set(`${points[0].at}`, points[0].time);
  }

  fall(piece, route, start) {
    const times = route.map(({ distance }) => fallTime(distance));
    const timed = (point, index) => ({
      ...point,
      time: start + times[index],
      easing: gravity(times[index], times[index + 1]),
    });
    this.#add(piece, route.map(timed));
  }

  slide(piece, from, to, start) {
    const point = (at, time) => ({ at, time, opacity: 1, easing: "linear" });
    this.#add(piece, [point(from, start), point(to, start + SLIDE_MS)]);
  }
}

function planMoves(board, schedule, { kind, cells, to }) {
  const { routes } = board;
  const moves = board.move(cells, to).map((piece, index) => [piece, cells[index], to[index]]);
  // From the far end, so that no piece sets off before the one in its way.
  moves.reverse().sort((a, b) => routes.depth(b[1]) - routes.depth(a[1]));
  for (const [piece, from, target] of moves) {
    const start = schedule.earliest(piece, target);
    if (kind === "slide") schedule.slide(piece, from, target, start);
    else schedule.fall(piece, routes.fall(from, target), start);
  }
}

function planSpawns(board, schedule, { cells, tiles }) {
  cells.forEach((at, index) => board.put(at, tiles[index]));
  for (const file of board.routes.entering(cells)) {
    const start = Math.max(...file.map((route) => schedule.earliest(null, route.at(-1).at)));
    for (const route of file) schedule.fall(board.cell(route.at(-1).at).piece, route, start);
  }
}

function travel(motion, piece, points) {
  const [before, last] = points.slice(-2);
  const total = last.time + BOUNCE_MS;
  const rebound = last.at.map((index, axis) => index - 0.07 * Math.sign(index - before.at[axis]));
  const keyframes = [
    { ...points[0], time: 0 },
    ...points.slice(0, -1),
    { ...last, easing: "ease-out" },
    { ...last, at: rebound, time: total - BOUNCE_MS / 2, easing: "ease-in" },
    { ...last, time: total },
  ].map(({ at, time, opacity, easing }) => ({
    transform: shift(at, piece.at),
    offset: time / total,
    opacity,
    easing,
  }));
  return motion.run(piece.element, keyframes, total);
}

export function settle(board, motion, events) {
  const schedule = new Schedule();
  for (const event of events) {
    if (event.kind === "timer") for (const at of event.cells) board.setTimer(at, event.amount);
    else if (event.kind === "spawn") planSpawns(board, schedule, event);
    else planMoves(board, schedule, event);
  }
  return Promise.all([...schedule.ways].map(([piece, points]) => travel(motion, piece, points)));
}
