// Choosing a bot: a drop-down list, and a slider for the skill of the human-like one.

import { h, select } from "./dom.js";
import { catalog } from "./levels.js";
import { t } from "./words.js";

/** The bots' names, from the weakest to the strongest. */
export const bots = () => /** @type {{bots: string[]}} */ (catalog).bots;

export class BotChoice {
  /** @type {HTMLSelectElement} */
  list;
  /** The slider with its label, hidden unless the chosen bot has a skill. @type {HTMLElement} */
  skill;
  /** @type {HTMLInputElement} */
  #slider;
  #figure = h("span", { "aria-hidden": "true" });

  /**
   * @param {string[]} names
   * @param {string} chosen A name, or `player:S`.
   * @param {() => void} changed
   * @param {object} attributes Of the list.
   */
  constructor(names, chosen, changed, attributes = {}) {
    const [name, skill = "0.5"] = chosen.split(":");
    const listeners = { oninput: () => this.#draw(), onchange: changed };
    const choices = names.map((each) => [each, t(`player.${each}`, {}, each)]);
    this.list = select(choices, name, { ...attributes, ...listeners });
    const range = { type: "range", name: "skill", min: 0, max: 1, step: 0.05, value: skill };
    this.#slider = h("input", { ...range, ...listeners });
    this.skill = h("label", { class: "skill" }, t("skill"), this.#slider, this.#figure);
    this.#draw();
  }

  /** The bot as the server names it. */
  get value() {
    return this.list.value === "player" ? `player:${this.#slider.value}` : this.list.value;
  }

  #draw() {
    this.skill.hidden = this.list.value !== "player";
    this.#figure.textContent = this.#slider.valueAsNumber.toFixed(2);
  }
}
