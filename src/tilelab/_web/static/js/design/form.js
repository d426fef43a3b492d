// One part of the settings: controls that follow the draft, and edit it.

import { h, icon, select, show } from "../dom.js";
import { typed } from "../rules.js";
import { t } from "../words.js";

/**
 * @typedef {import("./editor.js").Level} Level
 * @typedef {import("./editor.js").Path} Path
 * @typedef {import("./editor.js").Choices} Choices
 *
 * @typedef {object} View What a part is built from.
 * @property {Level} level
 * @property {any} look
 * @property {string[]} drawn The colours that random cells draw from.
 * @property {Choices | null} choices
 *
 * @typedef {object} Part
 * @property {(view: View) => unknown} layout Its controls are made anew only when this changes.
 * @property {(form: Form, view: View) => unknown} build
 */

/** A longer list of cells shows only its start. */
const MOST_SHOWN = 200;

/** @param {Level} level @param {Path} path @returns {any} */
export const valueAt = (level, path) =>
  path.reduce((part, step) => (part && Object.hasOwn(part, step) ? part[step] : undefined), level);

export class Form {
  element = h("div", { class: "part", onfocusout: () => setTimeout(() => this.show()) });
  #part;
  #layout = "";
  /** @type {View | undefined} */
  #view;
  /** @type {(() => void)[]} */
  #updates = [];
  /** The names of the open folds. @type {Set<string>} */
  open = new Set();

  /** @param {import("./editor.js").Editor} editor @param {Part} part */
  constructor(editor, part) {
    this.editor = editor;
    this.#part = part;
  }

  show(view = this.#view) {
    if (!(this.#view = view)) return;
    const layout = JSON.stringify([this.editor.draft.id, this.#part.layout(view)]);
    const focused = this.element.querySelector(":focus");
    // New controls wait while something is being typed, which they would lose.
    if (layout !== this.#layout && !focused?.dataset.typing) {
      [this.#layout, this.#updates] = [layout, []];
      show(this.element, this.#part.build(this, view));
      for (const update of this.#updates) update();
      const again =
        focused?.name && this.element.querySelector(`[name="${CSS.escape(focused.name)}"]`);
      again?.focus?.();
      if (again?.matches?.("input")) again.select();
    }
    for (const update of this.#updates) update();
  }

  /**
   * Tie a control to the level. If an edit is declined, the control goes back.
   * @param {any} control
   * @param {(level: Level) => unknown} read
   * @param {(entered: any) => unknown} write
   */
  bind(control, read, write) {
    const property = control.type === "checkbox" ? "checked" : "value";
    let unanswered = 0;
    const update = () => {
      if (unanswered || control.dataset.typing) return;
      const value = read(this.editor.draft.level) ?? "";
      if (`${control[property]}` !== `${value}`) control[property] = value;
    };
    this.#updates.push(update);
    control.addEventListener("input", () => (control.dataset.typing = true));
    control.addEventListener("blur", () => delete control.dataset.typing);
    control.addEventListener("change", async () => {
      delete control.dataset.typing;
      unanswered += 1;
      if (!control.validity.badInput) await write(control[property]);
      unanswered -= 1;
      update();
    });
    return control;
  }

  /** A number or a word. @param {Path} path @param {object} [attributes] */
  input(path, attributes = {}) {
    return this.bind(
      h("input", { name: path.join(" "), ...attributes }),
      (level) => (valueAt(level, path) === "all" ? t("all") : valueAt(level, path)),
      (text) => this.editor.set(path, typed(text)),
    );
  }

  /** @param {Path} path @param {Record<string, any>} schema @param {string} otherwise */
  number(path, { minimum: min, maximum: max, default: usual }, otherwise = "∞") {
    return this.input(path, { type: "number", min, max, placeholder: usual ?? otherwise });
  }

  /** The choice "" removes the value. @param {Path} path @param {string[][]} choices */
  choice(path, choices) {
    return this.bind(
      select(choices, null, { name: path.join(" ") }),
      (level) => valueAt(level, path),
      (value) => this.editor.set(path, value || null),
    );
  }

  /**
   * A list that acts on a choice and goes back to its `label`.
   * @param {string} name @param {string} label @param {[string, () => unknown][]} actions
   */
  menu(name, label, actions) {
    const choices = [["", label], ...actions.map(([text], index) => [index, text])];
    const list = select(choices, "", { name, "aria-label": label });
    list.addEventListener("change", () => {
      actions[list.value][1]();
      list.value = "";
    });
    return list;
  }

  /**
   * A list of the level, whose items are removed by a click.
   * @param {Path} path
   * @param {string} label
   * @param {string[]} offered
   * @param {{draw: (item: string) => unknown, describe: (item: string) => string}} look
   */
  list(path, label, offered, look) {
    const items = h("span", { class: "items" });
    const chip = (/** @type {string} */ item, /** @type {number} */ index) => {
      const title = t("removeItem", { item: look.describe(item) });
      const onclick = () => this.editor.isBusy || this.editor.set([...path, index], null);
      const attributes = { type: "button", class: "swatch", title, "aria-label": title, onclick };
      return h("button", attributes, look.draw(item));
    };
    let shown = "";
    this.#updates.push(() => {
      const all = [valueAt(this.editor.draft.level, path) ?? []].flat();
      if (shown === (shown = JSON.stringify(all))) return;
      show(items, all.slice(0, MOST_SHOWN).map(chip), all.length > MOST_SHOWN && "…");
    });
    const add = this.menu(
      `add ${path.join(" ")}`,
      t("addItem"),
      offered.map((item) => [look.describe(item), () => this.editor.set([...path, "-"], item)]),
    );
    const attributes = { class: "cell-list", role: "group", "aria-label": label };
    return h("div", attributes, h("span", {}, label), add, items);
  }

  /**
   * It stays open or shut when it is made anew.
   * @param {string} name @param {unknown} summary @param {unknown[]} content
   */
  fold(name, summary, ...content) {
    const ontoggle = () => (fold.open ? this.open.add(name) : this.open.delete(name));
    const attributes = { open: this.open.has(name), ontoggle };
    const fold = h("details", attributes, h("summary", {}, summary), ...content);
    return fold;
  }
}

/** @param {string} label @param {() => unknown} onclick */
export function removeButton(label, onclick) {
  const attributes = { type: "button", class: "round remove", "aria-label": label, title: label };
  return h("button", { ...attributes, onclick }, icon("close"));
}
