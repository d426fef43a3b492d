// A screenshot: what the server read in it, corrected by clicks, and handed on with its own tiles.

import { Latest, upload } from "./api.js";
import { Look } from "./art/pieces.js";
import { cropper } from "./cropper.js";
import { button, closeDialogs, dialog, field, h, show } from "./dom.js";
import { checkPlayable, explain, familyOf, optionsOf, rulesName } from "./levels.js";
import { notify } from "./notices.js";
import { RulesForm, labelled } from "./rules.js";
import { addPicture, keepWork, keptAs } from "./scan/album.js";
import { Reading } from "./scan/reading.js";
import { choicesView, kindsView, pictureView } from "./scan/views.js";
import { OWN, recall, remember } from "./storage.js";
import { t } from "./words.js";

const SIZE = /^([1-9]\d{0,3})[^\d.-]+([1-9]\d{0,3})\D*$/;

const problem = ({ message }) => h("span", { class: "problem" }, labelled(message));

/** The id of the screenshot that was opened last, or null. */
export const lastScreenshot = () => recall("screenshot");

/** Go on with a screenshot where it was left. */
export async function reopenScreenshot(id, go) {
  const { file, work } = await keptAs(id);
  if (file) return new Scanner(file, go, id, work);
  remember("scanning", null, OWN);
  notify(t("pictureGone"), "warning");
}

/** Bring back the dialog that a reload closed. */
export function resumeScanning(go) {
  const id = recall("scanning", null, OWN);
  if (id) reopenScreenshot(id, go);
}

