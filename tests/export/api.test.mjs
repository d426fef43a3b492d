// The JavaScript API's own behaviour. test_engines.py runs this on its own levels.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const folder = process.env.ENGINE;
/** @type {typeof import("../../src/tilelab/_export/runtime/tilelab.js")} */
const { Engine, IllegalMoveError } = await import(pathToFileURL(`${folder}/tilelab.js`).href);
const engine = await Engine.load();
const [wasm, levels] = ["tilelab.wasm", "levels.bin"].map((n) => readFileSync(`${folder}/${n}`));

/** @param {ReturnType<typeof engine.game>} game @param {number} count */
const playOn = (game, count) =>
  Array.from({ length: count }, () => game.play(game.legalMoves()[0]));

test("a level goes by its place, its name or its file", () => {
  const name = 'Pond "é" 池 100%';
  const { keys, ...facts } = engine.levels[0];
  const seed = 2n ** 63n - 1n;
  assert.deepEqual(facts, { name, file: "pond", family: "swap", seed, rows: 9, cols: 9 });
  assert.deepEqual([keys.move_limit, engine.levels[1].seed], [25, null]);
  assert.deepEqual([engine.game(name).level, engine.game("small").level], [0, 2]);
  for (const level of ["Twin", "nowhere", "", -1, 0.5, engine.levels.length])
    assert.throws(() => engine.game(level), RangeError);
});

test("a seed keeps all its 63 bits", () => {
  const game = engine.game(0);
  assert.equal(game.seed, 2n ** 63n - 1n);
  assert.equal(game.record().seed, "9223372036854775807");
  assert.deepEqual(engine.game(0, game.claim().seed).board, game.board);
  assert.deepEqual(engine.game(0, 7).board, engine.game(0, 7n).board);
  for (const seed of [-1, 1.5, 2 ** 53, 2n ** 63n, NaN, "x"])
    assert.throws(() => engine.game(0, seed), RangeError);
  assert.throws(() => engine.game("blank"), /cannot be dealt/);
});

test("what is no move is refused, and changes nothing", () => {
  const game = engine.game("small");
  /** @type {any[]} */
  const moves = [
    null,
    3,
    "undo",
    [],
    [[1, 0]],
    [
      [1, 0],
      [1, 1.5],
    ],
    [
      [1, 0],
      [1, 2 ** 32 + 1],
    ],
  ];
  for (const move of [
    ...moves,
    [
      ["1", 0],
      [1, 1],
    ],
    [
      [1, 0],
      [-1, -1],
    ],
    "shuffle",
  ])
    assert.throws(() => game.play(move), IllegalMoveError);
  assert.throws(() => game.undo(), IllegalMoveError);
  assert.equal(game.turns.length, 0);
  playOn(game, 4);
  assert.deepEqual([game.outcome, game.hint(), game.legalMoves()], ["won", null, []]);
  assert.throws(() => game.play([0, 0]), /the game is over/);
});

test("games take turns in one engine, grow, and undo to their start", () => {
  const [one, other, alone] = [1, 2, 1].map((seed) => engine.game("endless", seed));
  const start = one.board;
  playOn(alone, 300);
  for (let n = 0; n < 100; n++) [one, other].forEach((game) => playOn(game, 3));
  assert.deepEqual([one.board, one.claim()], [alone.board, alone.claim()]);
  while (one.turns.length) one.undo();
  assert.deepEqual([one.board, one.score], [start, 0]);
});

test("a turn's events can be read at any time, even once it is undone", () => {
  const [eager, lazy] = [engine.game("endless", 3), engine.game("endless", 3)];
  const expected = Array.from({ length: 40 }, () => playOn(eager, 1)[0].events);
  const turns = playOn(lazy, 40);
  for (let n = 0; n < 20; n++) lazy.undo();
  lazy.play(/** @type {any} */ (lazy.legalMoves().at(-1)));
  assert.deepEqual(
    turns.map((turn) => turn.events),
    expected,
  );
  assert.deepEqual(JSON.parse(JSON.stringify(turns[0])).events, expected[0]);
});

test("a shuffle is spent", () => {
  const game = engine.game("shuffled", 1);
  assert.deepEqual([game.play("shuffle").shuffled, game.shufflesLeft], [true, 1]);
  assert.deepEqual(game.claim().moves, ["shuffle"]);
});

test("the files can be handed over, and must belong together", async () => {
  const instantiate = () => WebAssembly.instantiate(wasm);
  const ways = [
    Engine.load({ wasm, levels }),
    Engine.load(wasm, levels),
    Engine.load({ instantiate }),
  ];
  for (const other of await Promise.all(ways))
    assert.deepEqual(other.game(0).board, engine.game(0).board);
  const foreign = Uint8Array.from(levels, (byte, at) => (at ? byte : byte ^ 1));
  for (const bad of [levels.subarray(0, 5000), foreign, new Uint8Array()])
    await assert.rejects(Engine.load({ levels: bad }), /levels.bin is damaged/);
});
