// The views of a reading: on its picture, grouped by kind, and the choices for the chosen cells.

import { h, icon } from "../dom.js";
import { t } from "../words.js";
import { includes } from "./reading.js";

/**
 * @import {Cell} from "./layout.js"
 * @import {Reading} from "./reading.js"
 * @typedef {{chosen: Cell[], odd: string[], choose: (cells: Cell[]) => void}} Choosing
 */

/**
 * Makes the button of a cell, which has the same marks in every view.
 * @param {Reading} reading
 * @param {Choosing} choosing
 * @returns {(cell: Cell, content: unknown) => HTMLElement}
 */
function cellButtons(reading, { chosen, odd, choose }) {
  const { doubtful, look } = reading;
  const chosenText = chosen.length && reading.textAt(chosen[0]);
  return (cell, content) => {
    const text = reading.textAt(cell);
    const marks = [
      includes(doubtful, cell) && "doubtful",
      includes(chosen, cell) && "chosen",
      odd.includes(text) && "unpaired",
      reading.isTile(text) && text === chosenText && "alike",
    ];
    const attributes = {
      type: "button",
      class: marks.filter(Boolean).join(" "),
      "data-at": cell,
      "aria-label": look.describe(text),
      onclick: () => choose([cell]),
    };
    return h("button", attributes, content);
  };
}

/** @param {Reading} reading @param {Choosing} choosing */
export function pictureView(reading, choosing) {
  const { rows, cols, aspect } = reading.layout;
  const cellButton = cellButtons(reading, choosing);
  const cells = reading.board.map((line, row) =>
    line.map((text, col) =>
      cellButton([row, col], reading.look.occupant(text) !== "empty" && h("small", {}, text)),
    ),
  );
  const shape = { "--cols": cols, "--rows": rows, "--shape": (cols / rows) * aspect };
  return h("div", shape, reading.canvas, cells);
}

/** Odd kinds come first, and what is no tile last. @param {Reading} reading @param {Choosing} choosing */
export function kindsView(reading, choosing) {
  const { odd, choose } = choosing;
  const cellButton = cellButtons(reading, choosing);
  const rank = (/** @type {string} */ text) =>
    odd.includes(text) ? 0 : reading.isTile(text) ? 1 : 2;
  const groups = [...reading.groups].sort(([a], [b]) => rank(a) - rank(b));
  return groups.map(([text, cells]) => {
    const name = reading.look.describe(text);
    const label = t(odd.includes(text) ? "oddGroup" : "kindGroup", { name, n: cells.length });
    return h(
      "section",
      { class: odd.includes(text) && "odd", "data-kind": text, "--aspect": reading.layout.aspect },
      h("button", { type: "button", title: t("chooseAll"), onclick: () => choose(cells) }, label),
      h(
        "div",
        {},
        cells.map((cell) => cellButton(cell, reading.photo(cell))),
      ),
    );
  });
}

/** @param {Reading} reading @param {Cell[]} chosen @param {(text: string) => void} correct */
export function choicesView(reading, chosen, correct) {
  const { look } = reading;
  /** @type {(text: string, label: string, art: Element, caption?: string) => HTMLElement} */
  const choice = (text, label, art, caption = label) => {
    const attributes = {
      type: "button",
      title: label,
      "aria-label": label,
      "aria-pressed": `${text === reading.textAt(chosen[0])}`,
      onclick: () => correct(text),
    };
    return h("button", attributes, h("span", { class: "swatch" }, art), h("small", {}, caption));
  };
  const others = ["empty", "wall", "hole", "rainbow"].flatMap(
    (occupant) => look.spelling({ occupant }) ?? [],
  );
  return [
    h("h3", {}, t("cellIs", { n: chosen.length })),
    ...others.map((text) => choice(text, look.describe(text), look.draw(text))),
    ...[...reading.kinds].map(([text, cells]) =>
      choice(text, look.describe(text), reading.sample(cells), `×${cells.length}`),
    ),
    choice(reading.unusedKind, t("newKind"), icon("add")),
  ];
}
