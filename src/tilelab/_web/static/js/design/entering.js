// The settings for what enters a board, and for chance.

import { Look } from "../art/pieces.js";
import { button, field, h, select } from "../dom.js";
import { typed } from "../rules.js";
import { t } from "../words.js";

/**
 * @typedef {import("./form.js").Form} Form
 * @typedef {import("./form.js").Part} Part
 * @typedef {import("./editor.js").Level} Level
 * @typedef {import("./editor.js").Choices} Choices
 */

/** A new rule is one that fires now and then. The gap makes it valid for all that can enter. */
const NEW_RULE = { gap: 1, percent: 5 };
const NEW_TIMER = 10;
const START_LOOK = {
  describe: (/** @type {string} */ word) => t(`start.${word}`, {}, word),
  draw: (/** @type {string} */ word) => h("span", { class: "word" }, START_LOOK.describe(word)),
};

/**
 * `spawners` or `exits`: the default ones, none, or painted ones.
 * @param {Form} form @param {string} key
 */
function marks(form, key) {
  const { editor } = form;
  const read = (/** @type {Level} */ { [key]: grid }) =>
    !grid ? "default" : grid.flat().some(Boolean) ? "painted" : "none";
  const write = (/** @type {string} */ state) => {
    if (state === "painted") return editor.edit("_defaults", () => ({ key }));
    const zeros = () => editor.draft.level.board.map((/** @type {[]} */ row) => row.map(() => 0));
    return editor.edit("_set", () => ({ path: [key], value: state === "none" ? zeros() : null }));
  };
  const states = ["default", "painted", "none"].map((state) => [state, t(`marks.${state}`)]);
  return field(t(`key.${key}`), form.bind(select(states, null, { name: key }), read, write));
}

/**
 * @param {Form} form @param {Choices} choices @param {any} look
 * @param {Level} level @param {number} index
 */
function spawnRule(form, choices, look, level, index) {
  const [{ editor }, path, { cell }] = [form, ["spawns", index], level.spawns[index]];
  const { properties } = choices.schemas.spawns.items;
  const columns = form.bind(
    h("input", { name: `spawns ${index} columns`, placeholder: t("all") }),
    ({ spawns }) => spawns?.[index]?.columns?.join(" "),
    (text) => editor.set([...path, "columns"], text.match(/[^\s,，、]+/g)?.map(typed) ?? null),
  );
  const cells = [...new Set([...choices.spawns, cell ?? []].flat())];
  const control = (/** @type {string} */ key) => {
    if (key === "columns") return columns;
    if (key !== "cell") return form.number([...path, key], properties[key]);
    return form.choice(
      [...path, key],
      cells.map((text) => [text, look.describe(text)]),
    );
  };
  const keys = Object.keys(properties).filter((key) => key !== (cell ? "timer" : "cell"));
  const raised = () => {
    const { spawns } = editor.draft.level;
    return {
      path: ["spawns"],
      value: spawns.toSpliced(index - 1, 2, spawns[index], spawns[index - 1]),
    };
  };
  const what = cell ? look.describe(cell) : t("brush.timer");
  return form.fold(
    `rule ${index}`,
    t("spawnRule", { n: index + 1, what }),
    keys.map((key) => field(t(`spawn.${key}`, {}, key), control(key))),
    h(
      "p",
      { class: "adding" },
      index > 0 && button(null, t("raiseRule"), () => editor.isBusy || editor.edit("_set", raised)),
      button("close", t("deleteRule"), () => editor.isBusy || editor.set(path, null)),
    ),
  );
}

/** @type {Part} */
export const entering = {
  layout: ({ level, choices }) =>
    choices && [
      [level.board[0].length, level.spawns?.map((/** @type {Level} */ rule) => rule.cell)],
      [choices.refill, choices.queues, choices.spawns],
    ],
  build(form, { level, choices }) {
    if (!choices) return null;
    const { editor } = form;
    const { schemas } = choices;
    const look = new Look("swap", choices.legend);
    const rules = /** @type {object[]} */ (level.spawns ?? []);
    /** @param {string} label @param {object} rule @returns {[string, () => unknown]} */
    const adding = (label, rule) => [
      label,
      () => {
        form.open.add(`rule ${rules.length}`);
        editor.set(["spawns", "-"], { ...rule, ...NEW_RULE });
      },
    ];
    const addRule = form.menu("add rule", t("addRule"), [
      ...choices.spawns.map((cell) => adding(look.describe(cell), { cell })),
      adding(t("brush.timer"), { timer: NEW_TIMER }),
    ]);
    const queue = (/** @type {unknown} */ _, /** @type {number} */ col) =>
      form.list(["queues", col], t("queueOf", { col }), choices.queues, look);
    return form.fold(
      "entering",
      t("entering"),
      ["spawners", "exits"].map((key) => marks(form, key)),
      Object.entries(schemas.ingredients.properties).map(([key, schema]) =>
        field(t(`option.${key}`), form.number(["ingredients", key], schema, "")),
      ),
      form.list(
        ["start_specials"],
        t("key.start_specials"),
        schemas.start_specials.items.enum,
        START_LOOK,
      ),
      form.list(["refill"], t("key.refill"), choices.refill, look),
      form.fold("queues", t("key.queues"), level.board[0].map(queue)),
      rules.map((_, index) => spawnRule(form, choices, look, level, index)),
      rules.length < schemas.spawns.maxItems && addRule,
    );
  },
};

/** More kinds than this get no weights here. */
const MOST_WEIGHTS = 200;

/** @type {Part} */
export const chance = {
  layout: ({ look, drawn }) => [look.family, drawn],
  build(form, { look, drawn }) {
    const attributes = { type: "number", min: 0, step: "any", placeholder: 1 };
    const weight = (/** @type {string} */ color, /** @type {number} */ index) =>
      field(
        [h("span", { class: "swatch" }, look.draw(color)), t("weightOf", { color })],
        form.bind(
          h("input", { name: `weights ${index}`, ...attributes }),
          ({ weights }) => weights?.[index],
          (text) => form.editor.set(["weights", index], typed(text) ?? 1),
        ),
      );
    return form.fold(
      "chance",
      t("chance"),
      field(
        t("key.seed"),
        form.input(["seed"], { inputmode: "numeric", placeholder: t("anySeed") }),
      ),
      drawn.length <= MOST_WEIGHTS && drawn.map(weight),
      button(null, t("evenWeights"), () => form.editor.set(["weights"], null)),
    );
  },
};
