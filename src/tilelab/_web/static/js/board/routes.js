// The routes that pieces take: round the bends of a flow, through portals, and in from spawners.

import { STEPS } from "../art/marks.js";

/**
 * @typedef {number[]} Cell A row and a column.
 * @typedef {{cells: Cell[], exit: boolean}} Chain `exit` says that its end is to be marked as one.
 * @typedef {{at: Cell, distance: number, opacity: number}} Waypoint `at` need not be whole.
 */

/** How far past a cell's middle a piece fades. Any further, and the stage would scroll. */
const DOOR = 0.4;

/**
 * @param {Cell} from
 * @param {Cell} to
 */
const between = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

export class Routes {
  /** @type {Map<string, {cells: Cell[], index: number}>} */
  #places = new Map();
  #layersAt;

  /**
   * @param {Chain[]} chains None, where pieces only move in straight lines.
   * @param {(at: Cell) => import("./layers.js").Layers} layersAt
   */
  constructor(chains, layersAt) {
    this.#layersAt = layersAt;
    for (const { cells } of chains) {
      cells.forEach((at, index) => this.#places.set(`${at}`, { cells, index }));
    }
  }

  /**
   * How many cells of its chain come before this one.
   * @param {Cell} at
   */
  depth(at) {
    return this.#places.get(`${at}`)?.index ?? 0;
  }

  /**
   * @param {Cell} at
   * @param {number} distance
   */
  #ahead(at, distance) {
    return STEPS[this.#layersAt(at).arrow].map((step, axis) => at[axis] + step * distance);
  }

  /**
   * @param {Cell[]} cells
   * @returns {Waypoint[]}
   */
  #through(cells, distance = 0) {
    const route = [{ at: cells[0], distance, opacity: 1 }];
    cells.slice(1).forEach((at, index) => {
      const from = cells[index];
      if (this.#layersAt(from).portalEntry) {
        for (const door of [this.#ahead(from, DOOR), this.#ahead(at, -DOOR)]) {
          route.push({ at: door, distance: distance + 0.5, opacity: 0 });
        }
        distance += 1;
      } else {
        distance += between(from, at);
      }
      route.push({ at, distance, opacity: 1 });
    });
    return route;
  }

  /**
   * @param {Cell} from
   * @param {Cell} to
   */
  fall(from, to) {
    const chain = this.#places.get(`${from}`);
    return this.#through(chain?.cells.slice(chain.index, this.depth(to) + 1) ?? [from, to]);
  }

  /**
   * New pieces come in single file, through the first of the cells that they fill.
   * @param {Cell[]} cells
   * @returns {Waypoint[][][]} For each file, the route of each of its pieces.
   */
  entering(cells) {
    /** @type {Map<string, Cell[]>} */
    const byLastCell = new Map();
    for (const at of cells.toSorted((a, b) => this.depth(a) - this.depth(b))) {
      const before = `${this.#places.get(`${at}`)?.cells[this.depth(at) - 1]}`;
      const file = (!this.#layersAt(at).spawner && byLastCell.get(before)) || [];
      if (file.length) byLastCell.delete(before);
      byLastCell.set(`${at}`, [...file, at]);
    }
    return [...byLastCell.values()].map((file) =>
      file.map((_, index) => {
        const door = { at: this.#ahead(file[0], -DOOR), opacity: 0 };
        const queue = file.length - index;
        return [
          { ...door, distance: 0 },
          { ...door, distance: queue - DOOR },
          ...this.#through(file.slice(0, index + 1), queue),
        ];
      }),
    );
  }
}
