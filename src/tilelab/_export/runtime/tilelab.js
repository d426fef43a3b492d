// A tilelab engine and its levels, for Node and browsers. tilelab.d.ts describes it.
//
// This only carries values to and from the functions of tilelab.h, in WebAssembly. The offsets
// below are those of its structs, with pointers of four bytes.

/** @import * as Api from "./tilelab.js" */
/** @typedef {Record<string, (...values: any[]) => any>} Functions */

const OUTCOMES = ["playing", "won", "out_of_moves", "stuck", "exploded"];
const BOTS = ["greedy", "expert"];
const [PAIR, TAP, SHUFFLE] = [0, 1, 2];
const [ILLEGAL_MOVE, GAME_OVER, TOO_SMALL] = [-4, -5, -7];
const [MOVE_WORDS, CONTENTS_WORDS, GOAL_WORDS, EVENT_WORDS] = [5, 9, 8, 12];
const [PAGE_BYTES, SMALL_BYTES, FIRST_TURNS] = [1 << 16, 128, 64];

export class IllegalMoveError extends Error {
  name = "IllegalMoveError";
}

/** @param {number} bytes */
const aligned = (bytes) => Math.ceil(bytes / 64) * 64;

/** @param {Api.Bytes} data */
const asBytes = (data) =>
  ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);

/** @param {unknown} value @returns {value is Api.Bytes} */
const isBytes = (value) => typeof value === "object" && value !== null && "byteLength" in value;

/** @param {unknown} cell @returns {cell is Api.Cell} */
const isCell = (cell) =>
  Array.isArray(cell) &&
  cell.length === 2 &&
  cell[0] === (cell[0] | 0) &&
  cell[1] === (cell[1] | 0);

