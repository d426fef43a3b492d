// Choosing a brush, and turning strokes on the board into edits.

import { Look } from "../art/pieces.js";
import { sameCell } from "../board/view.js";
import { field, h, icon, show } from "../dom.js";
import { t } from "../words.js";
import { editorOf } from "./editor.js";
import { paletteOf } from "./palette.js";

/**
 * @typedef {import("./palette.js").Brush} Brush
 * @typedef {[number, number]} Cell
 */

export class Brushes {
  element = h("section", { class: "brushes card" });
  #draft;
  #editor;
  /** @type {any} */
  #board;
  /** @type {any} */
  #look;
  /** The colours that random cells draw from. @type {string[]} */
  #drawn = [];
  /** What the buttons were last made from. @type {unknown[]} */
  #offered = [];
  /** @type {Brush | undefined} */
  #brush;
  /** That of the specials on offer. @type {string | undefined} */
  #color;
  /** Layers or turns, if not the brush's usual number. @type {number | null} */
  #count = null;
  #erases = false;
  #moreIsOpen = false;
  /** The first of a portal's two cells. @type {Cell | null} */
  #entry = null;
  /** What the present stroke paints. @type {object | null} */
  #stroke = null;
  /** The cells of an edit that has not been sent yet. @type {Cell[] | null} */
  #unsent = null;
  #hint = h("p", { class: "muted" });

  /** @param {any} draft */
  constructor(draft) {
    this.#draft = draft;
    this.#editor = editorOf(draft);
    this.#editor.addEventListener("choices", () => this.#draw());
    this.#editor.addEventListener("edit", () => this.#keepKinds());
  }

