// A screenshot: what the server read in it, corrected by clicks, and handed on with its own tiles.

import { Latest, upload } from "./api.js";
import { Look } from "./art/pieces.js";
import { sameCell } from "./board/view.js";
import { cropper } from "./cropper.js";
import { button, closeDialogs, dialog, field, h, icon, show } from "./dom.js";
import { checkPlayable, explain, familyOf } from "./levels.js";
import { RulesForm, labelled } from "./rules.js";
import { t } from "./words.js";

const PHOTO_PIXELS = 96;
const SHOT_PIXELS = 1400;
const SIZE = /^([1-9]\d{0,3})[^\d.-]+([1-9]\d{0,3})\D*$/;

const problem = ({ message }) => h("span", { class: "problem" }, labelled(message));

export class Scanner {
  #file;
  #go;
  #scanning = new Latest();
  #bitmap = null;
  #crop = null;
  #level = null;
  #look = null;
  #chosen = null;
  #shot = h("div", { class: "shot" });
  #status = h("p", { role: "status" });
  #picker = h("div", { class: "picker" });
  #rules = new RulesForm("grid", t("rules"), () => this.#rulesChosen());
  #size = h("input", { size: 9, placeholder: t("automatic"), onchange: () => this.#scan() });
  #actions = [
    button("play", t("mode.play"), () => this.#handOn("play")),
    button("watch", t("solve"), () => this.#handOn("watch"), { class: "primary" }),
  ];

  constructor(file, go) {
    this.#file = file;
    this.#go = go;
    this.#open();
    this.#scan();
  }

  #open() {
    const footer = h(
      "footer",
      {},
      this.#rules.rules,
      field(t("scanSize"), this.#size),
      button("image", t("markBoard"), () => this.#askForCrop()),
      this.#actions,
    );
    dialog(
      t("screenshot"),
      t("close"),
      "scanner",
      this.#status,
      this.#shot,
      this.#picker,
      this.#rules.options,
      footer,
    );
  }

  /** Rules of one family read a picture alike, so the corrections can stay. */
  #rulesChosen() {
    if (!this.#hasReading) return this.#scan();
    this.#scanning.cancel();
    this.#draw();
  }

  get #hasReading() {
    return this.#level && familyOf(this.#level) === familyOf(this.#rules.value);
  }

  /** As the server takes it, or undefined if none is given. */
  #readSize() {
    const entered = this.#size.value.normalize("NFKC").trim();
    if (entered && !SIZE.test(entered)) throw new Error(t("notASize"));
    return entered.match(SIZE)?.slice(1).join("x");
  }

