// The settings' list of declared pieces, with the properties that each can be given.

import { Look } from "../art/pieces.js";
import { button, field, h, select } from "../dom.js";
import { typed } from "../rules.js";
import { t } from "../words.js";
import { valueAt } from "./form.js";

/**
 * @typedef {import("./form.js").Form} Form
 * @typedef {import("./editor.js").Choices} Choices
 * @typedef {import("./editor.js").Declared} Declared
 */

/** @param {string} label @param {unknown[]} controls */
const row = (label, controls) =>
  h(
    "div",
    { class: "several", role: "group", "aria-label": label },
    h("span", {}, label),
    controls,
  );

/**
 * @param {Form} form @param {Choices} choices @param {any} look
 * @param {Declared} piece @param {string} key
 */
function property(form, choices, look, piece, key) {
  const schema = choices.schemas.pieces.additionalProperties.properties[key];
  const [path, label] = [["pieces", piece.name, key], t(`piece.${key}`, {}, key)];
  const name = path.join(" ");
  const set = (/** @type {unknown} */ value) => form.editor.set(path, value);
  /** The written value, or else the one that the piece has without it. @param {any} level */
  const read = (level) => valueAt(level, path) ?? piece.properties[key];
  /** @param {string[]} cells @param {string} none */
  const oneOf = (cells, none) =>
    field(
      label,
      form.choice(path, [["", none], ...cells.map((cell) => [cell, look.describe(cell)])]),
    );

  if (key === "becomes") return form.list(path, label, choices.becomes, look);
  if (key === "color") return oneOf(look.colors, t("anyColor"));
  if (key === "source_of") return oneOf(choices.source_of, t("choice.none"));
  if (key === "kind") {
    const kinds = schema.enum.map((/** @type {string} */ kind) => [kind, t(`kind.${kind}`)]);
    const write = (/** @type {string} */ kind) => set(kind === schema.enum[0] ? null : kind);
    const kind = (/** @type {any} */ level) => valueAt(level, path) ?? schema.enum[0];
    return field(label, form.bind(select(kinds, null, { name }), kind, write));
  }
  if (key === "size") {
    const { minimum: min, maximum: max } = schema.items;
    /** @type {HTMLInputElement[]} */
    const sides = ["rows", "cols"].map((side, axis) =>
      form.bind(
        h("input", { type: "number", min, max, name: `${name} ${side}`, "aria-label": t(side) }),
        (level) => valueAt(level, path)?.[axis] ?? 1,
        () => {
          const size = sides.map(({ value }) => typed(value) ?? 1);
          return set(size.every((side) => side === 1) ? null : size);
        },
      ),
    );
    return row(label, [sides[0], "×", sides[1]]);
  }
  if (key === "hurt_by") {
    /** @type {string[]} */
    const causes = schema.items.enum;
    /** @type {HTMLInputElement[]} */
    const boxes = causes.map((cause) =>
      form.bind(
        h("input", { type: "checkbox", name: `${name} ${cause}` }),
        (level) => read(level).includes(cause),
        () => set(causes.filter((_, index) => boxes[index].checked)),
      ),
    );
    return boxes.map((box, index) => field(t(`cause.${causes[index]}`), box));
  }
  if (schema.type !== "boolean") return field(label, form.number(path, schema, "1"));
  const box = h("input", { type: "checkbox", name });
  const isSet = (/** @type {any} */ level) => Boolean(valueAt(level, path));
  return field(
    label,
    form.bind(box, isSet, (checked) => set(checked || null)),
  );
}

/** @type {import("./form.js").Part} */
export const pieces = {
  layout: ({ choices }) =>
    choices && [
      choices.pieces.map(({ name, properties }) => [
        name,
        properties.kind,
        Object.keys(properties),
      ]),
      [choices.becomes, choices.source_of],
    ],
  build(form, { choices }) {
    if (!choices) return null;
    const look = new Look("swap", choices.legend);
    /** @param {string | null} old @param {string | null} name */
    const rename = (old, name) => {
      if (name) form.open.add(`piece ${name}`);
      return form.editor.edit("_piece", () => ({ old, new: name }));
    };
    const described = (/** @type {Declared} */ piece) => {
      const { name } = piece;
      const input = form.bind(
        h("input", { name: `piece ${name}` }),
        () => name,
        (text) => text.trim() && rename(name, text.trim()),
      );
      return form.fold(
        `piece ${name}`,
        [h("span", { class: "swatch" }, look.draw(name)), name],
        field(t("name"), input),
        Object.keys(piece.properties).map((key) => property(form, choices, look, piece, key)),
        button("close", t("deletePiece", { name }), () => rename(name, null)),
      );
    };
    const label = t("newPiece");
    const input = h("input", { name: "new piece", placeholder: label, "aria-label": label });
    input.required = true;
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      rename(null, input.value.trim());
    };
    const hasRoom = choices.pieces.length < choices.schemas.pieces.maxProperties;
    const declare = button("add", t("declare"), null, { type: "submit" });
    return form.fold(
      "pieces",
      t("pieces"),
      choices.pieces.map(described),
      hasRoom && h("form", { class: "adding", onsubmit }, input, declare),
    );
  },
};
