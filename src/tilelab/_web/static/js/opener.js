// Getting a user's own board into the page: a file, pasted text, or a picture.

import { upload } from "./api.js";
import { button, dialog, field, h, select, show } from "./dom.js";
import { checkPlayable, rulesChoices } from "./levels.js";
import { notify } from "./notices.js";
import { Scanner } from "./scanner.js";
import { recall, remember } from "./storage.js";
import { t } from "./words.js";

const isPicture = (file) => file.type.startsWith("image/");
const namesItsRules = (file) => /\.(toml|jsonl?)$/i.test(file.name);

export class Opener {
  #go;
  #currentMode;

  constructor(go, currentMode) {
    this.#go = go;
    this.#currentMode = currentMode;
    addEventListener(
      "dragover",
      (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
    );
    addEventListener("drop", (event) => this.#receive(event, event.dataTransfer));
    addEventListener("paste", (event) => this.#receive(event, event.clipboardData));
  }

  #receive(event, { files: [file], types }) {
    // Cells copied from a spreadsheet come with a picture of themselves, which is not wanted.
    const text = types.includes("text/plain") ? event.clipboardData?.getData("text/plain") : "";
    if (file && !/[\t\n]/.test(text ?? "")) {
      event.preventDefault();
      this.#openFile(file);
    } else if (
      text &&
      !event.target.closest?.("input, textarea") &&
      !document.querySelector("dialog")
    ) {
      event.preventDefault();
      this.ask({ text });
    }
  }

  #openFile(file) {
    for (const open of document.querySelectorAll("dialog")) open.close();
    if (isPicture(file)) new Scanner(file, this.#go);
    else if (namesItsRules(file)) this.#read(file).catch((error) => this.ask({ file, error }));
    else this.ask({ file });
  }

  /**
   * `grid` says how to read a bare grid. With no `mode`, a record goes to Watch and a level stays
   * in the mode that is open.
   */
  async #read(source, grid = {}, mode = null) {
    const { level, warnings } = await upload("read", { name: source.name ?? "", ...grid }, source);
    if ((mode ?? this.#currentMode()) !== "design") await checkPlayable(level);
    for (const warning of warnings) notify(warning, "warning");
    if (mode === "watch") this.#go(mode, level, { player: level.moves?.length ? null : "solver" });
    else if (mode) this.#go(mode, level);
    else if (level.moves?.length && this.#currentMode() !== "design") this.#go("watch", level);
    else this.#go(this.#currentMode(), level, { player: "solver" });
  }

  /** The dialog, which may start with some `text`, or with a `file` and the `error` that it gave. */
  ask({ text = "", file = null, error = null } = {}) {
    const area = h(
      "textarea",
      { rows: 10, spellcheck: "false", wrap: "off", placeholder: t("pasteHere") },
      text,
    );
    const rules = select(rulesChoices(), recall("gridRules", "link"));
    const zeros = h("input", { type: "checkbox" });
    const problem = h("p", { class: "problem", role: "alert" }, error?.message);
    const picker = h("input", {
      type: "file",
      hidden: true,
      onchange: () => this.#openFile(picker.files[0]),
    });
    const action = (mode, iconName, label) => {
      const run = () => {
        remember("gridRules", rules.value);
        const grid = { rules: rules.value, ...(zeros.checked && { empty: "." }) };
        this.#read(file ?? area.value, grid, mode).then(
          () => element.close(),
          ({ message }) => show(problem, message),
        );
      };
      return button(iconName, label, run, { class: mode === this.#currentMode() ? "primary" : "" });
    };
    const element = dialog(
      t("open"),
      t("close"),
      "opener",
      h(
        "div",
        { class: "dropzone" },
        button("open", t("chooseFile"), () => picker.click()),
        picker,
        file?.name ?? t("dropHere"),
      ),
      !file && field(t("gridOrLevel"), area),
      h("label", { class: "tick" }, zeros, t("zeroIsTile")),
      problem,
      h(
        "footer",
        {},
        field(t("gridRules"), rules),
        action("design", "design", t("mode.design")),
        action("play", "play", t("mode.play")),
        action("watch", "watch", t("solve")),
      ),
    );
  }
}
