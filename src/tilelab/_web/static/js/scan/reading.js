// What the server read in a picture, with the user's corrections. Another reading of the picture
// may number its rows and kinds otherwise, so a correction speaks only of places in the picture.

import { h } from "../dom.js";
import { Layout } from "./layout.js";

/**
 * @import {Look} from "../art/pieces.js"
 * @import {Cell, Place} from "./layout.js"
 * @typedef {object} Correction
 * @property {Place[]} places The cells that it corrects.
 * @property {string} [text] What they hold, if that is no tile.
 * @property {Place[]} like Otherwise, the other tiles of their kind.
 */

export class Reading {
  /** @type {string[][]} */
  board = [];
  /** How many corrected cells are not on this board. */
  astray = 0;
  /** @type {Set<string>} */
  #corrected = new Set();

  /** @param {any} level @param {Look} look @param {ImageBitmap} bitmap */
  constructor(level, look, bitmap) {
    this.original = level;
    this.look = look;
    this.layout = new Layout(level);
    this.canvas = this.layout.straighten(bitmap);
  }

  /** Start again from what the server read. @param {Correction[]} corrections */
  apply(corrections) {
    this.board = structuredClone(this.original.board);
    this.#corrected.clear();
    const astray = new Set();
    for (const { places, text, like } of corrections) {
      const fits = !text || this.look.occupant(text);
      const cells = fits ? this.#cellsAt(places) : [];
      const meant = text ?? this.#commonest(this.#cellsAt(like)) ?? this.#ownKind(cells);
      for (const [row, col] of cells) {
        this.board[row][col] = meant;
        this.#corrected.add(`${[row, col]}`);
      }
      for (const place of places) if (!fits || !this.layout.cellAt(place)) astray.add(`${place}`);
    }
    this.astray = astray.size;
  }

  /**
   * The correction which says that some cells hold `text`.
   * @param {Cell[]} cells
   * @param {string} text
   * @returns {Correction}
   */
  correction(cells, text) {
    const places = cells.map((cell) => this.layout.placeOf(cell));
    if (!this.isTile(text)) return { places, text, like: [] };
    const others = this.kinds.get(text)?.filter((cell) => !includes(cells, cell)) ?? [];
    return { places, like: others.map((cell) => this.layout.placeOf(cell)) };
  }

  /** @param {Place[]} places */
  #cellsAt(places) {
    return places.map((place) => this.layout.cellAt(place)).filter((cell) => cell !== null);
  }

  /** @param {Cell[]} cells @returns {string | undefined} */
  #commonest(cells) {
    const groups = [...this.#grouped(cells)].filter(([text]) => this.isTile(text));
    return groups.sort((a, b) => b[1].length - a[1].length)[0]?.[0];
  }

  /** A kind that no other cell has. @param {Cell[]} cells */
  #ownKind(cells) {
    const text = this.#commonest(cells);
    const isOwn = text && this.kinds.get(text)?.every((cell) => includes(cells, cell));
    return isOwn ? text : this.unusedKind;
  }

  /** @param {Cell[]} cells */
  #grouped(cells) {
    /** @type {Map<string, Cell[]>} */
    const groups = new Map(cells.map((cell) => [this.textAt(cell), []]));
    for (const cell of cells) groups.get(this.textAt(cell))?.push(cell);
    return groups;
  }

  /** @param {Cell} cell */
  textAt([row, col]) {
    return this.board[row][col];
  }

  /** A kind that was added here is not in the legend. @param {string} text */
  isTile(text) {
    return (this.look.occupant(text) ?? "plain") === "plain";
  }

  /** The cells that hold each text. */
  get groups() {
    return this.#grouped(this.board.flatMap((line, row) => line.map((_, col) => [row, col])));
  }

  /** The cells of each kind of tile. */
  get kinds() {
    return new Map([...this.groups].filter(([text]) => this.isTile(text)));
  }

  get unusedKind() {
    return `${Math.max(0, ...[...this.kinds.keys()].map(Number)) + 1}`;
  }

  /** @returns {Cell[]} */
  get doubtful() {
    /** @type {Cell[]} */
    const cells = this.original.meta.doubtful;
    return cells.filter((cell) => !this.#corrected.has(`${cell}`));
  }

  /** The tiles that look special and stand as plain ones. */
  get specials() {
    /** @type {Cell[]} */
    const cells = this.original.meta.specials ?? [];
    return cells.filter((cell) => this.isTile(this.textAt(cell)));
  }

  /** The kinds that cannot all be paired. @param {string[][]} classes Kinds that match each other. */
  oddKinds(classes) {
    const { kinds } = this;
    const count = (/** @type {string} */ text) =>
      (classes.find((names) => names.includes(text)) ?? [text]).reduce(
        (sum, name) => sum + (kinds.get(name)?.length ?? 0),
        0,
      );
    return this.look.family === "link" ? [...kinds.keys()].filter((text) => count(text) % 2) : [];
  }

  /** The picture of a cell. @param {Cell} cell @returns {HTMLCanvasElement} */
  photo([row, col]) {
    const width = this.canvas.width / this.layout.cols;
    const height = this.canvas.height / this.layout.rows;
    const canvas = h("canvas", { width, height });
    canvas.getContext("2d").drawImage(this.canvas, -col * width, -row * height);
    return canvas;
  }

  /** The picture of a kind: one of its cells, which is beyond doubt if any is. @param {Cell[]} cells */
  sample(cells) {
    const unsure = [...this.original.meta.doubtful, ...this.specials];
    return this.photo(cells.find((cell) => !includes(unsure, cell)) ?? cells[0]);
  }
}

/** @type {(cells: Cell[], cell: Cell) => boolean} */
export const includes = (cells, [row, col]) => cells.some(([r, c]) => r === row && c === col);
