// The card that says how a game ended, and offers the ways to go on.

import { gemPicture } from "./art/pieces.js";
import { button, h } from "./dom.js";
import { bundledAs, catalog } from "./levels.js";
import { spell, t } from "./words.js";

/** `open` is called with the next bundled level. */
export function endingCard(level, position, { rewind, restart, deal, open }) {
  const { outcome, family, score, moves_played: played, max_combo: combo } = position;
  const index = catalog.levels.indexOf(bundledAs(level));
  const following = outcome === "won" && index >= 0 && catalog.levels[index + 1];
  const facts = [t("movesPlayed", { n: played }), combo > 1 && t("bestCombo", { n: combo })];
  const lost = outcome !== "won" && played > 0;
  return h(
    "div",
    { class: `card ${outcome}` },
    outcome === "won" && h("div", { class: "trophy" }, [2, 1, 0].map(gemPicture)),
    h("h2", {}, t(`outcome.${outcome}`)),
    family !== "link" && h("b", { class: "total" }, spell(score)),
    h("p", {}, facts.filter(Boolean).join(" · ")),
    h(
      "nav",
      {},
      lost && family === "link" && button("undo", t("rewind"), rewind),
      lost && button("restart", t("tryAgain"), restart),
      button("new", t("newBoard"), deal, { class: following ? "" : "primary" }),
      following &&
        button("play", t("nextLevel"), () => open(following.level), { class: "primary" }),
    ),
  );
}
