// What a tap would do, shown before it is made: the group under the pointer, and the boosters that
// groups would make. The server works out both, apart from its answer to a move.

import { Latest, post } from "./api.js";
import { h } from "./dom.js";
import { isTapped, optionsOf } from "./levels.js";

/** @typedef {[number, number]} Cell */

export class Previews {
  #table;
  #aiming = new Latest();
  #listing = new Latest();
  /** @type {Cell | null} */
  #hovered = null;

  /** @param {any} table A `Table`. */
  constructor(table) {
    this.#table = table;
  }

  /** Take away all that is shown, as the position is about to change. */
  clear() {
    this.#aiming.cancel();
    this.#listing.cancel();
    this.#table.board.mark("aimed");
    for (const icon of this.#table.board.element.querySelectorAll(".makes")) icon.remove();
  }

  refresh() {
    const { level } = this.#table;
    this.clear();
    if (!isTapped(level)) return;
    if (optionsOf(level).boosters) this.#showBoosters();
    // By then the table is no longer busy.
    setTimeout(() => this.hover(this.#hovered));
  }

  /** @param {Cell | null} cell */
  async hover(cell) {
    const table = this.#table;
    this.#hovered = cell;
    if (!table.level || !isTapped(table.level) || table.busy) return;
    const signal = this.#aiming.begin();
    if (cell && table.board.cell(cell)?.element.classList.contains("aimed")) return;
    const answer = cell && (await table.preview(cell, signal).catch(() => null));
    /** @type {{kind: string, cells: Cell[]}[]} */
    const events = answer?.events ?? [];
    const group = ["match", "tap", "clear"].flatMap((kind) => events.filter((e) => e.kind === kind));
    if (!signal.aborted) table.board.mark("aimed", group[0]?.cells);
  }

  async #showBoosters() {
    const { board, look, record } = this.#table;
    const signal = this.#listing.begin();
    const answer = await post("_boosters", { level: record }, signal).catch(() => null);
    if (!answer || signal.aborted) return;
    for (const { cell, booster } of answer.taps) {
      const icon = h("span", { class: "makes", "data-booster": booster }, look.draw(booster));
      board.cell(cell).piece?.element.append(icon);
    }
  }
}
