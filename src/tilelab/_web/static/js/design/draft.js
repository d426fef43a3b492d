// The level that is being designed, with its undo history. It is saved after every change.

import { layerPieces } from "../levels.js";
import { recall, remember } from "../storage.js";

export const layerKeys = () => [...layerPieces().map((row) => row.spelling), "spawners", "exits"];
/** The grids that have no brush, each with its blank cell. They keep to the board's shape. */
export const UNSHOWN_GRIDS = { covers: ".", floors: ".", carpet: 0, timers: 0, flow: "v" };
/** The editor's own limit. The server says if a family's is lower. */
export const LONGEST_SIDE = 62;
const KEPT_STEPS = 200;
const SAVED_STEPS = 20;

/** Without the keys that say nothing, so that the level's file stays short. */
function tidied(level) {
  const saysNothing = ([key, value]) =>
    value == null ||
    value === "" ||
    (layerKeys().includes(key)
      ? !value.flat().some(Boolean)
      : typeof value === "object" && !Object.keys(value).length);
  return Object.fromEntries(Object.entries(level).filter((entry) => !saysNothing(entry)));
}

export const gridOf = (rows, cols, valueAt) =>
  Array.from({ length: rows }, (_, row) =>
    Array.from({ length: cols }, (_, col) => valueAt(row, col)),
  );

export class Draft {
  #changed;
  #inStroke = false;

  constructor(changed) {
    this.#changed = changed;
    Object.assign(this, recall("draft", { level: null, past: [], future: [] }));
  }

  /** Make `level` the draft. Within one `stroke` of a brush, changes are one step to undo. */
  replace(level, { stroke = false } = {}) {
    const tidy = tidied(level);
    if (JSON.stringify(tidy) === JSON.stringify(this.level)) return;
    if (this.level && !(stroke && this.#inStroke))
      this.past = [...this.past, this.level].slice(-KEPT_STEPS);
    this.#inStroke = stroke;
    this.future = [];
    this.#become(tidy);
  }

  /** Let `change` alter a copy of the level. */
  edit(change, options) {
    const copy = structuredClone(this.level);
    change(copy);
    this.replace(copy, options);
  }

  endStroke() {
    this.#inStroke = false;
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.level);
    this.#become(from.pop());
  }

  #become(level) {
    this.level = level;
    remember("draft", {
      level,
      past: this.past.slice(-SAVED_STEPS),
      future: this.future.slice(-SAVED_STEPS),
    });
    this.#changed();
  }
}
