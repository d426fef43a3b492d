// Watch: a record, or the line that the solver or a bot finds, played back.

import { Latest, post } from "./api.js";
import { button, field, h, select, show } from "./dom.js";
import { catalog, download, optionsOf } from "./levels.js";
import { complain } from "./notices.js";
import { recall, remember } from "./storage.js";
import { Table } from "./table.js";
import { Transport } from "./transport.js";
import { t } from "./words.js";

const SECONDS = [2, 10, 60];
/** How far a bot plays a swap game that has no move limit. */
const OPEN_ENDED_MOVES = 50;
const TONES = { solved: "good", optimal: "good", won: "good", unsolvable: "bad", fault: "bad" };

export class Watch {
  #table = new Table(() => this.#refresh());
  #transport = new Transport(this.#table);
  #searching = new Latest();
  #pointing = new Latest();
  /** What the line is: a `kind`, with the values that its text needs. */
  #verdict = null;
  #verdictView = h("p", { class: "verdict", role: "status" });
  #player = select(
    ["solver", ...catalog.bots.toReversed()].map((name) => [name, t(`player.${name}`, {}, name)]),
    "solver",
  );
  #seconds = select(
    SECONDS.map((n) => [n, t("seconds", { n })]),
    SECONDS[0],
  );
  #correct = button("image", t("correctReading"), () => this.#table.picture.correct(), {
    hidden: true,
  });

  constructor(go) {
    const table = this.#table;
    const search = (moves) =>
      this.open({ ...table.level, moves }, { player: this.#player.value, picture: table.picture });
    const controls = h(
      "section",
      { class: "search card" },
      this.#verdictView,
      field(t("player"), this.#player),
      field(t("timeLimit"), this.#seconds),
      button(null, t("fromStart"), () => search([]), { class: "primary" }),
      button(null, t("fromHere"), () => search(table.moves)),
    );
    const more = h(
      "nav",
      { class: "more" },
      this.#correct,
      button("play", t("takeOver"), () => go("play", table.record, { picture: table.picture })),
      button("design", t("editLevel"), () => go("design", table.level)),
      button("download", t("saveRecord"), () => download(this.#record, "json").catch(complain)),
    );
    const parts = [table.hud.element, table.board.stage, this.#transport.element, controls, more];
    this.element = h("main", { class: "game", id: "watch" }, parts);
  }

  get #record() {
    return { ...this.#table.level, moves: this.#transport.line };
  }

  /** Play back a record; or with a `player`, let that play on from the record's end. */
  async open(record, { player = null, picture = null } = {}) {
    const signal = this.#searching.begin();
    this.#transport.pause();
    try {
      if (player) await this.#search(record, player, picture, signal);
      else await this.#review(record, picture, signal);
    } catch (error) {
      if (!signal.aborted) this.#say(null);
      complain(error);
    }
  }

  async enter(levelInPlay) {
    if (this.#table.level || this.#table.busy) return;
    const saved = recall("watch");
    if (saved) await this.#show(saved.record, recall("watched", 0), saved.verdict, saved.picture);
    if (!this.#table.level) await this.open(levelInPlay, { player: "solver" });
  }

  leave() {
    this.#transport.pause();
    this.#table.animator.motion.skip();
  }

  key(event) {
    if (!this.#table.level) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !event.target.matches("input")) this.#transport.step(step);
    else if (event.key === " " && !event.target.matches("button, a")) this.#transport.toggle();
    else return;
    event.preventDefault();
  }

  /** Make a record's moves the line, and show the position after `played` of them. */
  #show({ moves = [], ...level }, played, verdict, picture) {
    return this.#table.next(async () => {
      await this.#table.open({ ...level, moves: moves.slice(0, played) }, picture);
      this.#transport.line = moves;
      this.#say(verdict);
      this.#refresh();
      const lasting = verdict?.kind === "searching" ? null : verdict;
      remember("watch", { record: this.#record, verdict: lasting, picture });
    });
  }

  async #review(record, picture, signal) {
    const { fault, outcome, score, turns } = await post("replay", { level: record }, signal);
    const n = turns.length;
    const verdict = fault
      ? { kind: "fault", n: n + 1, reason: fault.reason }
      : { kind: outcome, n, score };
    await this.#show({ ...record, moves: record.moves?.slice(0, n) }, 0, verdict, picture);
    this.#start(signal);
  }

  async #search(record, player, picture, signal) {
    const before = record.moves ?? [];
    const {
      family,
      moves_left: movesLeft,
      shuffles_left: shufflesLeft,
    } = await post("position", { level: record }, signal);
    this.#player.value = player;
    await this.#show(record, before.length, { kind: "searching" }, picture);
    const request = { level: record, time: Number(this.#seconds.value) };
    if (player !== "solver" && family === "swap" && movesLeft === null)
      request.depth = OPEN_ENDED_MOVES;
    const found = await (player === "solver"
      ? post("solve", request, signal)
      : post("autoplay", { ...request, bot: player }, signal));

    const sticks = family === "link" && ["unsolvable", "unknown"].includes(found.status);
    const moves = [...before, ...(sticks ? found.furthest : found.moves)];
    const verdict = {
      kind: found.status ?? found.outcome,
      n: moves.length,
      score: found.score,
      sticks,
    };
    // A shuffle in hand would be spent as soon as play sticks, and so would hide where it does.
    const unshuffled = sticks &&
      shufflesLeft && {
        options: { ...record.options, shuffles: optionsOf(record).shuffles - shufflesLeft },
      };
    await this.#show(
      { ...record, ...unshuffled, moves },
      sticks ? moves.length : before.length,
      verdict,
      picture,
    );
    if (!sticks && !picture) this.#start(signal);
  }

  #start(signal) {
    if (!signal.aborted && !this.element.hidden) this.#transport.run();
  }

  #say(verdict) {
    this.#verdict = verdict;
    const { kind, sticks } = verdict ?? {};
    this.#verdictView.className = `verdict ${TONES[kind] ?? ""}`;
    this.#verdictView.dataset.kind = kind ?? "";
    show(
      this.#verdictView,
      kind === "searching" && h("i", { class: "spinner" }),
      kind && h("b", {}, t(`verdict.${kind}`, verdict)),
      sticks && h("span", {}, t("verdict.sticks", verdict)),
    );
  }

  #refresh() {
    const table = this.#table;
    const next = this.#transport.line[table.moves.length];
    const signal = this.#pointing.begin();
    this.#transport.refresh();
    this.#correct.hidden = !this.#table.picture?.correct;
    remember("watched", table.moves.length);
    if (next) table.pointOut(next, signal).catch(() => {});
    const isTile = (text) => table.look.occupant(text) === "plain";
    const left = table.position.board.flatMap((line, row) =>
      line.flatMap((text, col) => (isTile(text) ? [[row, col]] : [])),
    );
    table.board.mark("faulty", this.#verdict?.sticks && !next ? left : []);
  }
}
