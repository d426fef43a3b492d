// The panel that says how a game stands: its name, moves, score and goals.

import { markPicture } from "./art/marks.js";
import { emblem, picture, pieceArt, use } from "./art/pieces.js";
import { h, icon, show } from "./dom.js";
import { catalog, descriptionOf, isTapped, optionsOf, titleOf } from "./levels.js";
import { spell, t } from "./words.js";

const FEW_MOVES = 3;

/** `color` is the piece's name, for the goal `pieces`. */
export function goalPicture(look, name, color) {
  if (name === "pieces" && look.legend.get(color)?.piece) return look.draw(color);
  if (name === "propellers") return look.draw(look.spelling({ occupant: "p" }));
  if (name === "carpet") return markPicture("carpet");
  if (name === "colors") return look.draw(color);
  if (name === "score") return picture(use("star", { fill: "#ffb81f", color: "#ffb81f" }));
  const row = [...catalog.pieces, ...catalog.specials].find(({ goal }) => goal === name);
  if (!row) return emblem([...(color ?? name)][0].toUpperCase());
  if (row.slot === "floor") return h("span", { class: "under" }, picture(pieceArt(row)));
  if (row.slot === "cover") return picture(pieceArt(row));
  return look.draw(look.spelling({ occupant: row.name }));
}

function goalItem(look, { name, color, piece, done, needed }) {
  const label = t(`goal.${name}`, { color, piece }, name);
  const met = done >= needed;
  return h(
    "li",
    { class: met ? "goal met" : "goal", title: label },
    h("span", { class: "swatch" }, goalPicture(look, name, color ?? piece)),
    h("span", { class: "name" }, label),
    h(
      "b",
      {},
      met && icon("check"),
      `${spell(Math.max(0, Math.min(done, needed)))}/${spell(needed)}`,
    ),
    h("span", { class: "meter", "--share": needed ? Math.min(1, done / needed) : 1 }),
  );
}

function figure(name, value, className = "") {
  const attributes = { class: `figure ${className}`, "data-figure": name };
  return h("div", attributes, h("span", {}, t(`figure.${name}`)), h("b", {}, spell(value)));
}

/** How to move. A description may stand in for it, but cannot be relied on for a link's limits. */
function rulesText(level, family, described) {
  const { max_turns: n, ring, boosters } = optionsOf(level);
  if (family === "link") {
    const path = t({ 0: "about.linkStraight", any: "about.linkAny" }[n] ?? "about.link", { n });
    return ring ? path : `${path} ${t("about.noRing")}`;
  }
  if (boosters) return t(isTapped(level) ? "about.collapse" : "about.boosters");
  return !described && t(`about.${family}`);
}

export class Hud {
  element = h("section", { class: "hud card" });
  #score = 0;

  show(level, look, position) {
    const { family, moves_left: left, goals } = position;
    const tiles = position.board.flat().filter((text) => look.occupant(text) === "plain").length;
    const description = descriptionOf(level);
    const rules = rulesText(level, family, description);
    this.#score = position.score;
    show(
      this.element,
      h("h1", {}, titleOf(level)),
      h(
        "div",
        { class: "about" },
        description && h("p", { class: "description" }, description),
        rules && h("p", { class: "rules" }, rules),
      ),
      h(
        "div",
        { class: "figures" },
        left === null && family !== "tap" && figure("moves", position.moves_played),
        left !== null && figure("movesLeft", left, left <= FEW_MOVES ? "low" : ""),
        family !== "swap" && figure("tiles", tiles),
        family !== "link" && figure("score", position.score),
      ),
      goals.length > 0 &&
        h(
          "ul",
          { class: "goals" },
          goals.map((goal) => goalItem(look, goal)),
        ),
    );
  }

  addScore(points) {
    this.#score += points;
    const number = this.element.querySelector('[data-figure="score"] b');
    if (number) number.textContent = spell(this.#score);
  }
}
