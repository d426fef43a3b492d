// Edits of the draft, which the server makes, one after another, so that none breaks the level.

import { Latest, post } from "../api.js";
import { complain, notify } from "../notices.js";
import { t } from "../words.js";

/**
 * @typedef {Record<string, any>} Level A level's JSON data.
 * @typedef {(string | number)[]} Path The way to a value. In a list, "-" is after the last item.
 * @typedef {object} Answer
 * @property {Level} level The keys that change, with null for one that goes.
 * @property {string[]} notes
 * @property {string[]} lost The keys that lost something by the way.
 * @property {string[]} [restored]
 * @property {unknown} [kept] What a change of rules or colours has set aside.
 *
 * @typedef {{name: string, slot: string, grid: string, properties: Record<string, any>}} Declared
 * @typedef {object} Choices What a swap level's controls may offer: see `choices_for`.
 * @property {Record<string, any>} schemas
 * @property {Record<string, any>} legend
 * @property {Declared[]} pieces
 * @property {string[]} cells
 * @property {string[]} refill
 * @property {string[]} queues
 * @property {string[]} spawns
 * @property {string[]} becomes
 * @property {string[]} source_of
 * @property {string[]} arrows
 * @property {number} timer
 */

/** @type {WeakMap<object, Editor>} */
const editors = new WeakMap();

/** The one editor of a draft. @param {any} draft @returns {Editor} */
export function editorOf(draft) {
  const editor = editors.get(draft) ?? new Editor(draft);
  editors.set(draft, editor);
  return editor;
}

/** @param {string[]} keys */
const named = (keys) => keys.map((key) => t(`key.${key}`, {}, key)).join(t("keyComma"));

/** Fires `busy` when `isBusy` changes, `edit` before each edit, and `choices` for new ones. */
export class Editor extends EventTarget {
  /** @type {Choices | null} */
  choices = null;
  #asking = new Latest();
  #askedFor = "";
  #askedOf = "";
  #queue = Promise.resolve();
  #waiting = 0;

  /** @param {any} draft */
  constructor(draft) {
    super();
    this.draft = draft;
    addEventListener("click", (event) => this.#hold(event), { capture: true });
    addEventListener("beforeunload", (event) => this.isBusy && event.preventDefault());
  }

  get isBusy() {
    return this.#waiting > 0;
  }

  /**
   * The click that leaves a field also sends its edit. Download and the like must come after that.
   * @param {MouseEvent} event
   */
  #hold(event) {
    const button = event.target instanceof Element && event.target.closest("button");
    if (!this.isBusy || !button || button.closest(".brushes, .settings")) return;
    event.stopPropagation();
    event.preventDefault();
    this.#queue.then(() => button.click());
  }

  /**
   * Run `task` after all earlier ones, unless another level is open by then.
   * @param {() => unknown} task
   */
  later(task) {
    const { id } = this.draft;
    /** @param {number} step */
    const count = (step) => {
      this.#waiting += step;
      this.dispatchEvent(new Event("busy"));
    };
    count(1);
    return (this.#queue = this.#queue
      .then(async () => void (this.draft.id === id && (await task())))
      .catch(complain)
      .finally(() => count(-1)));
  }

  /**
   * @param {string} route
   * @param {() => object} request It is called when the edit's turn has come.
   * @param {{stroke?: boolean}} [options]
   */
  edit(route, request, options) {
    return this.later(async () => {
      const { id } = this.draft;
      this.dispatchEvent(new Event("edit"));
      // An undo, or another tab, may change the level while the answer is on its way.
      while (this.draft.id === id) {
        const { level } = this.draft;
        const answer = await post(route, { level, ...request() });
        const isSame = JSON.stringify(level) === JSON.stringify(this.draft.level);
        if (isSame && this.draft.id === id) return this.apply(answer, options);
      }
    });
  }

  /** Null removes the value. @param {Path} path @param {unknown} value */
  set(path, value) {
    return this.edit("_set", () => ({ path, value }));
  }

  /** @param {Answer} answer @param {{stroke?: boolean}} [options] */
  apply({ level: changes, notes, lost, restored = [], kept }, options) {
    if (kept) this.draft.keep("aside", kept);
    const change = (/** @type {Level} */ level) => {
      for (const [key, value] of Object.entries(changes))
        if (value === null) delete level[key];
        else level[key] = value;
    };
    this.draft.edit(change, options);
    for (const text of notes) notify(t("sentence", { text }), "warning sentence");
    if (lost.length) notify(t(kept ? "setAside" : "alsoChanged", { keys: named(lost) }), "warning");
    if (restored.length) notify(t("broughtBack", { keys: named(restored) }));
  }

  /** Ask for new `choices`, if the draft has changed in what they depend on. @param {any} look */
  async follow(look) {
    const { id, level } = this.draft;
    const wanted = JSON.stringify([level.rules, level.options, level.pieces, [...look.legend]]);
    const owner = `${id} ${look.family}`;
    if (owner === this.#askedOf && wanted === this.#askedFor) return;
    if (owner !== this.#askedOf) this.choices = null;
    [this.#askedOf, this.#askedFor] = [owner, wanted];
    const signal = this.#asking.begin();
    try {
      const choices = await post("_choices", { level }, signal);
      this.choices = choices.schemas ? choices : null;
      this.dispatchEvent(new Event("choices"));
    } catch {
      // The report says what is wrong with the level or the server. The next change asks again.
      if (!signal.aborted) this.#askedFor = "";
    }
  }
}
