// The board on the screen. It is drawn once from a game, and from then on only follows events.

import { svg } from "./art.js";

/** @import { Art } from "./art.js" */
/** @import { Cell, Game, GameEvent } from "./engine/tilelab.js" */

/** How many milliseconds each kind of event is given. @type {Record<string, number>} */
const PAUSES = {
  swap: 210,
  link: 320,
  convert: 250,
  fly: 260,
  fire: 140,
  clear: 170,
  slide: 110,
  spawn: 260,
  collect: 200,
  spread: 200,
  shuffle: 400,
};
/** The kinds of event that take a layer away. @type {Record<string, "floor" | "cover">} */
const PEELS = { jelly: "floor", floor: "floor", unlock: "cover", cover: "cover" };
const CALM = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Element} element @param {PropertyIndexedKeyframes} frames */
const animate = (element, frames, duration = 220) =>
  element.animate(frames, { duration: CALM.matches ? 0 : duration, easing: "ease-in" }).finished;

/** @param {Element} element @param {PropertyIndexedKeyframes} frames */
function fade(element, frames = {}, duration = 220) {
  element.classList.add("leaving");
  animate(element, { opacity: [1, 0], ...frames }, duration).then(() => element.remove());
}

/** @param {HTMLElement} element @param {Cell} cell */
function position(element, [row, col]) {
  element.style.setProperty("--row", `${row}`);
  element.style.setProperty("--col", `${col}`);
  element.dataset.cell = `${row},${col}`;
}

export class Board {
  /** What is shown in each cell, by "row,col". @type {Record<string, Map<string, HTMLElement>>} */
  #shown = { cell: new Map(), floor: new Map(), piece: new Map(), cover: new Map() };