  /** A reading that is refused leaves the one before it, with its corrections. */
  async #scan() {
    const signal = this.#scanning.begin();
    for (const action of this.#actions) action.disabled = true;
    show(this.#status, h("i", { class: "spinner" }), t("scanning"));
    show(this.#shot);
    show(this.#picker);
    try {
      const size = this.#readSize();
      const { level } = await upload(
        "scan",
        {
          rules: this.#rules.value.rules,
          ...(size && { size }),
          ...(this.#crop && { crop: this.#crop }),
        },
        this.#file,
        signal,
      );
      this.#bitmap ??= await createImageBitmap(this.#file);
      const { legend } = await explain(level, signal);
      this.#level = level;
      this.#look = new Look(familyOf(level), legend);
      this.#chosen = level.meta.doubtful[0] ?? null;
      this.#draw();
    } catch (error) {
      if (signal.aborted) return;
      if (!this.#hasReading) return this.#askForCrop(problem(error));
      this.#draw();
      this.#refuse(error);
    }
  }

  #refuse(error) {
    show(this.#status, problem(error)).scrollIntoView({ block: "nearest" });
  }

  async #askForCrop(reason = null) {
    // A file that the browser cannot draw has nothing to mark.
    this.#bitmap ??= await createImageBitmap(this.#file).catch(() => null);
    const rescan = (crop) => {
      this.#crop = crop;
      this.#scan();
    };
    show(this.#status, reason, this.#bitmap && h("b", {}, t("dragAround")));
    show(this.#shot, this.#bitmap && cropper(this.#bitmap, rescan));
    show(this.#picker);
  }

  /** Some cells of the picture, on a canvas that is at most `widest` pixels across. */
  #cut([row, col], rows, cols, widest) {
    const { x, y, cell_width: width, cell_height: height } = this.#level.meta.grid;
    const scale = Math.min(1, widest / (cols * width));
    const canvas = h("canvas", {
      width: Math.round(cols * width * scale),
      height: Math.round(rows * height * scale),
    });
    const source = [x + col * width, y + row * height, cols * width, rows * height];
    canvas.getContext("2d").drawImage(this.#bitmap, ...source, 0, 0, canvas.width, canvas.height);
    return canvas;
  }

  #isDoubtful(cell) {
    return this.#level.meta.doubtful.some((other) => sameCell(other, cell));
  }

  /** The cells of each kind of tile. A kind that was added here is not in the legend. */
  #kinds() {
    const kinds = new Map();
    this.#level.board.forEach((line, row) =>
      line.forEach((text, col) => {
        if ((this.#look.occupant(text) ?? "plain") === "plain")
          kinds.set(text, [...(kinds.get(text) ?? []), [row, col]]);
      }),
    );
    return kinds;
  }

  #photoOf(cells) {
    return this.#cut(cells.find((cell) => !this.#isDoubtful(cell)) ?? cells[0], 1, 1, PHOTO_PIXELS);
  }

  #draw() {
    const { board, meta } = this.#level;
    const [rows, cols, kinds] = [board.length, board[0].length, this.#kinds()];
    const chosenText = this.#chosen && board[this.#chosen[0]][this.#chosen[1]];
    const cellButton = (text, at) => {
      const choose = () => {
        this.#chosen = at;
        this.#draw();
        this.#picker.querySelector("[aria-pressed=true]").focus({ preventScroll: true });
      };
      const marks = {
        doubtful: this.#isDoubtful(at),
        chosen: sameCell(at, this.#chosen),
        alike: kinds.has(text) && text === chosenText,
      };
      const attributes = {
        type: "button",
        class: Object.keys(marks)
          .filter((mark) => marks[mark])
          .join(" "),
        "data-at": at,
      };
      const label = this.#look.occupant(text) !== "empty" && h("small", {}, text);
      return h(
        "button",
        { ...attributes, "aria-label": this.#look.describe(text), onclick: choose },
        label,
      );
    };
    const cells = board.map((line, row) => line.map((text, col) => cellButton(text, [row, col])));
    const shape = (cols * meta.grid.cell_width) / (rows * meta.grid.cell_height);
    show(
      this.#shot,
      h(
        "div",
        { "--cols": cols, "--rows": rows, "--shape": shape },
        this.#cut([0, 0], rows, cols, SHOT_PIXELS),
        cells,
      ),
    );
    show(
      this.#status,
      t("scanned", { rows, cols, n: kinds.size }),
      meta.doubtful.length > 0 &&
        h("b", { class: "warning" }, t("doubtful", { n: meta.doubtful.length })),
      this.#look.family === "swap" && h("span", { class: "muted" }, t("madeUpRefills")),
    );
    show(this.#picker, this.#chosen && this.#choices(kinds, chosenText));
    for (const action of this.#actions) action.disabled = false;
  }

  #choices(kinds, chosenText) {
    const look = this.#look;
    const choice = (text, label, art, caption) => {
      const attributes = {
        type: "button",
        title: label,
        "aria-label": label,
        "aria-pressed": `${text === chosenText}`,
      };
      return h(
        "button",
        { ...attributes, onclick: () => this.#correct(text) },
        h("span", { class: "swatch" }, art),
        h("small", {}, caption),
      );
    };
    const others = ["empty", "wall", "hole"]
      .map((occupant) => look.spelling({ occupant }))
      .filter(Boolean);
    const unused = `${Math.max(0, ...[...kinds.keys()].map(Number)) + 1}`;
    return [
      h("h3", {}, t("cellIs")),
      ...others.map((text) =>
        choice(text, look.describe(text), look.draw(text), look.describe(text)),
      ),
      ...[...kinds].map(([text, cells]) =>
        choice(text, look.describe(text), this.#photoOf(cells), `×${cells.length}`),
      ),
      choice(unused, t("newKind"), icon("add"), t("newKind")),
    ];
  }

  #correct(text) {
    const { board, meta } = this.#level;
    const [row, col] = this.#chosen;
    board[row][col] = text;
    meta.doubtful = meta.doubtful.filter((cell) => !sameCell(cell, this.#chosen));
    this.#chosen = meta.doubtful[0] ?? this.#chosen;
    this.#draw();
    this.#picker.querySelector("[aria-pressed=true]").focus({ preventScroll: true });
  }

  async #handOn(mode) {
    const level = structuredClone({ ...this.#level, ...this.#rules.value });
    try {
      this.#readSize();
      await checkPlayable(level);
    } catch (error) {
      return this.#refuse(error);
    }
    const { cell_width: width, cell_height: height } = this.#level.meta.grid;
    const photos = [...this.#kinds()].map(([text, cells]) => [
      text,
      this.#photoOf(cells).toDataURL("image/jpeg", 0.9),
    ]);
    const picture = {
      photos: Object.fromEntries(photos),
      aspect: width / height,
      correct: () => this.#open(),
    };
    closeDialogs();
    const opening = mode === "watch" ? { ...level, moves: [] } : level;
    this.#go(mode, opening, { player: "solver", picture, origin: { level } });
  }
}
