// For export.py: node export.mjs FOLDER prints the time to load an engine, and rates of play.

import { pathToFileURL } from "node:url";

const began = performance.now();
/** @type {typeof import("../src/tilelab/_export/runtime/tilelab.js")} */
const { Engine } = await import(pathToFileURL(`${process.argv[2]}/tilelab.js`).href);
const engine = await Engine.load();
engine.game(0, 0).legalMoves();
const load = performance.now() - began;

/** @typedef {ReturnType<typeof engine.game>} Game */

/** Steps a second, deals included. @param {string} level @param {(game: Game) => unknown} step */
function rate(level, step) {
  const start = performance.now();
  let steps = 0;
  for (let seed = 0; performance.now() < start + 2000; seed++)
    for (const game = engine.game(level, seed); game.outcome === "playing"; steps++) step(game);
  return (1000 * steps) / (performance.now() - start);
}

/** @param {Game} game */
function playAny(game) {
  const moves = game.legalMoves();
  return game.play(moves[Math.floor(Math.random() * moves.length)]);
}

/** @param {"greedy" | "expert"} bot @returns {(game: Game) => unknown} */
const playHint = (bot) => (game) => game.play(game.hint(bot) ?? "shuffle");

const rates = {
  "random moves, `classic` 9×9×6": rate("plain", playAny),
  "random moves, `29-workshop`": rate("29-workshop", playAny),
  "the same, with events read": rate("29-workshop", (game) => playAny(game).events),
  "greedy hints there": rate("29-workshop", playHint("greedy")),
  "expert hints there": rate("29-workshop", playHint("expert")),
};
console.log(JSON.stringify({ load, rates }));
