// The dialog that lists the workspace's levels and packs, and arranges them.

import { BotChoice, bots } from "../bots.js";
import { loadedModel } from "../design/model.js";
import { button, dialog, field, h, iconButton, select, show } from "../dom.js";
import { shapeOf, titleOf } from "../levels.js";
import { percent, t } from "../words.js";
import { Measuring, PLAYERS, curve, rateOf } from "./curve.js";
import { downloadLevels } from "./download.js";
import { LOOSE, PACKS } from "./workspace.js";

/**
 * @import {Entry, Workspace} from "./workspace.js"
 * @typedef {object} Editor
 * @property {(entry: Entry) => void} open
 * @property {(parent: string) => Entry} blank Adds a new level.
 * @property {() => void} changed
 */

const DELETED = "deleted";

/** @param {Entry} entry @returns {string} */
function nameOf({ parent, level, file }) {
  return parent === PACKS || (file && !level.name) ? (file ?? t("pack")) : titleOf(level);
}

/** @param {Entry} entry */
function factsOf({ parent, level, file, conflict }) {
  if (parent === PACKS) return t("pack");
  const facts = [
    conflict && t("conflict"),
    t(`rules.${level.rules}`, {}, level.rules),
    shapeOf(level).join(" × "),
    Number.isInteger(level.move_limit) && t("movesPlayed", { n: level.move_limit }),
    level.name && file,
  ];
  return facts.filter(Boolean).join(" · ");
}

/** What tells a copy from its original. @param {Entry} entry @returns {Partial<Entry>} */
function copyNames({ level, file }) {
  return {
    file: file && file.replace(/(\.\w+)?$/, "-copy$1"),
    level: level.name ? { ...level, name: t("copyOf", { name: level.name }) } : level,
  };
}

