// What the lab says of the draft: its faults, its win rate, and the ways to act on them.

import { Latest, post } from "../api.js";
import { BotChoice, bots } from "../bots.js";
import { button, field, h, icon, show } from "../dom.js";
import { complain, notify } from "../notices.js";
import { percent, t } from "../words.js";
import { chart } from "./chart.js";
import { Clearing } from "./clearing.js";
import { Prediction, loadedModel } from "./model.js";

/** A rough figure comes first, and better ones replace it. */
const ROUNDS = [
  { games: 500, time: 0.2 },
  { games: 3000, time: 1.5 },
  { games: 20_000, time: 8 },
];
const QUIET_MS = 120;

const sentence = (text) => h("p", {}, t("sentence", { text }));

export class Report {
  #draft;
  #board;
  #measuring = new Latest();
  #tuning = new Latest();
  /** The last playtest, with the level and the bot that it was of. */
  #measured = null;
  #bot = new BotChoice(bots(), "greedy", () => this.refresh(), { "aria-label": t("bot") });
  #target = h("input", { type: "number", min: 1, max: 99, value: 50, required: true });
  #tune = button("tune", t("tune"), null, { type: "submit", class: "primary" });
  #figures = h("div", { class: "figures" });
  #prediction = new Prediction(() => this.refresh());
  #findings = h("ul", { class: "findings" });
  #replay;
  #clearing;
  /** The level of the workspace that the report is of. */
  #id = null;

