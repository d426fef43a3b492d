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

/**
 * What was typed: a number, or else a word for the server to judge.
 * @param {string} text
 */
export function typed(text) {
  const plain = text.normalize("NFKC").trim();
  return /^-?\d{1,15}$/.test(plain) ? Number(plain) : plain;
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
 * The control for an option, which shows `value`, and calls `set` with each new one.
 * @param {Preset} preset
 * @param {string} name
 * @param {any} value
 * @param {(value: unknown) => void} set
 */
function control({ options, choices }, name, value, set) {
  const usual = options[name];
  /** @type {(attributes: object, read: (input: HTMLInputElement) => unknown) => HTMLElement} */
  const input = (attributes, read) => {
    const element = h("input", { name, ...attributes, oninput: () => set(read(element)) });
    return element;
  };
  if (choices[name]) {
    const words = choices[name].map((word) => [word, t(`choice.${word}`, {}, word)]);
    const list = select(words, value, { name, onchange: () => set(list.value) });
    return list;
  }
  if (typeof usual === "boolean")
    return input({ type: "checkbox", checked: value }, ({ checked }) => checked);
  if (!Array.isArray(usual))
    return input({ value, placeholder: usual }, ({ value }) => (value ? typed(value) : usual));
  const text = value.map((/** @type {string[]} */ list) => list.join(" ")).join("; ");
  return input({ value: text, placeholder: "1 2; 3 4" }, ({ value }) =>
    value
      .split(/[;；]/)
      .map((list) => list.match(/[^\s,，]+/g))
      .filter(Boolean),
  );
}

export class RulesForm {
  /** The options of the chosen rules, folded away. */
  options = h("details", { class: "rule-options" });
  #name;
  #rules;
  /** @type {Record<string, Options>} For each of the rules, the options that were changed. */
  #changed;

  /**
   * @param {string} name What the choices are remembered under.
   * @param {string} label
   * @param {() => void} [onRules] Called when other rules are chosen.
   */
  constructor(name, label, onRules) {
    const onchange = () => {
      remember(`${name}Rules`, this.#rules.value);
      this.#showOptions();
      onRules?.();
    };
    this.#name = name;
    this.#changed = recall(`${name}Options`) ?? {};
    this.#rules = select(rulesChoices(), recall(`${name}Rules`) ?? "link", {
      name: "rules",
      onchange,
    });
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

  #showOptions() {
    const { rules, options: remembered } = this.value;
    const preset = presetOf(rules);
    const changed = (this.#changed[rules] ??= {});
    const summary = h("summary");
    const sumUp = () => {
      const names = Object.keys(changed).map(labelOf).join(t("optionComma"));
      show(summary, names ? t("changedOptions", { names }) : t("ruleOptions"));
    };
    const fields = Object.entries(preset.options).map(([key, usual]) => {
      const set = (/** @type {unknown} */ value) => {
        if (`${value}` === `${usual}`) delete changed[key];
        else changed[key] = value;
        remember(`${this.#name}Options`, this.#changed);
        sumUp();
      };
      return field(labelOf(key), control(preset, key, changed[key] ?? usual, set));
    });
    sumUp();
    show(this.options, summary, h("div", {}, fields));
    // Options that were set for an earlier board must not apply to this one unseen.
    if (remembered) this.options.open = true;
  }
}
