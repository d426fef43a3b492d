// Saved games. Each has a slot that all tabs can see, so starting another game loses none.

import { catalog, originOf, seeded } from "./levels.js";
import { SHARED, forgetShared, recall, remember, sharedNames } from "./storage.js";

/**
 * @typedef {object} Game
 * @property {Record<string, any>} record
 * @property {{level: object}} origin
 * @property {object | null} picture
 * @property {string} started Differs for each game that is begun.
 * @property {string} slot
 * @property {string} [previous] The slot of the game that this one replaced.
 * @property {boolean} [over]
 * @property {boolean} [unseen] Whether it only stands in until the user has a game.
 * @property {number} [saved] When, in milliseconds.
 */

const MOST_IN_PROGRESS = 20;
const MOST_OTHERS = 10;
/** Screenshots are large, and a designer's levels need the same storage. */
const MOST_CHARACTERS = 1_000_000;

const newName = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @type {(a: unknown, b: unknown) => boolean} */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(game: Game) => boolean} */
export const inProgress = (game) => game.record.moves?.length > 0 && !game.over;

/** @type {(slot?: string) => Game | null} */
export const savedIn = (slot) => recall(`game.${slot}`, null, SHARED);

/** @returns {Game[]} The latest first. */
export function savedGames() {
  const games = sharedNames("game.").map((name) => recall(name, null, SHARED));
  return games.filter((game) => game?.record).sort((a, b) => b.saved - a.saved);
}

/** @type {(level: object, origin: Game["origin"], picture?: object | null) => Game} */
export function newGame(level, origin, picture = null) {
  const name = newName();
  return { record: seeded(level), origin, picture, started: name, slot: name };
}

/**
 * This tab's game; or else the last one of any tab, or the first level, which becomes this tab's.
 * @returns {Game}
 */
export function presentGame() {
  const [{ level }] = /** @type {any} */ (catalog).levels;
  const stored = recall("play");
  // The first release stored only a record and a picture.
  const game = stored?.record
    ? { ...newGame(stored.record, originOf(stored.record)), ...stored }
    : { ...newGame(level, { level }), unseen: true };
  remember("play", game);
  return game;
}

/**
 * Save a game with some changes, as this tab's. If another tab has played on in its slot, it moves
 * to a new one.
 * @type {(game: Game, changes?: Partial<Game>) => Game}
 */
export function save(game, changes = {}) {
  const stored = savedIn(game.slot);
  const slot = stored && !same(stored.record, game.record) ? newName() : game.slot;
  const changed = { ...game, ...changes, slot, unseen: false, saved: Date.now() };
  remember("play", changed);
  remember(`game.${slot}`, changed, SHARED);
  return changed;
}

/**
 * Put a game aside for another, which can lead back to it.
 * @type {(old: Game, game: Game) => Game}
 */
export function replace(old, game) {
  if (old.unseen || old.slot === game.slot) return game;
  const { slot } = save(old);
  makeRoom([slot, game.slot]);
  return { ...game, previous: slot };
}

/** @param {string[]} needed Slots that stay, whatever their age. */
function makeRoom(needed) {
  const games = savedGames();
  const worthiest = [
    ...games.filter(inProgress).slice(0, MOST_IN_PROGRESS),
    ...games.filter((game) => !inProgress(game)).slice(0, MOST_OTHERS),
  ];
  const kept = new Set(needed);
  let room = MOST_CHARACTERS;
  for (const game of worthiest) {
    const { length } = JSON.stringify(game);
    if (length > room) continue;
    room -= length;
    kept.add(game.slot);
  }
  for (const { slot } of games) if (!kept.has(slot)) forgetShared(`game.${slot}`);
}

/**
 * Whether a game is of this level, as its author wrote it.
 * @type {(game: Game, level: object) => boolean}
 */
export const isOf = ({ origin, record, unseen }, level) =>
  !unseen && (same(origin.level, level) || same({ ...record, moves: undefined }, level));
