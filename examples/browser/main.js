// The game round the board: levels, the player's moves, and the ending. The engine has the rules.

import { Art } from "./art.js";
import { Board } from "./board.js";
import { Engine, IllegalMoveError } from "./engine/tilelab.js";

/** @import { Cell, Game, Goal, Move } from "./engine/tilelab.js" */

const ENDINGS = {
  playing: "",
  won: "You won!",
  out_of_moves: "Out of moves",
  stuck: "No move is left",
  exploded: "A timer ran out",
};
const SCORE_ADDRESS = document.querySelector("meta[name=score-address]")?.getAttribute("content");

/** @param {string} id */
const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const chooser = /** @type {HTMLSelectElement} */ ($("level"));

/** @param {unknown} text */
function say(text) {
  $("notice").textContent = text instanceof Error ? text.message : `${text}`;
}
addEventListener("error", (event) => say(event.error));
addEventListener("unhandledrejection", (event) => say(event.reason));

const engine = await Engine.load();
/** @type {Game} */
let game;
/** @type {Board} */
let board;
/** The first cell of a pair. @type {Cell | null} */
let chosen;
/** Where the pointer went down. @type {Cell | null} */
let pressed;

const isBusy = () => $("board").ariaBusy === "true";

/** The seed defaults to the level's own, else to chance. @param {number} place @param {string | null} seed */
function start(place, seed = null) {
  const level = engine.levels[place];
  const random = crypto.getRandomValues(new Uint32Array(1))[0];
  game = engine.game(place, seed ?? level.seed ?? random);
  chooser.selectedIndex = place;
  draw(new Art(level));
  say(/** @type {{description?: string} | undefined} */ (level.keys.meta)?.description ?? "");
}

/** @param {Art} art */
function draw(art) {
  board = new Board($("board"), art, game);
  chosen = pressed = null;
  showStatus();
}

/** @param {Goal} goal */
function goalItem({ name, color, piece, done, needed, met }) {
  const item = document.createElement("li");
  item.classList.toggle("met", met);
  item.append(color ? board.art.piece(color) : (piece ?? name), met ? " ✓" : ` ${done}/${needed}`);
  return item;
}

function showStatus() {
  const { outcome, score, shufflesLeft } = game;
  $("board").ariaBusy = "false";
  $("moves").textContent = `${game.movesLeft ?? "∞"}`;
  $("score").textContent = `${score}`;
  $("goals").replaceChildren(...game.goals.map(goalItem));
  $("undo").toggleAttribute("disabled", game.turns.length === 0);
  $("hint").toggleAttribute("disabled", outcome !== "playing");
  $("shuffle").hidden = !shufflesLeft;
  $("shuffle").textContent = `Shuffle (${shufflesLeft})`;
  $("ending").hidden = outcome === "playing";
  if (outcome === "playing") return;
  $("outcome").textContent = ENDINGS[outcome];
  $("result").textContent = `Score ${score}, in ${game.turns.length} moves`;
  $("next").hidden = game.level + 1 === engine.levels.length;
  $("send").hidden = !SCORE_ADDRESS;
  const claim = encodeURIComponent(`${JSON.stringify(game.claim())}\n`);
  $("claim").setAttribute("href", `data:application/json,${claim}`);
}

/** Play a move if the engine allows it, and say whether it did. @param {Move} move */
function play(move) {
  let score = game.score;
  let turn;
  try {
    turn = game.play(move);
  } catch (error) {
    if (error instanceof IllegalMoveError) return false;
    throw error;
  }
  const playedOn = board;
  choose(null);
  say("");
  $("board").ariaBusy = "true";
  board
    .follow(turn.events, (points) => ($("score").textContent = `${(score += points)}`))
    .then(() => board === playedOn && showStatus());
  return true;
}

/** @param {Cell | null} cell */
function choose(cell) {
  chosen = cell;
  board.mark(cell ? [cell] : []);
}

/** @param {Move} move @returns {Cell[]} */
const cellsOf = (move) =>
  move === "shuffle" ? [] : /** @type {Cell[]} */ (Array.isArray(move[0]) ? move : [move]);

/** A cell that can be both tapped and paired is chosen first, and tapped again. @param {Cell} cell */
function tap(cell) {
  if (`${chosen}` === `${cell}`) return play(cell) || choose(null);
  if (chosen && play([chosen, cell])) return;
  if (chosen) board.shake([chosen]);
  const paired = game
    .legalMoves()
    .map(cellsOf)
    .filter((cells) => cells.length === 2)
    .flat();
  if (!paired.map(String).includes(`${cell}`) && play(cell)) return;
  if (paired.length) choose(cell);
  else board.shake([cell]);
}

$("board").onpointerdown = (event) => {
  const cell = board.cellAt(event);
  pressed = event.button === 0 && !isBusy() && board.isOccupied(cell) ? cell : null;
  $("board").setPointerCapture(event.pointerId);
};
$("board").onpointerup = (event) => {
  const [from, to] = [pressed, board.cellAt(event)];
  pressed = null;
  if (!from || isBusy()) return;
  const [down, right] = [to[0] - from[0], to[1] - from[1]];
  if (!down && !right) return tap(from);
  // A drag that goes too far is a swipe towards the neighbour.
  const step = Math.abs(down) > Math.abs(right) ? [Math.sign(down), 0] : [0, Math.sign(right)];
  const neighbour = /** @type {Cell} */ ([from[0] + step[0], from[1] + step[1]]);
  if (!play([from, to]) && !play([from, neighbour])) board.shake([from]);
};

$("undo").onclick = () => {
  game.undo();
  draw(board.art);
  say("");
};
$("hint").onclick = () => {
  const move = isBusy() ? null : game.hint();
  if (!move) return;
  chosen = null;
  board.mark(cellsOf(move), "hint");
  if (move === "shuffle") say("Try a shuffle.");
};
$("shuffle").onclick = () => isBusy() || play("shuffle");
$("restart").onclick = () => start(game.level);
$("next").onclick = () => start(game.level + 1);
chooser.onchange = () => start(chooser.selectedIndex);

$("send").onclick = async () => {
  const response = await fetch(`${SCORE_ADDRESS}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ level: game.level, claim: game.claim() }),
  });
  if (!response.ok)
    return say(`The score was not taken: ${response.status} ${response.statusText}`);
  const { valid, score, fault } = await response.json();
  say(
    valid
      ? `The server confirms a score of ${score}.`
      : `The server refused the game: ${fault.reason}`,
  );
};

// index.html?level=3&seed=7 opens the third level, dealt with that seed.
const asked = new URLSearchParams(location.search);
chooser.append(
  ...engine.levels.map(({ name, file }, place) => new Option(`${place + 1}. ${name || file}`)),
);
const first = Number(asked.get("level")) - 1;
start(first in engine.levels ? first : 0, asked.get("seed"));