  /** @param {HTMLElement} root @param {Art} art @param {Game} game */
  constructor(root, art, game) {
    const { board, timers, carpet, jelly, floors, locks, covers } = game;
    this.root = root;
    this.art = art;
    this.rows = board.length;
    this.cols = board[0].length;
    root.replaceChildren();
    root.style.setProperty("--rows", `${this.rows}`);
    root.style.setProperty("--cols", `${this.cols}`);
    for (const [row, tiles] of board.entries())
      for (const [col, tile] of tiles.entries()) {
        const cell = /** @type {Cell} */ ([row, col]);
        const { classList } = this.#put("cell", cell);
        classList.toggle("hole", tile === "#");
        classList.toggle("carpet", carpet[row][col] > 0);
        this.#setPiece(cell, tile, timers[row][col]);
        this.#setLayers(
          "floor",
          cell,
          jelly[row][col] ? `jelly:${jelly[row][col]}` : floors[row][col],
        );
        this.#setLayers(
          "cover",
          cell,
          locks[row][col] ? `lock:${locks[row][col]}` : covers[row][col],
        );
      }
  }

  /** The cell under a pointer, which may be off the board. @param {PointerEvent} pointer @returns {Cell} */
  cellAt({ clientX, clientY }) {
    const { left, top, width } = this.root.getBoundingClientRect();
    const size = width / this.cols;
    return [Math.floor((clientY - top) / size), Math.floor((clientX - left) / size)];
  }

  /** @param {Cell} cell */
  isOccupied(cell) {
    return (this.#shown.piece.get(`${cell}`)?.dataset.tile ?? "#") !== "#";
  }

  /** Outline these cells, and no others. @param {Cell[]} cells */
  mark(cells, style = "") {
    for (const old of this.root.querySelectorAll(".mark")) old.remove();
    for (const cell of cells) this.#add(`mark ${style}`, cell);
  }

  /** @param {Cell[]} cells */
  shake(cells) {
    for (const cell of cells) {
      const piece = this.#shown.piece.get(`${cell}`)?.firstElementChild;
      if (piece) animate(piece, { rotate: ["0deg", "-14deg", "14deg", "0deg"] });
    }
  }

  /** Show a turn. @param {GameEvent[]} events @param {(points: number) => void} onScore */
  async follow(events, onScore) {
    for (const [index, event] of events.entries()) {
      if (!this.#shown.cell.get("0,0")?.isConnected) return; // another game has taken the screen
      this.#apply(event);
      this.#decorate(event);
      if (event.kind === "score") onScore(event.amount ?? 0);
      // Events of one kind are shown together, and so is a fall with the tiles that come after it.
      const next = events[index + 1]?.kind;
      const pause = event.kind === "fall" && next !== "spawn" ? 210 : PAUSES[event.kind];
      if (pause && next !== event.kind && !CALM.matches)
        await new Promise((resume) => setTimeout(resume, pause));
    }
  }

  /** What an event changes, as docs/events.md has it. @param {GameEvent} event */
  #apply({ kind, cells = [], to, tiles, amount }) {
    const pieces = this.#shown.piece;
    if (to) {
      const moving = cells.map((cell) => pieces.get(`${cell}`));
      for (const cell of cells) pieces.delete(`${cell}`);
      for (const [index, piece] of moving.entries()) {
        if (!piece) continue;
        position(piece, to[index]);
        pieces.set(`${to[index]}`, piece);
      }
    }
    for (const [index, cell] of cells.entries()) {
      const { tile = ".", timer = 0 } = pieces.get(`${cell}`)?.dataset ?? {};
      if (tiles)
        this.#setPiece(cell, tiles[index], ["clear", "spread"].includes(kind) ? 0 : Number(timer));
      else if (kind === "timer") this.#setPiece(cell, tile, amount ?? 0);
      else if (kind === "tick") this.#setPiece(cell, tile, Number(timer) - 1);
      else if (kind === "carpet") this.#shown.cell.get(`${cell}`)?.classList.add("carpet");
      else if (kind in PEELS) {
        const [name, layers] =
          this.#shown[PEELS[kind]].get(`${cell}`)?.dataset.tile?.split(":") ?? [];
        this.#setLayers(PEELS[kind], cell, `${name}:${Number(layers) - 1}`);
      }
    }
  }

  /** The effects, which change nothing. @param {GameEvent} event */
  #decorate({ kind, cells = [], tiles, path = [] }) {
    for (const cell of cells) {
      const picture = this.#shown.piece.get(`${cell}`)?.firstElementChild;
      if (kind === "fire") fade(this.#add("flash", cell), {}, 320);
      else if (picture && kind === "spawn")
        animate(picture, { translate: ["0 -120%", "0 0"], opacity: [0, 1] });
      else if (picture && tiles) animate(picture, { scale: [0.5, 1.15, 1] });
    }
    if (path.length > 1) {
      /** The ring is drawn close to the board. @param {number} at @param {number} size */
      const middle = (at, size) => Math.max(-0.2, Math.min(at + 0.5, size + 0.2));
      const points = path
        .map(([row, col]) => [middle(col, this.cols), middle(row, this.rows)])
        .join(" ");
      const line = svg(
        "svg",
        { class: "path", viewBox: `0 0 ${this.cols} ${this.rows}` },
        svg("polyline", { points }),
      );
      fade(this.root.appendChild(line), { opacity: [1, 1, 0] }, 500);
    }
  }

  /** @param {string} className @param {Cell} cell */
  #add(className, cell) {
    const element = Object.assign(document.createElement("div"), { className });
    position(element, cell);
    return this.root.appendChild(element);
  }

  /** The element of one layer in a cell, made if there is none. @param {string} layer @param {Cell} cell */
  #put(layer, cell) {
    const element = this.#shown[layer].get(`${cell}`) ?? this.#add(layer, cell);
    this.#shown[layer].set(`${cell}`, element);
    return element;
  }

  /** @param {string} layer @param {Cell} cell */
  #remove(layer, cell) {
    const element = this.#shown[layer].get(`${cell}`);
    this.#shown[layer].delete(`${cell}`);
    if (element) fade(element, { scale: [1, 1.2, 0.3] });
  }

  /** @param {Cell} cell @param {string} tile @param {number} timer */
  #setPiece(cell, tile, timer) {
    if (tile === ".") return this.#remove("piece", cell);
    const element = this.#put("piece", cell);
    Object.assign(element.dataset, { tile, timer });
    element.replaceChildren(this.art.piece(tile, timer));
  }

  /** @param {"floor" | "cover"} layer @param {Cell} cell @param {string} tile `name:layers` or `.` */
  #setLayers(layer, cell, tile) {
    const [name, layers] = tile.split(":");
    if (!Number(layers)) return this.#remove(layer, cell);
    const element = this.#put(layer, cell);
    element.dataset.tile = tile;
    element.replaceChildren(this.art[layer](name, Number(layers)));
  }
}
