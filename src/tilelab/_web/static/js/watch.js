// Watch: a record, or the line that the solver or a bot finds, played back.

import { Latest, Unreachable, post } from "./api.js";
import { BotChoice, bots } from "./bots.js";
import { button, field, h, select, show } from "./dom.js";
import { checkPlayable, download, seeded } from "./levels.js";
import { complain } from "./notices.js";
import { presentGame } from "./saves.js";
import { doubtsAbout, hasUnknownRefills, markDoubts } from "./scan/doubts.js";
import { reopenScreenshot } from "./scanner.js";
import { Search } from "./search.js";
import { onSpace } from "./spacebar.js";
import { recall, remember } from "./storage.js";
import { Table } from "./table.js";
import { Transport } from "./transport.js";
import { t } from "./words.js";

const SECONDS = [2, 10, 60];
/** The verdicts that more time could have changed. */
const UNFINISHED = ["unknown", "best", "playing"];
const TONES = { solved: "good", optimal: "good", won: "good", unsolvable: "bad", fault: "bad" };

/** A drop-down list whose choice outlasts a reload. */
function setting(name, choices) {
  const list = select(choices, recall(name), { onchange: () => remember(name, list.value) });
  return list;
}

const levelText = ({ moves, ...level }) => JSON.stringify(level);

