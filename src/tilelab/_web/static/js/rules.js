// The fields that choose a game's rules and their options, for a board that brings none.

import { field, h, select, show } from "./dom.js";
import { catalog, rulesChoices } from "./levels.js";
import { recall, remember } from "./storage.js";
import { t } from "./words.js";

/** @typedef {Record<string, unknown>} Options */
/** @typedef {{options: Options, choices: Record<string, string[]>}} Preset */

/** @type {(rules: string) => Preset} */
const presetOf = (rules) => /** @type {any} */ (catalog).rules[rules];

/** @param {string} key */
const labelOf = (key) => t(`option.${key}`, {}, key);

/** What was typed: nothing, a number, or a word for the server to judge. @param {string} text */
export function typed(text) {
  const plain = text.normalize("NFKC").trim();
  if (plain === t("all")) return "all";
  return plain === "" ? null : /^-?\d{1,15}(\.\d+)?$/.test(plain) ? Number(plain) : plain;
}

/**
 * A refusal of what a form holds, with the form's labels in place of a level file's keys.
 * @param {string} message
 */
export const labelled = (message) =>
  message
    .replace(/\boptions\.(\w+)/, (_, key) => labelOf(key))
    .replace(/^colors\b/, t("colors"))
    .replace(/^size\b/, t("scanSize"));

/**
 * The control for an option, with the ways from the option's value to the control's, and back.
 * @param {string} rules
 * @param {string} name
 * @returns {{control: any, shown: (value: any) => unknown, meant: (entered: any) => unknown}}
 */
export function optionControl(rules, name) {
  const { options, choices } = presetOf(rules);
  const usual = options[name];
  const same = (/** @type {unknown} */ value) => value;
  const asIs = { shown: same, meant: same };
  if (choices[name]) {
    const words = choices[name].map((word) => [word, t(`choice.${word}`, {}, word)]);
    return { ...asIs, control: select(words, null, { name }) };
  }
  if (typeof usual === "boolean")
    return { ...asIs, control: h("input", { name, type: "checkbox" }) };
  if (!Array.isArray(usual)) {
    const control = h("input", { name, placeholder: usual });
    return { ...asIs, control, meant: (text) => typed(text) ?? usual };
  }
  return {
    control: h("input", { name, placeholder: "1 2; 3 4" }),
    shown: (/** @type {string[][]} */ lists) => lists?.map((list) => list.join(" ")).join("; "),
    meant: (/** @type {string} */ text) =>
      text
        .split(/[;；]/)
        .map((list) => list.match(/[^\s,，]+/g))
        .filter(Boolean),
  };
}

export class RulesForm {
  /** The options of the chosen rules, folded away. */
  options = h("details", { class: "rule-options" });
  #name;
  #rules;
  /** @type {Record<string, Options>} For each of the rules, the options that were changed. */
  #changed;

  /**
   * @param {string | null} name What the choices are remembered under. With null they are not,
   *   and no rules are chosen at first.
   * @param {string} label
   * @param {() => void} [onRules] Called when other rules are chosen.
   */
  constructor(name, label, onRules) {
    const onchange = () => {
      if (name) remember(`${name}Rules`, this.#rules.value);
      this.#showOptions();
      onRules?.();
    };
    this.#name = name;
    this.#changed = (name && recall(`${name}Options`)) || {};
    const chosen = name && (recall(`${name}Rules`) ?? "link");
    this.#rules = select(rulesChoices(), chosen, { name: "rules", onchange });
    if (!name) {
      this.#rules.prepend(h("option", { value: "", disabled: true }, t("chooseRules")));
      this.#rules.value = "";
    }
    /** The list of rules. */
    this.rules = field(label, this.#rules);
    this.#showOptions();
  }

  /** @returns {{rules: string, options?: Options}} The keys of a level. */
  get value() {
    const rules = this.#rules.value;
    const options = this.#changed[rules] ?? {};
    return Object.keys(options).length ? { rules, options: { ...options } } : { rules };
  }

  set value({ rules, options }) {
    this.#rules.value = rules;
    if (options) this.#changed[rules] = options;
    this.#showOptions();
  }

  #showOptions() {
    const { rules, options: remembered } = this.value;
    this.options.hidden = !rules;
    if (!rules) return;
    const preset = presetOf(rules);
    const changed = (this.#changed[rules] ??= {});
    const summary = h("summary");
    const sumUp = () => {
      const names = Object.keys(changed).map(labelOf).join(t("optionComma"));
      show(summary, names ? t("changedOptions", { names }) : t("ruleOptions"));
    };
    const fields = Object.entries(preset.options).map(([key, usual]) => {
      const { control, shown, meant } = optionControl(rules, key);
      const property = control.type === "checkbox" ? "checked" : "value";
      control[property] = shown(changed[key] ?? usual);
      control.addEventListener("input", () => {
        changed[key] = meant(control[property]);
        if (`${changed[key]}` === `${usual}`) delete changed[key];
        if (this.#name) remember(`${this.#name}Options`, this.#changed);
        sumUp();
      });
      return field(labelOf(key), control);
    });
    sumUp();
    show(this.options, summary, h("div", {}, fields));
    // Options that were set for an earlier board must not apply to this one unseen.
    if (remembered) this.options.open = true;
  }
}
