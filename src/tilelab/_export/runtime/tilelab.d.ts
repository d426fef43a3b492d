// The types of tilelab.js: a tilelab engine and its levels, for Node and browsers.

/** `[row, column]`, from 0, with row 0 on top. */
export type Cell = [number, number];
/** A swap or a link has two cells, and a tap one. Link may also have shuffles in hand. */
export type Move = [Cell, Cell] | Cell | "shuffle";
export type Outcome = "playing" | "won" | "out_of_moves" | "stuck" | "exploded";
/** A level's keys, as in its file, but for its seed. */
export type Keys = { [key: string]: unknown; rules: string };
/** A seed beyond 2⁵³ is a string of digits. */
export type Played = { seed: number | string; moves: Move[] };

/**
 * One thing that happened in a turn. tilelab's manual lists the kinds, in docs/events.md.
 *
 * To follow the board without knowing a rule, apply the events in order. With `to`, the occupants
 * of `cells` move there, all at once. With `tiles`, `cells` now hold those. The kinds `jelly`,
 * `unlock`, `floor` and `cover` take one layer from each of `cells`. A timer moves with its
 * occupant; `timer` sets one, `tick` lowers it, and `clear` and `spread` end it. `carpet` lays carpet.
 */
export interface GameEvent {
  kind: string;
  /** From 1; 0 before the first wave and after the last. */
  wave: number;
  cells?: Cell[];
  to?: Cell[];
  tiles?: string[];
  /** A link's corners, where a blast starts, or a flight's ends. */
  path?: Cell[];
  /** A group's colour, or the name of a blast or of a declared piece. */
  name?: string;
  /** Points, the depth of a blast, or a new timer. */
  amount?: number;
}

export interface Level {
  /** Empty if it has none. */
  name: string;
  /** The name of the file that it came from, less its suffix. */
  file: string;
  family: "swap" | "tap" | "link";
  /** Its own, if it has one. */
  seed: bigint | null;
  rows: number;
  cols: number;
  keys: Keys;
}

export interface Goal {
  /** Its key in the level's `goals`. */
  name: string;
  done: number;
  needed: number;
  met: boolean;
  /** If the name is `colors`. */
  color: string | null;
  /** If the name is `pieces`. */
  piece: string | null;
}

/** What one move did. */
export interface Turn {
  readonly move: Move;
  readonly score: number;
  readonly cleared: number;
  readonly waves: number;
  readonly capped: boolean;
  readonly shuffled: boolean;
  /** Worked out when first read, which may be at any time. */
  readonly events: GameEvent[];
}

/** It needs no disposing of. Each grid is a new array of rows. */
export interface Game {
  /** The level's place in `engine.levels`. */
  readonly level: number;
  readonly seed: bigint;
  readonly outcome: Outcome;
  readonly score: number;
  /** How many tiles have gone. */
  readonly cleared: number;
  readonly maxCombo: number;
  /** Null if there is no limit. */
  readonly movesLeft: number | null;
  /** In link; null if the level gives none. */
  readonly shufflesLeft: number | null;
  readonly goals: Goal[];
  readonly turns: Turn[];
  /** The cells, spelled as in a level file. */
  readonly board: string[][];
  readonly jelly: number[][];
  readonly locks: number[][];
  /** The declared ones, as `name:layers`, or `.` for none. */
  readonly covers: string[][];
  readonly floors: string[][];
  readonly carpet: number[][];
  readonly timers: number[][];

  /** Sorted by first cell. A region's tap is listed at one of its cells, and a shuffle is not. */
  legalMoves(): Move[];
  /** An illegal move throws `IllegalMoveError`, and changes nothing. */
  play(move: Move): Turn;
  /** Take back the last turn, chance included. With none, it throws `IllegalMoveError`. */
  undo(): Turn;
  /** A bot's move, chosen without seeing the refills; null if the game is over. */
  hint(bot?: "greedy" | "expert"): Move | null;
  /** The level with this game's seed and moves. `tilelab replay` takes its JSON. */
  record(): Keys & Played;
  /** What a server needs. `tilelab verify` takes its JSON. */
  claim(): Played & { score: number; outcome: Outcome };
}

export type Bytes = ArrayBuffer | ArrayBufferView;

/** By default, each file is looked for beside the module. */
export interface Files {
  /** `tilelab.wasm`, or its address. */
  wasm?: Bytes | URL | string;
  /** `levels.bin`, or its address. */
  levels?: Bytes | URL | string;
  /** In place of `wasm`, for hosts that load WebAssembly in their own way. It has no imports. */
  instantiate?: () => Promise<{ instance: { exports: object } } | { exports: object }>;
}

export class Engine {
  private constructor();
  static load(files?: Files): Promise<Engine>;
  static load(wasm: Bytes, levels?: Bytes): Promise<Engine>;
  /** In the order in which they were exported. */
  readonly levels: Level[];
  /**
   * Deal a game. `level` is a place from 0, a name, or a file's name less its suffix. The seed is
   * a whole number below 2⁶³, and defaults to the level's, else to 0.
   */
  game(level: number | string, seed?: number | bigint | string): Game;
}

export class IllegalMoveError extends Error {}