export class Watch {
  #table = new Table(() => this.#refresh());
  #transport = new Transport(this.#table);
  #searching = new Latest();
  #pointing = new Latest();
  /** What the line is: a `kind`, with the values that its text needs. */
  #verdict = null;
  #verdictView = h("p", { class: "verdict", role: "status" });
  /** The `started` of the game that was in Play when the line was made. */
  #followed = null;
  #player = new BotChoice(["solver", ...bots().toReversed()], `${recall("player")}`, () =>
    remember("player", this.#player.value),
  );
  #seconds = setting(
    "seconds",
    SECONDS.map((n) => [`${n}`, t("seconds", { n })]),
  );
  #correct;

  constructor(go) {
    const table = this.#table;
    const search = (moves) =>
      table.level &&
      this.open({ ...table.level, moves }, { ...this.#belongings, player: this.#player.value });
    const edit = () => go("design", table.origin.level, { origin: table.origin });
    const correct = () => reopenScreenshot(table.picture.screenshot, go);
    this.#correct = button("image", t("correctReading"), correct, { hidden: true });
    const controls = h(
      "section",
      { class: "search card" },
      this.#verdictView,
      field(t("player"), this.#player.list),
      field(t("timeLimit"), this.#seconds),
      this.#player.skill,
      button(null, t("fromStart"), () => search([]), { class: "primary" }),
      button(null, t("fromHere"), () => search(table.moves)),
    );
    const more = h(
      "nav",
      { class: "more" },
      this.#correct,
      button("play", t("takeOver"), () => go("play", table.record, this.#belongings)),
      button("design", t("editLevel"), edit),
      button("download", t("saveRecord"), () => download(this.#record, "json").catch(complain)),
    );
    const parts = [table.hud.element, table.board.stage, this.#transport.element, controls, more];
    this.element = h("main", { class: "game", id: "watch" }, parts);
    onSpace(this.element, () => table.level && this.#transport.toggle());
    // The first release did not store `followed`.
    const saved = recall("watch");
    if (saved?.record) remember("watch", { followed: presentGame().started, ...saved });
  }

  /** What goes with the level wherever it goes. */
  get #belongings() {
    return { picture: this.#table.picture, origin: this.#table.origin };
  }

  get #record() {
    return { ...this.#table.level, moves: this.#transport.line };
  }

  /**
   * Play back a record; or with a `player`, let that play on from the record's end. A level with
   * no `moves` is a new game, for the player that the user has chosen.
   */
  async open(record, { player = null, picture = null, origin } = {}) {
    const signal = this.#searching.begin();
    const belongings = { picture, origin };
    this.#followed = presentGame().started;
    this.#transport.pause();
    try {
      if (!record.moves) await this.#search(seeded(record), this.#player.value, belongings, signal);
      else if (player) await this.#search(record, player, belongings, signal);
      else await this.#review(record, belongings, signal);
    } catch (error) {
      if (!signal.aborted && this.#verdict?.kind === "searching") this.#say(null);
      complain(error);
    }
  }

  /** Go on with what was being watched, unless another game has since been started in Play. */
  async enter({ record, origin, picture, started }) {
    if (this.#table.busy) return;
    const saved = !this.#table.level && recall("watch");
    const watched = saved ? saved.record : this.#table.level;
    if (saved) this.#followed = saved.followed;
    const goesOn =
      watched && (started === this.#followed || levelText(record) === levelText(watched));
    if (goesOn && (!saved || (await this.#restore(saved)))) return;
    await this.open({ ...record, moves: [] }, { player: this.#player.value, picture, origin });
  }

  /** Resolves to false if the server refuses what was stored. */
  async #restore({ record, verdict, picture, origin }) {
    try {
      await checkPlayable(record);
    } catch (error) {
      if (error instanceof Unreachable) throw error;
      return false;
    }
    if (!this.#table.level && !this.#table.busy)
      await this.#show(record, recall("watched", 0), verdict, { picture, origin });
    return true;
  }

  leave() {
    this.#transport.pause();
    this.#table.animator.motion.skip();
  }

  key(event) {
    if (!this.#table.level) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.target.matches("input")) return;
    this.#transport.step(step);
    event.preventDefault();
  }

  /** Make a record's moves the line, and show the position after `played` of them. */
  #show({ moves = [], ...level }, played, verdict, { picture, origin }, search = null) {
    return this.#table.next(async () => {
      await this.#table.open({ ...level, moves: moves.slice(0, played) }, picture, origin);
      this.#transport.line = moves;
      this.#say(verdict, search);
      this.#refresh();
      const lasting = verdict?.kind === "searching" ? null : verdict;
      const kept = { record: this.#record, verdict: lasting, followed: this.#followed };
      remember("watch", { ...kept, ...this.#belongings });
    });
  }

  async #review(record, belongings, signal) {
    const { fault, outcome, score, turns } = await post("replay", { level: record }, signal);
    const n = turns.length;
    const verdict = fault
      ? { kind: "fault", n: n + 1, reason: fault.reason }
      : { kind: outcome, n, score };
    await this.#show({ ...record, moves: record.moves?.slice(0, n) }, 0, verdict, belongings);
    this.#start(signal);
  }

  async #search(record, player, belongings, signal) {
    const before = record.moves ?? [];
    const position = await post("position", { level: record }, signal);
    const time = Number(this.#seconds.value);
    const search = new Search(record, position, { player, time }, signal);
    const shown = this.#show(record, before.length, { kind: "searching" }, belongings, search);
    const found = await search.found.finally(() => shown);
    signal.throwIfAborted();

    const sticks = position.family === "link" && ["unsolvable", "unknown"].includes(found.status);
    const moves = [...before, ...(sticks ? found.furthest : found.moves)];
    const usesShuffle = found.moves.includes("shuffle");
    const verdict = {
      kind: found.status ?? found.outcome,
      n: moves.length,
      score: found.score,
      sticks,
      suggests: found.status === "best" && found.moves.length === 1 && !position.goals.length,
      why: found.reason,
      misread: found.status === "unknown" && found.odd?.length > 0,
      shuffle: found.needs_shuffle ? "needed" : found.status && usesShuffle && "used",
      stopped: search.stopped && UNFINISHED.includes(found.status ?? found.outcome),
    };
    const played = sticks ? moves.length : before.length;
    await this.#show({ ...record, moves }, played, verdict, belongings);
    if (!sticks && !belongings.picture && !search.stopped) this.#start(signal);
  }

  #start(signal) {
    if (!signal.aborted && !this.element.hidden) this.#transport.run();
  }

  #say(verdict, search) {
    this.#verdict = verdict;
    const { kind, sticks, why, shuffle, stopped } = verdict ?? {};
    const stop = ({ currentTarget }) => {
      currentTarget.disabled = true;
      search.stop().catch(complain);
    };
    const { level } = this.#table;
    const isAnswer = kind && kind !== "searching";
    const doubts = isAnswer ? doubtsAbout(level) : [];
    const isMadeUp = isAnswer && !["unknown", "fault"].includes(kind) && hasUnknownRefills(level);
    let headline = stopped && kind === "unknown" ? "stoppedEarly" : kind;
    if (verdict?.misread) headline = "misread";
    if (isMadeUp) headline = verdict.suggests ? "suggested" : verdict.n ? "madeUp" : "noneMadeUp";
    const notes = [
      isMadeUp && t("unknownRefills"),
      why && !isMadeUp && t("verdict.why", { why }),
      shuffle && t(`verdict.shuffle.${shuffle}`),
      stopped && kind !== "unknown" && t("verdict.stopped"),
      sticks && t("verdict.sticks", verdict),
    ];
    this.#verdictView.className = `verdict ${doubts.length ? "" : (TONES[headline] ?? "")}`;
    this.#verdictView.dataset.kind = kind ?? "";
    show(
      this.#verdictView,
      search && h("i", { class: "spinner" }),
      kind && h("b", {}, t(`verdict.${headline}`, verdict)),
      search && button(null, t("stopSearch"), stop),
      doubts.map((doubt) => h("span", { class: "warning" }, doubt)),
      notes.filter(Boolean).map((note) => h("span", {}, note)),
    );
  }

  #refresh() {
    const table = this.#table;
    const next = this.#transport.line[table.moves.length];
    const signal = this.#pointing.begin();
    this.#transport.refresh();
    this.#correct.hidden = !this.#table.picture?.screenshot;
    remember("watched", table.moves.length);
    if (next) table.pointOut(next, signal).catch(() => {});
    markDoubts(table, signal).catch(() => {});
    const isTile = (text) => table.look.occupant(text) === "plain";
    const left = table.position.board.flatMap((line, row) =>
      line.flatMap((text, col) => (isTile(text) ? [[row, col]] : [])),
    );
    table.board.mark("faulty", this.#verdict?.sticks && !next ? left : []);
  }
}