export class MyLevels {
  #workspace;
  #editor;
  #current;
  /** A pack's id, `LOOSE` or `DELETED`. */
  #shown;
  /** The id of the level or pack whose actions are unfolded. @type {string | null} */
  #unfolded = null;
  #measuring = new Measuring();
  #content = h("div", { class: "collection" });
  #chart = h("div", {});
  #problem = h("p", { class: "problem", role: "alert" });
  #bot = new BotChoice(
    loadedModel() ? [PLAYERS, ...bots()] : bots(),
    loadedModel() ? PLAYERS : "greedy",
    () => this.#draw(),
    { name: "bot", "aria-label": t("bot") },
  );
  #element;

  /** @param {Workspace} workspace @param {Entry} current @param {Editor} editor */
  constructor(workspace, current, editor) {
    this.#workspace = workspace;
    this.#editor = editor;
    this.#current = current.id;
    this.#shown = current.parent;
    const where = h("p", { class: "muted" }, t("keptAt", { address: location.host }));
    this.#element = dialog(
      t("myLevels"),
      t("close"),
      "my-levels",
      this.#problem,
      this.#content,
      where,
    );
    const redraw = () => this.#draw();
    workspace.addEventListener("change", redraw);
    this.#element.addEventListener("close", () => {
      workspace.removeEventListener("change", redraw);
      this.#measuring.cancel();
    });
    this.#draw();
    this.#content.querySelector("li [aria-current]")?.focus();
  }

  /** A listener that makes a change, and shows it. @param {(event: any) => unknown} change */
  #doing(change) {
    return (/** @type {Event} */ event) => {
      event.preventDefault();
      show(this.#problem);
      change(event);
      this.#editor.changed();
      this.#draw();
    };
  }

  /** @param {Error} error */
  #report = (error) => error.name !== "AbortError" && show(this.#problem, error.message);

  /** @param {Entry} entry */
  #open(entry) {
    this.#element.close();
    this.#editor.open(this.#workspace.records.get(entry.id) ?? entry);
  }

  #draw() {
    const workspace = this.#workspace;
    const [packs, deleted] = [workspace.children(PACKS), workspace.deleted];
    const pack = packs.find(({ id }) => id === this.#shown);
    if (!pack && !(this.#shown === DELETED && deleted.length)) this.#shown = LOOSE;
    const tab = (/** @type {string} */ id, /** @type {string} */ label) =>
      button(
        null,
        label,
        this.#doing(() => (this.#shown = id)),
        {
          name: `show ${id}`,
          "aria-pressed": `${id === this.#shown}`,
        },
      );
    const newPack = () => {
      const name = t("packNumber", { n: packs.length + 1 });
      this.#shown = this.#unfolded = workspace.addPack({ name })[0].id;
    };
    const focused = document.activeElement?.getAttribute("name");
    this.#measuring.cancel();
    show(
      this.#content,
      h(
        "nav",
        { "aria-label": t("packs") },
        tab(LOOSE, t("looseLevels")),
        packs.map((each) => tab(each.id, nameOf(each))),
        button("add", t("newPack"), this.#doing(newPack)),
        deleted.length > 0 && tab(DELETED, t("deletedTab", { n: deleted.length })),
      ),
      this.#shown === DELETED ? this.#deletedList(deleted) : this.#levelList(pack),
    );
    if (focused) this.#content.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
  }

  /** @param {Entry | undefined} pack */
  #levelList(pack) {
    const levels = this.#workspace.children(this.#shown);
    const figures = new Map(levels.map(({ id }) => [id, h("b", { class: "rate" })]));
    const row = (/** @type {Entry} */ entry, /** @type {number} */ index) =>
      h(
        "li",
        {},
        h(
          "button",
          {
            type: "button",
            class: "entry",
            "aria-current": entry.id === this.#current && "true",
            onclick: () => this.#open(entry),
          },
          h("small", {}, index + 1),
          h("span", {}, h("b", {}, nameOf(entry)), h("small", {}, factsOf(entry))),
          figures.get(entry.id),
        ),
        this.#actions(entry, index),
      );
    const download = () =>
      downloadLevels(levels, pack ?? { file: "levels", source: null }).catch(this.#report);
    const hasCurve = pack && levels.length > 0;
    if (hasCurve) this.#measure(levels, figures);
    return [
      h(
        "header",
        {},
        h("h3", {}, t("levelCount", { n: levels.length })),
        button("add", t("newLevel"), () => this.#open(this.#editor.blank(this.#shown))),
        button("download", t(pack ? "downloadPack" : "downloadAll"), download, {
          disabled: !levels.length,
        }),
        pack && this.#actions(pack, this.#workspace.children(PACKS).indexOf(pack)),
      ),
      hasCurve &&
        h(
          "figure",
          {},
          h("figcaption", {}, t("packCurve"), this.#bot.list, this.#bot.skill),
          this.#chart,
        ),
      levels.length ? h("ul", {}, levels.map(row)) : h("p", { class: "muted" }, t("noLevels")),
    ];
  }

  /** @param {Entry[]} levels @param {Map<string, HTMLElement>} figures */
  #measure(levels, figures) {
    const bot = this.#bot.value;
    const rates = new Map();
    const note = (/** @type {Entry} */ { id, level }) => {
      const rate = rateOf(level, bot);
      const figure = /** @type {HTMLElement} */ (figures.get(id));
      rates.set(id, rate);
      figure.title = rate?.problem ?? rate?.interval?.map(percent).join(" – ") ?? "";
      figure.textContent = rate?.problem ? t("noRate") : rate ? percent(rate.win_rate) : "…";
    };
    const plot = () => show(this.#chart, curve([...rates.values()]));
    levels.forEach(note);
    plot();
    this.#measuring.run(levels, bot, (entry) => (note(entry), plot())).catch(this.#report);
  }

  /** A button that unfolds what can be done to a level or a pack.
   * @param {Entry} entry @param {number} index */
  #actions(entry, index) {
    const isOpen = this.#unfolded === entry.id;
    const toggle = this.#doing(() => (this.#unfolded = isOpen ? null : entry.id));
    const more = button(null, "⋯", toggle, {
      class: "round",
      name: `more ${entry.id}`,
      "aria-label": t("actionsFor", { name: nameOf(entry) }),
      "aria-expanded": `${isOpen}`,
    });
    return [
      more,
      isOpen &&
        h("div", { class: "arrange" }, this.#renaming(entry), this.#arranging(entry, index)),
    ];
  }

  /** @param {Entry} entry */
  #renaming(entry) {
    const isPack = entry.parent === PACKS;
    const name = h("input", { name: "level name", value: entry.level.name });
    const file = h("input", { name: "file name", value: entry.file, required: isPack });
    const rename = () => {
      const { level, source, past = [] } = this.#workspace.records.get(entry.id) ?? entry;
      const named = { ...level, name: name.value };
      if (!name.value) delete named.name;
      const edit = name.value !== (level.name ?? "") && {
        level: named,
        past: [...past, { level, source }],
        future: [],
      };
      this.#workspace.update(entry, { file: file.value.trim() || null, conflict: false, ...edit });
    };
    return h(
      "form",
      { onsubmit: this.#doing(rename) },
      !isPack && field(t("name"), name),
      field(t(isPack ? "name" : "fileName"), file),
      button("check", t("rename"), null, { type: "submit", name: "rename" }),
    );
  }

  /** @param {Entry} entry @param {number} index */
  #arranging(entry, index) {
    const workspace = this.#workspace;
    const count = workspace.children(entry.parent).length;
    const step = (/** @type {string} */ name, /** @type {number} */ place) =>
      Object.assign(
        iconButton(
          name === "moveUp" ? "back" : "forward",
          t(name),
          this.#doing(() => workspace.move(entry, place)),
        ),
        {
          name,
          disabled: place < 0 || place >= count,
        },
      );
    const place = h("input", {
      type: "number",
      name: "place",
      value: index + 1,
      onchange: this.#doing(
        () => place.value && workspace.move(entry, Math.round(place.value) - 1),
      ),
    });
    const packs = workspace.children(PACKS).map((pack) => [pack.id, nameOf(pack)]);
    const parent = select([[LOOSE, t("looseLevels")], ...packs], this.#shown, {
      name: "pack",
      onchange: this.#doing(() => workspace.move(entry, Infinity, parent.value)),
    });
    return h(
      "div",
      {},
      field(t("place"), place),
      step("moveUp", index - 1),
      step("moveDown", index + 1),
      entry.parent !== PACKS && field(t("pack"), parent),
      button(
        null,
        t("duplicate"),
        this.#doing(() => workspace.duplicate(entry, copyNames(entry))),
        { name: "duplicate" },
      ),
      button(
        "close",
        t("delete"),
        this.#doing(() => workspace.update(entry, { deleted: true })),
      ),
    );
  }

  /** @param {Entry[]} entries */
  #deletedList(entries) {
    const row = (/** @type {Entry} */ entry) =>
      h(
        "li",
        {},
        h(
          "div",
          { class: "entry" },
          h("span", {}, h("b", {}, nameOf(entry)), h("small", {}, factsOf(entry))),
        ),
        button(
          "undo",
          t("restore"),
          this.#doing(() => this.#workspace.restore(entry)),
        ),
      );
    const purge = () => confirm(t("purgeSure", { n: entries.length })) && this.#workspace.purge();
    return [
      h(
        "header",
        {},
        h("h3", {}, t("deletedAbout")),
        button("close", t("purge"), this.#doing(purge)),
      ),
      h("ul", {}, entries.map(row)),
    ];
  }
}