/** @param {Api.Bytes | URL | string} source */
async function read(source) {
  if (isBytes(source)) return asBytes(source);
  const url = new URL(source, globalThis.location?.href ?? import.meta.url);
  if (url.protocol === "file:" && globalThis.process?.versions?.node) {
    const files = "node:fs/promises"; // a bundler must not look for it
    return asBytes(
      await (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url),
    );
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: ${response.status}`);
  return asBytes(await response.arrayBuffer());
}

/**
 * The engine's memory: room for small results, the levels, one game, and then room for lists.
 * Other games wait outside it, so they are collected like any object.
 */
class Memory {
  bytes = new Uint8Array();
  words = new Int32Array();
  /** The addresses of the small results and of the game. */
  small = 0;
  game = 0;
  /** The game that is in memory. @type {{saved: Uint8Array | null, size: number}} */
  resident = { saved: null, size: 0 };
  /** @type {Map<number, string>} */
  #texts = new Map();

  /** @param {any} exports @param {Uint8Array} levels */
  constructor(exports, levels) {
    /** @type {Functions} */
    this.c = exports;
    /** @type {WebAssembly.Memory} */
    this.memory = exports.memory;
    this.small = aligned(exports.__heap_base.value);
    this.game = aligned(this.small + SMALL_BYTES + levels.length);
    this.room(0);
    this.bytes.set(levels, this.small + SMALL_BYTES);
    if (this.c.tl_use_levels(this.small + SMALL_BYTES, levels.length))
      throw new Error("levels.bin is damaged, or is not from the export that made tilelab.wasm");
  }

  /** The address of at least so many free bytes. @param {number} size */
  room(size) {
    const start = this.game + aligned(this.resident.size);
    if (start + size > this.bytes.length) {
      const lacking = start + size - this.memory.buffer.byteLength;
      if (lacking > 0) this.memory.grow(Math.ceil(lacking / PAGE_BYTES));
      this.bytes = new Uint8Array(this.memory.buffer);
      this.words = new Int32Array(this.memory.buffer);
    }
    return start;
  }

  /** Bring a game in, and return its address. @param {Memory["resident"]} wanted */
  enter(wanted) {
    if (wanted !== this.resident) {
      this.resident.saved = this.bytes.slice(this.game, this.game + this.resident.size);
      this.resident = wanted;
      this.room(0);
      if (wanted.saved) this.bytes.set(wanted.saved, this.game);
      wanted.saved = null;
    }
    return this.game;
  }

  /** @param {number} at An index of `words`. */
  number(at) {
    return this.words[at + 1] * 2 ** 32 + (this.words[at] >>> 0);
  }

  /** @param {number} at @returns {Api.Cell} */
  cell(at) {
    return [this.words[at], this.words[at + 1]];
  }

  /** @param {number} at @returns {Api.Move} */
  move(at) {
    const kind = this.words[at];
    if (kind === PAIR) return [this.cell(at + 1), this.cell(at + 3)];
    return kind === TAP ? this.cell(at + 1) : "shuffle";
  }

  /** Not with TextDecoder, which the hosts of some mini games lack. @param {number} address */
  decoded(address) {
    let escaped = "";
    for (let byte; (byte = this.bytes[address++]);)
      escaped += byte > 127 || byte === 37 ? `%${byte.toString(16)}` : String.fromCharCode(byte);
    return decodeURIComponent(escaped);
  }

  /** A string that never changes. @param {number} address */
  text(address) {
    if (!this.#texts.has(address)) this.#texts.set(address, this.decoded(address));
    return /** @type {string} */ (this.#texts.get(address));
  }

  /** @param {number} place @returns {Api.Level} */
  level(place) {
    this.c.tl_get_level(place, this.small);
    const [name, file, family, json, , , rows, cols] = this.words.subarray(this.small / 4);
    const seed = new DataView(this.bytes.buffer).getBigInt64(this.small + 16, true);
    return {
      name: this.decoded(name),
      file: this.decoded(file),
      family: /** @type {Api.Level["family"]} */ (this.text(family)),
      seed: seed < 0 ? null : seed,
      rows,
      cols,
      keys: JSON.parse(this.decoded(json)),
    };
  }

  /** @param {number} error */
  explain(error) {
    return this.text(this.c.tl_error_text(error));
  }

  /** Call a function that fills a list, and read each item.
   * @template T @param {string} name @param {number} itemWords @param {(at: number) => T} item */
  list(name, itemWords, item) {
    let [capacity, count, start] = [0, 256, 0];
    while (count > capacity) {
      start = this.room((capacity = count) * itemWords * 4);
      count = this.c[name](this.game, start, capacity);
    }
    const items = [];
    for (let n = 0; n < count; n++) items.push(item(start / 4 + n * itemWords));
    return items;
  }

  /** @param {number} turn Of the resident game. @returns {Api.GameEvent[]} */
  events(turn) {
    let [count, size, start] = [TOO_SMALL, PAGE_BYTES, 0];
    for (; count === TOO_SMALL; size = this.words[this.small / 4]) {
      start = this.room(size);
      this.words[this.small / 4] = size;
      count = this.c.tl_events(this.game, turn, start, this.small);
    }
    return Array.from({ length: count }, (_, n) => {
      const at = start / 4 + n * EVENT_WORDS;
      const [wave, length, corners, kind, name, cells, to, tiles, path] = this.words.subarray(
        at + 2,
        at + EVENT_WORDS,
      );
      /** @type {(address: number, length: number) => Api.Cell[]} */
      const listed = (address, length) =>
        Array.from({ length }, (_, index) => this.cell(address / 4 + 2 * index));
      /** @type {Api.GameEvent} */
      const event = { kind: this.text(kind), wave };
      if (length) event.cells = listed(cells, length);
      if (length && to) event.to = listed(to, length);
      if (length && tiles)
        event.tiles = Array.from({ length }, (_, index) =>
          this.text(this.words[tiles / 4 + index]),
        );
      if (corners) event.path = listed(path, corners);
      if (this.text(name)) event.name = this.text(name);
      if (this.number(at)) event.amount = this.number(at);
      return event;
    });
  }
}

/** @implements {Api.Turn} */
class Turn {
  #game;
  #previous;
  #index = 0;
  /** @type {Api.GameEvent[] | undefined} */
  #events;

  /** @param {Game} game @param {Turn | undefined} previous @param {Memory} memory */
  constructor(game, previous, memory) {
    const at = memory.small / 4;
    this.#game = game;
    this.#previous = previous;
    if (previous) this.#index = previous.#index + 1;
    /** @type {Api.Move} */
    this.move = memory.move(at);
    this.score = memory.number(at + 6);
    this.cleared = memory.number(at + 8);
    this.waves = memory.words[at + 10];
    this.capped = memory.words[at + 11] > 0;
    this.shuffled = memory.words[at + 12] > 0;
  }

  get events() {
    return (this.#events ??= eventsOf(this.#game, this, this.#index, () => this.#moves()));
  }

  #moves() {
    /** @type {Api.Move[]} */
    const moves = [];
    for (let turn = /** @type {Turn | undefined} */ (this); turn; turn = turn.#previous)
      moves.push(turn.move);
    return moves.reverse();
  }

  toJSON() {
    return { ...this, events: this.events };
  }
}

/** @type {(game: Game, turn: Turn, index: number, moves: () => Api.Move[]) => Api.GameEvent[]} */
let eventsOf;

/** @implements {Api.Game} */
class Game {
  #memory;
  #level;
  #seed;
  #cols;
  #capacity = FIRST_TURNS;
  /** @type {Memory["resident"]} */
  #place;
  /** @type {Turn[]} */
  #turns = [];

  static {
    eventsOf = (game, turn, index, moves) => {
      if (game.#turns[index] !== turn) {
        // It has been undone, so its moves are played again in another game.
        game = new Game(game.#memory, game.#level, game.#seed);
        for (const move of moves()) game.play(move);
      }
      game.#memory.enter(game.#place);
      return game.#memory.events(index);
    };
  }

  /** @param {Memory} memory @param {number} level @param {bigint} seed */
  constructor(memory, level, seed) {
    const { c, small } = memory;
    c.tl_get_level(level, small);
    this.#memory = memory;
    this.#level = level;
    this.#seed = seed;
    this.#cols = memory.words[small / 4 + 7];
    this.#place = { saved: null, size: Number(c.tl_game_size(level, this.#capacity)) };
    const error = c.tl_start(memory.enter(this.#place), this.#place.size, level, this.#seed);
    if (error) throw new Error(memory.explain(error));
  }

  /** The index in `words` of a field of tl_status. @param {number} field */
  #status(field) {
    const memory = this.#memory;
    memory.c.tl_get_status(memory.enter(this.#place), memory.small);
    return memory.small / 4 + field;
  }

  /** @param {number} field */
  #count(field) {
    const at = this.#status(field);
    return this.#memory.words[at];
  }

  /** @template T @param {string} name @param {number} words @param {(at: number) => T} item */
  #list(name, words, item) {
    this.#memory.enter(this.#place);
    return this.#memory.list(name, words, item);
  }

  /** @template T @param {(at: number) => T} cell Reads a tl_contents. */
  #grid(cell) {
    const [cells, cols] = [this.#list("tl_get_board", CONTENTS_WORDS, cell), this.#cols];
    return Array.from({ length: cells.length / cols }, (_, n) =>
      cells.slice(n * cols, (n + 1) * cols),
    );
  }

  /** @param {1 | 2} slot The floor or the cover. */
  #declared(slot) {
    const memory = this.#memory;
    return this.#grid((at) => {
      const layers = memory.words[at + slot + 2];
      return layers ? `${memory.text(memory.words[at + slot])}:${layers}` : ".";
    });
  }

  get level() {
    return this.#level;
  }
  get seed() {
    return this.#seed;
  }
  get score() {
    return this.#memory.number(this.#status(2));
  }
  get cleared() {
    return this.#memory.number(this.#status(4));
  }
  get outcome() {
    return /** @type {Api.Outcome} */ (OUTCOMES[this.#count(7)]);
  }
  get movesLeft() {
    return this.#count(9) < 0 ? null : this.#count(9);
  }
  get shufflesLeft() {
    return this.#count(10) < 0 ? null : this.#count(10);
  }
  get maxCombo() {
    return this.#count(11);
  }
  get turns() {
    return [...this.#turns];
  }
  get board() {
    return this.#grid((at) => this.#memory.text(this.#memory.words[at]));
  }
  get jelly() {
    return this.#grid((at) => this.#memory.words[at + 7]);
  }
  get locks() {
    return this.#grid((at) => this.#memory.words[at + 8]);
  }
  get floors() {
    return this.#declared(1);
  }
  get covers() {
    return this.#declared(2);
  }
  get carpet() {
    return this.#grid((at) => this.#memory.words[at + 5]);
  }
  get timers() {
    return this.#grid((at) => this.#memory.words[at + 6]);
  }

  get goals() {
    const memory = this.#memory;
    return this.#list("tl_get_goals", GOAL_WORDS, (at) => {
      const [done, needed] = [memory.number(at), memory.number(at + 2)];
      const [name, color, piece] = [4, 5, 6].map((field) => memory.text(memory.words[at + field]));
      return {
        name,
        done,
        needed,
        met: done >= needed,
        color: color || null,
        piece: piece || null,
      };
    });
  }

  legalMoves() {
    return this.#list("tl_legal_moves", MOVE_WORDS, (at) => this.#memory.move(at));
  }

  /** @param {Api.Move} move */
  play(move) {
    const memory = this.#memory;
    const game = memory.enter(this.#place);
    if (this.#turns.length === this.#capacity) {
      this.#place.size = Number(memory.c.tl_game_size(this.#level, (this.#capacity *= 2)));
      memory.room(0);
      memory.c.tl_copy(game, this.#place.size, game);
    }
    const { words, small } = memory;
    const at = small / 4;
    let error = 0;
    if (isCell(move)) words.set([TAP, move[0], move[1]], at);
    else if (move === "shuffle") words[at] = SHUFFLE;
    else if (Array.isArray(move) && move.length === 2 && isCell(move[0]) && isCell(move[1]))
      words.set([PAIR, move[0][0], move[0][1], move[1][0], move[1][1]], at);
    else error = ILLEGAL_MOVE;
    error ||= memory.c.tl_play(game, small, small + 24);
    if (error) throw new IllegalMoveError(`${JSON.stringify(move)}: ${memory.explain(error)}`);
    const turn = new Turn(this, this.#turns.at(-1), memory);
    this.#turns.push(turn);
    return turn;
  }

  undo() {
    const turn = this.#turns.pop();
    if (!turn) throw new IllegalMoveError("there is no move to undo");
    this.#memory.c.tl_undo(this.#memory.enter(this.#place));
    return turn;
  }

  hint(bot = "greedy") {
    if (!BOTS.includes(bot)) throw new RangeError(`a hint is by greedy or expert, not ${bot}`);
    const memory = this.#memory;
    const error = memory.c.tl_hint(memory.enter(this.#place), BOTS.indexOf(bot), memory.small);
    return error === GAME_OVER ? null : memory.move(memory.small / 4);
  }

  /** @param {string} name */
  #json(name) {
    const memory = this.#memory;
    const size = Number(memory.c[name](memory.enter(this.#place), 0, 0)) + 1;
    const start = memory.room(size);
    memory.c[name](memory.game, start, size);
    return JSON.parse(memory.decoded(start));
  }

  record() {
    return this.#json("tl_record");
  }

  claim() {
    return this.#json("tl_claim");
  }
}

export class Engine {
  #memory;
  /** @type {Api.Level[] | undefined} */
  #levels;

  /** @param {Memory} memory */
  constructor(memory) {
    if (!(memory instanceof Memory)) throw new TypeError("use await Engine.load()");
    this.#memory = memory;
  }

  /** @param {Api.Files | Api.Bytes} given @param {Api.Bytes} [levelBytes] */
  static async load(given = {}, levelBytes = undefined) {
    const { wasm, levels, instantiate } = isBytes(given)
      ? { wasm: given, levels: levelBytes, instantiate: undefined }
      : given;
    const compile = async () => {
      const bytes = await read(wasm ?? new URL("tilelab.wasm", import.meta.url));
      return WebAssembly.instantiate(/** @type {BufferSource} */ (bytes));
    };
    const [made, pack] = await Promise.all([
      (instantiate ?? compile)(),
      read(levels ?? new URL("levels.bin", import.meta.url)),
    ]);
    return new Engine(new Memory(("instance" in made ? made.instance : made).exports, pack));
  }

  get levels() {
    const length = this.#memory.c.tl_level_count();
    return (this.#levels ??= Array.from({ length }, (_, place) => this.#memory.level(place)));
  }

  /** @param {string} name */
  #find(name) {
    const escaped = encodeURIComponent(name).match(/%..|./g) ?? [];
    const bytes = escaped.map((one) => (one[1] ? parseInt(one.slice(1), 16) : one.charCodeAt(0)));
    const start = this.#memory.room(bytes.length + 1);
    this.#memory.bytes.set([...bytes, 0], start);
    return this.#memory.c.tl_find_level(start);
  }

  /** @param {number | string} level @param {number | bigint | string} [seed] */
  game(level, seed) {
    const count = this.#memory.c.tl_level_count();
    const place = typeof level === "string" ? this.#find(level) : level;
    if (!(Number.isInteger(place) && place >= 0 && place < count))
      throw new RangeError(`not just one of the ${count} levels is ${JSON.stringify(level)}`);
    if (typeof seed === "string" && /^[0-9]+$/.test(seed)) seed = BigInt(seed);
    seed ??= this.#memory.level(place).seed ?? 0;
    const isWhole = typeof seed === "bigint" ? seed < 2n ** 63n : Number.isSafeInteger(seed);
    if (!isWhole || Number(seed) < 0)
      throw new RangeError(
        `a seed is a whole number below 2^53, or a BigInt below 2^63, not ${seed}`,
      );
    return new Game(this.#memory, place, BigInt(seed));
  }
}