  constructor(draft, board, go) {
    this.#draft = draft;
    this.#board = board;
    this.#clearing = new Clearing(draft);
    this.#replay = button("watch", t("replayLoss"), () => this.#replayLoss(go).catch(complain), {
      disabled: true,
    });
    const submit = (event) => {
      event.preventDefault();
      this.#tuneToTarget();
    };
    this.element = h(
      "section",
      { class: "report card" },
      this.#clearing.element,
      h("header", {}, h("h3", {}, t("winRate")), h("i", { class: "spinner" }), this.#bot.list),
      this.#bot.skill,
      this.#figures,
      this.#prediction.element,
      h("form", { onsubmit: submit }, field(t("target"), this.#target), this.#tune, this.#replay),
      h("h3", {}, t("findings")),
      this.#findings,
    );
  }

  stop() {
    this.#measuring.cancel();
    this.#tuning.cancel();
    this.#clearing.stop();
  }

  /** Measure the draft as it now is, calling off whatever was measuring an earlier one. */
  async refresh() {
    this.stop();
    const signal = this.#measuring.begin();
    const [{ level }, bot] = [this.#draft, this.#bot.value];
    if (this.#id !== (this.#id = this.#draft.id)) {
      for (const part of [this.#figures, this.#findings]) show(part);
      this.#board.mark("faulty");
    }
    this.element.dataset.state = "stale";
    this.#setStale(true);
    this.#clearing.reset();
    this.#prediction.reset();
    this.#replay.disabled = true;
    const measure = async (round) => {
      const result = await post("playtest", { level, bot, ...round }, signal);
      if (result.games) this.#showResult({ level, bot, result });
    };
    try {
      await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
      // The checks can be slow, so they follow the first figure. They explain it if there is none.
      const [first, ...later] = ROUNDS;
      const failure = await measure(first).catch((error) => error);
      this.#clearing.judge(signal);
      const findings = await post("check", { level }, signal);
      this.#showFindings(findings);
      this.#tune.disabled = findings.errors.length > 0;
      if (findings.errors.length) {
        if (this.element.dataset.state === "stale")
          show(this.#figures, h("p", { class: "muted" }, t("fixErrors")));
      } else if (failure) throw failure;
      else {
        await this.#prediction.measure(level, signal);
        for (const round of later) await measure(round);
      }
      if (!findings.errors.length && this.element.dataset.state === "stale")
        show(this.#figures, h("p", { class: "muted" }, t("noGames")));
    } catch (error) {
      if (signal.aborted) return;
      show(this.#figures, h("p", { class: "problem" }, error.message));
    }
    this.element.dataset.state = "done";
  }

  /** Until new findings come, those of an earlier level are grey, as are their marks. */
  #setStale(isStale) {
    for (const element of [this.#findings, this.#board.stage])
      element.toggleAttribute("data-stale", isStale);
  }

  #showFindings({ errors, warnings }) {
    const faulty = errors.flatMap(({ cells }) => cells);
    const mark = (cells) => () =>
      this.#board.mark(
        "faulty",
        cells.filter((at) => this.#board.cell(at)),
      );
    const item =
      (tone) =>
      ({ kind, message, remedy, cells }) =>
        h(
          "li",
          {
            class: tone,
            tabindex: 0,
            onpointerenter: mark(cells),
            onfocus: mark(cells),
            onpointerleave: mark(faulty),
            onblur: mark(faulty),
          },
          icon("warning"),
          h(
            "span",
            {},
            h("b", {}, t(`finding.${kind}`, {}, "")),
            [message, remedy].filter(Boolean).map(sentence),
          ),
        );
    const clean =
      !errors.length &&
      !warnings.length &&
      h("li", { class: "good" }, icon("check"), t("noFindings"));
    show(this.#findings, errors.map(item("bad")), warnings.map(item("warning")), clean);
    mark(faulty)();
    this.#setStale(false);
  }

  #showResult(measured) {
    const { level, result } = (this.#measured = measured);
    const [low, high] = result.interval.map(percent);
    const setLimit = (limit) => this.#draft.edit((edited) => (edited.move_limit = limit));
    const share = (count) => percent(count / result.games);
    const missed = (goal) =>
      t("goalMissed", { goal: t(`goal.${goal.name}`, goal), share: share(goal.failed) });
    const facts = [
      ...result.goals.filter(({ failed }) => failed && result.goals.length > 1).map(missed),
      result.exploded > 0 && t("explodedShare", { share: share(result.exploded) }),
      result.stuck > 0 && t("stuckShare", { share: share(result.stuck) }),
      result.mean_score !== 0 && t("meanScore", { n: Math.round(result.mean_score) }),
    ];
    show(
      this.#figures,
      h("b", { class: "total" }, percent(result.win_rate)),
      h("p", { class: "muted" }, t("interval", { low, high, n: result.games })),
      result.curve.length > 1 && chart(result.curve, level.move_limit, setLimit),
      h(
        "ul",
        { class: "muted" },
        facts.filter(Boolean).map((fact) => h("li", {}, fact)),
      ),
    );
    this.#replay.disabled = !("typical_loss" in result.examples);
    this.element.dataset.state = "refining";
  }

  async #replayLoss(go) {
    const { level, bot, result } = this.#measured;
    const { origin } = this.#draft;
    const record = await post("playtest/game", { level, bot, game: result.examples.typical_loss });
    go("watch", record.level, { origin });
  }

  async #tuneToTarget() {
    this.stop();
    const signal = this.#tuning.begin();
    const request = {
      level: this.#draft.level,
      bot: this.#bot.value,
      win_rate: this.#target.value / 100,
      model: loadedModel()?.data,
    };
    this.#tune.setAttribute("aria-busy", true);
    try {
      const tuning = await post("tune", request, signal);
      const { level, changes, predicted, reached, note, warnings } = tuning;
      const rate = predicted ?? tuning.win_rate;
      for (const warning of warnings) notify(warning, "warning");
      notify(
        t(reached ? "tuned" : "notTuned", { rate: percent(rate), note }),
        reached ? "" : "warning",
      );
      const keys = Object.keys(changes).map((path) => path.split(".")[0]);
      this.#draft.edit((edited) => keys.forEach((key) => (edited[key] = level[key])));
    } catch (error) {
      complain(error);
    }
    this.#tune.removeAttribute("aria-busy");
    if (!signal.aborted) this.refresh();
  }
}
