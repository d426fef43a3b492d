// Levels as the page holds them: the server's catalog, their names, and saving them as files.

import { get, post } from "./api.js";
import { h } from "./dom.js";
import { t, wordings } from "./words.js";

/** The `rules`, `pieces`, `specials`, `bots`, bundled `levels`, and the level `opened`. */
export const catalog = {};

export async function loadCatalog() {
  Object.assign(catalog, await get("_catalog"));
  Object.assign(wordings, catalog.wordings);
}

/** The floors and covers. A level or a position has a grid of each under its `spelling`. */
export const layerPieces = () => catalog.pieces.filter(({ slot }) => slot !== "block");

export const pieceNamed = (name) => catalog.pieces.find((piece) => piece.name === name);

export const familyOf = (level) => catalog.rules[level.rules].family;

export const optionsOf = (level) => ({ ...catalog.rules[level.rules].options, ...level.options });

export const shapeOf = ({ board, size }) => size ?? [board.length, board[0].length];

export const rulesChoices = () => Object.keys(catalog.rules).map((name) => [name, rulesName(name)]);

export const rulesName = (name) => t(`rules.${name}`, {}, name);

/** With a fresh seed if it has none. A record without one was played under the default seed. */
export const seeded = (level) =>
  level.moves ? level : { ...level, seed: level.seed ?? Math.floor(Math.random() * 1e9) };

/** The origin of a game that was stored without one. Its seed is taken to be the game's own. */
export const originOf = ({ moves, seed, ...level }) => ({ level });

/** The bundled level of this one's name and rules, if there is one. */
export function bundledAs({ name, rules }) {
  return catalog.levels.find(({ level }) => level.name === name && level.rules === rules);
}

export function titleOf(level) {
  if (!level.name) return rulesName(level.rules);
  const id = bundledAs(level)?.id;
  return id ? t(`level.${id}`, {}, level.name) : level.name;
}

/** Whether a move is a tap on one cell. */
export const isTapped = (level) => familyOf(level) === "tap" || optionsOf(level).move === "tap";

/** The level's own description, or null. */
export function descriptionOf(level) {
  const own = level.meta?.description;
  if (typeof own !== "string") return null;
  const bundled = bundledAs(level);
  return bundled?.level.meta?.description === own ? t(`about.${bundled.id}`, {}, own) : own;
}

/** What each cell's text means, as `legend`; or null, and the `reason` that this is no level. */
export const explain = (level, signal) => post("_legend", { level }, signal);

/** Rejects with the reason if a level cannot be started, so that a dialog can keep what it holds. */
export const checkPlayable = (level) => post("position", { level: { ...level, moves: null } });

export function saveFile(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function download(level, format) {
  const { text } = await post("write", { level, format });
  const stem = (level.name ?? "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");
  saveFile(`${stem || "level"}${level.moves ? "-record" : ""}.${format}`, text);
}
