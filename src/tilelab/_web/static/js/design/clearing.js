// The report's part for link boards: whether the board can be cleared, and dealing one that can.

import { Latest, post } from "../api.js";
import { button, field, h, icon, select, show } from "../dom.js";
import { familyOf } from "../levels.js";
import { complain } from "../notices.js";
import { t } from "../words.js";
import { editorOf } from "./editor.js";

/** @type {Record<string, string>} */
const TONES = { solved: "good", unsolvable: "bad", too_few_moves: "bad", undealt: "muted" };

export class Clearing {
  #draft;
  #dealing = new Latest();
  #verdict = h("p", { class: "clearable", role: "status" });
  #difficulty = select(
    ["", "easy", "medium", "hard"].map((word) => [word, t(`dealing.${word || "any"}`)]),
    "",
  );
  #button = button("shuffle", t("dealBoard"), () => this.#deal());
  element = h(
    "div",
    { class: "clearing", hidden: true },
    this.#verdict,
    field(t("dealing"), this.#difficulty),
    this.#button,
  );

  /** @param {any} draft */
  constructor(draft) {
    this.#draft = draft;
  }

  stop() {
    this.#dealing.cancel();
  }

  /** The draft has changed, so the verdict no longer holds. */
  reset() {
    this.element.hidden = familyOf(this.#draft.level) !== "link";
    this.#show("searching", "muted");
  }

  /** @param {AbortSignal} signal */
  async judge(signal) {
    if (this.element.hidden) return;
    const { verdict } = await post("_clearable", { level: this.#draft.level }, signal).catch(
      () => ({ verdict: "unanswered" }),
    );
    if (!signal.aborted) this.#show(verdict, TONES[verdict] ?? "warning");
  }

  /** @param {string} verdict @param {string} tone */
  #show(verdict, tone) {
    const mark = tone !== "muted" && icon(tone === "good" ? "check" : "warning");
    this.#verdict.className = `clearable ${tone}`;
    show(this.#verdict, mark, t(`clearable.${verdict}`));
  }

  async #deal() {
    const [draft, signal] = [this.#draft, this.#dealing.begin()];
    const { level, kept } = draft;
    const request = {
      level,
      seed: Math.floor(Math.random() * 1e9),
      difficulty: this.#difficulty.value || null,
      // Dealing again keeps the tiles that were laid by hand.
      template: kept.dealt?.board === JSON.stringify(level.board) ? kept.dealt.template : null,
    };
    this.#button.setAttribute("aria-busy", true);
    try {
      const answer = await post("_deal", request, signal);
      editorOf(draft).apply(answer);
      draft.keep("dealt", { template: answer.template, board: JSON.stringify(draft.level.board) });
    } catch (error) {
      complain(error);
    }
    this.#button.removeAttribute("aria-busy");
  }
}
