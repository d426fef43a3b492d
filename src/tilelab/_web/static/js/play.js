// Play: the user's game, with hints and undo, and the ways from one game to another.

import { Latest, post } from "./api.js";
import { button, h, show } from "./dom.js";
import { endingCard } from "./ending.js";
import { Gestures } from "./gestures.js";
import { bundledAs, download, optionsOf } from "./levels.js";
import { complain, failureCard, notify } from "./notices.js";
import { Previews } from "./previews.js";
import { inProgress, isOf, newGame, presentGame, replace, save, savedGames, savedIn } from "./saves.js";
import { doubtsAbout, hasUnknownRefills, markDoubts } from "./scan/doubts.js";
import { reopenScreenshot } from "./scanner.js";
import { SHARED, recall, remember } from "./storage.js";
import { Table } from "./table.js";
import { t } from "./words.js";

export class Play {
  /** The present game, whether or not it has been shown. */
  game = presentGame();
  #table = new Table(() => this.#refresh());
  #previews = new Previews(this.#table);
  #gestures = new Gestures(this.#table, {
    attempt: (move, refuse) => this.#attempt(move, refuse),
    explain: (answer) => this.#explain(answer),
    hover: (cell) => this.#previews.hover(cell),
  });
  #hinting = new Latest();
  #remark = null;
  #ending = h("div", { class: "ending", role: "status" });
  #correct;
  #buttons = {
    hint: button("hint", t("hint"), () => this.#hint(), { class: "primary", title: "H" }),
    result: button("check", t("result"), () => this.#showEnding(this.#ending.hidden), {
      class: "primary",
      hidden: true,
    }),
    undo: button("undo", t("undo"), (event) => this.#undo(event.detail > 1), { title: "U" }),
    shuffle: button("shuffle", t("shuffle"), () => this.#shuffle(), { title: "S" }),
    restart: button("restart", t("restart"), () => this.#restart(), { title: "R" }),
    deal: button("new", t("newBoard"), () => this.#deal(), { title: "N" }),
  };

  /** `go(mode, level, options)` opens a level in another mode. */
  constructor(go) {
    const { board, hud } = this.#table;
    const withTable = (action) => () => this.#table.next(() => action(this.#table));
    const correct = withTable(({ picture }) => reopenScreenshot(picture.screenshot, go));
    this.#correct = button("image", t("correctReading"), correct, { hidden: true });
    const more = h(
      "nav",
      { class: "more" },
      this.#correct,
      button(
        "watch",
        t("solveFromHere"),
        withTable(({ record, picture, origin }) =>
          go("watch", record, { player: "solver", picture, origin }),
        ),
      ),
      button(
        "design",
        t("editLevel"),
        withTable(({ origin }) => go("design", origin.level, { origin })),
      ),
      button(
        "download",
        t("saveRecord"),
        withTable(({ record }) => download(record, "json")),
      ),
    );
    const actions = h("nav", { class: "actions" }, Object.values(this.#buttons));
    board.stage.append(this.#ending);
    this.element = h(
      "main",
      { class: "game", id: "play" },
      hud.element,
      board.stage,
      actions,
      more,
    );
  }

  open(level, { picture, origin }) {
    return this.resume(newGame(level, origin, picture));
  }

  /** Turn to a game. The present one is put aside, and Undo leads back to it. */
  resume(game) {
    return this.#table.next(() => this.#turnTo(game));
  }

  /** The game that was last played on a level, if it is saved. */
  gameOf(level) {
    return [this.game, ...savedGames()].find((game) => isOf(game, level));
  }

  async enter() {
    await this.#table.inTurn(() => this.#restore());
  }

  leave() {
    this.#table.animator.motion.skip();
    this.#remark?.remove();
  }

  key({ key, ctrlKey, metaKey, repeat }) {
    if (!this.#table.level) return;
    const names =
      ctrlKey || metaKey
        ? { z: "undo" }
        : { h: "hint", u: "undo", s: "shuffle", r: "restart", n: "deal" };
    const name = names[key.toLowerCase()];
    if (key === "Escape") {
      this.#gestures.select(null);
      if (this.game.over) this.#showEnding(false);
    } else if (name === "undo") this.#undo(repeat);
    else if (!repeat) this.#buttons[name]?.click();
  }

  /** Show the present game, if none is shown. One that cannot be shown now stays as it is saved. */
  async #restore() {
    if (this.#table.level) return;
    show(this.#ending);
    try {
      await this.#load(this.game);
    } catch ({ message }) {
      show(
        this.#ending,
        failureCard(message, () => this.enter()),
      );
    }
  }

  /** `adopt` is called only once the server has taken the game, so a failure changes nothing. */
  async #load(game, adopt = () => game) {
    const table = this.#table;
    await table.open(game.record, game.picture, game.origin);
    this.game = adopt();
    this.#save(table.moves, table.position);
  }

  async #turnTo(game) {
    const old = this.game;
    try {
      await this.#load(game, () => replace(old, game));
    } catch (error) {
      await this.#restore();
      throw error;
    }
    if (inProgress(old) && old.slot !== game.slot)
      this.#say(t(this.#table.moves.length ? "putAside" : "putAsideUndo"));
    this.#focus();
  }

  #save(moves, { outcome }) {
    const record = { ...this.#table.level, moves };
    this.game = save(this.game, { record, over: outcome !== "playing" });
    const back = moves.length === 0 && savedIn(this.game.previous);
    this.#buttons.undo.disabled = moves.length === 0 && !back;
    this.#buttons.undo.title = back ? `${t("previousGame")} (U)` : "U";
  }

  #focus() {
    // A board that has the focus already must also mark its new cells.
    this.#table.board.grid.blur();
    this.#table.board.grid.focus({ preventScroll: true });
  }

  /** A notice that lasts no longer than the position. */
  #say(text) {
    this.#remark?.remove();
    this.#remark = notify(text, "remark");
  }

  /** The player sees the two tiles, so the usual reasons go without their rows and columns. */
  #explain({ reason, messages }) {
    const { code, params } = messages["/reason"];
    this.#say(t(`refused.${code}`, params, "") || reason);
  }

  async #attempt(move, refuse) {
    const table = this.#table;
    this.#hinting.cancel();
    this.#gestures.select(null);
    if (table.position.outcome !== "playing") return;
    // Saved before it is animated, so that a reload meanwhile keeps it.
    const accepted = (position) => {
      this.#previews.clear();
      this.#save([...table.moves, move], position);
      const id = position.outcome === "won" && bundledAs(table.level)?.id;
      if (id) remember("won", { ...recall("won", {}, SHARED), [id]: true });
    };
    const played = await table.play(move, { accepted, refused: refuse });
    if (played && table.position.outcome === "won") table.animator.effects.confetti();
  }

  /** A hint is for one position, so it is called off as soon as that changes. */
  #hint() {
    const table = this.#table;
    table.inTurn(() => {
      const signal = this.#hinting.begin();
      this.#buttons.hint.setAttribute("aria-busy", true);
      post("hint", { level: table.record }, signal)
        .then(async ({ move }) => {
          const doubts = doubtsAbout(table.level);
          if (hasUnknownRefills(table.level)) doubts.push(t("hintRefills"));
          if (doubts.length) this.#say(doubts.join(" "));
          if (move === "shuffle") notify(t("hintShuffle"));
          else if (move) await table.pointOut(move, signal);
          await markDoubts(table, signal);
        })
        .catch(complain)
        .finally(() => this.#buttons.hint.removeAttribute("aria-busy"));
    });
  }

  /** From the start it leads to the game before, unless the key or the click is a `repeat`. */
  #undo(repeat) {
    const table = this.#table;
    table.next(async () => {
      if (table.moves.length) return this.#goTo(table.moves.slice(0, -1));
      const previous = !repeat && savedIn(this.game.previous);
      if (previous) await this.#load(previous);
    });
  }

  async #goTo(moves) {
    await this.#table.goTo(moves);
    this.#save(moves, this.#table.position);
  }

  /** Begin another game, on the level that `make` gives when its turn comes. */
  #begin(make) {
    const table = this.#table;
    table.next(async () => {
      const level = await make(table);
      if (level) await this.#turnTo(newGame(level, table.origin, table.picture));
    });
  }

  #restart() {
    this.#begin(({ level }) => ({ ...level, moves: [] }));
  }

  #rewind() {
    this.#begin(async ({ record, moves }) => {
      const { moves_played: played } = await post("winnable", { level: record });
      if (played !== null) return { ...record, moves: moves.slice(0, played) };
      notify([t("verdict.unsolvable"), ...doubtsAbout(record)].join(" "));
    });
  }

  #shuffle() {
    this.#table.inTurn(() => this.#attempt("shuffle", () => notify(t("noShuffle"))));
  }

  /** Another seed. Where that would change nothing, the tiles become random cells first. */
  #deal() {
    const { level, look } = this.#table;
    const random = look.spelling({ occupant: "random" });
    const fresh = { ...level, seed: null };
    if (look.family !== "swap" && level.board && !level.board.flat().includes(random)) {
      const blank = (text) => (look.occupant(text) === "plain" ? random : text);
      Object.assign(fresh, {
        board: level.board.map((row) => row.map(blank)),
        colors: look.colors,
        meta: {},
      });
    }
    this.open(fresh, { origin: this.#table.origin });
  }

  #showEnding(shown) {
    this.#ending.hidden = !shown;
    this.#buttons.result.ariaExpanded = shown;
    if (!shown) this.#focus();
  }

  #refresh() {
    const { level, position, moves, record } = this.#table;
    const { hint, result, shuffle, restart } = this.#buttons;
    const playing = position.outcome === "playing";
    this.#hinting.cancel();
    this.#remark?.remove();
    this.#gestures.select(null);
    this.#previews.refresh();
    hint.hidden = hint.disabled = !playing;
    result.hidden = playing;
    this.#correct.hidden = !this.#table.picture?.screenshot;
    restart.disabled = moves.length === 0;
    shuffle.hidden = !optionsOf(level).shuffles;
    shuffle.disabled = !playing || !position.shuffles_left;
    shuffle.dataset.count = position.shuffles_left;
    const ways = {
      rewind: () => this.#rewind(),
      restart: () => this.#restart(),
      deal: () => this.#deal(),
      open: (next) => this.open(next, { origin: { level: next } }),
      dismiss: () => this.#showEnding(false),
    };
    show(this.#ending, !playing && endingCard(record, position, ways));
    this.#showEnding(true);
  }
}
