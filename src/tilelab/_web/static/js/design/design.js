// Design: a board to paint on, between the level's settings and the lab's report.

import { Latest, post } from "../api.js";
import { Look } from "../art/pieces.js";
import { listen } from "../board/input.js";
import { Board } from "../board/view.js";
import { button, h, iconButton } from "../dom.js";
import { catalog, download, explain, familyOf, shapeOf } from "../levels.js";
import { complain, notify } from "../notices.js";
import { recall, remember } from "../storage.js";
import { t } from "../words.js";
import { Brushes } from "./brushes.js";
import { Draft, LONGEST_SIDE, gridOf } from "./draft.js";
import { Report } from "./report.js";
import { Settings } from "./settings.js";

const BLANK = { rules: "classic", size: [9, 9], move_limit: 20, goals: { colors: { 1: 30 } } };

export class Design {
  #board = new Board();
  #brushes = new Brushes();
  #draft = new Draft(() => this.#refresh());
  #settings = new Settings(this.#draft);
  #explaining = new Latest();
  #undo = iconButton("undo", t("undo"), () => this.#draft.undo());
  #redo = iconButton("redo", t("redo"), () => this.#draft.redo());
  #report;
  #look = null;
  #explained = null;

  constructor(go, opener) {
    const draft = this.#draft;
    this.#report = new Report(draft, this.#board, go);
    const attempt = (action) => () => action(draft.level).catch(complain);
    const bar = h(
      "nav",
      { class: "bar" },
      this.#undo,
      this.#redo,
      button("add", t("blankLevel"), () => this.open(BLANK)),
      button(
        "design",
        t("asText"),
        attempt(async (level) => opener.ask(await post("write", { level }))),
      ),
      button(
        "download",
        t("download"),
        attempt((level) => download(level, "toml")),
      ),
      button("play", t("tryLevel"), () => go("play", draft.level), { class: "primary" }),
    );
    const parts = [
      bar,
      this.#board.stage,
      this.#brushes.element,
      this.#report.element,
      this.#settings.element,
    ];
    this.element = h("main", { class: "design", id: "design" }, parts);
    let erasing = false;
    const paint = (cell) =>
      draft.edit((level) => this.#brushes.apply(level, cell, erasing), { stroke: true });
    listen(this.#board, {
      press: (cell, event) => {
        erasing = event.button === 2;
        paint(cell);
      },
      drag: paint,
      release: () => draft.endStroke(),
    });
  }

  /** The draft before it stays within reach of undo. */
  async open({ moves, size, ...level }) {
    try {
      const { legend, reason } = await explain({ ...level, size });
      if (!legend) return notify(reason, "error");
      if (Math.max(...shapeOf({ ...level, size })) > LONGEST_SIDE)
        return notify(t("tooLarge", { n: LONGEST_SIDE }), "error");
      const look = this.#adopt(familyOf(level), legend);
      const random = look.spelling({ occupant: "random" });
      const board = level.board ?? gridOf(...size, () => random);
      // Left unsaid, the colours would follow from the cells, and change as those are painted.
      const colors =
        level.colors ??
        (board.flat().includes(random) ? catalog.rules[level.rules].colors : look.colors);
      this.#draft.replace({ ...level, board, colors, ...(moves && { seed: null }) });
      this.#refresh();
    } catch (error) {
      complain(error);
    }
  }

  async enter() {
    if (!this.#draft.level) return this.open(BLANK);
    // A draft may be in no state for the server to explain, so its last legend is kept with it.
    if (!this.#look && recall("legend")) this.#adopt(...recall("legend"));
    this.#refresh();
  }

  leave() {
    this.#report.stop();
  }

  key(event) {
    const letter = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (letter === "y" || (letter === "z" && event.shiftKey)) this.#draft.redo();
    else if (letter === "z") this.#draft.undo();
  }

  #adopt(family, legend) {
    if (JSON.stringify(legend) !== this.#explained) {
      this.#explained = JSON.stringify(legend);
      this.#look = new Look(family, legend);
      this.#board.dress(this.#look);
      this.#brushes.offer(this.#look);
      remember("legend", [family, legend]);
    }
    return this.#look;
  }

  #draw() {
    if (!this.#look) return;
    this.#board.show(this.#draft.level);
    this.#settings.show(this.#look);
  }

  async #refresh() {
    const { level, past, future } = this.#draft;
    this.#undo.disabled = !past.length;
    this.#redo.disabled = !future.length;
    this.#draw();
    this.#report.refresh();
    try {
      const { legend } = await explain(level, this.#explaining.begin());
      if (legend) this.#adopt(familyOf(level), legend);
      this.#draw();
    } catch (error) {
      complain(error);
    }
  }
}