  /** @param {any} board */
  attach(board) {
    this.#board = board;
    const showBusy = () => board.grid.setAttribute("aria-busy", this.#editor.isBusy);
    this.#editor.addEventListener("busy", showBusy);
    showBusy();
  }

  /** @param {any} look @param {{drawn: string[]}} explained */
  offer(look, { drawn }) {
    [this.#look, this.#drawn] = [look, drawn ?? []];
    this.#editor.follow(look);
    const offered = [look, this.#draft.id];
    if (offered.every((part, index) => part === this.#offered[index])) return;
    this.#offered = offered;
    this.#setEntry(null);
    this.#draw();
  }

  /** @param {Cell} cell @param {boolean} erasing It leaves a bare random cell. */
  press(cell, erasing) {
    if (!this.#brush) return;
    const { key, occupant, value, count } = this.#brush;
    const painted = this.#erases ? null : value?.(this.#count ?? count?.usual ?? 1);
    this.#stroke = erasing ? { key: "all" } : { key, occupant, value: painted };
    if (erasing || key !== "portals" || this.#erases) return this.#paint([cell], false);
    const entry = this.#entry;
    this.#setEntry(entry ? null : cell);
    this.#stroke = { key, value: entry };
    if (entry && !sameCell(entry, cell)) this.#paint([cell], false);
    this.#stroke = null;
  }

  /** @param {Cell} cell */
  drag(cell) {
    if (this.#unsent) this.#unsent.push(cell);
    else if (this.#stroke) this.#paint((this.#unsent = [cell]), true);
  }

  release() {
    this.#stroke = this.#unsent = null;
    this.#editor.later(() => this.#draft.endStroke());
  }

  /** @param {Cell[]} cells @param {boolean} dragged */
  #paint(cells, dragged) {
    const brush = this.#stroke;
    const request = () => {
      if (this.#unsent === cells) this.#unsent = null;
      return { brush, cells, dragged };
    };
    this.#editor.edit("_paint", request, { stroke: true });
  }

  /** @param {Cell | null} cell */
  #setEntry(cell) {
    if (cell || this.#entry) this.#board.mark("selected", cell ? [cell] : []);
    this.#entry = cell;
    show(this.#hint, t(cell ? "pickExit" : "pickEntry"));
  }

  /** Link kinds that only the board names, so that they outlast their last tile. */
  get #keptKinds() {
    return /** @type {[string, object][]} */ (this.#draft.kept.kinds ?? []);
  }

  /** @param {[string, object][]} added */
  #keepKinds(added = []) {
    if (this.#look?.family !== "link") return;
    const drawn = new Set(this.#drawn);
    const own = [...this.#look.legend].filter(([kind, { color }]) => color && !drawn.has(kind));
    const kinds = [...new Map([...this.#keptKinds, ...own, ...added])];
    if (kinds.length) this.#draft.keep("kinds", kinds);
  }

  /** @param {any} look */
  #addKind(look) {
    let number = 1;
    while (look.legend.has(`${number}`) || `${number}` === this.#draft.level.empty) number += 1;
    const color = `${number}`;
    this.#keepKinds([[color, { occupant: "plain", color, face: number - 1 }]]);
    this.#choose({ id: `plain ${color}` });
  }

  /** @param {{id: string, color?: string}} brush */
  #choose({ id, color }) {
    [this.#color, this.#count, this.#erases] = [color ?? this.#color, null, false];
    this.#setEntry(null);
    this.#draw(id);
    this.element.querySelector("[aria-pressed=true]")?.focus();
  }

  #draw(chosen = this.#brush?.id) {
    if (!this.#look) return;
    const isLink = this.#look.family === "link";
    const look = isLink
      ? new Look("link", Object.fromEntries([...this.#keptKinds, ...this.#look.legend]))
      : this.#look;
    if (!look.colors.includes(this.#color)) this.#color = look.colors[0];
    const { more = [], ...groups } = paletteOf(look, this.#editor.choices, this.#color);
    const brushes = [...Object.values(groups).flat(), ...more];
    const brush =
      brushes.find(({ id }) => id === chosen) ??
      brushes.find(({ occupant }) => occupant === "hole") ??
      groups.tiles[0];
    if (brush.id !== this.#brush?.id) [this.#count, this.#erases] = [null, false];
    this.#brush = brush;

    /** @param {string} label @param {Element} art @param {object} attributes */
    const swatch = (label, art, attributes) => {
      const named = { type: "button", class: "swatch", title: label, "aria-label": label };
      return h("button", { ...named, ...attributes }, art);
    };
    const button = (/** @type {Brush} */ one) =>
      swatch(one.label, one.art(), {
        "aria-pressed": `${one === brush}`,
        onclick: () => this.#choose(one),
      });
    const addKind = swatch(t("addKind"), icon("add"), { onclick: () => this.#addKind(look) });
    const group = (/** @type {[string, Brush[]]} */ [name, members]) =>
      h(
        "div",
        { role: "group", "aria-label": t(`brushes.${name}`) },
        name !== "more" && h("h3", {}, t(`brushes.${name}`)),
        members.map(button),
        isLink && name === "tiles" && addKind,
      );
    const fold = h(
      "details",
      { open: this.#moreIsOpen, ontoggle: () => (this.#moreIsOpen = fold.open) },
      h("summary", {}, t("brushes.more")),
      group(["more", more]),
    );
    const hadFocus = this.element.querySelector("[aria-pressed=true]:focus");
    const rows = Object.entries(groups).map(group);
    show(this.element, rows, look.family === "swap" && fold, this.#options(brush));
    if (hadFocus) this.element.querySelector("[aria-pressed=true]")?.focus();
  }

  /** @param {Brush} brush */
  #options({ key, count, value }) {
    const isLayer = key !== "board" && value;
    if (!count && !isLayer) return null;
    const number = h("input", {
      type: "number",
      min: 1,
      max: count?.most,
      value: this.#count ?? count?.usual,
      required: true,
      oninput: () => number.checkValidity() && (this.#count = number.valueAsNumber),
      onchange: () => (number.value = this.#count ?? count?.usual),
    });
    const erase = h("input", {
      type: "checkbox",
      checked: this.#erases,
      onchange: () => (this.#erases = erase.checked),
    });
    return h(
      "footer",
      {},
      count && field(count.label, number),
      key === "portals" && this.#hint,
      isLayer && field(t("eraseLayer"), erase),
    );
  }
}
