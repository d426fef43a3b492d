// The settings' list of goals.

import { h } from "../dom.js";
import { goalPicture } from "../hud.js";
import { familyOf } from "../levels.js";
import { t } from "../words.js";
import { removeButton } from "./form.js";

/** A goal's name, and for some the colour or the piece. @typedef {string[]} Goal */

/** What a new goal asks for, unless it can be "all". @type {Record<string, number>} */
const AMOUNTS = { score: 5000, colors: 20, pieces: 10, ingredients: 1, rainbows: 1 };
const USUAL_AMOUNT = 3;

/** @param {import("./editor.js").Level} level @returns {Goal[]} */
const goalsOf = ({ goals }) =>
  Object.entries(goals ?? {}).flatMap(([name, amount]) =>
    typeof amount === "object" ? Object.keys(amount).map((which) => [name, which]) : [[name]],
  );

/** @param {Goal} goal */
const label = ([name, which]) => t(`goal.${name}`, { color: which, piece: which }, name);

/** Every goal that the level could have, with its amount. @param {import("./form.js").View} view */
function possibleGoals({ look, choices }) {
  /** @type {[Goal, number | string][]} */
  const found = [];
  for (const [name, schema] of Object.entries(choices?.schemas.goals.properties ?? {})) {
    const amount = AMOUNTS[name] ?? USUAL_AMOUNT;
    if (name === "colors") for (const color of look.colors) found.push([[name, color], amount]);
    else if (name !== "pieces") found.push([[name], schema.anyOf ? "all" : amount]);
    else
      for (const piece of choices?.pieces ?? [])
        found.push([[name, piece.name], piece.properties.endless ? amount : "all"]);
  }
  return found;
}

/** @type {import("./form.js").Part} */
export const goals = {
  layout: (view) => [
    [familyOf(view.level), view.look.family],
    goalsOf(view.level).map((goal) => [goal, view.look.legend.get(goal[1])]),
    possibleGoals(view),
  ],
  build(form, view) {
    const { level, look } = view;
    if (familyOf(level) !== "swap" || look.family !== "swap") return null;
    /** @param {Goal} goal @param {unknown} amount */
    const set = (goal, amount) => form.editor.set(["goals", ...goal], amount);
    const row = (/** @type {Goal} */ goal) =>
      h(
        "li",
        {},
        h("span", { class: "swatch" }, goalPicture(look, goal[0], goal[1])),
        h("span", {}, label(goal)),
        form.input(["goals", ...goal], { name: `goal ${label(goal)}`, "aria-label": label(goal) }),
        removeButton(t("removeGoal"), () => set(goal, null)),
      );
    const present = goalsOf(level);
    const others = possibleGoals(view).filter(([a]) => !present.some((b) => `${a}` === `${b}`));
    return [
      h("h3", {}, t("goals")),
      h("ul", { class: "goal-list" }, present.map(row)),
      form.menu(
        "add goal",
        t("addGoal"),
        others.map(([goal, amount]) => [label(goal), () => set(goal, amount)]),
      ),
    ];
  },
};
