// Getting a user's own board into the page: files, pasted text, or a picture.

import { post } from "./api.js";
import { closeDialogs } from "./dom.js";
import { OpenDialog } from "./entry.js";
import { checkPlayable } from "./levels.js";
import { notify } from "./notices.js";
import { Scanner, lastScreenshot, reopenScreenshot } from "./scanner.js";
import { isPicture, levelFiles } from "./uploads.js";
import { t } from "./words.js";

export class Opener {
  #go;
  #currentMode;
  #dialog = null;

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

  #receive(event, { files: [...files] }) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    // Cells copied from a spreadsheet come with a picture of themselves, which is not wanted.
    if (files.length && !(isPicture(files[0]) && /[\t\n]/.test(text))) {
      event.preventDefault();
      this.#openFiles(files);
    } else if (
      text &&
      !event.target.closest?.("input:not([type=checkbox], [type=range]), textarea") &&
      !document.querySelector("dialog:not(.opener)")
    ) {
      event.preventDefault();
      this.ask({ text });
    }
  }

  async #openFiles(files) {
    if (files.length === 1 && isPicture(files[0])) return new Scanner(files[0], this.#go);
    let opened = null;
    try {
      opened = await this.#read({ files });
      await this.#handOn(opened);
    } catch (error) {
      const isGrid = error.code === "needs_rules";
      document.querySelector("dialog.scanner")?.close();
      const dialog = this.ask();
      // A level that cannot be played can still be opened in Design.
      dialog.hold(opened || isGrid ? files : []);
      if (isGrid) dialog.askForRules();
      else dialog.refuse(error.message);
    }
  }

  /** `grid` says how to read a bare grid. */
  async #read({ files, text }, grid, signal) {
    const entry = files ? { files: await levelFiles(files) } : { text };
    return post("_open", { ...entry, ...grid }, signal);
  }

  /** With no `asked` mode, a record goes to Watch and a level stays in the mode that is open. */
  async #handOn(opened, asked, signal) {
    const [first] = opened.levels;
    const isRecord = first.level.moves?.length > 0;
    const current = this.#currentMode();
    const mode = asked ?? (isRecord && current !== "design" ? "watch" : current);
    if (mode !== "design") await checkPlayable(first.level);
    if (signal?.aborted) return;
    closeDialogs();
    for (const warning of opened.warnings) notify(warning, "warning");
    let origin = first;
    if (opened.pack && mode !== "design") {
      // Only Design keeps packs.
      origin = (await this.#go("design", first.level, { origin, opened })) ?? origin;
      notify(t("firstOfPack", { n: opened.levels.length }));
    }
    const solve = mode === "watch" && !isRecord;
    const level = solve ? { ...first.level, moves: [] } : first.level;
    this.#go(mode, level, { origin, opened, player: solve ? "solver" : null });
  }

  /** Show the dialog, perhaps with some `text`. */
  ask({ text } = {}) {
    if (!this.#dialog?.element.open)
      this.#dialog = new OpenDialog(
        this.#currentMode(),
        async (entry, { grid, mode, signal }) =>
          this.#handOn(await this.#read(entry, grid, signal), mode, signal),
        (files) => this.#openFiles(files),
        lastScreenshot() && (() => reopenScreenshot(lastScreenshot(), this.#go)),
      );
    if (text) this.#dialog.enter(text);
    return this.#dialog;
  }
}