export class Scanner {
  #file;
  #go;
  #id;
  #scanning = new Latest();
  #bitmap = null;
  #crop = null;
  #reading = null;
  #corrections = [];
  /** Until the user chooses the rules, each reading chooses its own. */
  #rulesGiven = false;
  #chosen = [];
  #shot = h("div", { class: "shot" });
  #status = h("p", { role: "status" });
  #picker = h("div", { class: "picker" });
  #kinds = h("div", { class: "kinds" });
  #rules = new RulesForm(null, t("rules"), () => this.#rulesChosen());
  #size = h("input", { size: 9, placeholder: t("automatic"), onchange: () => this.#scan() });
  #undo = button("undo", t("undo"), () => this.#amend(this.#corrections.slice(0, -1)));
  #actions = [
    button("play", t("mode.play"), () => this.#handOn("play")),
    button("watch", t("solve"), () => this.#handOn("watch"), { class: "primary" }),
  ];

  /** `id` and `work` are those of a picture that is in the album already. */
  constructor(file, go, id = addPicture(file), work = undefined) {
    this.#file = file;
    this.#go = go;
    this.#id = id;
    if (work) {
      this.#rules.value = work.rules;
      this.#rulesGiven = work.rulesGiven;
      this.#size.value = work.size;
      this.#crop = work.crop;
      this.#corrections = work.corrections;
    }
    this.#open();
    this.#scan(work?.level);
  }

  #open() {
    const footer = h(
      "footer",
      {},
      this.#rules.rules,
      field(t("scanSize"), this.#size),
      this.#undo,
      button("image", t("markBoard"), () => this.#toggleCropper()),
      this.#actions,
    );
    closeDialogs();
    const element = dialog(
      t("screenshot"),
      t("close"),
      "scanner",
      this.#status,
      h("div", { class: "reading" }, h("div", {}, this.#shot, this.#picker), this.#kinds),
      this.#rules.options,
      footer,
    );
    const measure = () => element.style.setProperty("--footer", `${footer.offsetHeight}px`);
    new ResizeObserver(measure).observe(footer);
    remember("screenshot", this.#id);
    remember("scanning", this.#id, OWN);
    element.addEventListener("close", () => {
      this.#scanning.cancel();
      if (!document.querySelector(".scanner[open]")) remember("scanning", null, OWN);
    });
    this.#rules.options.addEventListener("input", () => this.#hasReading && this.#draw());
  }

  #keep() {
    keepWork(this.#id, {
      level: this.#hasReading ? this.#reading.original : null,
      corrections: this.#corrections,
      rules: this.#rules.value,
      rulesGiven: this.#rulesGiven,
      size: this.#size.value,
      crop: this.#crop,
    });
  }

  /** Rules of one family read a picture alike. */
  #rulesChosen() {
    this.#rulesGiven = true;
    if (!this.#hasReading) return this.#scan();
    this.#scanning.cancel();
    this.#draw();
  }

  get #hasReading() {
    const { value } = this.#rules;
    return Boolean(value.rules) && this.#reading?.look.family === familyOf(value);
  }

  /** As the server takes it, or undefined if none is given. */
  #readSize() {
    const entered = this.#size.value.normalize("NFKC").trim();
    if (entered && !SIZE.test(entered)) throw new Error(t("notASize"));
    return entered.match(SIZE)?.slice(1).join("x");
  }

  async #read(signal) {
    const size = this.#readSize();
    const hints = {
      ...(this.#rulesGiven && { rules: this.#rules.value.rules }),
      ...(size && { size }),
      ...(this.#crop && { crop: this.#crop }),
    };
    return (await upload("scan", hints, this.#file, signal)).level;
  }

  /** Read the picture, unless the level is `known`. A refusal leaves the reading before it. */
  async #scan(known = null) {
    const signal = this.#scanning.begin();
    this.#showInstead(null, h("i", { class: "spinner" }), t("scanning"));
    try {
      const level = known ?? (await this.#read(signal));
      this.#bitmap ??= await createImageBitmap(this.#file);
      const { legend } = await explain(level, signal);
      if (!this.#rulesGiven) this.#rules.value = { rules: level.rules };
      this.#reading = new Reading(level, new Look(familyOf(level), legend), this.#bitmap);
      this.#chosen = [];
      this.#amend(this.#corrections);
    } catch (error) {
      if (signal.aborted) return;
      if (error.code === "scan_needs_rules") return this.#askForRules();
      if (!this.#hasReading) return this.#askForCrop(problem(error));
      this.#draw();
      this.#refuse(error);
    }
  }

  #refuse(error) {
    show(this.#status, problem(error)).scrollIntoView({ block: "nearest" });
  }

  /** Show something other than the reading. */
  #showInstead(view, ...status) {
    for (const action of [this.#undo, ...this.#actions]) action.disabled = true;
    show(this.#status, status);
    show(this.#shot, view);
    show(this.#picker);
    show(this.#kinds);
  }

  /** The whole picture to mark the board in, or null if the browser cannot draw it. */
  async #cropper() {
    this.#bitmap ??= await createImageBitmap(this.#file).catch(() => null);
    const rescan = (crop) => {
      this.#crop = crop;
      this.#scan();
    };
    return this.#bitmap && cropper(this.#bitmap, rescan);
  }

  async #askForRules() {
    this.#rules.value = { rules: "" };
    this.#showInstead(await this.#cropper(), h("b", { class: "question" }, t("whichGame")));
    this.#rules.rules.querySelector("select").focus();
    this.#keep();
  }

  async #askForCrop(reason = null) {
    const view = await this.#cropper();
    const request = reason && this.#crop ? "dragAgain" : "dragAround";
    this.#showInstead(view, reason, view && h("b", {}, t(request)));
    this.#keep();
  }

  #toggleCropper() {
    if (this.#hasReading && this.#shot.querySelector(".cropper")) return this.#draw();
    this.#scanning.cancel();
    this.#askForCrop();
  }

  /** Let these be the corrections, and turn to the next doubtful cell. */
  #amend(corrections) {
    this.#corrections = corrections;
    this.#reading.apply(corrections);
    const [next] = this.#reading.doubtful;
    this.#chosen = next ? [next] : this.#chosen.slice(0, 1);
    this.#draw();
  }

  #draw() {
    const reading = this.#reading;
    const odd = reading.oddKinds(optionsOf(this.#rules.value).alike ?? []);
    const focus = () =>
      this.#picker.querySelector("[aria-pressed=true]")?.focus({ preventScroll: true });
    const choose = (cells) => {
      this.#chosen = cells;
      this.#draw();
      focus();
    };
    const correct = (text) => {
      this.#amend([...this.#corrections, reading.correction(this.#chosen, text)]);
      focus();
    };
    const choosing = { chosen: this.#chosen, odd, choose };
    show(this.#status, this.#remarks(odd));
    show(this.#shot, pictureView(reading, choosing));
    show(this.#kinds, h("h3", {}, t("byKind")), kindsView(reading, choosing));
    show(this.#picker, this.#chosen.length > 0 && choicesView(reading, this.#chosen, correct));
    for (const action of this.#actions) action.disabled = false;
    this.#undo.disabled = !this.#corrections.length;
    this.#keep();
  }

  #remarks(odd) {
    const { layout, kinds, doubtful, specials, astray, look } = this.#reading;
    const warning = (key, n) => n > 0 && h("b", { class: "warning" }, t(key, { n }));
    const rules = rulesName(this.#rules.value.rules);
    return [
      t("scanned", { rows: layout.rows, cols: layout.cols, n: kinds.size }),
      !this.#rulesGiven && h("span", {}, t("rulesGuessed", { rules })),
      warning("doubtful", doubtful.length),
      warning("oddKinds", odd.length),
      warning("plainSpecials", specials.length),
      warning("correctionsAstray", astray),
      look.family === "swap" && h("span", { class: "muted" }, t("madeUpRefills")),
    ];
  }

  async #handOn(mode) {
    const reading = this.#reading;
    const { original, board, doubtful, specials } = reading;
    const meta = { ...original.meta, doubtful, ...(original.meta.specials && { specials }) };
    if (this.#rulesGiven) delete meta.rules_guessed;
    const level = structuredClone({ ...original, ...this.#rules.value, board, meta });
    try {
      this.#readSize();
      await checkPlayable(level);
    } catch (error) {
      return this.#refuse(error);
    }
    const photos = [...reading.kinds].map(([text, cells]) => [
      text,
      reading.sample(cells).toDataURL("image/jpeg", 0.9),
    ]);
    const picture = {
      photos: Object.fromEntries(photos),
      aspect: reading.layout.aspect,
      screenshot: this.#id,
    };
    remember("scanning", null, OWN);
    closeDialogs();
    const opening = mode === "watch" ? { ...level, moves: [] } : level;
    this.#go(mode, opening, { player: "solver", picture, origin: { level } });
  }
}
