// The form for everything in a level but its cells: rules, size, colours, goals and options.

import { field, h, iconButton, select, show } from "../dom.js";
import { goalPicture } from "../hud.js";
import { catalog, familyOf, optionsOf, rulesChoices, shapeOf, shortfalls } from "../levels.js";
import { t } from "../words.js";
import { UNSHOWN_GRIDS, layerKeys } from "./brushes.js";
import { LONGEST_SIDE, gridOf } from "./draft.js";

/** Each goal but the colours, with the amount that it starts at. */
const startingGoals = () =>
  Object.fromEntries([
    ["score", 5000],
    ...catalog.pieces.map(({ goal, exits }) => [goal, exits ? 1 : "all"]),
    ...catalog.specials.map(({ goal, has_color }) => [goal, has_color ? 3 : 1]),
  ]);
const COLOR_GOAL = 20;
/** The goals that hold an amount for each of several names. */
const TABLES = ["colors", "pieces"];

/** What was typed: nothing, a number, or a word for the server to judge. */
function typed(text) {
  const plain = text.normalize("NFKC").trim();
  if (plain === t("all")) return "all";
  return plain === "" ? undefined : /^-?\d{1,15}$/.test(plain) ? Number(plain) : plain;
}

function setIn(table, key, value) {
  if (value === undefined) delete table[key];
  else table[key] = value;
}

function setGoal(level, name, color, amount) {
  const goals = (level.goals ??= {});
  if (!TABLES.includes(name)) return setIn(goals, name, amount);
  setIn((goals[name] ??= {}), color, amount);
  if (!Object.keys(goals[name]).length) delete goals[name];
}

function goalsOf({ goals = {} }) {
  const each = (name) => (TABLES.includes(name) ? Object.keys(goals[name]) : [null]);
  return Object.keys(goals).flatMap((name) => each(name).map((color) => [name, color]));
}

export class Settings {
  element = h("section", { class: "settings card" });
  #draft;
  #look = null;
  #layout = null;
  #updates = [];
  #optionsOpen = false;

  constructor(draft) {
    this.#draft = draft;
  }

  /** The controls are rebuilt only if others are needed, so that typing keeps its place. */
  show(look) {
    const { level } = this.#draft;
    const notes = [level.version, shortfalls(level)];
    const layout = JSON.stringify([level.rules, goalsOf(level), look.family, look.colors, notes]);
    this.#look = look;
    if (layout !== this.#layout) {
      const focused = this.element.contains(document.activeElement) && document.activeElement.name;
      this.#layout = layout;
      this.#build(level);
      if (focused) this.element.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
    }
    for (const update of this.#updates) update(level);
  }

  /** Tie a control to the level: `read` gives its value, and `write` takes what was entered. */
  #bind(control, read, write) {
    const property = control.type === "checkbox" ? "checked" : "value";
    let shown = null;
    const update = (level) => {
      const value = read(level) ?? "";
      if (value !== shown) control[property] = shown = value;
    };
    this.#updates.push(update);
    control.addEventListener("change", () => {
      shown = null;
      this.#draft.edit((level) => write(level, control[property]));
      update(this.#draft.level);
    });
    return control;
  }

  #number(name, read, write, attributes = {}) {
    const input = h("input", { type: "number", name, min: 1, ...attributes });
    return this.#bind(input, read, (level, text) => write(level, typed(text)));
  }

