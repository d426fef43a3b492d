// The dialog that offers new games and the bundled levels.

import { Look } from "./art/pieces.js";
import { customGame } from "./custom.js";
import { dialog, h, icon, s } from "./dom.js";
import { catalog, familyOf, layerPieces, pieceNamed, shapeOf, titleOf } from "./levels.js";
import { inProgress, savedGames } from "./saves.js";
import { SHARED, recall } from "./storage.js";
import { language, t } from "./words.js";

const QUICK_GAMES = {
  gems: { rules: "classic", size: [9, 9], move_limit: 30, goals: { score: 8000 } },
  linkSmall: { rules: "link", size: [6, 8], options: { shuffles: 3 } },
  link: { rules: "link", size: [8, 18], options: { shuffles: 3 } },
  linkFalling: { rules: "link", size: [8, 12], options: { shuffles: 3, gravity: "down" } },
  samegame: { rules: "samegame", size: [12, 12], colors: 4 },
  popstar: { rules: "popstar", size: [10, 10] },
};
const PLAN_COLORS = {
  crate: "#c98b47",
  chocolate: "#7a4222",
  ingredient: "#e0243c",
  jelly: "#f477bf",
  lock: "#8b93ab",
  wall: "#8b93ab",
};

/** Three tiles that give the flavour of a family. */
function sample(family, offset) {
  const faces = [0, 1, 2].map((step) => (offset * 3 + step) % (family === "link" ? 36 : 6));
  const legend = faces.map((face) => [face, { occupant: "plain", color: `${face}`, face }]);
  const look = new Look(family, Object.fromEntries(legend));
  return h(
    "span",
    { class: "sample" },
    faces.map((face) => look.draw(`${face}`)),
  );
}

/** A level's shape, with its blockers and layers as coloured squares. */
function plan({ level, legend }) {
  const [rows, cols] = shapeOf(level);
  const squares = Array.from({ length: rows * cols }, (_, index) => {
    const [row, col] = [Math.floor(index / cols), index % cols];
    const occupant = legend[level.board?.[row][col]]?.occupant;
    if (occupant === "hole" || occupant === "empty") return null;
    const layer = layerPieces().findLast(({ spelling }) => level[spelling]?.[row][col]);
    const declared = legend[level.board?.[row][col]]?.piece;
    const piece = pieceNamed(occupant) ?? layer;
    const fill =
      declared?.tint ?? PLAN_COLORS[piece?.name ?? occupant] ?? piece?.tint ?? "currentColor";
    return s("rect", { x: col + 0.07, y: row + 0.07, width: 0.86, height: 0.86, rx: 0.2, fill });
  });
  return s(
    "svg",
    { class: "plan", viewBox: `0 0 ${cols} ${rows}`, "aria-hidden": "true" },
    squares,
  );
}

/** `open` is called with a level, and `resume` with a saved game other than the `present` one. */
export function showLibrary({ open, resume, present }) {
  const won = recall("won", {}, SHARED);
  const games = savedGames().filter((game) => inProgress(game) && game.slot !== present.slot);
  const savedGame = (game) => {
    const when = new Date(game.saved).toLocaleString(language, {
      dateStyle: "short",
      timeStyle: "short",
    });
    const onclick = () => {
      element.close();
      resume(game);
    };
    return h(
      "button",
      { type: "button", class: "choice saved", onclick },
      h("b", {}, titleOf(game.record)),
      h("small", {}, t("movesPlayed", { n: game.record.moves.length })),
      h("small", {}, when),
    );
  };
  const choose = (level) => {
    element.close();
    open(level);
  };
  const quickGame = ([name, level], index) =>
    h(
      "button",
      { type: "button", class: "choice", "data-game": name, onclick: () => choose(level) },
      sample(familyOf(level), index),
      h("b", {}, t(`quick.${name}`)),
      h("small", {}, level.size.join(" × ")),
    );
  const bundledLevel = (entry, index) =>
    h(
      "button",
      {
        type: "button",
        class: "choice",
        "data-level": entry.id,
        onclick: () => choose(entry.level),
      },
      h("small", { class: "number" }, index + 1),
      won[entry.id] && h("span", { class: "won", title: t("outcome.won") }, icon("check")),
      plan(entry),
      h("b", {}, titleOf(entry.level)),
    );
  const element = dialog(
    t("levels"),
    t("close"),
    "library",
    games.length > 0 && [
      h("h3", {}, t("savedGames")),
      h("div", { class: "choices" }, games.map(savedGame)),
    ],
    h("h3", {}, t("newGame")),
    h("div", { class: "choices" }, Object.entries(QUICK_GAMES).map(quickGame)),
    h("details", {}, h("summary", {}, t("otherSize")), customGame(choose)),
    h("h3", {}, t("bundledLevels")),
    h("div", { class: "choices" }, catalog.levels.map(bundledLevel)),
  );
}
