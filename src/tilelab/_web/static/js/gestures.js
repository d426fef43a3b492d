// From taps and drags on Play's board to moves. A press alone does nothing, since it may yet become
// a drag, or a scroll of the page.

import { listen } from "./board/input.js";
import { sameCell } from "./board/view.js";
import { isTapped, optionsOf } from "./levels.js";

/**
 * @typedef {[number, number]} Cell
 * @typedef {(move: Cell | Cell[], refuse: (answer: any) => unknown) => Promise<unknown>} Attempt
 */

const SPECIALS = ["h", "v", "b", "p", "rainbow"];

/** @type {(a: Cell, b: Cell) => boolean} */
const areNeighbours = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) === 1;

export class Gestures {
  #table;
  #attempt;
  #explain;
  /** @type {Cell | null} */
  #selected = null;
  /**
   * The press that may still become a move. It means the piece that was there, not the cell.
   * @type {{piece: {at: Cell | null} | null} | null}
   */
  #pressed = null;

  /**
   * @param {any} table A `Table`.
   * @param {object} listeners
   * @param {Attempt} listeners.attempt Plays a move, or calls `refuse` with the server's answer.
   * @param {(answer: any) => void} listeners.explain Says why a pair was refused.
   * @param {(cell: Cell | null) => void} listeners.hover
   */
  constructor(table, { attempt, explain, hover }) {
    this.#table = table;
    this.#attempt = attempt;
    this.#explain = explain;
    listen(table.board, {
      press: this.#press.bind(this),
      drag: this.#drag.bind(this),
      tap: this.#tap.bind(this),
      hover,
    });
  }

  /** @param {Cell | null} cell */
  select(cell) {
    this.#selected = cell;
    this.#table.board.mark("selected", cell ? [cell] : []);
  }

  /**
   * Only link presses wait their turn; elsewhere the board will not be the same.
   * @param {Cell} cell
   */
  #press(cell) {
    const { board, animator, busy, position } = this.#table;
    const waits = position.family === "link";
    const ignored = animator.moving || (busy && !waits) || position.outcome !== "playing";
    this.#pressed = ignored ? null : { piece: board.cell(cell).piece };
  }

  /**
   * @param {Cell} cell
   * @param {Cell} from
   */
  #drag(cell, from) {
    const { level, position } = this.#table;
    const swaps = this.#pressed && position.family === "swap" && !isTapped(level);
    // A drag that cuts a corner has no direction.
    if (swaps && areNeighbours(from, cell)) this.#swap([from, cell]);
    this.#pressed = null;
  }

  /**
   * @param {Cell} cell
   * @param {Event} event
   */
  #tap(cell, event) {
    const table = this.#table;
    if (!this.#pressed) return;
    const { piece } = this.#pressed;
    const first = this.#selected;
    this.#pressed = null;
    if (table.position.family === "link") table.inTurn(() => this.#link(piece?.at));
    else if (!piece?.at) this.select(null);
    else if (isTapped(table.level)) this.#fire(cell);
    else if (first && areNeighbours(first, cell)) this.#swap([first, cell]);
    // A key selects a booster first, so that it can be swapped like any tile.
    else if (this.#isBooster(cell) && (event.type !== "keydown" || sameCell(first, cell)))
      this.#fire(cell);
    else this.select(sameCell(first, cell) ? null : cell);
  }

  /** @param {Cell} cell */
  #isBooster(cell) {
    const { level, look, board } = this.#table;
    return optionsOf(level).boosters && SPECIALS.includes(look.occupant(board.cell(cell).text));
  }

  /** @param {Cell} cell */
  #fire(cell) {
    this.#table.inTurn(() => this.#attempt(cell, () => this.#table.animator.shake([cell])));
  }

  /** @param {Cell[]} cells */
  #swap(cells) {
    this.#table.inTurn(() => this.#attempt(cells, () => this.#table.animator.bounce(cells)));
  }

  /** @param {Cell | null | undefined} cell Where the pressed piece is now, unless it has gone. */
  async #link(cell) {
    const { board, look, animator } = this.#table;
    const first = this.#selected;
    if (!cell || look.occupant(board.cell(cell).text) !== "plain") return;
    if (!first || sameCell(first, cell)) return this.select(first ? null : cell);
    await this.#attempt([first, cell], (answer) => {
      if (answer.messages["/reason"].code !== "link_unlike") animator.shake([first, cell]);
      this.#explain(answer);
      this.select(cell);
    });
  }
}
