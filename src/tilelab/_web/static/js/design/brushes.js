// The designer's brushes, and what each does to a cell.

import { badge, picture, use } from "../art/pieces.js";
import { h, icon, show } from "../dom.js";
import { t } from "../words.js";
import { LAYERS, gridOf } from "./draft.js";

const LAYER_BRUSHES = [
  { layer: "jelly", count: 1, art: "jelly" },
  { layer: "jelly", count: 2, art: "jelly" },
  { layer: "locks", count: 1, art: "lock" },
  { layer: "locks", count: 2, art: "lock" },
  { layer: "spawners", count: 1, art: "spawner", transform: "translate(-75 25) scale(2.5)" },
  { layer: "exits", count: 1, art: "exit", transform: "translate(-75 -187) scale(2.5)" },
];

export class Brushes {
  element = h("section", { class: "brushes card" });
  #look = null;
  /** The `text` to paint, or a `layer` and its `count`, or neither, to take all layers away. */
  #brush = null;
  /** That of the lasers and the bomb on offer. */
  #color = null;

  offer(look) {
    this.#look = look;
    const usable = this.#brush?.text
      ? look.legend.has(this.#brush.text)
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
          ([, { occupant, color }]) =>
            occupants.includes(occupant) &&
            (occupant === "plain" || !color || color === this.#color),
        )
        .map(([text]) => this.#button({ text }, look.describe(text), look.draw(text)));
    const layers = LAYER_BRUSHES.map(({ layer, count, art, transform }) => {
      const drawing = picture(use(art, { transform, color: "#f477bf" }), count > 1 && badge(count));
      return this.#button({ layer, count }, t(`cell.${layer}`, { n: count }), drawing);
    });
    const groups = {
      cells: cells("random", "empty", "hole", "wall"),
      tiles: cells("plain"),
      specials: cells("h", "v", "b", "rainbow", "ingredient"),
      blockers: cells("crate", "chocolate"),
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
      for (const name of LAYERS) if (level[name]) level[name][row][col] = 0;
    }
  }
}
