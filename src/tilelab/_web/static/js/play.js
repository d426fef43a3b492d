// Play: from presses on the board to moves, with hints and undo.

import { Latest, post } from "./api.js";
import { listen } from "./board/input.js";
import { sameCell } from "./board/view.js";
import { button, h, show } from "./dom.js";
import { endingCard } from "./ending.js";
import { bundledAs, catalog, download, optionsOf, originOf, seeded } from "./levels.js";
import { complain, notify } from "./notices.js";
import { recall, remember } from "./storage.js";
import { Table } from "./table.js";
import { t } from "./words.js";

const SPECIALS = ["h", "v", "b", "p", "rainbow"];
const areNeighbours = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) === 1;

export class Play {
  #table = new Table(() => this.#refresh());
  #started = null;
  #hinting = new Latest();
  #previewing = new Latest();
  #selected = null;
  #hovered = null;
  /** Whether the pointer that is down may still start a swap by dragging. */
  #mayDrag = false;
  #ending = h("div", { class: "ending", role: "status" });
  #buttons = {
    hint: button("hint", t("hint"), () => this.#hint(), { class: "primary", title: "H" }),
    undo: button("undo", t("undo"), () => this.#undo(), { title: "U" }),
    shuffle: button("shuffle", t("shuffle"), () => this.#shuffle(), { title: "S" }),
    restart: button("restart", t("restart"), () => this.#restart(), { title: "R" }),
    deal: button("new", t("newBoard"), () => this.#deal(), { title: "N" }),
  };

  /** `go(mode, level, options)` opens a level in another mode. */
  constructor(go) {
    const { board, hud } = this.#table;
    const withRecord = (action) => () => this.#table.next(() => action(this.#table.record));
    const more = h(
      "nav",
      { class: "more" },
      button(
        "watch",
        t("solveFromHere"),
        withRecord((record) =>
          go("watch", record, { player: "solver", picture: this.#table.picture, origin: this.#table.origin }),
        ),
      ),
      button(
        "design",
        t("editLevel"),
        withRecord(() => go("design", this.#table.origin.level, { origin: this.#table.origin })),
      ),
      button(
        "download",
        t("saveRecord"),
        withRecord((record) => download(record, "json")),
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
    listen(board, {
      press: (cell) => this.#press(cell),
      drag: (cell, from) => this.#drag(cell, from),
      hover: (cell) => this.#hover(cell),
    });
  }

  get level() {
    return this.#table.level;
  }

  /** The present game, whether or not it has been shown. */
  get game() {
    const { level, record, origin, picture } = this.#table;
    if (level) return { record, origin, picture, started: this.#started };
    const saved = recall("play") ?? { record: catalog.levels[0].level };
    return { origin: originOf(saved.record), picture: null, started: 0, ...saved };
  }

  open(level, { picture, origin = { level }, started = Date.now() } = {}) {
    return this.#table.next(() => {
      this.#started = started;
      return this.#table.open(seeded(level), picture, origin);
    });
  }

  /** Take up the game of the last visit, or else the first level. */
  async enter() {
    if (this.#table.busy) return;
    const saved = recall("play");
    if (!this.level && saved) await this.open(saved.record, this.game);
    if (!this.level) await this.open(catalog.levels[0].level);
  }

  leave() {
    this.#table.animator.motion.skip();
  }

  key({ key, ctrlKey, metaKey }) {
    if (!this.level) return;
    const names =
      ctrlKey || metaKey
        ? { z: "undo" }
        : { h: "hint", u: "undo", s: "shuffle", r: "restart", n: "deal" };
    if (key === "Escape") this.#select(null);
    this.#buttons[names[key.toLowerCase()]]?.click();
  }

  #select(cell) {
    this.#selected = cell;
    this.#table.board.mark("selected", cell ? [cell] : []);
  }

  // A press means the piece that was there, not the cell: if its turn comes after that piece has
  // gone, it is dropped. Only link presses wait; elsewhere the board will not be the same.
  #press(cell) {
    const table = this.#table;
    const { piece } = table.board.cell(cell);
    const family = table.position.family;
    this.#mayDrag = false;
    if (table.animator.moving || (table.busy && family !== "link")) return;
    const swaps = family === "swap" && optionsOf(table.level).move !== "tap";
    this.#mayDrag = swaps;
    if (swaps) return this.#choose(piece && cell);
    table.inTurn(() => {
      if (family === "link") return this.#chooseLink(piece?.at);
      return piece?.at && this.#attempt(piece.at, () => table.animator.shake([cell]));
    });
  }

  #choose(cell) {
    const first = this.#selected;
    if (first && cell && areNeighbours(first, cell)) this.#swap(first, cell);
    else if (sameCell(first, cell) && this.#isBooster(cell)) this.#tap(cell);
    else
      this.#select(
        sameCell(first, cell) || this.#table.position.outcome !== "playing" ? null : cell,
      );
  }

  #isBooster(cell) {
    const { level, look, board } = this.#table;
    return optionsOf(level).boosters && SPECIALS.includes(look.occupant(board.cell(cell).text));
  }

  #tap(cell) {
    this.#mayDrag = false;
    this.#table.inTurn(() => this.#attempt(cell, () => this.#table.animator.shake([cell])));
  }

  #drag(cell, from) {
    if (this.#mayDrag && areNeighbours(from, cell)) this.#swap(from, cell);
    this.#mayDrag = false;
  }

  #swap(...cells) {
    this.#mayDrag = false;
    this.#table.inTurn(() => this.#attempt(cells, () => this.#table.animator.bounce(cells)));
  }

  async #chooseLink(cell) {
    const { board, look, animator } = this.#table;
    const first = this.#selected;
    if (!cell || look.occupant(board.cell(cell).text) !== "plain") return;
    if (!first || sameCell(first, cell)) return this.#select(first ? null : cell);
    await this.#attempt([first, cell], () => {
      if (board.cell(first).text === board.cell(cell).text) animator.shake([first, cell]);
      this.#select(cell);
    });
  }

  async #attempt(move, refuse) {
    const table = this.#table;
    this.#clearMarks();
    if (table.position.outcome !== "playing") return;
    if (!(await table.play(move))) return refuse();
    if (table.position.outcome !== "won") return;
    table.animator.effects.confetti();
    const id = bundledAs(table.level)?.id;
    if (id) remember("won", { ...recall("won"), [id]: true });
  }

