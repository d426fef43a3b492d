// The Open dialog. It holds some text or some files, and keeps them until they are accepted.

import { Latest } from "./api.js";
import { button, dialog, field, h, iconButton, show } from "./dom.js";
import { RulesForm, labelled } from "./rules.js";
import { t } from "./words.js";

/**
 * @callback Read Opens an entry in a mode, or rejects with the reason.
 * @param {{text: string} | {files: File[]}} entry
 * @param {{grid: object, mode: string, signal: AbortSignal}} how
 * @returns {Promise<void>}
 */

export class OpenDialog {
  /** @type {File[]} */
  #files = [];
  #read;
  #reading = new Latest();
  #rules = new RulesForm("grid", t("gridRules"));
  #zeros = h("input", { type: "checkbox" });
  #area = h("textarea", {
    rows: 8,
    spellcheck: "false",
    wrap: "off",
    placeholder: t("pasteHere"),
    // On a touch screen, the focus would cover the dialog with a keyboard.
    autofocus: !matchMedia("(pointer: coarse)").matches,
  });
  #text = field(t("gridOrLevel"), this.#area);
  #held = h("span", { class: "held" });
  #problem = h("p", { class: "problem", role: "alert" });

  /**
   * @param {string} currentMode Its button stands out.
   * @param {Read} read
   * @param {(files: File[]) => void} chosen Called with the files that the user picks.
   * @param {(() => void) | null} reopen Goes back to the last screenshot, if there was one.
   */
  constructor(currentMode, read, chosen, reopen) {
    this.#read = read;
    const onchange = () => {
      if (picker.files.length) chosen([...picker.files]);
      picker.value = ""; // so that a file can be mended, and picked again
    };
    const picker = h("input", { type: "file", multiple: true, hidden: true, onchange });
    const choose = button("open", t("chooseFile"), () => picker.click());
    /** @type {(mode: string, label: string) => HTMLElement} */
    const action = (mode, label) =>
      button(mode, label, () => this.#submit(mode), { class: mode === currentMode && "primary" });
    /** @type {HTMLDialogElement} */
    this.element = dialog(
      t("open"),
      t("close"),
      "opener",
      h("div", { class: "dropzone" }, choose, picker, this.#held),
      reopen && button("image", t("lastScreenshot"), reopen),
      this.#text,
      this.#problem,
      this.#rules.rules,
      h("label", { class: "tick" }, this.#zeros, t("zeroIsTile")),
      this.#rules.options,
      h(
        "footer",
        {},
        action("design", t("mode.design")),
        action("play", t("mode.play")),
        action("watch", t("solve")),
      ),
    );
    this.element.addEventListener("close", () => this.#reading.cancel());
    this.hold([]);
  }

  /** @param {string} text */
  enter(text) {
    this.hold([]);
    this.#area.value = text;
  }

  /**
   * Have the buttons open `files`, or with none, the text.
   * @param {File[]} files
   */
  hold(files) {
    const names = h("b", {}, files.map(({ name }) => name).join(t("optionComma")));
    const remove = iconButton("close", t("removeFiles"), () => this.hold([]));
    this.#files = files;
    this.#text.hidden = files.length > 0;
    show(this.#held, files.length ? [names, remove] : t("dropHere"));
    show(this.#problem);
  }

  askForRules() {
    show(this.#problem, t("whichRules")).className = "question";
  }

  /** @param {string} reason */
  refuse(reason) {
    this.#problem.className = "problem";
    show(this.#problem, reason).scrollIntoView({ block: "nearest" });
  }

  /** @param {string} mode */
  async #submit(mode) {
    const signal = this.#reading.begin();
    const entry = this.#files.length ? { files: this.#files } : { text: this.#area.value };
    const grid = { ...this.#rules.value, ...(this.#zeros.checked && { empty: "." }) };
    try {
      await this.#read(entry, { grid, mode, signal });
    } catch (error) {
      if (!signal.aborted) this.refuse(labelled(/** @type {Error} */ (error).message));
    }
  }
}
