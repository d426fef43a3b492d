// node follow.mjs FOLDER: play the scripts of standard input, and print what comparing.py expects.

import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

/** @type {typeof import("../../src/tilelab/_export/runtime/tilelab.js")} */
const { Engine, IllegalMoveError } = await import(
  pathToFileURL(`${process.argv[2]}/tilelab.js`).href
);
const engine = await Engine.load();

/** @param {ReturnType<typeof engine.game>} game */
function position(game) {
  const { outcome, score, cleared, maxCombo, movesLeft, board, jelly, locks } = game;
  const { covers, floors, carpet, timers } = game;
  const goals = game.goals.map((g) => [g.name, g.done, g.needed, g.color ?? "", g.piece ?? ""]);
  const figures = { outcome, score, cleared, maxCombo, movesLeft, goals, legal: game.legalMoves() };
  return { ...figures, board, jelly, locks, covers, floors, carpet, timers };
}

/** @param {ReturnType<typeof engine.game>} game @param {any} move */
function play(game, move) {
  try {
    const { score, cleared, waves, capped, shuffled, events } = game.play(move);
    return { score, cleared, waves, capped, shuffled, events };
  } catch (error) {
    if (error instanceof IllegalMoveError) return null;
    throw error;
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const [level, seed, steps] = JSON.parse(line);
  const game = engine.game(level, BigInt(seed));
  const seen = steps.map((/** @type {[string, any]} */ [action, argument]) => {
    if (action === "undo") game.undo();
    if (action === "play") return [play(game, argument), position(game)];
    if (action === "hint") return game.hint(argument);
    return action === "record" ? game.record() : position(game);
  });
  console.log(JSON.stringify(seen));
}
