// The form for everything in a level but its cells. Here are its name, rules, size and options.

import { button, field, h, select } from "../dom.js";
import { familyOf, optionsOf, rulesChoices, shapeOf } from "../levels.js";
import { optionControl, typed } from "../rules.js";
import { t } from "../words.js";
import { LONGEST_SIDE } from "./draft.js";
import { editorOf } from "./editor.js";
import { chance, entering } from "./entering.js";
import { Form } from "./form.js";
import { goals } from "./goals.js";
import { pieces } from "./pieces.js";

/**
 * @typedef {import("./editor.js").Level} Level
 * @typedef {import("./form.js").Part} Part
 */

/** @param {Level} level @param {string} key */
const hasNone = (level, key) => Boolean(level[key]) && !level[key].flat().some(Boolean);

/** What a designer could not tell from the board. @type {Part} */
const reminders = {
  layout: ({ level }) => [level.moves?.length, hasNone(level, "spawners"), hasNone(level, "exits")],
  build({ editor }, { level }) {
    /** @param {string} key @param {string} text @param {string} action */
    const reminder = (key, text, action) => {
      const remove = button(null, action, () => editor.set([key], null));
      return h("p", { class: "reminder" }, h("span", { class: "warning" }, text), remove);
    };
    return [
      level.moves && reminder("moves", t("hasMoves", { n: level.moves.length }), t("removeMoves")),
      ...["spawners", "exits"]
        .filter((key) => hasNone(level, key))
        .map((key) => reminder(key, t(`none.${key}`), t("useDefaults"))),
    ];
  },
};

/** @type {Part} */
const basics = {
  layout: ({ level, drawn }) => [familyOf(level), level.colors ? 0 : drawn.length],
  build(form, { level, drawn }) {
    const { editor } = form;
    const { draft } = editor;
    /** @param {string} key @param {unknown} value */
    const setOwn = (key, value) =>
      draft.edit((/** @type {Level} */ level) => {
        if (value === null) delete level[key];
        else level[key] = value;
      });
    /** @param {string} key @param {unknown} value */
    const switchTo = (key, value) =>
      editor.edit("_switch", () => ({ key, value, kept: draft.kept.aside }));
    /** @param {string} name */
    const number = (name, attributes = {}) =>
      h("input", { type: "number", name, min: 1, ...attributes });

    const name = form.bind(
      h("input", { name: "name" }),
      ({ name }) => name,
      (text) => setOwn("name", text || null),
    );
    const rules = form.bind(
      select(rulesChoices(), null, { name: "rules" }),
      ({ rules }) => rules,
      (rules) => switchTo("rules", rules),
    );
    const sides = ["rows", "cols"].map((key, axis) => {
      const resize = (/** @type {string} */ text) => {
        const length = Math.max(1, Math.min(LONGEST_SIDE, Math.round(Number(text))));
        return text && editor.edit("_resize", () => ({ [key]: length }));
      };
      const read = (/** @type {any} */ level) => shapeOf(level)[axis];
      return field(t(key), form.bind(number(key, { max: LONGEST_SIDE }), read, resize));
    });
    const colors = form.bind(
      number("colors", { placeholder: !level.colors && drawn.length }),
      ({ colors }) => colors?.length ?? colors,
      (text) => switchTo("colors", typed(text)),
    );
    const limit = form.bind(
      number("move_limit", { placeholder: "∞" }),
      (level) => level.move_limit,
      // A small whole number is always right, and needs no wait for the server.
      (text) =>
        /^[1-9]\d{0,5}$/.test(text)
          ? setOwn("move_limit", Number(text))
          : editor.set(["move_limit"], typed(text)),
    );
    return [
      h("div", { class: "pair" }, field(t("name"), name), field(t("rules"), rules)),
      h(
        "div",
        { class: "numbers" },
        sides,
        field(t("colors"), colors),
        familyOf(level) !== "tap" && field(t("moveLimit"), limit),
      ),
    ];
  },
};

/** @param {Form} form @param {string} rules @param {string} key */
function option(form, rules, key) {
  const usual = optionsOf({ rules })[key];
  const { control, shown, meant } = optionControl(rules, key);
  const write = (/** @type {unknown} */ value) =>
    form.editor.set(["options", key], `${value}` === `${usual}` ? null : value);
  const read = (/** @type {Level} */ level) => shown(optionsOf(level)[key]);
  return form.bind(control, read, (entered) => write(meant(entered)));
}

/** @type {Part} */
const options = {
  layout: ({ level }) => level.rules,
  build(form, { level }) {
    const labelled = (/** @type {string} */ key) =>
      field(t(`option.${key}`, {}, key), option(form, level.rules, key));
    const keys = Object.keys(optionsOf({ rules: level.rules }));
    return form.fold("options", t("options"), keys.map(labelled));
  },
};

export class Settings {
  #editor;
  #forms;
  /** @type {{look: any, drawn: string[]} | undefined} */
  #explained;

  /** @param {any} draft */
  constructor(draft) {
    const editor = (this.#editor = editorOf(draft));
    const parts = [reminders, basics, goals, options, pieces, entering, chance];
    this.#forms = parts.map((part) => new Form(editor, part));
    const elements = this.#forms.map(({ element }) => element);
    this.element = h("section", { class: "settings card" }, elements);
    editor.addEventListener("choices", () => this.#update());
  }

  /** @param {any} look @param {{drawn?: string[]}} explained */
  show(look, { drawn = [] }) {
    this.#explained = { look, drawn };
    this.#editor.follow(look);
    this.#update();
  }

  #update() {
    if (!this.#explained) return;
    const { level } = this.#editor.draft;
    const choices = familyOf(level) === "swap" ? this.#editor.choices : null;
    for (const form of this.#forms) form.show({ ...this.#explained, level, choices });
  }
}
