// A board on the page: its cells, their layers, and the pieces that move over them.

import { badge, describePiece, picture, pieceArt, use } from "../art/pieces.js";
import { h, s, show } from "../dom.js";
import { layerPieces } from "../levels.js";
import { t } from "../words.js";

let boards = 0;

export const sameCell = (a, b) => Boolean(a && b) && a[0] === b[0] && a[1] === b[1];

export class Board {
  #id = `board-${(boards += 1)}`;
  #cells = [];

  constructor() {
    this.grid = h("div", { class: "cells", role: "grid", tabindex: 0, "aria-label": t("board") });
    this.pieceLayer = h("div", { class: "pieces" });
    this.paths = s("svg", { class: "paths", viewBox: "0 0 1 1", preserveAspectRatio: "none" });
    this.effects = h("div", { class: "effects", "aria-hidden": "true" });
    this.element = h(
      "div",
      { class: "board" },
      this.grid,
      this.pieceLayer,
      this.paths,
      this.effects,
    );
    this.stage = h("div", { class: "stage" }, h("div", { class: "scroller" }, this.element));
    this.rows = this.cols = 0;
  }

  /** Whether rows are drawn as columns, as a wide link board is on a narrow screen. */
  get turned() {
    return getComputedStyle(this.element).getPropertyValue("--turned") === "1";
  }

  /** Start afresh with a `Look`. `turnable` says that the board has no up or down. */
  dress(look, { turnable = false, aspect = 1 } = {}) {
    this.look = look;
    this.rows = this.cols = 0;
    this.element.className = `board ${look.family}`;
    this.stage.classList.toggle("turnable", turnable);
    this.stage.style.setProperty("--aspect", aspect);
    show(this.paths);
    show(this.effects);
  }

  /** Show these grids, keeping each piece that is already right. */
  show({ board, spawners, exits, ...grids }) {
    const pieces = layerPieces();
    if (board.length !== this.rows || board[0].length !== this.cols) this.#build(board);
    for (const cell of this.#cells.flat()) {
      const [row, col] = cell.at;
      const layers = { spawner: spawners?.[row][col] > 0, exit: exits?.[row][col] > 0 };
      for (const piece of pieces) {
        const count = grids[piece.spelling]?.[row][col];
        if (count) layers[piece.slot] = { piece, count };
      }
      if (cell.text !== board[row][col]) this.put(cell.at, board[row][col])?.element.remove();
      if (JSON.stringify(layers) !== JSON.stringify(cell.layers)) this.#drawLayers(cell, layers);
    }
  }

  #build(board) {
    [this.rows, this.cols] = [board.length, board[0].length];
    this.stage.style.setProperty("--rows", this.rows);
    this.stage.style.setProperty("--cols", this.cols);
    this.#cells = board.map((line, row) => line.map((_, col) => this.#newCell(row, col)));
    const line = (cells) =>
      h(
        "div",
        { role: "row" },
        cells.map((cell) => cell.element),
      );
    show(this.grid, this.#cells.map(line));
    show(this.pieceLayer);
    this.grid.removeAttribute("aria-activedescendant");
  }

  #newCell(row, col) {
    const element = h("div", {
      id: `${this.#id}-${row}-${col}`,
      class: (row + col) % 2 ? "cell odd" : "cell",
      role: "gridcell",
      "data-at": `${row},${col}`,
      "--r": row,
      "--c": col,
    });
    return { at: [row, col], element, text: null, piece: null, layers: {} };
  }

  cell([row, col]) {
    return this.#cells[row]?.[col];
  }

  #drawLayers(cell, layers) {
    const { floor, cover, spawner, exit } = (cell.layers = layers);
    const below = { class: `under ${floor?.count > 1 ? "thick" : ""}` };
    // Jelly shows its second layer by a deeper colour.
    const unnumbered = floor?.piece.name === "jelly" ? 2 : 1;
    const above = [
      cover && pieceArt(cover.piece),
      cover?.count > 1 && badge(cover.count, 81, 19),
      floor?.count > unnumbered && badge(floor.count, 19, 81),
      spawner && use("spawner"),
      exit && use("exit"),
    ].filter(Boolean);
    show(
      cell.element,
      floor && h("div", below, picture(pieceArt(floor.piece))),
      above.length > 0 && h("div", { class: "over" }, picture(above)),
    );
    this.#label(cell);
  }

  #label(cell) {
    const { floor, cover } = cell.layers;
    const words = [this.look.describe(cell.text)];
    for (const { piece, count } of [floor, cover].filter(Boolean))
      words.push(describePiece(piece, count));
    cell.element.setAttribute("aria-label", words.join(", "));
  }

  #hold(cell, text, piece) {
    Object.assign(cell, { text, piece });
    cell.element.dataset.text = text;
    cell.element.classList.toggle("hole", this.look.occupant(text) === "hole");
    cell.element.classList.toggle("filled", Boolean(piece));
    this.#label(cell);
    if (!piece) return;
    piece.at = cell.at;
    piece.element.style.setProperty("--r", cell.at[0]);
    piece.element.style.setProperty("--c", cell.at[1]);
  }

  /** Let a cell hold `text`. Returns the piece that it held, whose element the caller removes. */
  put(at, text) {
    const cell = this.cell(at);
    const old = cell.piece;
    const occupant = this.look.occupant(text);
    let piece = null;
    if (occupant !== "empty" && occupant !== "hole") {
      piece = { text, element: h("div", { class: `piece is-${occupant}` }, this.look.draw(text)) };
      this.pieceLayer.append(piece.element);
    }
    this.#hold(cell, text, piece);
    if (old) old.at = null;
    return old;
  }

  /** Move the pieces of some cells to others, all at once, and return them. */
  move(from, to) {
    const pieces = from.map((at) => this.cell(at).piece);
    const empty = this.look.spelling({ occupant: "empty" });
    for (const at of from) this.#hold(this.cell(at), empty, null);
    pieces.forEach((piece, index) => this.#hold(this.cell(to[index]), piece.text, piece));
    return pieces;
  }

  /** Take a layer from the cover or floor that such an `event` tells of, and return that piece. */
  peel(at, event) {
    const cell = this.cell(at);
    const slot = ["cover", "floor"].find((slot) => cell.layers[slot]?.piece.event === event);
    if (!slot) return null;
    const { piece, count } = cell.layers[slot];
    const left = count > 1 ? { piece, count: count - 1 } : undefined;
    this.#drawLayers(cell, { ...cell.layers, [slot]: left });
    return piece;
  }

  /** Give a class to just these cells, and to their pieces. */
  mark(name, cells = []) {
    for (const element of this.element.querySelectorAll(`.${name}`)) element.classList.remove(name);
    for (const { element, piece } of cells.map((at) => this.cell(at))) {
      element.classList.add(name);
      piece?.element.classList.add(name);
    }
  }
}
