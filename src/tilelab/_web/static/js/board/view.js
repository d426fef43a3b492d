// A board on the page: its cells, their layers, and the pieces that move over them.

import { timerPicture } from "../art/marks.js";
import { h, s, show } from "../dom.js";
import { t } from "../words.js";
import { describeLayers, drawLayers, layersAt } from "./layers.js";
import { Routes } from "./routes.js";

let boards = 0;

export const sameCell = (a, b) => Boolean(a && b) && a[0] === b[0] && a[1] === b[1];

export class Board {
  #id = `board-${(boards += 1)}`;
  #cells = [];
  /** Those that a level has without a grid of `exits`, where its flow puts them. */
  #exits = new Set();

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
  dress(look, { turnable = false, aspect = 1, chains = [] } = {}) {
    this.look = look;
    this.routes = new Routes(chains, (at) => this.cell(at).layers);
    this.#exits = new Set(chains.filter(({ exit }) => exit).map(({ cells }) => `${cells.at(-1)}`));
    this.rows = this.cols = 0;
    this.element.className = `board ${look.family}`;
    this.stage.classList.toggle("turnable", turnable);
    this.stage.style.setProperty("--aspect", aspect);
    show(this.paths);
    show(this.effects);
  }

  /** Show these grids, keeping each piece that is already right. */
  show(grids) {
    const { board, timers } = grids;
    if (board.length !== this.rows || board[0].length !== this.cols) this.#build(board);
    for (const cell of this.#cells.flat()) {
      const [row, col] = cell.at;
      const layers = layersAt(grids, this.look, cell.at);
      layers.exit ||= !grids.exits && this.#exits.has(`${cell.at}`);
      if (cell.text !== board[row][col]) this.put(cell.at, board[row][col])?.element.remove();
      if (JSON.stringify(layers) !== JSON.stringify(cell.layers)) this.#drawLayers(cell, layers);
      this.setTimer(cell.at, timers?.[row]?.[col] ?? 0);
    }
    this.joinBlocks();
  }

  /** Let the top left cell of each large block show all of it. One with a cell amiss is broken. */
  joinBlocks() {
    const joined = new Set();
    for (const cell of this.#cells.flat()) {
      const [rows, cols] = this.look.size(cell.text);
      if (rows * cols === 1 || joined.has(cell)) continue;
      const [top, left] = cell.at;
      const parts = Array.from({ length: rows * cols }, (_, index) =>
        this.cell([top + Math.floor(index / cols), left + (index % cols)]),
      );
      // A name with no number means the same as the one with its declared number.
      const meaningOf = (part) => JSON.stringify(this.look.legend.get(part?.text));
      const isWhole = parts.every((part) => !joined.has(part) && meaningOf(part) === meaningOf(cell));
      for (const part of isWhole ? parts : [cell]) {
        const { dataset, style } = part.piece.element;
        joined.add(part);
        part.piece.spans = isWhole ? parts.map(({ at }) => at) : null;
        dataset.part = !isWhole ? "broken" : part === cell ? "whole" : "rest";
        style.setProperty("--tall", rows);
        style.setProperty("--broad", cols);
      }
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
    return { at: [row, col], element, text: null, piece: null, timer: 0, layers: {} };
  }

  cell([row, col]) {
    return this.#cells[row]?.[col];
  }

  #drawLayers(cell, layers) {
    cell.layers = layers;
    show(cell.element, drawLayers(layers));
    this.#present(cell);
  }

  /** Label a cell, and keep from both eye and ear the colour that a shell hides. */
  #present({ element, text, piece, timer, layers }) {
    const colorless =
      layers.cover?.piece.covering === "shell" && this.look.legend.get(text)?.color != null;
    piece?.element.classList.toggle("concealed", colorless);
    piece?.element.classList.toggle("on-floor", Boolean(layers.floor || layers.carpet));
    element.classList.toggle("concealing", colorless);
    const words = [
      this.look.describe(text, { colorless }),
      timer && t("cell.timer", { n: timer }),
      ...describeLayers(layers),
    ];
    element.setAttribute("aria-label", words.filter(Boolean).join(", "));
  }

  /** A timer is drawn on its piece, so that the two travel together. */
  #drawTimer({ piece, timer }) {
    if (!piece || piece.timer === timer) return;
    piece.timer = timer;
    piece.element.querySelector(".timer")?.remove();
    if (timer) piece.element.append(timerPicture(timer));
  }

  setTimer(at, count) {
    const cell = this.cell(at);
    if (cell.timer === count) return;
    cell.timer = count;
    this.#drawTimer(cell);
    this.#present(cell);
  }

  layCarpet(at) {
    const cell = this.cell(at);
    this.#drawLayers(cell, { ...cell.layers, carpet: true });
  }

  #hold(cell, text, piece) {
    Object.assign(cell, { text, piece });
    cell.element.dataset.text = text;
    cell.element.classList.toggle("hole", this.look.occupant(text) === "hole");
    cell.element.classList.toggle("filled", Boolean(piece));
    this.#drawTimer(cell);
    this.#present(cell);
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
      const cube = this.look.legend.get(text)?.cube ? " cube" : "";
      const element = h("div", { class: `piece is-${occupant}${cube}` }, this.look.draw(text));
      piece = { text, element, timer: 0 };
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
    for (const at of from) this.#hold(Object.assign(this.cell(at), { timer: 0 }), empty, null);
    pieces.forEach((piece, index) => {
      this.#hold(Object.assign(this.cell(to[index]), { timer: piece.timer }), piece.text, piece);
    });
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
