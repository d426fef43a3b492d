// A game on show: a board and its panel, kept in step with a record. Play and Watch each have one.

import { post } from "./api.js";
import { Animator } from "./board/animator.js";
import { Look } from "./art/pieces.js";
import { Board } from "./board/view.js";
import { Hud } from "./hud.js";
import { explain, optionsOf, originOf } from "./levels.js";
import { complain } from "./notices.js";

export class Table {
  board = new Board();
  hud = new Hud();
  animator = new Animator(this.board);
  /** Without its moves. */
  level = null;
  moves = [];
  position = null;
  look = null;
  picture = null;
  /** Where the level came from. Its `level` is as the author wrote it. */
  origin = null;
  #queue = Promise.resolve();
  #waiting = 0;
  #changed;

  /** `changed` is called whenever the position is another. */
  constructor(changed) {
    this.#changed = changed;
  }

  get record() {
    return { ...this.level, moves: this.moves };
  }

  get busy() {
    return this.#waiting > 0;
  }

  /** Run `step` after those before it. All changes go through here, so none is half applied. */
  inTurn(step) {
    this.#count(1);
    this.#queue = this.#queue
      .then(step)
      .catch(complain)
      .finally(() => this.#count(-1));
    return this.#queue;
  }

  /** Like `inTurn`, but what is being animated jumps to its end. */
  next(step) {
    this.animator.motion.skip();
    return this.inTurn(step);
  }

  #count(change) {
    this.#waiting += change;
    this.board.grid.setAttribute("aria-busy", this.busy);
  }

  /** Show a record's last position. `picture` has a screenshot's `photos` and their `aspect`. */
  async open(record, picture = null, origin = null) {
    const { moves = [], ...level } = record;
    const isAnother =
      picture !== this.picture || JSON.stringify(level) !== JSON.stringify(this.level);
    const [position, explained] = await Promise.all([
      post("position", { level: record }),
      isAnother && explain(level),
    ]);
    if (isAnother) this.#dress(level, picture, position, explained);
    this.origin = origin ?? originOf(record);
    this.#arrive(moves, position);
  }

  #dress(level, picture, { family, board }, { legend, chains }) {
    const [rows, cols] = [board.length, board[0].length];
    const turnable = !picture && cols > rows && optionsOf(level).gravity === "none";
    const aspect = picture?.aspect ?? 1;
    Object.assign(this, { level, picture, look: new Look(family, legend, picture?.photos) });
    this.board.dress(this.look, { turnable, aspect, chains });
    const { style, classList } = this.board.stage.parentElement;
    classList.toggle("long", turnable && cols >= 2 * rows);
    style.setProperty("--shape", (cols / rows) * aspect);
    style.setProperty("--cells-wide", cols * aspect);
  }

  /** Show the position after other moves on the same level. */
  async goTo(moves) {
    this.#arrive(moves, await post("position", { level: { ...this.level, moves } }));
  }

  /**
   * Play and animate a move. Resolves to whether it was legal. `accepted` gets the next position
   * before the animation, and `refused` gets the server's answer.
   */
  async play(move, { accepted, refused } = {}) {
    this.animator.motion.begin();
    const answer = await post("play", { level: this.record, move });
    const { legal, events, position } = answer;
    if (!legal) {
      await refused?.(answer);
      return false;
    }
    accepted?.(position);
    this.stopPointing();
    this.board.mark("doubtful");
    await this.animator.play(events, (points) => this.hud.addScore(points));
    this.#arrive([...this.moves, move], position);
    return true;
  }

  /** What a move would do, or null if it is not legal. */
  async preview(move, signal) {
    const answer = await post("play", { level: this.record, move }, signal);
    return answer.legal ? answer : null;
  }

  /** Mark the tiles of a move, and its path if it has one, until the position changes. */
  async pointOut(move, signal) {
    const { events = [] } = (await this.preview(move, signal)) ?? {};
    this.stopPointing();
    this.board.mark(
      "hinted",
      events.find(({ kind }) => ["swap", "tap", "clear"].includes(kind))?.cells,
    );
    const path = events.find(({ kind }) => kind === "link")?.path;
    if (path) this.animator.effects.line(path, "link advice");
  }

  /** Take away what `pointOut` showed. */
  stopPointing() {
    this.board.mark("hinted");
    for (const line of this.board.paths.querySelectorAll(".advice")) line.remove();
  }

  #arrive(moves, position) {
    Object.assign(this, { moves, position });
    this.stopPointing();
    this.board.mark("doubtful");
    this.board.show({ ...this.level, ...position });
    this.hud.show(this.level, this.look, position);
    this.#changed();
  }
}
