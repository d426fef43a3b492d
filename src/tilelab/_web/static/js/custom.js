// The form that deals a game of any rules and size.

import { button, field, h, show } from "./dom.js";
import { checkPlayable, familyOf } from "./levels.js";
import { RulesForm, labelled, typed } from "./rules.js";
import { t } from "./words.js";

/** @param {(level: object) => void} choose Called with a level that can be played. */
export function customGame(choose) {
  const rules = new RulesForm("custom", t("rules"));
  const inputs = {
    rows: h("input", { name: "rows", inputmode: "numeric", value: 10 }),
    cols: h("input", { name: "cols", inputmode: "numeric", value: 14 }),
    colors: h("input", { name: "colors", inputmode: "numeric", placeholder: t("automatic") }),
  };
  const deal = button("new", t("deal"), null, { type: "submit" });
  const problem = h("p", { class: "problem", role: "alert" });

  /** @param {keyof inputs} name */
  function count(name) {
    const value = typed(inputs[name].value);
    if (typeof value === "number" && Number.isInteger(value) && value > 0) return value;
    inputs[name].focus();
    throw new Error(t("notACount", { label: t(name) }));
  }

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    if (deal.ariaBusy) return;
    deal.ariaBusy = "true";
    try {
      const size = [count("rows"), count("cols")];
      const colors = inputs.colors.value.trim() && { colors: count("colors") };
      const level = { ...rules.value, size, ...colors };
      if (familyOf(level) === "link" && (size[0] * size[1]) % 2) throw new Error(t("evenCells"));
      await checkPlayable(level);
      if (form.isConnected) choose(level);
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      show(problem, labelled(message)).scrollIntoView({ block: "nearest" });
    } finally {
      deal.ariaBusy = null;
    }
  }

  const form = h(
    "form",
    { class: "custom", onsubmit: submit },
    rules.rules,
    Object.entries(inputs).map(([name, input]) => field(t(name), input)),
    deal,
    problem,
    rules.options,
  );
  return form;
}