  /** In tap, show what a press would take. */
  async #hover(cell) {
    const table = this.#table;
    this.#hovered = cell;
    if (table.position?.family !== "tap" || table.busy) return;
    if (cell && table.board.cell(cell).element.classList.contains("aimed")) return;
    const signal = this.#previewing.begin();
    const answer = cell && (await table.preview(cell, signal).catch(() => null));
    if (!signal.aborted)
      table.board.mark("aimed", answer?.events.find(({ kind }) => kind === "clear").cells);
  }

  /** A hint is for one position, so it is called off as soon as that changes. */
  #hint() {
    const table = this.#table;
    table.inTurn(() => {
      const signal = this.#hinting.begin();
      this.#buttons.hint.setAttribute("aria-busy", true);
      post("hint", { level: table.record }, signal)
        .then(({ move }) =>
          move === "shuffle" ? notify(t("hintShuffle")) : move && table.pointOut(move, signal),
        )
        .catch(complain)
        .finally(() => this.#buttons.hint.removeAttribute("aria-busy"));
    });
  }

  #undo() {
    this.#table.next(() => this.#table.goTo(this.#table.moves.slice(0, -1)));
  }

  #restart() {
    this.#table.next(() => this.#table.goTo([]));
  }

  #rewind() {
    const table = this.#table;
    table.next(async () => {
      const { moves_played: played } = await post("winnable", { level: table.record });
      if (played === null) notify(t("verdict.unsolvable"));
      else await table.goTo(table.moves.slice(0, played));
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

  #clearMarks() {
    this.#hinting.cancel();
    this.#previewing.cancel();
    this.#select(null);
    this.#table.board.mark("aimed");
  }

  #refresh() {
    const { level, position, moves } = this.#table;
    const { hint, undo, shuffle, restart } = this.#buttons;
    const playing = position.outcome === "playing";
    remember("play", this.game);
    this.#clearMarks();
    hint.disabled = !playing;
    undo.disabled = restart.disabled = moves.length === 0;
    shuffle.hidden = !optionsOf(level).shuffles;
    shuffle.disabled = !playing || !position.shuffles_left;
    shuffle.dataset.count = position.shuffles_left;
    const ways = {
      rewind: () => this.#rewind(),
      restart: () => this.#restart(),
      deal: () => this.#deal(),
      open: (next) => this.open(next),
    };
    show(this.#ending, !playing && endingCard(level, position, ways));
    setTimeout(() => this.#table.board.cell(this.#hovered ?? []) && this.#hover(this.#hovered));
  }
}