  #build(level) {
    const swap = familyOf(level) === "swap";
    this.#updates = [];
    const name = this.#bind(
      h("input", { name: "name" }),
      ({ name }) => name,
      (level, text) => (level.name = text),
    );
    const rules = this.#bind(
      select(rulesChoices(), null, { name: "rules" }),
      ({ rules }) => rules,
      (level, rules) => this.#setRules(level, rules),
    );
    const side = (axis, key) =>
      field(
        t(key),
        this.#number(
          key,
          (level) => shapeOf(level)[axis],
          (level, n) => this.#resize(level, axis, n),
          { max: LONGEST_SIDE },
        ),
      );
    const limit = this.#number(
      "move_limit",
      (level) => level.move_limit,
      (level, n) => setIn(level, "move_limit", n),
      { placeholder: "∞" },
    );
    const colors = this.#number("colors", ({ colors }) => colors?.length ?? colors, setColors, {
      placeholder: this.#look.colors.length,
    });
    const options = h(
      "details",
      { open: this.#optionsOpen, ontoggle: () => (this.#optionsOpen = options.open) },
      h("summary", {}, t("options")),
      Object.keys(optionsOf(level)).map((key) => this.#option(level.rules, key)),
      swap && ["total", "max_on_board", "min_gap"].map((key) => this.#ingredientField(key)),
    );
    show(
      this.element,
      swap &&
        level.version > 1 &&
        h("p", { class: "warning shortfalls" }, `${shortfalls(level)} ${t("editAsText")}`),
      h("div", { class: "pair" }, field(t("name"), name), field(t("rules"), rules)),
      h(
        "div",
        { class: "numbers" },
        side(0, "rows"),
        side(1, "cols"),
        field(t("colors"), colors),
        swap && field(t("moveLimit"), limit),
      ),
      swap && this.#look.family === "swap" && this.#goals(level),
      options,
    );
  }

  /** Another family has other cells and keys, so only the name and the size carry over. */
  #setRules(level, rules) {
    if (familyOf({ rules }) !== familyOf(level)) {
      const random = this.#look.spelling({ occupant: "random" });
      const kept = { name: level.name, board: level.board.map((row) => row.map(() => random)) };
      for (const key of Object.keys(level)) delete level[key];
      Object.assign(level, kept, { colors: catalog.rules[rules].colors });
    }
    level.rules = rules;
  }

  #resize(level, axis, length) {
    if (!Number.isInteger(length)) return;
    const shape = shapeOf(level).with(axis, Math.max(1, Math.min(LONGEST_SIDE, length)));
    const resized = (grid, blank) =>
      grid && gridOf(...shape, (row, col) => grid[row]?.[col] ?? blank);
    level.board = resized(level.board, this.#look.spelling({ occupant: "random" }));
    for (const name of layerKeys()) level[name] &&= resized(level[name], 0);
    for (const [name, blank] of Object.entries(UNSHOWN_GRIDS))
      level[name] &&= resized(level[name], blank);
    level.queues &&= Array.from({ length: shape[1] }, (_, col) => level.queues[col] ?? []);
  }

  #option(rules, key) {
    const { options: preset, choices } = catalog.rules[rules];
    const read = (level) => optionsOf(level)[key];
    const write = (level, value) =>
      setIn((level.options ??= {}), key, `${value}` === `${preset[key]}` ? undefined : value);
    const input = (attributes) => h("input", { name: key, ...attributes });
    let control;
    if (choices[key]) {
      const words = choices[key].map((word) => [word, t(`choice.${word}`, {}, word)]);
      control = this.#bind(select(words, null, { name: key }), read, write);
    } else if (typeof preset[key] === "boolean") {
      control = this.#bind(input({ type: "checkbox" }), read, write);
    } else if (Array.isArray(preset[key])) {
      const lists = (text) =>
        text
          .split(/[;；]/)
          .map((list) => list.match(/[^\s,，]+/g))
          .filter(Boolean);
      const text = (level) =>
        read(level)
          .map((list) => list.join(" "))
          .join("; ");
      control = this.#bind(input({ placeholder: "1 2; 3 4" }), text, (level, text) =>
        write(level, lists(text)),
      );
    } else {
      control = this.#bind(input(), read, (level, text) => write(level, typed(text)));
    }
    return field(t(`option.${key}`, {}, key), control);
  }

  #ingredientField(key) {
    const write = (level, n) => setIn((level.ingredients ??= {}), key, n);
    return field(
      t(`option.${key}`),
      this.#number(key, (level) => level.ingredients?.[key], write, { min: 0 }),
    );
  }

  #goals(level) {
    const label = ([name, color]) => t(`goal.${name}`, { color, piece: color }, name);
    const row = (goal) => {
      const [name, color] = goal;
      const amount = ({ goals }) => (color === null ? goals[name] : goals[name][color]);
      const input = h("input", { name: `goal ${label(goal)}`, "aria-label": label(goal) });
      const read = (level) =>
        goalsOf(level).some((other) => `${other}` === `${goal}`)
          ? `${amount(level)}`.replace("all", t("all"))
          : "";
      return h(
        "li",
        {},
        h("span", { class: "swatch" }, goalPicture(this.#look, name, color)),
        h("span", {}, label(goal)),
        this.#bind(input, read, (level, text) => setGoal(level, name, color, typed(text))),
        iconButton("close", t("removeGoal"), () =>
          this.#draft.edit((level) => setGoal(level, name, color)),
        ),
      );
    };
    const present = goalsOf(level);
    const amounts = startingGoals();
    const others = [
      ...Object.keys(amounts).map((name) => [name, null]),
      ...this.#look.colors.map((color) => ["colors", color]),
    ].filter((goal) => !present.some((other) => `${other}` === `${goal}`));
    const add = select(
      [["", t("addGoal")], ...others.map((goal, index) => [index, label(goal)])],
      "",
      {
        name: "add goal",
        "aria-label": t("addGoal"),
        onchange: () => {
          const [name, color] = others[add.value];
          this.#draft.edit((level) => setGoal(level, name, color, amounts[name] ?? COLOR_GOAL));
        },
      },
    );
    return [h("h3", {}, t("goals")), h("ul", { class: "goal-list" }, present.map(row)), add];
  }
}

/** Colours that have names keep them, as far as they go. */
function setColors(level, count) {
  const names = Array.isArray(level.colors) && count <= level.colors.length;
  setIn(level, "colors", names ? level.colors.slice(0, count) : count);
  if (level.weights)
    level.weights =
      count > 0 && count < 100
        ? gridOf(1, count, (_, index) => level.weights[index] ?? 1)[0]
        : null;
}
