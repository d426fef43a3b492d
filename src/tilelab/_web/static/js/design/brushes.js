// The designer's brushes, and what each does to a cell.

import { badge, describePiece, picture, pieceArt, use } from "../art/pieces.js";
import { h, icon, s, show } from "../dom.js";
import { catalog, layerPieces } from "../levels.js";
import { t } from "../words.js";
import { gridOf } from "./draft.js";

export const layerKeys = () => [...layerPieces().map((row) => row.spelling), "spawners", "exits"];
export const UNSHOWN_GRIDS = { covers: ".", floors: ".", carpet: 0, timers: 0, flow: "v" };

const MARK_BRUSHES = [
  { layer: "spawners", art: "spawner", transform: "translate(-75 25) scale(2.5)" },
  { layer: "exits", art: "exit", transform: "translate(-75 -187) scale(2.5)" },
];

export class Brushes {
  element = h("section", { class: "brushes card" });
  #look = null;
  /** The `text` to paint, or a `layer` and its `count`, or neither, to take all layers away. */
  #brush = null;
  /** That of the lasers and the bomb on offer. */
  #color = null;

  #draft;
  #erasing = false;

  constructor(draft) {
    this.#draft = draft;
  }

  press(cell, erasing) {
    this.#erasing = erasing;
    this.drag(cell);
  }

  drag(cell) {
    this.#draft.edit((level) => this.apply(level, cell, this.#erasing), { stroke: true });
  }

  release() {
    this.#draft.endStroke();
  }

  offer(look) {
    if (look === this.#look) return;
    this.#look = look;
    const usable = this.#brush?.text
      ? look.legend.has(this.#brush.text) && !look.legend.get(this.#brush.text).unwritable
      : this.#brush && look.family === "swap";
    if (!look.colors.includes(this.#color)) this.#color = look.colors[0];
    if (!usable) this.#brush = { text: look.spelling({ occupant: "hole" }) ?? this.#color };
    this.#draw();
  }

  #button(brush, label, art) {
    const choose = () => {
      this.#brush = brush;
      this.#color = this.#look.legend.get(brush.text)?.color ?? this.#color;
      this.#draw();
      this.element.querySelector("[aria-pressed=true]").focus();
    };
    const pressed = `${JSON.stringify(brush) === JSON.stringify(this.#brush)}`;
    const attributes = {
      type: "button",
      title: label,
      "aria-label": label,
      "aria-pressed": pressed,
    };
    return h("button", { ...attributes, class: "swatch", onclick: choose }, art);
  }

  #draw() {
    const look = this.#look;
    const cells = (...occupants) =>
      [...look.legend]
        .filter(
          ([, { occupant, color, unwritable }]) =>
            !unwritable &&
            occupants.includes(occupant) &&
            (occupant === "plain" || !color || color === this.#color),
        )
        .map(([text]) => this.#button({ text }, look.describe(text), look.draw(text)));
    const layers = layerPieces().flatMap((piece) =>
      [1, 2].slice(0, piece.max_layers).map((count) => {
        const art = s("g", { color: "#f477bf" }, pieceArt(piece));
        const drawing = picture(art, count > 1 && badge(count));
        return this.#button({ layer: piece.spelling, count }, describePiece(piece, count), drawing);
      }),
    );
    for (const { layer, art, transform } of MARK_BRUSHES) {
      const drawing = picture(use(art, { transform, color: "#f477bf" }));
      layers.push(this.#button({ layer, count: 1 }, t(`cell.${layer}`), drawing));
    }
    const cellsOf = (rows) => cells(...rows.map(({ name }) => name));
    const groups = {
      cells: cells("random", "empty", "hole", "wall"),
      tiles: cells("plain"),
      specials: cellsOf([...catalog.specials, ...catalog.pieces.filter(({ exits }) => exits)]),
      blockers: cellsOf(catalog.pieces.filter(({ exits }) => !exits)),
      layers:
        look.family === "swap" ? [...layers, this.#button({}, t("noLayers"), icon("close"))] : [],
    };
    const group = ([name, buttons]) =>
      buttons.length > 0 &&
      h(
        "div",
        { role: "group", "aria-label": t(`brushes.${name}`) },
        h("h3", {}, t(`brushes.${name}`)),
        buttons,
      );
    show(this.element, Object.entries(groups).map(group));
  }

  /** Paint one cell of `level`. `erasing` makes it a bare random cell. */
  apply(level, [row, col], erasing) {
    const look = this.#look;
    const { text, layer, count } = erasing
      ? { text: look.spelling({ occupant: "random" }) }
      : this.#brush;
    if (text) level.board[row][col] = text;
    if (layer) {
      level[layer] ??= gridOf(level.board.length, level.board[0].length, () => 0);
      level[layer][row][col] = count;
    }
    if (erasing || !(text || layer) || look.occupant(level.board[row][col]) === "hole") {
      for (const name of layerKeys()) if (level[name]) level[name][row][col] = 0;
    }
    if (look.occupant(level.board[row][col]) === "hole") {
      for (const [name, blank] of Object.entries(UNSHOWN_GRIDS))
        if (level[name]) level[name][row][col] = blank;
    }
  }
}
