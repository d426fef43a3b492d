// Design: a board to paint on, between the level's settings and the lab's report.

import { Latest } from "../api.js";
import { Look } from "../art/pieces.js";
import { listen } from "../board/input.js";
import { Board } from "../board/view.js";
import { button, h, iconButton, show } from "../dom.js";
import { explain, familyOf, shapeOf } from "../levels.js";
import { complain, notify } from "../notices.js";
import { recall } from "../storage.js";
import { t } from "../words.js";
import { downloadLevels } from "../workspace/download.js";
import { MyLevels } from "../workspace/my-levels.js";
import { editAsText } from "../workspace/text.js";
import { LOOSE, PACKS, Workspace, entryOf } from "../workspace/workspace.js";
import { Brushes } from "./brushes.js";
import { Draft, LONGEST_SIDE } from "./draft.js";
import { Report } from "./report.js";
import { Settings } from "./settings.js";

const BLANK = { rules: "classic", size: [9, 9], move_limit: 20, goals: { colors: { 1: 30 } } };

const fits = (level) => Math.max(...shapeOf(level)) <= LONGEST_SIDE;

export class Design {
  #board = new Board();
  #workspace = new Workspace();
  #draft = new Draft(this.#workspace, () => this.#refresh());
  #brushes = new Brushes(this.#draft);
  #settings = new Settings(this.#draft);
  #explaining = new Latest();
  #undo = iconButton("undo", t("undo"), () => this.#draft.undo());
  #redo = iconButton("redo", t("redo"), () => this.#draft.redo());
  #place = h("p", { class: "place", role: "status" });
  #report;
  #ready;
  #look = null;
  #explained = null;
  /** The level that the board and the report are of. */
  #shown = null;

  constructor(go) {
    const [draft, workspace, brushes] = [this.#draft, this.#workspace, this.#brushes];
    this.#report = new Report(draft, this.#board, go);
    const blank = (parent) => workspace.add({ level: BLANK }, parent);
    const myLevels = () =>
      new MyLevels(workspace, draft.entry, {
        open: (entry) => this.#select(entry),
        blank,
        changed: () => this.#follow(),
      });
    const tryIt = () => {
      const { moves, ...level } = draft.level;
      go("play", level, { origin: draft.origin });
    };
    const bar = h(
      "nav",
      { class: "bar" },
      button("levels", t("myLevels"), myLevels),
      this.#undo,
      this.#redo,
      button("add", t("blankLevel"), () => this.#select(blank(LOOSE))),
      button("design", t("asText"), () => editAsText(draft).catch(complain)),
      button("download", t("download"), () => downloadLevels([draft.entry]).catch(complain)),
      button("play", t("tryLevel"), tryIt, { class: "primary" }),
      this.#place,
    );
    const parts = [
      bar,
      this.#board.stage,
      brushes.element,
      this.#report.element,
      this.#settings.element,
    ];
    this.element = h("main", { class: "design", id: "design", inert: true }, parts);
    brushes.attach(this.#board);
    listen(this.#board, {
      press: (cell, event) => brushes.press(cell, event.button === 2),
      drag: (cell, from) => brushes.drag(cell, from),
      release: () => brushes.release(),
    });
    workspace.addEventListener("change", () => this.#follow());
    workspace.addEventListener("status", () => this.#showPlace());
    addEventListener("beforeunload", (event) => workspace.unsaved.size && event.preventDefault());
    // Where storage is turned off there is nothing to migrate, and the first save says so.
    this.#ready = workspace.load().then(() => workspace.migrate().catch(() => {}));
  }

  /** `origin` may name a level of the workspace. Anything else joins it, as does an `opened` pack.
   * Resolves to the level's origin from now on. */
  async open(level, { origin = { level }, opened } = {}) {
    await this.#ready;
    const workspace = this.#workspace;
    const known =
      origin.id && this.#draft.id === origin.id
        ? this.#draft.entry
        : workspace.records.get(origin.id);
    if (opened?.pack) {
      this.#select(workspace.addPack(opened.pack, opened.levels)[1]);
      notify(t("packAdded", { n: opened.levels.length }));
    } else if (known) {
      workspace.restore(known);
      this.#select(known);
    } else {
      this.#select(fits(origin.level) ? workspace.addOnce(origin) : origin);
    }
    if (!this.#draft.entry) await this.enter();
    return fits(level) ? this.#draft.origin : origin;
  }

  async enter() {
    await this.#ready;
    if (this.#draft.entry) return this.#refresh();
    const last = this.#workspace.records.get(recall("design"));
    this.#draft.select(last && this.#workspace.isLive(last) ? last : this.#first());
  }

  leave() {
    this.#report.stop();
  }

  key(event) {
    const letter = this.#draft.entry && (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (letter === "y" || (letter === "z" && event.shiftKey)) this.#draft.redo();
    else if (letter === "z") this.#draft.undo();
  }

  #select(entry) {
    if (fits(entry.level)) this.#draft.select(entry);
    else notify(t("tooLarge", { n: LONGEST_SIDE }), "error");
  }

  /** The first level of the workspace, or else a blank one. */
  #first() {
    const workspace = this.#workspace;
    const parents = [LOOSE, ...workspace.children(PACKS).map(({ id }) => id)];
    const levels = parents.flatMap((parent) => workspace.children(parent));
    return levels.find(({ level }) => fits(level)) ?? entryOf({ level: BLANK });
  }

  /** Catch up with a change that was made in My levels, or in another tab. */
  #follow() {
    const { entry } = this.#draft;
    if (!entry) return;
    if (entry.key && !this.#workspace.isLive(entry)) this.#draft.select(this.#first());
    else if (JSON.stringify(entry.level) !== JSON.stringify(this.#shown)) this.#refresh();
    else this.#showPlace();
  }

  #showPlace() {
    const { parent, file } = this.#draft.entry ?? {};
    const names = [this.#workspace.records.get(parent)?.file, file];
    const failed = this.#workspace.unsaved.size > 0;
    this.#place.classList.toggle("bad", failed);
    show(this.#place, failed ? t("notSaved") : [...new Set(names.filter(Boolean))].join(" › "));
  }

  #draw() {
    const { level, explained } = this.#draft.entry;
    this.element.inert = !explained;
    if (!explained) return;
    const [family, answer] = explained;
    const text = JSON.stringify([family, answer.legend, answer.chains]);
    if (text !== this.#explained) {
      this.#explained = text;
      this.#look = new Look(family, answer.legend);
      this.#board.dress(this.#look, { chains: answer.chains });
    }
    this.#board.show(level);
    this.#brushes.offer(this.#look, answer);
    this.#settings.show(this.#look, answer);
  }

  async #refresh() {
    const { level, past, future, explained } = this.#draft.entry;
    this.#shown = level;
    this.#undo.disabled = !past?.length;
    this.#redo.disabled = !future?.length;
    this.#showPlace();
    this.#draw();
    if (this.element.hidden) return this.#explaining.cancel();
    this.#report.refresh();
    try {
      const signal = this.#explaining.begin();
      let answer = await explain(level, signal);
      // The copy of an invalid level never had a legend, and gets that of its rules.
      if (!answer.legend && !explained)
        answer = await explain({ rules: level.rules, size: [2, 2] }, signal);
      if (!answer.legend || signal.aborted) return;
      // The next edit, which may make the level invalid, stores this. A tab that only follows
      // another's edits must save nothing.
      this.#draft.entry.explained = [familyOf(level), answer];
      this.#draw();
    } catch (error) {
      this.element.inert = false;
      complain(error);
    }
  }
}
